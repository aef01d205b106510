/* One thread's part of the statistics, as the rest of trace/ sees it. */
#ifndef MP_TRACE_STATS_TALLY_H
#define MP_TRACE_STATS_TALLY_H

#include "trace/codec/columns.h"
#include "trace/stats/counters.h"
#include "trace/stats/seen_filter.h"
#include "trace/stats/stats.h"

enum { MP_RUN_CACHE_BITS = 12, MP_NEST_CACHE_BITS = 12 };

/* A run of a group that has been marked lately. Doing it again only adds to `times`; its reads are
 * counted when the entry is needed for another. */
struct mp_cached_run {
  const struct mp_group *group;
  uint64_t address;
  uint32_t stride;
  uint32_t count;
  uint64_t times;
};

/* Likewise for runs that begin at evenly spaced addresses. `times` counts those after the first. */
struct mp_cached_nest {
  const struct mp_group *group;
  uint64_t address;
  int32_t strides[2]; /* inner, outer */
  uint16_t counts[2];
  uint32_t times;
};

struct mp_tally {
  uint64_t waiting_nests[(1 << MP_NEST_CACHE_BITS) / 64]; /* a bit for each that has `times` */
  struct mp_cached_nest nest_cache[1 << MP_NEST_CACHE_BITS];
  struct mp_cached_run run_cache[1 << MP_RUN_CACHE_BITS];
  struct mp_tally *older;
  struct mp_share totals;
  struct mp_counters counters;
  struct mp_shadow_handle handle;
  struct mp_seen_filter seen;
};

/* Counts `count` accesses or untraced operations, each `stride` bytes after the one before. */
void mp_tally_run(struct mp_tally *tally, enum memprof_kind kind, struct mp_run run);

/* Counts all the rows of the open fragment, whose series are there. Its program must outlive the
 * next mp_shadow_summarise. */
void mp_tally_columns(struct mp_tally *tally, struct mp_columns *columns);

static inline void mp_share_add(struct mp_share *totals, const struct mp_share *share,
                                uint64_t times) {
  totals->instructions += times * share->instructions;
  totals->blocks += times * share->blocks;
  totals->untraced += times * share->untraced;
  for (int write = 0; write < 2; write++) {
    totals->accesses[write] += times * share->accesses[write];
    totals->bytes[write] += times * share->bytes[write];
  }
}

/* The same accesses with a stride that is not negative, and is 0 only for a single access. Returns
 * how often that run must be repeated. */
static inline uint64_t mp_run_normalise(struct mp_run *run) {
  uint64_t times = 1;
  if (!run->stride || run->count == 1) {
    times = run->count;
    run->count = 1;
    run->stride = 0;
  } else if ((int64_t)run->stride < 0) {
    run->address += (run->count - 1) * run->stride;
    run->stride = -run->stride;
  }
  return times;
}

#endif
