/* Applies runs of a group to the shadow. A run that was applied lately is only counted. */
#ifndef MP_TRACE_STATS_RUN_CACHE_H
#define MP_TRACE_STATS_RUN_CACHE_H

#include "trace/stats/tally.h"

/* A run with a longer stride is marked one access at a time, unless it leaves no gaps. */
enum { MP_DENSE_STRIDE_MAX = 64 };

/* Set in a cached run's `times` if its reads need no counting. No count reaches it. */
#define MP_RUN_SETTLED ((uint64_t)1 << 63)

/* Whether the bits that a window lacks all lie past the end of its page, and are set in the next.
 */
bool mp_next_page_has(struct mp_shadow_handle *handle, uint64_t address, uint64_t unread,
                      uint64_t unwritten);

static inline bool mp_is_near_page_end(uint64_t address) {
  return address % MP_PAGE_BYTES > MP_PAGE_BYTES - MP_WINDOW_BYTES;
}

/* Whether the patch's accesses at this base can no longer change the shadow or the counters. Once
 * true, it stays true. */
static inline bool mp_patch_is_settled(struct mp_shadow_handle *handle,
                                       const struct mp_patch *patch, uint64_t base) {
  uint64_t address = base + patch->offset;
  const struct mp_page *page = mp_shadow_peek(handle, address);
  uint64_t unread = patch->marks[false] & ~mp_page_window(page, false, address);
  uint64_t unwritten = patch->settled & ~mp_page_window(page, true, address);
  return __builtin_expect(!(unread | unwritten), 1) ||
         (mp_is_near_page_end(address) && mp_next_page_has(handle, address, unread, unwritten));
}

/* The usual case for a single access: nothing about it is new. */
static inline bool mp_access_is_settled(struct mp_shadow_handle *handle, uint64_t address,
                                        uint64_t size, bool write) {
  if (size > MP_WINDOW_BYTES)
    return false;
  const struct mp_page *page = mp_shadow_peek(handle, address);
  uint64_t marked = mp_page_window(page, write, address) & mp_page_window(page, true, address);
  return !(~marked << (64 - size));
}

/* The slow path of mp_run_cache_apply. It takes the run in parts, so that they can stay in
 * registers. */
void mp_run_cache_replace(struct mp_tally *tally, struct mp_cached_run *cached,
                          const struct mp_group *group, uint64_t address, uint64_t stride,
                          uint64_t count, uint64_t times);

/* Counts the reads of a run that has been marked, without taking a place in the cache. */
void mp_run_count_again(struct mp_tally *tally, const struct mp_group *group, struct mp_run run,
                        uint64_t times);

/* The run's size is unused. Returns true only if it is settled: nothing comes of it ever again. */
static inline bool mp_run_cache_apply(struct mp_tally *tally, const struct mp_group *group,
                                      struct mp_run run, uint64_t times) {
  times *= mp_run_normalise(&run);
  uint64_t hash =
      (run.address + ((uintptr_t)group << 20) + (run.count << 44)) * 0x9e3779b97f4a7c15U;
  struct mp_cached_run *cached = &tally->run_cache[hash >> (64 - MP_RUN_CACHE_BITS)];
  if (cached->group == group && cached->address == run.address && cached->stride == run.stride &&
      cached->count == run.count)
    cached->times += times;
  else
    mp_run_cache_replace(tally, cached, group, run.address, run.stride, run.count, times);
  return cached->times & MP_RUN_SETTLED && (run.stride | run.count) <= UINT32_MAX;
}

/* Counts the reads that the cache still holds. */
void mp_run_cache_count(struct mp_tally *tally);

#endif
