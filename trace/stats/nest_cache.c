#include "trace/stats/nest_cache.h"

#include "trace/base/hash.h"
#include "trace/stats/run_cache.h"

enum { RUNS_MIN = 3 };

/* In place of `times`, if the reads need no counting. */
#define SETTLED UINT32_MAX

/* Returns whether all the runs are settled. */
static bool apply_each(struct mp_tally *tally, const struct mp_group *group, struct mp_run inner,
                       struct mp_run outer, uint64_t times) {
  bool is_settled = true;
  for (; outer.count; outer.count--, inner.address += outer.stride)
    is_settled &= mp_run_cache_apply(tally, group, inner, times);
  return is_settled;
}

static struct mp_run run_of(const struct mp_cached_nest *nest, int level) {
  return (struct mp_run){nest->address, 0, (uint64_t)nest->strides[level], nest->counts[level]};
}

static void count_reads(struct mp_tally *tally, const struct mp_cached_nest *nest) {
  struct mp_run inner = run_of(nest, 0), outer = run_of(nest, 1);
  for (; outer.count; outer.count--, inner.address += outer.stride)
    mp_run_count_again(tally, nest->group, inner, nest->times);
}

static void end_waiting(struct mp_tally *tally, size_t slot, struct mp_nest_log *log) {
  struct mp_cached_nest *nest = &tally->nest_cache[slot];
  if (log && log->count < MP_LOGGED_NESTS_MAX)
    log->items[log->count++] = *nest;
  else
    count_reads(tally, nest);
  nest->times = 0;
  tally->waiting_nests[slot / 64] &= ~((uint64_t)1 << slot % 64);
}

void mp_nest_cache_count(struct mp_tally *tally, struct mp_nest_log *log) {
  for (size_t word = 0; word < sizeof tally->waiting_nests / sizeof(uint64_t); word++)
    while (tally->waiting_nests[word])
      end_waiting(tally, word * 64 + (size_t)__builtin_ctzll(tally->waiting_nests[word]), log);
}

static bool is_same(const struct mp_cached_nest *a, const struct mp_cached_nest *b) {
  return a->group == b->group && a->address == b->address && a->strides[0] == b->strides[0] &&
         a->strides[1] == b->strides[1] && a->counts[0] == b->counts[0] &&
         a->counts[1] == b->counts[1];
}

/* Two rounds, or the planes of two grids would collide all at once if any two did. */
static size_t slot_of(const struct mp_cached_nest *nest) {
  uint64_t key = nest->address + ((uintptr_t)nest->group << 20) + ((uint64_t)nest->counts[1] << 44);
  key *= 0x9e3779b97f4a7c15U;
  return mp_first_slot(key ^ key >> 29, 1 << MP_NEST_CACHE_BITS);
}

void mp_nest_cache_add(struct mp_tally *tally, struct mp_cached_nest nest) {
  size_t slot = slot_of(&nest);
  struct mp_cached_nest *cached = &tally->nest_cache[slot];
  bool is_known = is_same(cached, &nest);
  if (is_known && cached->times == SETTLED)
    return;
  if (is_known && nest.times < SETTLED - cached->times) {
    cached->times += nest.times;
    tally->waiting_nests[slot / 64] |= (uint64_t)1 << slot % 64;
    return;
  }
  if (cached->times && cached->times != SETTLED)
    end_waiting(tally, slot, NULL);
  bool is_settled = apply_each(tally, nest.group, run_of(&nest, 0), run_of(&nest, 1), nest.times);
  *cached = nest;
  cached->times = is_settled ? SETTLED : 0;
}

static bool fits(struct mp_run run) {
  return (int64_t)run.stride == (int32_t)run.stride && run.count <= UINT16_MAX;
}

void mp_nest_cache_apply(struct mp_tally *tally, const struct mp_group *group, struct mp_run inner,
                         struct mp_run outer) {
  if (outer.count < RUNS_MIN || !fits(inner) || !fits(outer))
    apply_each(tally, group, inner, outer, 1);
  else
    mp_nest_cache_add(tally, (struct mp_cached_nest){group,
                                                     inner.address,
                                                     {(int32_t)inner.stride, (int32_t)outer.stride},
                                                     {(uint16_t)inner.count, (uint16_t)outer.count},
                                                     1});
}
