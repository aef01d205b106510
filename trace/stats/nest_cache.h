/* Applies a loop nest of a group to the shadow. One that was applied lately is only counted, with
 * no look at its runs: a sweep over a grid has too many of those for the run cache. */
#ifndef MP_TRACE_STATS_NEST_CACHE_H
#define MP_TRACE_STATS_NEST_CACHE_H

#include "trace/stats/tally.h"

enum { MP_LOGGED_NESTS_MAX = 1024 };

struct mp_nest_log {
  uint64_t count;
  struct mp_cached_nest items[MP_LOGGED_NESTS_MAX];
};

/* `inner`, and the like runs that begin at the later addresses of `outer`. */
void mp_nest_cache_apply(struct mp_tally *tally, const struct mp_group *group, struct mp_run inner,
                         struct mp_run outer);

/* The same for a nest from a log. */
void mp_nest_cache_add(struct mp_tally *tally, struct mp_cached_nest nest);

/* Counts the reads that the cache still holds. Nests that fit `log`, if given, go there instead. */
void mp_nest_cache_count(struct mp_tally *tally, struct mp_nest_log *log);

#endif
