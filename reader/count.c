#include "reader/count.h"

#include "common/workers.h"
#include "reader/call_paths.h"
#include "reader/runs/finder.h"
#include "reader/stream.h"
#include "trace/stats/tally.h"

#include <pthread.h>

struct job {
  const struct mp_counting *counting;
  pthread_mutex_t walk_lock; /* guards the next four */
  struct mp_walk *walk;
  uint64_t chunks;
  struct memprof_error *error;
  uint64_t error_offset;
  pthread_mutex_t turn_lock; /* also keeps marks apart */
  pthread_cond_t turn_changed;
  _Atomic uint64_t turn; /* the chunk whose runs are due */
};

struct worker {
  struct mp_run_log log;
  struct job *job;
  struct mp_site_runs runs; /* names the chunk at hand */
  struct mp_scratch *scratch;
  struct mp_tally *tally;
  struct mp_run_finder *finder;
  /* Of the chunk at hand, if its call paths are counted; else NULL. */
  struct mp_known_thread *thread;
  struct mp_call_counts calls;
  struct mp_outline outline; /* of the chunk at hand, so far */
  struct mp_stream stream;
};

static struct mp_known_thread *thread_for_calls(const struct job *job, uint32_t number) {
  struct mp_walk *walk = job->walk;
  if (!job->counting->take_path_count || !walk->call_tree)
    return NULL;
  struct mp_known_thread *thread = mp_walk_thread(walk, number);
  if (!job->counting->only_for_library_code || walk->catalog.has_library_code)
    return thread;
  mp_call_stack_forget(&thread->progress.calls);
  return NULL;
}

static bool take_chunk(struct worker *worker) {
  struct job *job = worker->job;
  struct mp_chunk *chunk = &worker->scratch->chunk;
  pthread_mutex_lock(&job->walk_lock);
  bool taken = !job->error->status && mp_walk_next(job->walk, chunk, job->error);
  if (taken) {
    worker->runs = (struct mp_site_runs){job->chunks++, mp_rows_of(chunk)->thread, 0, NULL};
    worker->thread = thread_for_calls(job, worker->runs.thread);
  }
  pthread_mutex_unlock(&job->walk_lock);
  return taken;
}

/* Of several faults the first in the file is reported, whichever was found first. */
static void report(struct job *job, const struct memprof_error *error, uint64_t offset) {
  pthread_mutex_lock(&job->walk_lock);
  if (offset < job->error_offset) {
    *job->error = *error;
    job->error_offset = offset;
  }
  pthread_mutex_unlock(&job->walk_lock);
}

static bool has_turn(const struct worker *worker) {
  return worker->job->turn == worker->runs.chunk;
}

static void await_turn(const struct worker *worker) {
  if (has_turn(worker))
    return;
  pthread_mutex_lock(&worker->job->turn_lock);
  while (!has_turn(worker))
    pthread_cond_wait(&worker->job->turn_changed, &worker->job->turn_lock);
  pthread_mutex_unlock(&worker->job->turn_lock);
}

static void hand_over(struct mp_run_log *log, const struct mp_site_run *runs, size_t count) {
  struct worker *worker = (struct worker *)log;
  await_turn(worker);
  worker->runs.items = runs;
  worker->runs.count = count;
  worker->job->counting->take_runs(worker->job->counting->context, &worker->runs);
}

/* Returns false if there is no memory. */
static bool commit_calls(struct worker *worker) {
  const struct mp_counting *counting = worker->job->counting;
  size_t length = 0;
  if (!mp_call_counts_end(&worker->calls))
    return false;
  await_turn(worker);
  const struct mp_call_count *list = mp_call_counts_commit(
      &worker->calls, worker->job->walk->call_tree, &worker->thread->progress.calls, &length);
  for (size_t i = 0; list && i < length; i++)
    counting->take_path_count(
        counting->context,
        (struct mp_path_count){list[i].call_path, list[i].site, list[i].accesses, list[i].bytes});
  return !worker->job->walk->call_tree->failed;
}

static void pass_turn(struct worker *worker) {
  struct job *job = worker->job;
  await_turn(worker);
  pthread_mutex_lock(&job->turn_lock);
  job->turn++;
  pthread_cond_broadcast(&job->turn_changed);
  pthread_mutex_unlock(&job->turn_lock);
}

static bool has_marks(const struct mp_index *index) {
  for (uint32_t member = 1; member <= index->fragments.count; member++) {
    const struct mp_code *code = index->members[member].code;
    for (uint32_t i = 0; index->members[member].count && code->events && i < code->op_count; i++)
      if (code->ops[i].kind == MEMPROF_MARK)
        return true;
  }
  return false;
}

static void tell_mark(struct job *job, const struct memprof_event *event) {
  if (!event || event->kind != MEMPROF_MARK || !job->counting->take_mark)
    return;
  pthread_mutex_lock(&job->turn_lock);
  job->counting->take_mark(job->counting->context, event->text);
  pthread_mutex_unlock(&job->turn_lock);
}

/* For what only the expander can tell: the texts of marks, and the edges of a window. */
static void expand_row_group(struct worker *worker, bool is_whole) {
  struct mp_stream *stream = &worker->stream;
  struct mp_batch_store *store = &worker->scratch->decoding.store;
  mp_plans_update(&stream->plans, &stream->decoder.index);
  mp_expander_begin(&stream->expander, &stream->decoder.window);
  while (mp_expander_ready(&stream->expander)) {
    mp_expander_fill(&stream->expander, store);
    tell_mark(worker->job, store->batch.event);
    if (worker->finder && !is_whole)
      mp_run_finder_take_batch(worker->finder, &store->batch);
  }
}

static void count_fragment(struct worker *worker, struct mp_columns *columns) {
  if (!worker->tally && !worker->finder)
    return;
  for (uint32_t column = 0; column < columns->code->column_count; column++)
    mp_columns_find_breaks(columns, column);
  if (worker->tally)
    mp_tally_columns(worker->tally, columns);
  if (worker->finder)
    mp_run_finder_take_columns(worker->finder, columns);
}

static void decode_fragments(struct worker *worker, bool is_whole, bool needs_rows) {
  struct mp_decoder *decoder = &worker->stream.decoder;
  struct mp_columns *columns = &worker->scratch->decoding.columns;
  mp_outline_add_paths(&worker->outline, &decoder->index, &decoder->window);
  for (uint32_t member = 0; mp_decoder_next_fragment(decoder, columns, &member);) {
    mp_outline_add_columns(&worker->outline, columns, &decoder->window);
    if (is_whole)
      count_fragment(worker, columns);
    if (needs_rows)
      mp_columns_scatter(columns);
  }
}

static bool count_calls(struct worker *worker) {
  struct mp_stream *stream = &worker->stream;
  const struct mp_index *index = &stream->decoder.index;
  mp_plans_update(&stream->plans, index);
  mp_moves_update(&stream->moves, index, &stream->plans);
  return mp_call_counts_add(&worker->calls, index, &stream->decoder.window, &stream->moves);
}

/* Returns false if there is no memory. */
static bool count_row_group(struct worker *worker) {
  const struct mp_decoder *decoder = &worker->stream.decoder;
  bool is_whole = mp_window_is_whole(&decoder->window);
  bool expands = (worker->finder && !is_whole) ||
                 (worker->job->counting->take_mark && has_marks(&decoder->index));
  worker->log.is_due = has_turn(worker);
  if (worker->finder && !mp_run_finder_begin(worker->finder, &decoder->index))
    return false;
  decode_fragments(worker, is_whole, expands || !is_whole || worker->thread);
  if (decoder->in.bad)
    return true;
  if (worker->finder && is_whole)
    mp_run_finder_take_rows(worker->finder, &decoder->index);
  if (worker->tally && !is_whole)
    mp_tally_window(worker->tally, &decoder->index, &decoder->window,
                    &worker->scratch->decoding.store);
  if (expands)
    expand_row_group(worker, is_whole);
  return !worker->thread || count_calls(worker);
}

static bool count_chunk(struct worker *worker, struct memprof_error *error) {
  struct mp_stream *stream = &worker->stream;
  stream->expander.progress.instruction = 0;
  if (!mp_stream_load(stream, worker->scratch, worker->job->walk->program, error))
    return false;
  worker->log.row_group = 0;
  worker->outline = MP_EMPTY_OUTLINE;
  if (worker->thread && !mp_call_counts_begin(&worker->calls))
    return mp_fail_memory(error);
  while (mp_decoder_next_paths(&stream->decoder))
    if (!count_row_group(worker))
      return mp_fail_memory(error);
  if (worker->finder)
    mp_run_log_flush(&worker->log);
  return mp_stream_is_sound(stream, error) &&
         (!stream->has_end || stream->end == worker->outline.instructions ||
          mp_fail_chunk(error, stream->offset, MP_MISCOUNTED)) &&
         (!worker->thread || commit_calls(worker) || mp_fail_memory(error));
}

static bool equip(struct worker *worker, struct job *job) {
  const struct mp_counting *counting = job->counting;
  worker->job = job;
  worker->log.hand_over = hand_over;
  return (worker->scratch = mp_scratch_new()) &&
         (!counting->statistics || (worker->tally = mp_tally_new(counting->statistics))) &&
         (!counting->take_runs || (worker->finder = mp_run_finder_new(&worker->log)));
}

static void count_chunks(struct worker *worker) {
  struct memprof_error error = {0};
  while (take_chunk(worker)) {
    if (!count_chunk(worker, &error))
      report(worker->job, &error, worker->scratch->chunk.offset);
    if (worker->finder || worker->job->counting->take_path_count)
      pass_turn(worker);
  }
}

static void work(void *context) {
  struct worker *worker = mp_pages_new(sizeof *worker);
  if (worker && equip(worker, context)) {
    count_chunks(worker);
  } else {
    struct memprof_error error;
    mp_fail_memory(&error);
    report(context, &error, 0);
  }
  if (!worker)
    return;
  mp_call_counts_free(&worker->calls);
  mp_run_finder_free(worker->finder);
  mp_scratch_free(worker->scratch);
  mp_pages_free(worker, sizeof *worker);
}

bool mp_count(struct mp_walk *walk, const struct mp_counting *counting,
              struct memprof_error *error) {
  struct job job = {.counting = counting,
                    .walk_lock = PTHREAD_MUTEX_INITIALIZER,
                    .walk = walk,
                    .error = error,
                    .error_offset = UINT64_MAX,
                    .turn_lock = PTHREAD_MUTEX_INITIALIZER,
                    .turn_changed = PTHREAD_COND_INITIALIZER};
  if (counting->statistics)
    walk->gpu.use = MP_GPU_VERIFY;
  mp_run_workers(counting->jobs, work, &job);
  return !error->status;
}
