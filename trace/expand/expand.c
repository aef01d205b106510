/* Rows into accesses. The general way goes operation by operation and can pause anywhere; planned
 * rows and whole turns of loops have faster ways. */
#include "trace/expand/expand.h"

#include "trace/base/avx2.h"
#include "trace/expand/packed.h"
#include "trace/stats/tally.h"

#include <string.h>

static bool is_skipping(const struct mp_expander *x) {
  return x->window.cuts & MP_CUT_FRONT;
}

static bool is_limited(const struct mp_expander *x) {
  return x->window.cuts & MP_CUT_BACK;
}

static bool is_clipped(const struct mp_expander *x, const struct mp_op *op) {
  return x->clip.is_set && !mp_clip_holds(&x->clip, x->at.node_start + op->instruction);
}

/* Under a clip, a block counts where its first instruction does. */
static void count(struct mp_expander *x, struct mp_batch_store *store, uint64_t instructions,
                  uint64_t blocks) {
  uint64_t from = x->progress.instruction;
  x->progress.instruction += instructions;
  if (x->clip.is_set) {
    instructions = mp_clip_overlap(&x->clip, from, x->progress.instruction);
    blocks *= mp_clip_overlap(&x->clip, from, from + 1);
  }
  store->batch.instructions += instructions;
  store->batch.basic_blocks += blocks;
}

static void end_row_group(struct mp_expander *x) {
  x->at.code = NULL;
  x->next_row = x->index->row_count;
}

static struct mp_run run_of(const struct mp_row_progress *at, const struct mp_op *op,
                            uint64_t turns) {
  uint64_t stride = mp_term_value(at->code, at->row, op->stride);
  return (struct mp_run){mp_op_address(at->code, at->row, op) + at->turn * stride,
                         mp_op_size(at->code, at->row, op), stride, turns};
}

/* One turn of the loop at hand. */
struct turn {
  uint64_t accesses;
  uint64_t instructions;
  uint64_t blocks;
  bool pauses;     /* it has an event or a value, which ends a batch */
  bool is_outside; /* the clip */
};

static bool is_outside(const struct mp_expander *x) {
  return x->clip.is_set && !mp_clip_holds(&x->clip, x->progress.instruction);
}

/* How many turns stay on this side of the clip's edges. */
static uint64_t turns_to_edge(const struct mp_expander *x, struct turn turn) {
  uint64_t now = x->progress.instruction, edge = turn.is_outside ? x->clip.first : x->clip.end;
  if (!x->clip.is_set || !turn.instructions || x->progress.is_past)
    return UINT64_MAX;
  return now < edge ? (edge - now) / turn.instructions : 0;
}

static struct turn measure_turn(const struct mp_expander *x) {
  const struct mp_row_progress *at = &x->at;
  struct turn turn = {.is_outside = is_outside(x)};
  const struct mp_op *op = at->loop_ops;
  for (const struct mp_node *node = at->loop; node < at->loop + at->loop->period; node++) {
    turn.instructions += node->instructions;
    turn.blocks += node->blocks;
    for (const struct mp_op *end = op + node->op_count; op < end; op++) {
      bool accesses = mp_op_is_access(op) && mp_op_size(at->code, at->row, op);
      bool ends_batch = !mp_op_is_access(op) || (accesses && op->flags & MP_OP_VALUES);
      turn.accesses += accesses;
      turn.pauses |= !mp_op_is_passing(op) || (ends_batch && !is_skipping(x) && !turn.is_outside);
    }
  }
  return turn;
}

static inline __attribute__((always_inline)) void
give_turns(struct mp_expander *x, struct mp_batch_store *store, struct turn turn, uint64_t turns) {
  const struct mp_op *op = x->at.loop_ops;
  struct memprof_access *first = store->accesses + store->batch.count, *next = first;
  const struct memprof_access *end = first + (x->tally ? 0 : turns * turn.accesses);
  uint64_t start = x->progress.instruction, address_bits = 0;
  for (const struct mp_node *node = x->at.loop; node < x->at.loop + x->at.loop->period; node++) {
    for (const struct mp_op *ops_end = op + node->op_count; op < ops_end; op++) {
      struct mp_run run = run_of(&x->at, op, turns);
      if (x->tally)
        mp_tally_run(x->tally, op->kind, run);
      if (x->tally || !run.size)
        continue;
      mp_packed access = {run.address, run.size, start + op->instruction,
                          mp_pack_site(mp_op_site(x->at.code, op), op->kind == MEMPROF_WRITE)};
      address_bits |=
          mp_put_turns(next++, end, turn.accesses, &access, run.stride, turn.instructions);
    }
    start += node->instructions;
  }
  mp_unwrap(first, end, address_bits);
  store->batch.count += (size_t)(end - first);
  count(x, store, turns * turn.instructions, turns * turn.blocks);
}

static MP_AVX2 void give_turns_avx2(struct mp_expander *x, struct mp_batch_store *store,
                                    struct turn turn, uint64_t turns) {
  give_turns(x, store, turn, turns);
}

/* Does at once as many whole turns as neither fill the batch nor reach an edge of the window.
 * Returns true if the next turn is better left to another batch. */
static bool run_turns(struct mp_expander *x, struct mp_batch_store *store) {
  struct turn turn = measure_turn(x);
  if (turn.pauses && !x->tally)
    return false;
  uint64_t room = x->tally || turn.is_outside ? UINT64_MAX : MP_BATCH_ACCESSES - store->batch.count;
  if (is_skipping(x))
    room = x->window.skipped;
  else if (is_limited(x))
    room = mp_min(room, x->window.kept - 1);
  uint64_t turns = x->at.steps_left / x->at.loop->period;
  if (turn.accesses)
    turns = mp_min(turns, room / turn.accesses);
  if (is_skipping(x)) {
    x->window.skipped -= turns * turn.accesses;
  } else if ((turns = mp_min(turns, turns_to_edge(x, turn)))) {
    if (turn.is_outside)
      x->progress.instruction += turns * turn.instructions;
    else if (MP_HAS_AVX2)
      give_turns_avx2(x, store, turn, turns);
    else
      give_turns(x, store, turn, turns);
    x->window.kept -= turns * turn.accesses;
  }
  x->at.turn += turns;
  x->at.steps_left -= turns * x->at.loop->period;
  return turns && !x->tally && !x->window.cuts && x->at.steps_left >= x->at.loop->period;
}

static const char *payload_text(struct mp_expander *x, struct mp_batch_store *store) {
  memcpy(store->text, x->payload, x->payload_size);
  store->text[x->payload_size] = 0;
  return store->text;
}

static const char *value_text(struct mp_expander *x, struct mp_batch_store *store,
                              const struct mp_op *op, uint64_t size) {
  const char *type = size <= x->payload_size ? x->at.code->module->table.strings + op->type : "r";
  mp_value_text(store->text, type, (const uint8_t *)x->payload, size);
  return store->text;
}

/* Events before the window are given too, as later accesses need them to make sense. */
static void give_event(struct mp_expander *x, struct mp_batch_store *store,
                       const struct mp_op *op) {
  struct mp_run run = run_of(&x->at, op, 1);
  if (mp_op_is_passing(op) && (is_skipping(x) || is_clipped(x, op)))
    return;
  if (x->tally) {
    mp_tally_run(x->tally, op->kind, run);
    return;
  }
  store->event =
      (struct memprof_event){op->kind,
                             mp_op_site(x->at.code, op),
                             run.address,
                             run.size,
                             payload_text(x, store),
                             x->call_path,
                             op->kind == MEMPROF_PREFETCH ? x->at.node_start + op->instruction : 0};
  store->batch.event = &store->event;
}

/* Returns whether the access at hand is in the window. A block that is cut counts whole. */
static bool pass_front(struct mp_expander *x, struct mp_batch_store *store) {
  if (x->window.skipped) {
    x->window.skipped--;
    return false;
  }
  if (is_limited(x) && !x->window.kept) {
    end_row_group(x);
    return false;
  }
  const struct mp_node *node = &x->at.loop[x->at.phase];
  x->window.cuts &= ~(uint64_t)MP_CUT_FRONT;
  x->at.node_start = x->progress.instruction + node->before;
  count(x, store, (uint64_t)node->before + node->instructions, mp_max(node->blocks, 1));
  return true;
}

static void give_access(struct mp_expander *x, struct mp_batch_store *store,
                        const struct mp_op *op) {
  struct mp_run run = run_of(&x->at, op, 1);
  if (!run.size || (is_skipping(x) && !pass_front(x, store)))
    return;
  if (x->tally) {
    mp_tally_run(x->tally, op->kind, run);
  } else if (!is_clipped(x, op)) {
    struct memprof_access *access = &store->accesses[store->batch.count++];
    *(mp_packed *)access =
        (mp_packed){run.address, run.size, x->at.node_start + op->instruction,
                    mp_pack_site(mp_op_site(x->at.code, op), op->kind == MEMPROF_WRITE)};
    mp_unwrap(access, access + 1, run.address);
    if (op->flags & MP_OP_VALUES && op->kind == MEMPROF_WRITE)
      store->batch.value = value_text(x, store, op, run.size);
  }
  if (is_limited(x) && !--x->window.kept) {
    count(x, store, x->at.loop[x->at.phase].after, 0);
    end_row_group(x);
  }
}

static bool has_room(const struct mp_batch_store *store) {
  return store->batch.count < MP_BATCH_ACCESSES && !store->batch.event && !store->batch.value;
}

static void enter_node(struct mp_expander *x, struct mp_batch_store *store) {
  struct mp_row_progress *at = &x->at;
  const struct mp_node *node = &at->loop[at->phase];
  at->op = at->phase ? at->ops_end : at->loop_ops;
  at->ops_end = at->op + node->op_count;
  at->node_start = x->progress.instruction;
  if (!is_skipping(x))
    count(x, store, node->instructions, node->blocks);
}

static void leave_node(struct mp_row_progress *at) {
  at->op = NULL;
  at->steps_left--;
  if (++at->phase == mp_node_period(at->loop)) {
    at->phase = 0;
    at->turn++;
  }
}

static void pass_loop(struct mp_row_progress *at) {
  for (const struct mp_node *end = at->loop + mp_node_period(at->loop); at->loop < end; at->loop++)
    at->loop_ops += at->loop->op_count;
}

/* Goes to the first loop from here on that has run, or ends the row. */
static void find_loop(struct mp_expander *x) {
  struct mp_row_progress *at = &x->at;
  for (; at->loop < at->code->nodes + at->code->node_count; pass_loop(at)) {
    at->steps_left = at->bits >> at->loop->bit & 1 ? mp_node_steps(at->code, at->row, at->loop) : 0;
    if (at->steps_left) {
      at->turn = at->phase = 0;
      return;
    }
  }
  at->code = NULL;
  x->payload_size = 0;
}

/* The read and the write of a copy must be in one batch. */
static bool would_split_copy(const struct mp_row_progress *at, const struct mp_batch_store *store) {
  return store->batch.count + 1 == MP_BATCH_ACCESSES && at->op + 1 < at->ops_end &&
         at->op->kind == MEMPROF_READ && at->op[1].kind == MEMPROF_WRITE &&
         at->op[1].instruction == at->op->instruction;
}

/* Ends the batch between two nodes, once they lie after the clip. */
static bool reaches_clips_end(struct mp_expander *x) {
  if (!x->clip.is_set || x->progress.is_past || x->progress.instruction <= x->clip.end)
    return false;
  x->progress.is_past = true;
  if (!x->clip.events_after)
    end_row_group(x);
  return true;
}

/* Returns whether the row is done, and the batch may go on. */
static bool run_row(struct mp_expander *x, struct mp_batch_store *store) {
  struct mp_row_progress *at = &x->at;
  while (at->code && has_room(store)) {
    if (at->op && at->op < at->ops_end) {
      if (would_split_copy(at, store))
        return false;
      const struct mp_op *op = at->op++;
      if (mp_op_is_access(op))
        give_access(x, store, op);
      else
        give_event(x, store, op);
    } else if (at->op) {
      leave_node(at);
      if (reaches_clips_end(x))
        return false;
    } else if (at->steps_left) {
      if (at->loop->period && !at->phase && run_turns(x, store))
        return false;
      if (at->steps_left)
        enter_node(x, store);
    } else {
      pass_loop(at);
      find_loop(x);
    }
  }
  return has_room(store);
}

/* Returns false at a stamp. */
static bool begin_row(struct mp_expander *x, struct mp_batch_store *store) {
  mp_entry entry = x->index->entries[x->next_row];
  uint64_t header = mp_index_header(x->index, entry);
  const uint64_t *row = x->index->rows + mp_entry_offset(entry);
  if (mp_row_fragment(header) <= MP_BUILTIN_CLOSE)
    return false;
  uint64_t bits = header & ~(x->next_row++ ? 0 : x->window.done);
  if (mp_row_fragment(header) != MP_BUILTIN_PAYLOAD) {
    const struct mp_code *code = mp_index_code(x->index, entry);
    x->at = (struct mp_row_progress){
        .code = code, .row = row, .bits = bits, .loop = code->nodes, .loop_ops = code->ops};
    if (x->call_tree)
      mp_expander_follow_row(x, store, entry);
    find_loop(x);
  } else if (x->payload_size < MP_PAYLOAD_BYTES_MAX) {
    memcpy(x->payload + x->payload_size, row + 1, sizeof *row);
    x->payload_size += sizeof *row;
  }
  return true;
}

/* Takes whole rows that lie outside the clip and have no event, with no look at their nodes. */
static void pass_rows(struct mp_expander *x) {
  const mp_entry *entries = x->index->entries, *first = entries + x->next_row, *entry = first;
  const struct mp_clip clip = x->clip;
  uint64_t from = x->progress.instruction;
  for (const mp_entry *end = entries + x->index->row_count; entry < end; entry++) {
    const struct mp_plan_digest *digest = &x->plans->digests[mp_entry_shape(*entry)];
    bool is_digested = digest->step_count != UINT32_MAX;
    if (!is_digested && (mp_row_fragment(mp_index_header(x->index, *entry)) <= MP_BUILTIN_PAYLOAD ||
                         mp_index_code(x->index, *entry)->events))
      break;
    uint64_t to =
        from + (is_digested ? (uint32_t)digest->counts
                            : mp_expander_instructions_at(x, (uint32_t)(entry - entries)));
    if (!mp_clip_misses(&clip, from, to))
      break;
    from = to;
  }
  x->progress.instruction = from;
  x->next_row = (uint32_t)(entry - entries);
  if (x->call_tree)
    mp_expander_pass_calls(x, first, entry);
}

static void fill(struct mp_expander *x, struct mp_batch_store *store) {
  while (run_row(x, store)) {
    bool plain =
        !x->tally && !x->window.cuts && !x->payload_size && (x->next_row || !x->window.done);
    if (plain && x->clip.is_set)
      pass_rows(x);
    if ((plain && !x->clip.is_set && mp_expander_run_planned(x, store)) ||
        x->next_row == x->index->row_count || !begin_row(x, store))
      return;
  }
}

void mp_expander_fill(struct mp_expander *x, struct mp_batch_store *store) {
  store->accesses = store->lent ? store->lent : store->own;
  store->batch = (struct memprof_batch){.accesses = store->accesses};
  if (x->call_tree)
    mp_expander_open_runs(x, store);
  fill(x, store);
  if (x->call_tree)
    mp_expander_close_runs(store);
}

void mp_tally_window(struct mp_tally *tally, const struct mp_index *index,
                     const struct mp_window *window, struct mp_batch_store *store) {
  struct mp_expander expander = {.index = index, .tally = tally};
  mp_expander_begin(&expander, window);
  while (mp_expander_ready(&expander)) {
    mp_expander_fill(&expander, store);
    mp_tally_batch(tally, &store->batch);
  }
}
