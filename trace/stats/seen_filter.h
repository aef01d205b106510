/* The shortcut for scattered addresses. Most have been found settled before, and nearly all the
 * others lie in bytes that are marked already. */
#ifndef MP_TRACE_STATS_SEEN_FILTER_H
#define MP_TRACE_STATS_SEEN_FILTER_H

#include "trace/codec/columns.h"
#include "trace/stats/footprint_plan.h"
#include "trace/stats/shadow.h"

enum { MP_SEEN_BITS = 14, MP_SEEN_QUERY_BITS = 11, MP_SEEN_BLOCK = 256 };

/* Is a value settled for those groups of a bundle whose bits are among these? Or are all values of
 * a loop with this step? */
struct mp_seen_query {
  const struct mp_bundle *bundle;
  uint64_t bits;
  uint64_t step;
  bool is_of_loops;
};

/* Zeroed at first. A query's number is its place in `queries`. A value that is settled for it may
 * be kept in the slot of its hash plus that number, so the value alone tells whose the slot is. */
struct mp_seen_filter {
  size_t query_count;
  struct mp_seen_query queries[1 << MP_SEEN_QUERY_BITS];
  uint64_t settled[(1 << MP_SEEN_BITS) + (1 << MP_SEEN_QUERY_BITS)];
};

/* Returns the query's number, which holds until the next call. */
size_t mp_seen_query(struct mp_seen_filter *filter, struct mp_seen_query asked);

/* Lists the places of those values that may not be settled, among at most MP_SEEN_BLOCK from
 * `first` up to `end`. Returns how many there are. */
size_t mp_pick_unsettled(struct mp_seen_filter *filter, struct mp_shadow_handle *handle,
                         size_t query, const uint64_t *values, size_t first, size_t end,
                         uint16_t *picks);

/* The same for as many whole loops as fit a block, from the one at `*next`, which it moves on. Each
 * takes one look-up. None may be longer than a block. */
size_t mp_pick_unsettled_loops(struct mp_seen_filter *filter, struct mp_shadow_handle *handle,
                               size_t query, const uint64_t *values, const struct mp_loops *loops,
                               uint32_t *next, uint16_t *picks);

#endif
