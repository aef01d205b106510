/* The expander's part in call paths: it keeps the thread's stack, and notes each batch's runs. */
#include "trace/expand/expand.h"

/* A run that has got no access gives way to the next. */
static inline struct mp_call_run *add_run(struct mp_call_run *last, uint32_t first,
                                          uint32_t call_path) {
  last += last->first != first;
  *last = (struct mp_call_run){first, call_path};
  return last;
}

void mp_moves_update(struct mp_moves *moves, const struct mp_index *index,
                     const struct mp_plans *plans) {
  while (moves->count < index->headers.count) {
    mp_entry entry = mp_entry_of(++moves->count, 0);
    struct mp_move *move = &moves->by_shape[moves->count];
    *move = mp_move_of(mp_index_code(index, entry), mp_index_header(index, entry));
    move->steps = plans->digests[moves->count].step_count;
  }
}

void mp_expander_open_runs(struct mp_expander *x, struct mp_batch_store *store) {
  store->runs[0] = (struct mp_call_run){0, x->call_path};
  store->run_count = 1;
}

void mp_expander_close_runs(struct mp_batch_store *store) {
  store->run_count -= store->runs[store->run_count - 1].first == store->batch.count;
  store->runs[store->run_count].first = (uint32_t)store->batch.count;
}

void mp_expander_follow_row(struct mp_expander *x, struct mp_batch_store *store, mp_entry entry) {
  struct mp_move move = x->at.bits == mp_index_header(x->index, entry)
                            ? x->moves->by_shape[mp_entry_shape(entry)]
                            : mp_move_of(mp_index_code(x->index, entry), x->at.bits);
  x->call_path = mp_call_stack_move(x->call_tree, &x->progress.calls, &move, x->at.row);
  struct mp_call_run *last = &store->runs[store->run_count - 1];
  if (last->call_path != x->call_path)
    last = add_run(last, (uint32_t)store->batch.count, x->call_path);
  store->run_count = (uint32_t)(last + 1 - store->runs);
}

static inline uint32_t follow_call(struct mp_expander *x, struct mp_follower *follower,
                                   const struct mp_move *move, mp_entry entry) {
  uint32_t shown;
  if (__builtin_expect(mp_follow_call(follower, x->call_tree, move, &shown), 1))
    return shown;
  struct mp_call_stack *stack = &x->progress.calls;
  mp_follower_end(follower, stack);
  shown = mp_call_stack_move(x->call_tree, stack, move, x->index->rows + mp_entry_offset(entry));
  *follower = mp_follower_begin(x->call_tree, stack);
  return shown;
}

/* The last run is always that of the function at hand, so most rows need not look at it. */
void mp_expander_follow_rows(struct mp_expander *x, struct mp_batch_store *store,
                             const mp_entry *entry, const mp_entry *end, uint32_t first) {
  struct mp_follower follower = mp_follower_begin(x->call_tree, &x->progress.calls);
  const struct mp_move *moves = x->moves->by_shape;
  struct mp_call_run *last = &store->runs[store->run_count - 1];
  if (last->call_path != follower.shown)
    last = add_run(last, first, follower.shown);
  for (; entry < end; entry++) {
    const struct mp_move *move = &moves[mp_entry_shape(*entry)];
    if (mp_follow_onward(&follower, move)) {
      first += move->steps;
      continue;
    }
    last = add_run(last, first, follow_call(x, &follower, move, *entry));
    if (move->steps == UINT32_MAX)
      break;
    last = add_run(last, first += move->steps, follower.shown);
  }
  store->run_count = (uint32_t)(last + 1 - store->runs);
  mp_follower_end(&follower, &x->progress.calls);
}

void mp_expander_pass_calls(struct mp_expander *x, const mp_entry *entry, const mp_entry *end) {
  struct mp_follower follower = mp_follower_begin(x->call_tree, &x->progress.calls);
  for (const struct mp_move *moves = x->moves->by_shape; entry < end; entry++)
    if (!mp_follow_onward(&follower, &moves[mp_entry_shape(*entry)]))
      follow_call(x, &follower, &moves[mp_entry_shape(*entry)], *entry);
  mp_follower_end(&follower, &x->progress.calls);
}
