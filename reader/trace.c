/* The public face of the reader. */
#include "common/workers.h"
#include "reader/api/layer.h"
#include "reader/api/reading.h"
#include "reader/call_paths.h"
#include "reader/count.h"
#include "reader/merge.h"
#include "reader/stream.h"

_Static_assert(MP_BATCH_ROOM >= MP_BATCH_ACCESSES + MP_PLAN_BLOCK &&
                   (int)MP_BATCH_TEXT_MAX >= (int)MP_VALUE_TEXT_MAX,
               "callers make room for any batch");

struct memprof_trace {
  struct memprof_error failure; /* once there is one, every call repeats it */
  struct mp_merge *merge;
  struct mp_scratch *scratch;
  struct mp_layer *layer;
  /* Without a merge, the chunks are read as they come. */
  uint32_t thread; /* of the stream's chunk */
  bool loaded;
  struct mp_walk walk;
  struct mp_batch_store store;
  _Alignas(32) struct memprof_access accesses[MP_BATCH_ROOM];
  uint32_t call_paths[MP_BATCH_ACCESSES];
  struct mp_stream stream;
};

memprof_trace *mp_trace_open(const char *path, bool will_merge, struct memprof_error *error) {
  memprof_trace *trace = mp_pages_new(sizeof *trace);
  if (!trace) {
    mp_fail_memory(error);
    return NULL;
  }
  bool opened = mp_walk_open(&trace->walk, path, will_merge, &trace->failure) &&
                ((trace->scratch = mp_scratch_new()) || mp_fail_memory(&trace->failure));
  *error = trace->failure;
  if (opened)
    return trace;
  memprof_trace_close(trace);
  return NULL;
}

struct mp_walk *mp_trace_walk(memprof_trace *trace) {
  return &trace->walk;
}

int mp_trace_descriptor(const memprof_trace *trace) {
  return fileno(trace->walk.source.file);
}

bool mp_trace_merge(memprof_trace *trace, struct memprof_error *error) {
  if (!trace->merge && !trace->failure.status)
    trace->merge = mp_merge_new(&trace->walk, trace->scratch, &trace->failure);
  memprof_trace_rewind(trace);
  *error = trace->failure;
  return !error->status;
}

memprof_trace *memprof_trace_open(const char *path, enum memprof_order order,
                                  struct memprof_error *error) {
  bool merges = order == MEMPROF_MERGED || order == MEMPROF_MERGED_LAZILY;
  memprof_trace *trace = mp_trace_open(path, merges, error);
  if (trace)
    trace->walk.source.skims = order == MEMPROF_MERGED_LAZILY;
  if (!trace || !merges || mp_trace_merge(trace, error))
    return trace;
  memprof_trace_close(trace);
  return NULL;
}

void memprof_trace_close(memprof_trace *trace) {
  if (!trace)
    return;
  if (trace->layer)
    trace->layer->free(trace->layer);
  mp_merge_free(trace->merge);
  mp_scratch_free(trace->scratch);
  mp_walk_close(&trace->walk);
  mp_pages_free(trace, sizeof *trace);
}

void mp_trace_narrow(memprof_trace *trace, const struct mp_narrowing *narrowing) {
  trace->walk.narrowing = *narrowing;
  trace->walk.source.skims = narrowing->stretch.end;
  mp_merge_free(trace->merge);
  trace->merge = NULL;
}

struct mp_layer *mp_trace_layer(const memprof_trace *trace) {
  return trace->layer;
}

void mp_trace_set_layer(memprof_trace *trace, struct mp_layer *layer) {
  trace->layer = layer;
}

bool mp_trace_is_merged(const memprof_trace *trace) {
  return trace->walk.seekable;
}

bool mp_trace_is_unread(const memprof_trace *trace) {
  return !trace->walk.chunks;
}

void mp_trace_fail(memprof_trace *trace, const struct memprof_error *error) {
  trace->failure = *error;
}

void mp_trace_visit_extents(const memprof_trace *trace,
                            void (*visit)(void *context, struct mp_extent extent), void *context) {
  for (const struct mp_known_thread *thread = trace->walk.newest; thread; thread = thread->older)
    for (const struct mp_chunk_place *at = thread->first; at && thread->number != MP_STRAY_THREAD;
         at = at->next) {
      bool is_counted = at->outline.flags & MP_OUTLINE_KNOWN;
      visit(context, (struct mp_extent){thread->number, is_counted,
                                        is_counted ? at->outline.instructions : 0, at->size});
    }
}

/* Gives the thread of the next chunk that is needed, or NULL. */
static struct mp_known_thread *find_next_chunk(memprof_trace *trace) {
  struct mp_chunk *chunk = &trace->scratch->chunk;
  while (mp_walk_next(&trace->walk, chunk, &trace->failure)) {
    struct mp_known_thread *thread = mp_walk_thread(&trace->walk, mp_rows_of(chunk)->thread);
    trace->stream.clip = mp_clip_for(&trace->walk.narrowing, thread->number, false);
    if (mp_pass_over(&trace->stream.clip, &mp_rows_of(chunk)->outline, &thread->progress))
      continue;
    bool is_read =
        !chunk->is_skimmed || mp_walk_at(&trace->walk, chunk->offset, chunk, &trace->failure);
    return is_read ? thread : NULL;
  }
  return NULL;
}

static bool load_next_chunk(memprof_trace *trace) {
  struct mp_progress *progress = &trace->stream.expander.progress;
  if (trace->loaded)
    mp_walk_thread(&trace->walk, trace->thread)->progress = *progress;
  const struct mp_known_thread *thread = find_next_chunk(trace);
  trace->loaded = thread;
  if (!thread)
    return false;
  trace->thread = thread->number;
  *progress = thread->progress;
  return mp_stream_load(&trace->stream, trace->scratch, trace->walk.program, &trace->failure);
}

static bool next_in_file_order(memprof_trace *trace) {
  while (!trace->loaded || !mp_stream_ready(&trace->stream, trace->scratch, &trace->failure))
    if (trace->failure.status || !load_next_chunk(trace))
      return false;
  uint64_t tick = trace->stream.expander.progress.tick;
  mp_expander_fill(&trace->stream.expander, &trace->store);
  trace->store.batch.thread = trace->thread;
  trace->store.batch.time = mp_walk_nanoseconds(&trace->walk, tick);
  return true;
}

/* Programs index their arrays by a thread's number. */
static const struct memprof_batch *hide_stray_number(struct memprof_batch *batch) {
  batch->stray = batch->thread == MP_STRAY_THREAD;
  if (batch->stray)
    batch->thread = 0;
  return batch;
}

static bool finish_batch(memprof_trace *trace, uint32_t *call_paths) {
  const struct memprof_batch *batch = &trace->store.batch;
  const struct mp_call_tree *tree = trace->scratch->call_tree;
  if (tree && tree->failed)
    return mp_fail_memory(&trace->failure);
  if (!batch->count && !batch->event && !batch->instructions && !batch->basic_blocks)
    return false;
  if (tree && call_paths)
    mp_call_paths_spread(&trace->store, call_paths);
  return true;
}

const struct memprof_batch *mp_trace_next_into(memprof_trace *trace,
                                               struct memprof_access room[MP_BATCH_ROOM],
                                               uint32_t *call_paths, struct memprof_error *error) {
  error->status = MEMPROF_OK;
  trace->store.lent = room;
  while (!trace->failure.status &&
         (trace->merge ? mp_merge_next(trace->merge, &trace->store, &trace->failure)
                       : next_in_file_order(trace)))
    if (finish_batch(trace, call_paths))
      return hide_stray_number(&trace->store.batch);
  *error = trace->failure;
  return NULL;
}

const struct memprof_batch *memprof_trace_next(memprof_trace *trace, struct memprof_error *error) {
  if (trace->layer && !trace->failure.status)
    return trace->layer->next(trace->layer, error);
  return mp_trace_next_into(trace, trace->accesses, trace->call_paths, error);
}

uint32_t mp_trace_add_site(memprof_trace *trace, uint32_t site,
                           const struct memprof_location *location) {
  struct memprof_site copy = *memprof_trace_site(trace, site);
  copy.location = location;
  return mp_catalog_add_site(&trace->walk.catalog, &copy) ? trace->walk.catalog.sites.count - 1 : 0;
}

void memprof_trace_rewind(memprof_trace *trace) {
  if (trace->merge)
    mp_merge_rewind(trace->merge);
  if (trace->merge && trace->layer)
    trace->layer->restart(trace->layer);
}

bool mp_trace_count(memprof_trace *trace, const struct mp_counting *counting,
                    struct memprof_error *error) {
  if (!trace->failure.status && trace->walk.chunks)
    return mp_fail(error, MEMPROF_UNSUPPORTED,
                   "only a trace just opened with MEMPROF_BY_THREAD can be summarised");
  bool done = !trace->failure.status && mp_count(&trace->walk, counting, &trace->failure);
  *error = trace->failure;
  return done;
}

uint64_t mp_trace_thread_count(const memprof_trace *trace) {
  return trace->walk.thread_count;
}

bool memprof_trace_summarise(memprof_trace *trace, struct memprof_summary *summary,
                             struct memprof_error *error) {
  if (trace->layer)
    return mp_fail(error, MEMPROF_UNSUPPORTED, "a selection cannot be summarised");
  struct mp_counting counting = {.jobs = mp_usable_cores(), .statistics = mp_statistics_new()};
  if (!counting.statistics)
    return mp_fail_memory(error);
  bool done = mp_trace_count(trace, &counting, error);
  summary->threads = trace->walk.thread_count;
  summary->lost = trace->walk.info.lost;
  if (done && !(done = mp_statistics_finish(counting.statistics, summary, error)))
    trace->failure = *error;
  mp_statistics_free(counting.statistics);
  return done;
}

const struct memprof_info *memprof_trace_info(const memprof_trace *trace) {
  return &trace->walk.info;
}

static const void *item(const struct mp_list *list, uint32_t index) {
  return index < list->count ? list->items[index] : NULL;
}

uint32_t memprof_trace_site_count(const memprof_trace *trace) {
  return trace->walk.catalog.sites.count;
}

const struct memprof_site *memprof_trace_site(const memprof_trace *trace, uint32_t site) {
  return item(&trace->walk.catalog.sites, site);
}

const struct memprof_global *memprof_trace_global(const memprof_trace *trace, uint32_t global) {
  return item(&trace->walk.catalog.globals, global);
}

bool mp_trace_follow_calls(memprof_trace *trace, struct memprof_error *error) {
  if (!trace->failure.status && !trace->merge && trace->walk.chunks)
    return mp_fail(error, MEMPROF_UNSUPPORTED,
                   "calls can be followed only in a trace that is merged or just opened");
  *error = trace->failure;
  if (error->status || !mp_call_paths_begin(&trace->walk, error))
    return false;
  trace->scratch->call_tree = trace->walk.call_tree;
  memprof_trace_rewind(trace);
  return true;
}

void mp_trace_ignore_calls(memprof_trace *trace) {
  trace->scratch->call_tree = NULL;
}

bool memprof_trace_follow_calls(memprof_trace *trace, struct memprof_error *error) {
  return mp_trace_follow_calls(trace, error) &&
         (!trace->layer || trace->layer->add_call_paths(trace->layer, error));
}

uint32_t memprof_trace_call_path_count(const memprof_trace *trace) {
  return trace->walk.call_tree ? mp_call_path_count(trace->walk.call_tree) : 0;
}

const struct memprof_call_path *memprof_trace_call_path(const memprof_trace *trace,
                                                        uint32_t call_path) {
  bool is_known = call_path < memprof_trace_call_path_count(trace);
  return is_known ? mp_call_path(trace->walk.call_tree, call_path) : NULL;
}

const char *memprof_trace_call_path_warning(const memprof_trace *trace) {
  return mp_call_paths_warning(&trace->walk);
}

const struct memprof_gpu_request *memprof_gpu_next(memprof_trace *trace,
                                                   struct memprof_error *error) {
  struct mp_gpu_decoder *gpu = &trace->walk.gpu;
  if (!trace->failure.status && trace->walk.chunks && gpu->use != MP_GPU_DELIVER) {
    mp_fail(error, MEMPROF_UNSUPPORTED,
            "only a trace just opened with MEMPROF_BY_THREAD gives GPU requests");
    return NULL;
  }
  gpu->use = MP_GPU_DELIVER;
  error->status = MEMPROF_OK;
  while (!trace->failure.status) {
    if (mp_gpu_decode(gpu, &trace->failure))
      return &gpu->request;
    if (trace->failure.status || trace->walk.done ||
        !mp_walk_next(&trace->walk, &trace->scratch->chunk, &trace->failure))
      break;
  }
  *error = trace->failure;
  return NULL;
}

const struct memprof_site *memprof_gpu_site(const memprof_trace *trace, uint32_t site) {
  return item(&trace->walk.gpu.catalog.sites, site);
}

bool memprof_gpu_is_used(const memprof_trace *trace) {
  return trace->walk.gpu.chunks;
}
