/* The expander's clock: stamps, and the time of what lies between them. */
#include "trace/expand/expand.h"
#include "trace/format/term.h"

static uint32_t fragment_at(const struct mp_expander *x, uint32_t row) {
  return mp_row_fragment(mp_index_header(x->index, x->index->entries[row]));
}

static uint64_t tick_at(const struct mp_expander *x, uint32_t row) {
  return x->index->rows[mp_entry_offset(x->index->entries[row]) + 1];
}

uint64_t mp_expander_instructions_at(const struct mp_expander *x, uint32_t row) {
  mp_entry entry = x->index->entries[row];
  const struct mp_plan *plan = &x->plans->plans[mp_entry_shape(entry)];
  const uint64_t *words = mp_plan_row(x->index->rows, entry);
  if (plan->kind == MP_PLAN_FLAT || plan->kind == MP_PLAN_SIZED)
    return plan->flat.instructions;
  if (plan->kind == MP_PLAN_NONE)
    return mp_row_count(mp_index_code(x->index, entry), words, mp_index_header(x->index, entry))
        .instructions;
  uint64_t instructions = 0;
  const struct mp_plan_stretch *stretch = &x->plans->stretches[plan->first_stretch];
  for (size_t i = 0; i < plan->stretch_count; i += stretch[i].period)
    instructions += mp_course_instructions(mp_plan_course(&stretch[i], words));
  return instructions;
}

/* Time passes only if a closing stamp in this row group says how much. */
static void look_ahead(struct mp_expander *x) {
  x->stamp = x->progress;
  x->next_tick = x->progress.tick;
  x->ticks_per_instruction = 0;
  if (x->tally || !mp_index_has_rows_of(x->index, MP_BUILTIN_CLOSE))
    return;
  uint64_t instructions = 1;
  uint32_t row = x->next_row;
  for (const struct mp_index *index = x->index; row < index->row_count; row++) {
    const struct mp_plan_digest *digest = &x->plans->digests[mp_entry_shape(index->entries[row])];
    if (digest->step_count != UINT32_MAX)
      instructions += (uint32_t)digest->counts;
    else if (fragment_at(x, row) > MP_BUILTIN_CLOSE)
      instructions += mp_expander_instructions_at(x, row);
    else
      break;
  }
  if (row == x->index->row_count || fragment_at(x, row) != MP_BUILTIN_CLOSE)
    return;
  x->next_tick = mp_max(x->next_tick, tick_at(x, row));
  x->ticks_per_instruction = (double)(x->next_tick - x->stamp.tick) / (double)instructions;
}

void mp_expander_begin(struct mp_expander *x, const struct mp_window *window) {
  x->window = *window;
  if (mp_window_follows_gap(window))
    mp_call_stack_forget(&x->progress.calls);
  x->at.code = NULL;
  x->payload_size = 0;
  x->next_row = window->cuts == MP_CUT_BACK && !window->kept ? x->index->row_count : 0;
  look_ahead(x);
}

static void pass_stamp(struct mp_expander *x, uint32_t row) {
  x->progress.tick = mp_max(x->progress.tick, tick_at(x, row));
  if (mp_is_gap(fragment_at(x, row), tick_at(x, row)))
    mp_call_stack_forget(&x->progress.calls);
}

bool mp_expander_ready(struct mp_expander *x) {
  uint32_t first = x->next_row;
  for (; !x->at.code && x->next_row < x->index->row_count &&
         fragment_at(x, x->next_row) <= MP_BUILTIN_CLOSE;
       x->next_row++)
    pass_stamp(x, x->next_row);
  if (x->next_row != first) {
    look_ahead(x);
  } else {
    uint64_t span = x->next_tick - x->stamp.tick;
    double passed =
        (double)(x->progress.instruction - x->stamp.instruction) * x->ticks_per_instruction;
    x->progress.tick = x->stamp.tick + (passed < (double)span ? (uint64_t)passed : span);
  }
  return x->at.code || x->next_row < x->index->row_count;
}
