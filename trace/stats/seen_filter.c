#include "trace/stats/seen_filter.h"

#include "trace/base/hash.h"
#include "trace/stats/run_cache.h"

enum { QUERIES = 1 << MP_SEEN_QUERY_BITS };

#define HASH(value) ((value) * 0x9e3779b97f4a7c15U >> (64 - MP_SEEN_BITS))

/* An empty slot would say that 0 is settled, so the slot for 0 begins with this instead. */
enum { FILLER = 1 };

_Static_assert(HASH(FILLER) >= QUERIES, "no query looks for the filler in those slots");

static inline uint64_t *slot_of(struct mp_seen_filter *filter, size_t query, uint64_t value) {
  return filter->settled + query + HASH(value);
}

size_t mp_seen_query(struct mp_seen_filter *filter, struct mp_seen_query asked) {
  if (filter->query_count == QUERIES / 4 * 3)
    memset(filter, 0, sizeof *filter);
  asked.bits &= asked.bundle->bits;
  for (size_t query = mp_first_slot(((uintptr_t)asked.bundle ^ asked.bits) + asked.step, QUERIES);;
       query = (query + 1) % QUERIES) {
    struct mp_seen_query *known = &filter->queries[query];
    if (!known->bundle) {
      *known = asked;
      filter->query_count++;
      *slot_of(filter, query, 0) = FILLER;
    }
    if (known->bundle == asked.bundle && known->bits == asked.bits && known->step == asked.step &&
        known->is_of_loops == asked.is_of_loops)
      return query;
  }
}

/* It has no branch to guess wrongly. */
static size_t pick_unseen(struct mp_seen_filter *filter, size_t query, const uint64_t *values,
                          size_t first, size_t end, uint16_t *restrict picks) {
  size_t count = 0;
#pragma GCC unroll 4
  for (size_t i = first; i < end; i++) {
    picks[count] = (uint16_t)i;
    count += *slot_of(filter, query, values[i]) != values[i];
  }
  return count;
}

/* Sets the flag of each picked value that a patch is not settled for. */
static void check_patch(struct mp_shadow_handle *handle, struct mp_patch patch,
                        const uint64_t *values, const uint16_t *picks, size_t count,
                        bool *restrict unsettled) {
  for (size_t i = 0; i < count; i++)
    if (!mp_patch_is_settled(handle, &patch, values[picks[i]]))
      unsettled[i] = true;
}

static inline void check_query(struct mp_shadow_handle *handle, const struct mp_seen_query *asked,
                               const uint64_t *values, const uint16_t *picks, size_t count,
                               bool unsettled[MP_SEEN_BLOCK]) {
  for (uint32_t g = 0; g < asked->bundle->group_count; g++) {
    const struct mp_group *group = &asked->bundle->groups[g];
    for (uint32_t p = 0; asked->bits >> group->schedule.bit & 1 && p < group->patch_count; p++)
      check_patch(handle, group->patches[p], values, picks, count, unsettled);
  }
}

size_t mp_pick_unsettled(struct mp_seen_filter *filter, struct mp_shadow_handle *handle,
                         size_t query, const uint64_t *values, size_t first, size_t end,
                         uint16_t *picks) {
  size_t count = pick_unseen(filter, query, values, first, end, picks), kept = 0;
  if (!count)
    return 0;
  bool unsettled[MP_SEEN_BLOCK];
  for (size_t i = 0; i < count; i += sizeof(uint64_t))
    memset(unsettled + i, 0, sizeof(uint64_t));
  check_query(handle, &filter->queries[query], values, picks, count, unsettled);
  for (size_t i = 0; i < count; i++) {
    if (unsettled[i])
      picks[kept++] = picks[i];
    else
      *slot_of(filter, query, values[picks[i]]) = values[picks[i]];
  }
  return kept;
}

/* A loop's first value and its length, as one value. 0 if they do not fit. */
static inline uint64_t key_of(const uint64_t *values, const uint16_t *place) {
  uint64_t first = values[place[0]];
  return first >> 48 ? 0 : first << 16 | (uint64_t)(place[1] - place[0]);
}

/* Returns how many loops it has listed, and their values' places in `picks`. */
static size_t pick_unseen_loops(struct mp_seen_filter *filter, size_t query, const uint64_t *values,
                                const struct mp_loops *loops, uint32_t *next,
                                const uint16_t **unseen, uint16_t *picks, size_t *count) {
  size_t listed = 0, picked = 0;
  const uint16_t *place = loops->places + *next;
  for (const uint16_t *end = loops->places + loops->count; place < end; place++) {
    uint64_t key = key_of(values, place);
    if (__builtin_expect(*slot_of(filter, query, key) == key && key, 1))
      continue;
    if (picked + place[1] - place[0] > MP_SEEN_BLOCK)
      break;
    unseen[listed++] = place;
    for (uint16_t i = place[0]; i < place[1]; i++)
      picks[picked++] = i;
  }
  *next = (uint32_t)(place - loops->places);
  *count = picked;
  return listed;
}

size_t mp_pick_unsettled_loops(struct mp_seen_filter *filter, struct mp_shadow_handle *handle,
                               size_t query, const uint64_t *values, const struct mp_loops *loops,
                               uint32_t *next, uint16_t *picks) {
  const uint16_t *unseen[MP_SEEN_BLOCK];
  bool unsettled[MP_SEEN_BLOCK] = {0};
  size_t count, kept = 0;
  size_t listed = pick_unseen_loops(filter, query, values, loops, next, unseen, picks, &count);
  check_query(handle, &filter->queries[query], values, picks, count, unsettled);
  for (size_t loop = 0, i = 0; loop < listed; loop++) {
    size_t kept_before = kept;
    for (size_t end = i + unseen[loop][1] - unseen[loop][0]; i < end; kept += unsettled[i++])
      picks[kept] = picks[i];
    uint64_t key = key_of(values, unseen[loop]);
    if (kept == kept_before && key)
      *slot_of(filter, query, key) = key;
  }
  return kept;
}
