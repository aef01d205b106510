#include "reader/merge.h"

#include "reader/read_ahead.h"
#include "reader/stream_pool.h"

#include <stdlib.h>

/* A thread's place in the merge. From its first batch to its last, it has a stream or a queue. */
struct lane {
  uint32_t thread;
  uint64_t first_tick;
  const struct mp_chunk_place *first;
  const struct mp_chunk_place *next;
  struct mp_pooled *pooled;
  struct mp_queue *queue;
  struct mp_clip clip;
  bool is_awaited; /* more than events may come of it */
};

struct turn {
  uint64_t tick;
  struct lane *lane;
};

struct mp_merge {
  struct mp_walk *walk;
  struct mp_scratch *scratch;
  struct mp_pool pool;
  struct mp_read_ahead *ahead; /* once the pool has not been enough */
  struct lane *lanes;
  size_t lane_count;
  struct turn *heap;
  size_t waiting;
  size_t awaited; /* lanes */
};

static bool make_lanes(struct mp_merge *merge, struct memprof_error *error) {
  struct mp_walk *walk = merge->walk;
  while (mp_walk_next(walk, &merge->scratch->chunk, error)) {
  }
  if (error->status)
    return false;
  for (const struct mp_known_thread *thread = walk->newest; thread; thread = thread->older)
    merge->lane_count++;
  struct lane *lane = merge->lanes = calloc(merge->lane_count + 1, sizeof *merge->lanes);
  if (!lane)
    return mp_fail_memory(error);
  lane += merge->lane_count;
  for (const struct mp_known_thread *thread = walk->newest; thread; thread = thread->older)
    *--lane = (struct lane){.thread = thread->number,
                            .first = thread->first,
                            .clip = mp_clip_for(&walk->narrowing, thread->number, true)};
  return true;
}

static bool load_chunk(struct mp_merge *merge, const struct lane *lane, struct mp_stream *stream,
                       uint64_t offset, struct mp_progress progress, struct memprof_error *error) {
  stream->expander.progress = progress;
  stream->clip = lane->clip;
  stream->walk = merge->walk;
  stream->first_place = lane->first;
  return mp_walk_at(merge->walk, offset, &merge->scratch->chunk, error) &&
         mp_stream_load(stream, merge->scratch, merge->walk->program, error);
}

static bool queue_chunk(struct mp_merge *merge, struct lane *lane, uint64_t offset,
                        struct mp_progress progress, uint64_t skipped,
                        struct memprof_error *error) {
  if (!merge->ahead && !(merge->ahead = mp_read_ahead_new(merge->scratch, error)))
    return false;
  if (load_chunk(merge, lane, mp_read_ahead_stream(merge->ahead), offset, progress, error))
    lane->queue = mp_queue_open(merge->ahead, skipped, error);
  return lane->queue;
}

static void release(struct mp_merge *merge, struct lane *lane) {
  if (lane->pooled)
    mp_pool_give_back(&merge->pool, lane->pooled);
  if (lane->queue)
    mp_queue_close(merge->ahead, lane->queue);
  lane->pooled = NULL;
  lane->queue = NULL;
}

/* Only the progress carries over, so each chunk may get a stream or a queue. */
static bool begin_next_chunk(struct mp_merge *merge, struct lane *lane, struct mp_progress progress,
                             struct memprof_error *error) {
  release(merge, lane);
  while (lane->next && mp_pass_over(&lane->clip, &lane->next->outline, &progress))
    lane->next = lane->next->next;
  if (!lane->next)
    return false;
  uint64_t offset = lane->next->offset;
  lane->next = lane->next->next;
  struct mp_pooled *pooled = lane->pooled = mp_pool_take(&merge->pool);
  if (pooled) {
    pooled->measured = NULL;
    pooled->chunk_start = progress;
    pooled->batches_given = 0;
  }
  if (!(pooled ? load_chunk(merge, lane, &pooled->stream, offset, progress, error)
               : queue_chunk(merge, lane, offset, progress, 0, error)))
    return false;
  struct memprof_info *info = &merge->walk->info;
  info->bytes_done = mp_min(info->bytes_done + merge->scratch->chunk.size, info->bytes_total);
  return true;
}

/* A stream cannot move, so its chunk is expanded again up to the batch at hand. That happens at
 * most once to a chunk. */
static bool evict(struct mp_merge *merge, struct lane *lane, struct memprof_error *error) {
  struct mp_pooled *pooled = lane->pooled;
  bool queued = queue_chunk(merge, lane, pooled->stream.offset, pooled->chunk_start,
                            pooled->batches_given, error);
  mp_pool_discard(&merge->pool, pooled);
  lane->pooled = NULL;
  return queued;
}

/* Returns false at the chunk's end too, with no error. */
static bool ready_in_chunk(struct mp_merge *merge, struct lane *lane, uint64_t *tick,
                           struct memprof_error *error) {
  if (lane->pooled) {
    if (!mp_stream_ready(&lane->pooled->stream, merge->scratch, error))
      return false;
    *tick = lane->pooled->stream.expander.progress.tick;
    if (mp_pool_charge(&merge->pool, lane->pooled))
      return true;
    if (!evict(merge, lane, error))
      return false;
  }
  return mp_queue_ready(merge->ahead, lane->queue, tick, error);
}

static struct mp_progress progress_of(const struct lane *lane) {
  return lane->pooled ? lane->pooled->stream.expander.progress : mp_queue_progress(lane->queue);
}

/* Brings a lane to its next batch, and gives its time. Returns false at its end too, with no error.
 */
static bool advance(struct mp_merge *merge, struct lane *lane, uint64_t *tick,
                    struct memprof_error *error) {
  while (!ready_in_chunk(merge, lane, tick, error))
    if (error->status || !begin_next_chunk(merge, lane, progress_of(lane), error))
      return false;
  return true;
}

static bool start(struct mp_merge *merge, struct lane *lane, struct memprof_error *error) {
  lane->next = lane->first;
  return begin_next_chunk(merge, lane, (struct mp_progress){0}, error) &&
         advance(merge, lane, &lane->first_tick, error);
}

static bool give_batch(struct mp_merge *merge, struct lane *lane, struct mp_batch_store *store,
                       struct memprof_error *error) {
  if (!lane->pooled)
    return mp_queue_fill(merge->ahead, lane->queue, store, error);
  mp_expander_fill(&lane->pooled->stream.expander, store);
  lane->pooled->batches_given++;
  return true;
}

static bool find_first_ticks(struct mp_merge *merge, struct memprof_error *error) {
  for (size_t i = 0; i < merge->lane_count && !error->status; i++) {
    start(merge, &merge->lanes[i], error);
    release(merge, &merge->lanes[i]);
  }
  return !error->status;
}

static bool is_earlier(struct turn a, struct turn b) {
  return a.tick != b.tick ? a.tick < b.tick : a.lane->thread < b.lane->thread;
}

static void sift_down(struct mp_merge *merge, size_t place) {
  struct turn *heap = merge->heap;
  struct turn moving = heap[place];
  for (size_t child; (child = 2 * place + 1) < merge->waiting; place = child) {
    child += child + 1 < merge->waiting && is_earlier(heap[child + 1], heap[child]);
    if (!is_earlier(heap[child], moving))
      break;
    heap[place] = heap[child];
  }
  heap[place] = moving;
}

static bool reaches_clip(const struct lane *lane) {
  uint64_t instructions = 0;
  if (!lane->clip.is_set || lane->clip.first == lane->clip.end)
    return !lane->clip.is_set;
  for (const struct mp_chunk_place *place = lane->first; place; place = place->next) {
    instructions += place->outline.instructions;
    if (!(place->outline.flags & MP_OUTLINE_KNOWN))
      return true;
  }
  return !mp_clip_misses(&lane->clip, 0, instructions);
}

static void stop_awaiting(struct mp_merge *merge, struct lane *lane) {
  merge->awaited -= lane->is_awaited;
  lane->is_awaited = false;
}

void mp_merge_rewind(struct mp_merge *merge) {
  merge->awaited = 0;
  merge->walk->info.bytes_done = 0;
  merge->waiting = merge->lane_count;
  for (size_t i = merge->lane_count; i--;) {
    release(merge, &merge->lanes[i]);
    merge->awaited += merge->lanes[i].is_awaited = reaches_clip(&merge->lanes[i]);
    merge->heap[i] = (struct turn){merge->lanes[i].first_tick, &merge->lanes[i]};
    sift_down(merge, i);
  }
}

static bool prepare(struct mp_merge *merge, struct memprof_error *error) {
  if (!make_lanes(merge, error) || !find_first_ticks(merge, error))
    return false;
  merge->heap = calloc(merge->lane_count + 1, sizeof *merge->heap);
  if (!merge->heap)
    return mp_fail_memory(error);
  mp_merge_rewind(merge);
  return true;
}

struct mp_merge *mp_merge_new(struct mp_walk *walk, struct mp_scratch *scratch,
                              struct memprof_error *error) {
  struct mp_merge *merge = calloc(1, sizeof *merge);
  if (!merge) {
    mp_fail_memory(error);
    return NULL;
  }
  merge->walk = walk;
  merge->scratch = scratch;
  if (prepare(merge, error))
    return merge;
  mp_merge_free(merge);
  return NULL;
}

void mp_merge_free(struct mp_merge *merge) {
  if (!merge)
    return;
  for (size_t i = 0; merge->lanes && i < merge->lane_count; i++)
    release(merge, &merge->lanes[i]);
  mp_pool_free(&merge->pool);
  mp_read_ahead_free(merge->ahead);
  free(merge->lanes);
  free(merge->heap);
  free(merge);
}

bool mp_merge_next(struct mp_merge *merge, struct mp_batch_store *store,
                   struct memprof_error *error) {
  if (!merge->awaited)
    return false;
  struct turn *turn = merge->heap;
  struct lane *lane = turn->lane;
  store->batch = (struct memprof_batch){0};
  bool goes_on = (lane->pooled || lane->queue || start(merge, lane, error)) &&
                 give_batch(merge, lane, store, error);
  if (goes_on) {
    store->batch.thread = lane->thread;
    store->batch.time = mp_walk_nanoseconds(merge->walk, turn->tick);
    if (lane->pooled && lane->pooled->stream.expander.progress.is_past)
      stop_awaiting(merge, lane);
    goes_on = merge->awaited && advance(merge, lane, &turn->tick, error);
  }
  if (!goes_on) {
    stop_awaiting(merge, lane);
    release(merge, lane);
    *turn = merge->heap[--merge->waiting];
  }
  sift_down(merge, 0);
  return !error->status;
}
