/* The statistics of a fragment's rows. Each step here is a way to avoid looking at single accesses:
 * totals come from counts of paths, a series is cut into runs for the run cache, and scattered
 * addresses go through the seen filter. */
#include "trace/stats/nest_cache.h"
#include "trace/stats/run_cache.h"
#include "trace/stats/short_loop.h"

enum { SPARE_ADDRESSES, SPARE_STEPS, SPARE_STRIDES };

/* A series is cut into runs if it has at least this many values to a break. */
enum { VALUES_PER_BREAK = 6 };

/* A series goes through the seen filter in blocks, of which the first is short. */
enum { FIRST_BLOCK = 16, UNFILTERED_BLOCKS = 4 };

/* A narrower matrix is not worth turning. */
enum { COLUMNS_MIN = 4 };

/* The longest run of a series that begins at a value. */
static inline struct mp_run run_at(const struct mp_series *series, uint32_t i) {
  if (i + 1 == series->count)
    return (struct mp_run){series->values[i], 0, 0, 1};
  return (struct mp_run){series->values[i], 0, series->values[i + 1] - series->values[i],
                         mp_series_next_break(series, i + 1) - i};
}

static bool has_long_runs(const struct mp_series *series) {
  return series->break_count * VALUES_PER_BREAK <= series->count;
}

static bool is_dense(uint64_t stride) {
  return stride + MP_DENSE_STRIDE_MAX <= 2 * (uint64_t)MP_DENSE_STRIDE_MAX;
}

/* Runs that are all alike, begun at evenly spaced addresses: often one long run, or one repeated.
 * A walk down the columns of a matrix is marked along its rows. */
static inline __attribute__((always_inline)) void apply_nest(struct mp_tally *tally,
                                                             const struct mp_group *group,
                                                             struct mp_run inner,
                                                             struct mp_run outer) {
  inner.address = outer.address;
  if (!outer.stride) {
    mp_run_cache_apply(tally, group, inner, outer.count);
  } else if (!inner.stride || inner.count == 1) {
    mp_run_cache_apply(tally, group, outer, inner.count);
  } else if (outer.stride == inner.stride * inner.count && inner.count <= UINT32_MAX) {
    inner.count *= outer.count;
    mp_run_cache_apply(tally, group, inner, 1);
  } else if (!is_dense(inner.stride) && is_dense(outer.stride) && outer.count >= COLUMNS_MIN) {
    for (; inner.count && !mp_shadow_failed(tally->handle.shadow);
         inner.count--, outer.address += inner.stride)
      mp_run_cache_apply(tally, group, outer, 1);
  } else {
    mp_nest_cache_apply(tally, group, inner, outer);
  }
}

/* The starts of `inner`, which begins at value i, and of the like runs that follow evenly. */
static struct mp_run starts_from(const struct mp_series *series, uint64_t i, struct mp_run inner) {
  struct mp_run outer = {inner.address, 0, 0, 1};
  for (i += inner.count; i + inner.count <= series->count; i += inner.count, outer.count++) {
    struct mp_run next = run_at(series, (uint32_t)i);
    if (outer.count == 1)
      outer.stride = next.address - outer.address;
    if (next.address != outer.address + outer.count * outer.stride || next.stride != inner.stride ||
        next.count != inner.count)
      break;
  }
  return outer;
}

static void apply_runs(struct mp_tally *tally, const struct mp_group *group,
                       const struct mp_series *bases) {
  for (uint32_t i = 0; i < bases->count;) {
    struct mp_run inner = run_at(bases, i);
    if (inner.count < COLUMNS_MIN || is_dense(inner.stride)) {
      mp_run_cache_apply(tally, group, inner, 1);
      i += (uint32_t)inner.count;
      continue;
    }
    struct mp_run outer = starts_from(bases, i, inner);
    apply_nest(tally, group, inner, outer);
    i += (uint32_t)(inner.count * outer.count);
  }
}

/* Applies a group at some values of its bundle's series, in whose rows it has run. */
static void apply_picked(struct mp_tally *tally, const struct mp_group *group,
                         struct mp_columns *columns, const uint16_t *picks, size_t count) {
  const struct mp_series *own = &columns->series[group->column - 1];
  const uint64_t *values = own->values;
  unsigned bit = group->schedule.bit;
  uint16_t kept[MP_SEEN_BLOCK];
  if (mp_columns_count(columns, bit) != own->count) {
    const mp_entry *rows =
        mp_columns_select(columns, mp_column_bit(columns->code, group->column - 1)).entries;
    size_t all = count;
    for (size_t i = count = 0; i < all; i++) {
      kept[count] = picks[i];
      count += mp_index_header(columns->index, rows[picks[i]]) >> bit & 1;
    }
    picks = kept;
  }
  for (size_t i = 0; i < count; i++)
    mp_run_cache_apply(tally, group, (struct mp_run){values[picks[i]], 0, 0, 1}, 1);
}

static void apply_all_picked(struct mp_tally *tally, const struct mp_bundle *bundle,
                             struct mp_columns *columns, const uint16_t *picks, size_t count) {
  for (uint32_t i = 0; i < bundle->group_count && count; i++)
    if (columns->ever >> bundle->groups[i].schedule.bit & 1)
      apply_picked(tally, &bundle->groups[i], columns, picks, count);
}

/* Mostly the seen filter finds that no group has work to do, and then nobody needs to know which of
 * them ran in which row. After a block that it has hardly thinned, as of constants, it is left out
 * for a while. */
static void apply_scattered(struct mp_tally *tally, const struct mp_bundle *bundle,
                            struct mp_columns *columns) {
  const struct mp_series *own = &columns->series[bundle->column - 1];
  size_t query =
      mp_seen_query(&tally->seen, (struct mp_seen_query){.bundle = bundle, .bits = columns->ever});
  unsigned unfiltered = 0;
  for (size_t first = 0, size = FIRST_BLOCK; first < own->count;
       first += size, size = MP_SEEN_BLOCK) {
    uint16_t picks[MP_SEEN_BLOCK];
    size_t count = size = mp_min(size, own->count - first);
    if (unfiltered) {
      unfiltered--;
      for (size_t i = 0; i < size; i++)
        picks[i] = (uint16_t)(first + i);
    } else {
      count = mp_pick_unsettled(&tally->seen, &tally->handle, query, own->values, first,
                                first + size, picks);
      unfiltered = count > size - size / 4 ? UNFILTERED_BLOCKS : 0;
    }
    apply_all_picked(tally, bundle, columns, picks, count);
  }
}

static bool are_short(const struct mp_loops *loops) {
  uint16_t longest = 0;
  for (size_t i = 0; i < loops->count; i++) {
    uint16_t length = (uint16_t)(loops->places[i + 1] - loops->places[i]);
    longest = length > longest ? length : longest;
  }
  return loops->count && longest <= MP_SEEN_BLOCK;
}

/* The codec has found the loops already, so the seen filter can take them whole. */
static void apply_short_loops(struct mp_tally *tally, const struct mp_bundle *bundle,
                              struct mp_columns *columns) {
  const struct mp_loops *loops = &columns->loops[bundle->column - 1];
  size_t query =
      mp_seen_query(&tally->seen, (struct mp_seen_query){bundle, columns->ever, loops->step, true});
  for (uint32_t next = 0; next < loops->count;) {
    uint16_t picks[MP_SEEN_BLOCK];
    size_t count =
        mp_pick_unsettled_loops(&tally->seen, &tally->handle, query,
                                columns->series[bundle->column - 1].values, loops, &next, picks);
    apply_all_picked(tally, bundle, columns, picks, count);
  }
}

/* All the groups on one operand outside loops. */
static void apply_bundle(struct mp_tally *tally, const struct mp_bundle *bundle,
                         struct mp_columns *columns) {
  const struct mp_series *own = &columns->series[bundle->column - 1];
  if (!own->count)
    return;
  if (!has_long_runs(own)) {
    (are_short(&columns->loops[bundle->column - 1]) ? apply_short_loops
                                                    : apply_scattered)(tally, bundle, columns);
    return;
  }
  for (uint32_t i = 0; i < bundle->group_count; i++) {
    const struct mp_group *group = &bundle->groups[i];
    uint32_t count = mp_columns_count(columns, group->schedule.bit);
    if (count && !own->spread)
      mp_run_cache_apply(tally, group, (struct mp_run){own->values[0], 0, 0, 1}, count);
    else if (count)
      apply_runs(
          tally, group,
          mp_columns_series(columns, bundle->column - 1, group->schedule.bit, SPARE_ADDRESSES));
  }
}

/* A term's values over the rows of a node. */
struct values {
  const uint64_t *operands; /* NULL if all the rows agree */
  uint64_t constant;
};

static struct values values_of(struct mp_columns *columns, struct mp_term term, unsigned bit,
                               unsigned spare) {
  const struct mp_series *series =
      term.column ? mp_columns_series(columns, term.column - 1, bit, spare) : NULL;
  if (series && series->spread)
    return (struct values){series->values, mp_constant(term)};
  return (struct values){NULL, mp_constant(term) + (series ? series->values[0] : 0)};
}

static inline uint64_t value_at(struct values values, size_t i) {
  return values.constant + (values.operands ? values.operands[i] : 0);
}

static void apply_loops(struct mp_tally *tally, const struct mp_group *group,
                        struct mp_columns *columns, uint32_t count) {
  struct mp_schedule when = group->schedule;
  struct values steps = values_of(columns, when.steps, when.bit, SPARE_STEPS);
  struct values strides = values_of(columns, group->stride, when.bit, SPARE_STRIDES);
  const struct mp_series *bases =
      group->column ? mp_columns_series(columns, group->column - 1, when.bit, SPARE_ADDRESSES)
                    : NULL;
  bool nested = !steps.operands && !strides.operands && (!bases || has_long_runs(bases));
  struct mp_short_loop brief = {0};
  if (!nested && !strides.operands)
    brief = mp_short_loop_of(group, strides.constant);
  for (uint32_t i = 0; i < count;) {
    struct mp_run inner = {bases ? bases->values[i] : 0, 0, value_at(strides, i),
                           mp_turns(value_at(steps, i), when.period, when.phase)};
    struct mp_run outer = {inner.address, 0, 0, nested ? count : 1};
    if (nested && bases)
      outer = run_at(bases, i);
    if (inner.count && !mp_short_loop_is_settled(&tally->handle, &brief, inner))
      apply_nest(tally, group, inner, outer);
    i += (uint32_t)outer.count;
  }
}

static void apply_group(struct mp_tally *tally, const struct mp_group *group,
                        struct mp_columns *columns) {
  unsigned bit = group->schedule.bit;
  uint32_t count = mp_columns_count(columns, bit);
  if (!count)
    return;
  if (group->schedule.period)
    apply_loops(tally, group, columns, count);
  else
    mp_run_cache_apply(tally, group, (struct mp_run){0, 0, 0, 1}, count);
}

/* Small accesses whose size is not in the table, but is the same in all rows, as that of a lock's
 * word is. Returns false for any others. */
static bool apply_even_loose(struct mp_tally *tally, const struct mp_loose *loose,
                             struct mp_columns *columns, uint32_t count) {
  const struct mp_op *op = loose->op;
  if (loose->schedule.period || op->lane)
    return false;
  struct values sizes = values_of(columns, op->size, loose->schedule.bit, SPARE_STEPS);
  if (sizes.operands || sizes.constant > MP_WINDOW_BYTES)
    return false;
  if (!sizes.constant)
    return true;
  struct values bases = values_of(columns, op->address, loose->schedule.bit, SPARE_ADDRESSES);
  bases.constant += mp_op_offset(columns->code, op) - mp_constant(op->address);
  const bool write = op->kind == MEMPROF_WRITE;
  uint64_t settled = 0;
  for (uint32_t i = 0; i < count; i++)
    if (mp_access_is_settled(&tally->handle, value_at(bases, i), sizes.constant, write))
      settled++;
    else
      mp_tally_run(tally, op->kind, (struct mp_run){value_at(bases, i), sizes.constant, 0, 1});
  tally->totals.accesses[write] += settled;
  tally->totals.bytes[write] += settled * sizes.constant;
  return true;
}

/* Like ranges that follow each other without a gap, as a file's pieces do, become one run. */
static void apply_loose(struct mp_tally *tally, const struct mp_loose *loose,
                        struct mp_columns *columns) {
  const struct mp_code *code = columns->code;
  struct mp_schedule when = loose->schedule;
  uint32_t count = mp_columns_count(columns, when.bit);
  if (!count || apply_even_loose(tally, loose, columns, count))
    return;
  struct mp_selection selection = mp_columns_select(columns, when.bit);
  mp_columns_scatter(columns);
  struct mp_run waiting = {0};
  for (uint32_t i = 0; i < selection.count; i++) {
    const uint64_t *row = columns->index->rows + mp_entry_offset(selection.entries[i]);
    struct mp_run run = {mp_op_address(code, row, loose->op), mp_op_size(code, row, loose->op),
                         mp_term_value(code, row, loose->op->stride), 1};
    if (when.period) {
      run.count = mp_turns(mp_term_value(code, row, when.steps), when.period, when.phase);
      mp_tally_run(tally, loose->op->kind, run);
    } else if (run.size == waiting.size &&
               run.address == waiting.address + waiting.count * run.size) {
      waiting.count++;
    } else {
      mp_tally_run(tally, loose->op->kind, waiting);
      waiting = (struct mp_run){run.address, run.size, run.size, 1};
    }
  }
  mp_tally_run(tally, loose->op->kind, waiting);
}

static uint64_t executions(struct mp_columns *columns, struct mp_schedule when) {
  uint32_t count = mp_columns_count(columns, when.bit);
  if (!when.period || !count)
    return count;
  struct values steps = values_of(columns, when.steps, when.bit, SPARE_STEPS);
  if (!steps.operands)
    return count * mp_turns(steps.constant, when.period, when.phase);
  uint64_t total = 0;
  for (uint32_t i = 0; i < count; i++)
    total += mp_turns(value_at(steps, i), when.period, when.phase);
  return total;
}

void mp_tally_columns(struct mp_tally *tally, struct mp_columns *columns) {
  const struct mp_footprint_plan *plan =
      mp_footprint_plan_of(columns->code, &columns->index->program->arena);
  if (!plan) {
    atomic_store(&tally->handle.shadow->failed, true);
    return;
  }
  for (uint32_t i = 0; i < plan->share_count; i++)
    mp_share_add(&tally->totals, &plan->shares[i], executions(columns, plan->shares[i].schedule));
  for (uint32_t i = 0; i < plan->bundle_count; i++)
    apply_bundle(tally, &plan->bundles[i], columns);
  for (uint32_t i = plan->bundled_groups; i < plan->group_count; i++)
    apply_group(tally, &plan->groups[i], columns);
  for (uint32_t i = 0; i < plan->loose_count; i++)
    apply_loose(tally, &plan->loose[i], columns);
}
