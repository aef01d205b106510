#include "trace/stats/run_cache.h"

bool mp_next_page_has(struct mp_shadow_handle *handle, uint64_t address, uint64_t unread,
                      uint64_t unwritten) {
  uint64_t left = MP_PAGE_BYTES - address % MP_PAGE_BYTES;
  const struct mp_page *page = mp_shadow_peek(handle, address + left);
  return !((unread & ~(mp_page_window(page, false, 0) << left)) |
           (unwritten & ~(mp_page_window(page, true, 0) << left)));
}

/* Marks what a patch lacks. Returns whether one of its reads begins at an unwritten byte. */
static inline bool mark_patch(struct mp_shadow_handle *handle, const struct mp_patch *patch,
                              uint64_t base) {
  uint64_t address = base + patch->offset;
  const struct mp_page *page = mp_shadow_peek(handle, address);
  uint64_t unread = patch->marks[false] & ~mp_page_window(page, false, address);
  uint64_t unwritten = patch->settled & ~mp_page_window(page, true, address);
  if (unread)
    mp_shadow_mark_mask(handle, address, unread, false);
  if (unwritten & patch->marks[true])
    mp_shadow_mark_mask(handle, address, patch->marks[true], true);
  unwritten &= ~patch->marks[true];
  return unwritten &&
         !(mp_is_near_page_end(address) && mp_next_page_has(handle, address, 0, unwritten));
}

static bool mark_sparse(struct mp_shadow_handle *handle, const struct mp_group *group,
                        struct mp_run run) {
  bool unsettled = false;
  for (uint32_t p = 0; p < group->patch_count; p++) {
    const struct mp_patch patch = group->patches[p];
    for (uint64_t i = 0; i < run.count && !mp_shadow_failed(handle->shadow); i++)
      unsettled |= mark_patch(handle, &patch, run.address + i * run.stride);
  }
  return unsettled;
}

static bool mark_dense(struct mp_shadow_handle *handle, const struct mp_group *group,
                       struct mp_run run) {
  bool unsettled = false;
  for (int write = 1; write >= 0; write--) {
    for (uint32_t i = 0; i < group->span_counts[write]; i++) {
      struct mp_span span = group->spans[write][i];
      struct mp_run part = {run.address + span.offset, span.size, run.stride, run.count};
      uint64_t extent = mp_run_extent(&part);
      if (mp_shadow_is_saturated(handle, part.address, extent, !write))
        continue;
      mp_shadow_mark_run(handle, &part, write);
      if (!write && group->read_count && !unsettled)
        unsettled = !mp_shadow_is_saturated(handle, part.address, extent, false);
    }
  }
  return unsettled;
}

/* Whether each span reaches the next turn's, as in an unrolled loop. */
static bool is_gapless(const struct mp_group *group, uint64_t stride) {
  for (int write = 0; write < 2; write++)
    for (uint32_t i = 0; i < group->span_counts[write]; i++)
      if (group->spans[write][i].size < stride)
        return false;
  return true;
}

/* Marks a normalised run of a group. Returns whether its reads may need counting. */
static bool mark(struct mp_shadow_handle *handle, const struct mp_group *group, struct mp_run run) {
  if (run.count == 1 || (run.stride > MP_DENSE_STRIDE_MAX && !is_gapless(group, run.stride)))
    return mark_sparse(handle, group, run);
  return mark_dense(handle, group, run);
}

static void count_reads(struct mp_tally *tally, const struct mp_group *group, struct mp_run run,
                        uint64_t times) {
  for (uint32_t i = 0; i < group->read_count; i++) {
    struct mp_span read = group->reads[i];
    struct mp_run part = {run.address + read.offset, read.size, run.stride, run.count};
    mp_counters_add(&tally->counters, &tally->handle, &part, times);
  }
}

void mp_run_count_again(struct mp_tally *tally, const struct mp_group *group, struct mp_run run,
                        uint64_t times) {
  times *= mp_run_normalise(&run);
  count_reads(tally, group, run, times);
}

static inline void count_cached(struct mp_tally *tally, struct mp_cached_run *cached) {
  if (!cached->times || cached->times & MP_RUN_SETTLED)
    return;
  count_reads(tally, cached->group,
              (struct mp_run){cached->address, 0, cached->stride, cached->count}, cached->times);
  cached->times = 0;
}

void mp_run_cache_count(struct mp_tally *tally) {
  for (size_t i = 0; i < sizeof tally->run_cache / sizeof *tally->run_cache; i++)
    count_cached(tally, &tally->run_cache[i]);
}

void mp_run_cache_replace(struct mp_tally *tally, struct mp_cached_run *cached,
                          const struct mp_group *group, uint64_t address, uint64_t stride,
                          uint64_t count, uint64_t times) {
  struct mp_run run = {address, 0, stride, count};
  bool unsettled = mark(&tally->handle, group, run);
  if ((run.stride | run.count) > UINT32_MAX) {
    count_reads(tally, group, run, times);
    return;
  }
  count_cached(tally, cached);
  *cached = (struct mp_cached_run){group, run.address, (uint32_t)run.stride, (uint32_t)run.count,
                                   unsettled ? times : MP_RUN_SETTLED};
}
