/* Takes a batch through the report's line filter and hierarchy. In the copy that they get, an
 * access's `site` is 1 + its index, so that each miss leads back to it. No access has site 0. */
#include "library/cache_setup.h"
#include "library/guard.h"
#include "reader/api/layer.h"
#include "report/engine/copies.h"
#include "report/engine/line_filter.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

_Static_assert((int)MEMPROF_CONFLICT == (int)CACHE_CONFLICT, "classes are passed on");

/* Tells the accesses of one round from those of another. */
struct digest {
  uint64_t count, hash;
};

struct memprof_cache {
  struct hierarchy_setup setup;
  struct foresight foresight;
  struct hierarchy *hierarchy;
  struct line_filter *filter;
  struct parcel *parcel;
  struct memprof_error failure;
  struct digest fed, rehearsed;
  struct level_counts counts[GEOMETRY_MAX_LEVELS];
  uint64_t misses[GEOMETRY_MAX_LEVELS][CACHE_MISS_CLASSES];
  struct memprof_cache_counts answer;
  void (*on_miss)(void *context, const struct memprof_miss *miss);
  void (*on_transfer)(void *context, const struct memprof_transfer *transfer);
  void *context;
  /* Of the batch at hand. */
  const struct memprof_batch *batch;
  size_t first; /* the index of the parcel's first access */
  ARRAY(uint8_t) served;
};

static size_t index_of(const memprof_cache *cache, uint32_t site) {
  return cache->first + site - 1;
}

static void tell_transfer(const memprof_cache *cache, uint32_t site, uint64_t address,
                          enum memprof_transfer_kind kind) {
  const uint64_t line = cache->setup.levels.items[cache->setup.levels.count - 1].line;
  if (cache->on_transfer)
    cache->on_transfer(cache->context,
                       &(struct memprof_transfer){index_of(cache, site), address & -line, kind});
}

static void take_flush(void *cache, uint64_t address, uint32_t site) {
  tell_transfer(cache, site, address, MEMPROF_WRITE_BACK);
}

static void take_miss(memprof_cache *cache, unsigned level, const struct cache_miss *miss) {
  const struct cache_request *request = &miss->request;
  const struct memprof_miss told = {index_of(cache, request->site), request->address, level,
                                    (enum memprof_miss_class)miss->why, miss->wait == WAIT_NONE};
  cache->misses[level][miss->why]++;
  if (!told.of_write_back)
    cache->served.items[told.access] = (uint8_t)MAX(cache->served.items[told.access], level + 1);
  if (cache->on_miss)
    cache->on_miss(cache->context, &told);
  if (level + 1 < cache->setup.levels.count)
    return;
  const bool fills = told.of_write_back || cache->batch->accesses[told.access].write;
  tell_transfer(cache, request->site, request->address, fills ? MEMPROF_FILL : MEMPROF_READ_MISS);
  if (miss->writes_back)
    take_flush(cache, miss->victim, request->site);
}

static void take_misses(void *cache, unsigned level, const struct cache_miss *misses,
                        size_t count) {
  for (size_t i = 0; i < count; i++)
    take_miss(cache, level, &misses[i]);
}

static void begin_round(memprof_cache *cache) {
  struct burst_rules rules = {0};
  cache->hierarchy = hierarchy_new(&cache->setup, &rules);
  cache->filter = line_filter_new(&rules, false, PARCEL_ACCESSES + 2);
}

static void end_round(memprof_cache *cache) {
  if (cache->filter)
    line_filter_free(cache->filter, 0);
  if (cache->hierarchy)
    hierarchy_free(cache->hierarchy);
  cache->filter = NULL;
  cache->hierarchy = NULL;
}

static void start(void *context) {
  memprof_cache *cache = context;
  cache->setup.foresight = &cache->foresight;
  cache->setup.counts = cache->counts;
  cache->setup.observer = (struct hierarchy_observer){cache, take_misses, take_flush};
  cache->parcel = memory_checked(aligned_alloc(_Alignof(struct parcel), sizeof *cache->parcel));
  memset(cache->parcel, 0, sizeof *cache->parcel);
  begin_round(cache);
}

memprof_cache *memprof_cache_new(const struct memprof_cache_level *levels, size_t count,
                                 const struct memprof_cache_options *options,
                                 struct memprof_error *error) {
  memprof_cache *cache = calloc(1, sizeof *cache);
  if (!cache)
    guard_refuse(error, MEMPROF_NO_MEMORY, "out of memory");
  else if (cache_setup_from(levels, count, options, &cache->setup, error) &&
           guard_run(start, cache, error))
    return cache;
  memprof_cache_free(cache);
  return NULL;
}

void memprof_cache_free(memprof_cache *cache) {
  if (!cache)
    return;
  end_round(cache);
  foresight_forget(&cache->foresight);
  free(cache->served.items);
  free(cache->parcel);
  free(cache);
}

/* A failure stays. */
static bool attempt(memprof_cache *cache, void (*work)(void *cache), struct memprof_error *error) {
  if (!cache->failure.status && guard_run(work, cache, &cache->failure) &&
      cache->foresight.file.error.status)
    cache->failure = cache->foresight.file.error;
  error->status = MEMPROF_OK;
  if (cache->failure.status)
    *error = cache->failure;
  return !error->status;
}

/* Returns how many accesses it has taken. A copy stays whole. */
static size_t fill_parcel(memprof_cache *cache) {
  struct parcel *parcel = cache->parcel;
  const struct memprof_access *from = cache->batch->accesses + cache->first;
  size_t left = cache->batch->count - cache->first, count = MIN(left, PARCEL_ACCESSES);
  count += copy_begins(from + count - 1, from + left);
  for (size_t i = 0; i < count; i++) {
    parcel->accesses[i] = from[i];
    parcel->accesses[i].site = (uint32_t)i + 1;
  }
  parcel->batches[0] = (struct memprof_batch){
      .thread = cache->batch->thread, .count = count, .accesses = parcel->accesses};
  parcel->batch_count = 1;
  return parcel->access_count = count;
}

static void run_parcel(memprof_cache *cache) {
  line_filter_begin(cache->filter, cache->parcel);
  while (!line_filter_is_done(cache->filter)) {
    line_filter_make_room(cache->filter);
    for (const struct burst_step *step; (step = line_filter_next(cache->filter));) {
      if (step->burst.line_count)
        hierarchy_run(cache->hierarchy, &step->burst);
      cache->counts[0].accesses += cache->foresight.is_rehearsing ? 0 : step->burst.touch_count;
    }
  }
  hierarchy_flush(cache->hierarchy);
}

static bool refuse_other_accesses(memprof_cache *cache) {
  return guard_refuse(&cache->failure, MEMPROF_INVALID,
                      "the cache has rehearsed with other accesses than these");
}

/* With a wrong future, the counts would be wrong and look right. */
static bool follow_digest(memprof_cache *cache, const struct memprof_access *access) {
  struct digest *fed = &cache->fed;
  const uint64_t kind = (uint64_t)cache->batch->thread << 32 ^ access->size << 1 ^ access->write;
  fed->hash = (fed->hash ^ fed->hash >> 32 ^ access->address) * UINT64_C(0x9e3779b97f4a7c15) + kind;
  if (++fed->count < cache->rehearsed.count || !cache->foresight.known)
    return true;
  return (fed->count == cache->rehearsed.count && fed->hash == cache->rehearsed.hash) ||
         refuse_other_accesses(cache);
}

static bool check_batch(memprof_cache *cache) {
  const bool has_future = cache->foresight.is_rehearsing || cache->foresight.known;
  for (size_t i = 0; i < cache->batch->count; i++) {
    const struct memprof_access *access = &cache->batch->accesses[i];
    if (access->address + access->size <= access->address)
      return guard_refuse(&cache->failure, MEMPROF_INVALID,
                          "access %zu of the batch is empty, or wraps around", i);
    if (has_future && !follow_digest(cache, access))
      return false;
  }
  return true;
}

static void feed(void *context) {
  memprof_cache *cache = context;
  if (!check_batch(cache))
    return;
  cache->served.count = 0;
  ARRAY_EXTEND(&cache->served, cache->batch->count);
  for (cache->first = 0; cache->first < cache->batch->count;) {
    size_t count = fill_parcel(cache);
    run_parcel(cache);
    cache->first += count;
  }
}

const uint8_t *memprof_cache_feed(memprof_cache *cache, const struct memprof_batch *batch,
                                  struct memprof_error *error) {
  cache->batch = batch;
  return attempt(cache, feed, error) ? cache->served.items : NULL;
}

bool memprof_cache_is_rehearsing(const memprof_cache *cache) {
  return cache->foresight.is_rehearsing && !cache->failure.status;
}

static void end_rehearsal(void *context) {
  memprof_cache *cache = context;
  if (!cache->foresight.is_rehearsing) {
    guard_refuse(&cache->failure, MEMPROF_INVALID, "the cache is not rehearsing");
  } else if (cache->foresight.known && cache->fed.count != cache->rehearsed.count) {
    refuse_other_accesses(cache);
  } else {
    cache->rehearsed = cache->fed;
    cache->fed = (struct digest){0};
    end_round(cache);
    if (foresight_learn(&cache->foresight, &cache->failure))
      begin_round(cache);
  }
}

bool memprof_cache_end_rehearsal(memprof_cache *cache, struct memprof_error *error) {
  return attempt(cache, end_rehearsal, error);
}

bool memprof_cache_rehearse(memprof_cache *cache, memprof_trace *trace,
                            struct memprof_error *error) {
  *error = cache->failure;
  if (memprof_cache_is_rehearsing(cache) && !mp_trace_is_merged(trace))
    return guard_refuse(error, MEMPROF_UNSUPPORTED, "the policy opt needs a merged trace");
  while (memprof_cache_is_rehearsing(cache)) {
    for (const struct memprof_batch *batch; (batch = memprof_trace_next(trace, error));)
      if (!memprof_cache_feed(cache, batch, error))
        return false;
    if (error->status || !memprof_cache_end_rehearsal(cache, error))
      return false;
    memprof_trace_rewind(trace);
  }
  return !error->status;
}

void memprof_cache_watch(
    memprof_cache *cache, void (*on_miss)(void *context, const struct memprof_miss *miss),
    void (*on_transfer)(void *context, const struct memprof_transfer *transfer), void *context) {
  cache->on_miss = on_miss;
  cache->on_transfer = on_transfer;
  cache->context = context;
}

const struct memprof_cache_counts *memprof_cache_counts(memprof_cache *cache, uint32_t level) {
  if (level >= cache->setup.levels.count)
    return NULL;
  const struct level_counts *counts = &cache->counts[level];
  const uint64_t *why = cache->misses[level];
  const uint64_t misses =
      why[CACHE_COLD] + why[CACHE_COHERENCE] + why[CACHE_CAPACITY] + why[CACHE_CONFLICT];
  cache->answer =
      (struct memprof_cache_counts){.level = cache_setup_level(&cache->setup.levels.items[level]),
                                    .is_private = level < cache->setup.private_levels,
                                    .accesses = counts->accesses,
                                    .hits = counts->accesses - misses,
                                    .misses = misses,
                                    .cold = why[CACHE_COLD],
                                    .coherence = why[CACHE_COHERENCE],
                                    .capacity = why[CACHE_CAPACITY],
                                    .conflict = why[CACHE_CONFLICT],
                                    .read_misses = misses - counts->write_misses,
                                    .write_misses = counts->write_misses,
                                    .writebacks = counts->writebacks,
                                    .invalidations = counts->invalidations};
  return &cache->answer;
}
