#include "reader/steps/stepper.h"

#include "trace/format/term.h"

static bool is_skipping(const struct mp_stepper *s) {
  return s->window.cuts & MP_CUT_FRONT;
}

static bool is_limited(const struct mp_stepper *s) {
  return s->window.cuts & MP_CUT_BACK;
}

static bool lies_before(const struct mp_stepper *s, uint64_t instructions) {
  return s->position <= s->stretch.first && instructions <= s->stretch.first - s->position;
}

static bool can_count(const struct mp_stepper *s, uint64_t instructions) {
  return s->count && s->position >= s->stretch.first &&
         instructions <= s->stretch.end - s->position;
}

/* Gives what the stretch has of a step that begins at `position`, and ends at `end`. */
static void give_clipped(struct mp_stepper *s, struct mp_step step, uint64_t end) {
  uint64_t low = mp_max(s->stretch.first, s->position), high = mp_min(s->stretch.end, end);
  step.to = step.from + (int64_t)(high - s->position);
  step.from += (int64_t)(low - s->position);
  while (low == s->stretch.first && step.ops < step.ops_end && step.ops->instruction <= step.from)
    step.ops++;
  while (step.ops < step.ops_end && step.ops_end[-1].instruction > step.to)
    step.ops_end--;
  step.goes_on = low < end;
  step.follows_gap = s->has_gap || low != s->given;
  s->has_gap = false;
  s->given = high;
  s->taker->take(s, &step);
}

static void give_at_edge(struct mp_stepper *s, const struct mp_step *step, uint64_t end) {
  do
    if (s->stretch.first < end)
      give_clipped(s, *step, end);
  while (end > s->stretch.end && !(s->is_over = s->is_over || !s->taker->advance(s)));
}

static inline void give(struct mp_stepper *s, struct mp_step *step) {
  uint64_t end = s->position + (uint64_t)(step->to - step->from);
  if (s->position > s->stretch.first && end <= s->stretch.end && s->given == s->position) {
    step->goes_on = end > s->position;
    step->follows_gap = s->has_gap;
    s->has_gap = false;
    s->given = end;
    s->taker->take(s, step);
  } else {
    give_at_edge(s, step, end);
  }
  s->position = end;
  s->has_gap |= step->node->caller && step->node->moves & MP_MOVE_SWITCH;
}

static bool happened(const struct mp_step *step, const struct mp_op *op) {
  return mp_op_is_access(op) && mp_op_size(step->code, step->row, op);
}

/* Returns whether the node has the first access that counts. Its basic block then counts whole. */
static bool cut_front(struct mp_stepper *s, struct mp_step *step) {
  for (; step->ops < step->ops_end; step->ops++) {
    if (!happened(step, step->ops))
      continue;
    if (!s->window.skipped)
      break;
    s->window.skipped--;
  }
  if (step->ops == step->ops_end || (s->is_cut = is_limited(s) && !s->window.kept))
    return false;
  s->window.cuts &= ~(uint64_t)MP_CUT_FRONT;
  s->has_gap = true;
  step->from = -(int64_t)step->node->before;
  return true;
}

static void cut_back(struct mp_stepper *s, struct mp_step *step) {
  for (const struct mp_op *op = step->ops; op < step->ops_end; op++) {
    if (happened(step, op) && !--s->window.kept) {
      step->ops_end = op + 1;
      step->to += step->node->after;
      s->is_cut = true;
    }
  }
}

/* The step has its node and first operation, and is left at the next node's. */
static inline void run_node(struct mp_stepper *s, struct mp_step *step) {
  const struct mp_op *ops_end = step->ops_end = step->ops + step->node->op_count;
  step->from = 0;
  step->to = step->node->instructions;
  if (!is_skipping(s) || cut_front(s, step)) {
    if (is_limited(s))
      cut_back(s, step);
    give(s, step);
  }
  step->ops = ops_end;
  step->node++;
}

/* Of the loop that begins at the step's node. Accesses matter only under a skip or a limit. */
static struct mp_row_counts measure_turn(const struct mp_stepper *s, const struct mp_step *loop) {
  struct mp_row_counts turn = {0};
  const struct mp_op *op = loop->ops;
  for (const struct mp_node *node = loop->node; node < loop->node + loop->node->period; node++) {
    turn.instructions += node->instructions;
    for (uint32_t i = 0; s->window.cuts && i < node->op_count; i++)
      turn.accesses += happened(loop, op++);
  }
  return turn;
}

static void count_loop(struct mp_stepper *s, const struct mp_numbered_module *module,
                       const struct mp_node *loop, uint64_t steps) {
  for (uint32_t phase = 0; phase < loop->period; phase++)
    s->count(s, mp_block_of(module, &loop[phase]),
             mp_turns(steps, loop->period, phase) * loop[phase].instructions);
}

/* Does at once as many of `turns` as need not be given and reach no edge. Returns how many. */
static uint64_t run_turns(struct mp_stepper *s, const struct mp_step *loop,
                          struct mp_row_counts turn, uint64_t turns) {
  if (turn.accesses)
    turns =
        mp_min(turns, (is_skipping(s) ? s->window.skipped : s->window.kept - 1) / turn.accesses);
  if (is_skipping(s)) {
    s->window.skipped -= turns * turn.accesses;
    return turns;
  }
  bool is_before = s->position < s->stretch.first;
  if (turn.instructions) {
    uint64_t edge = is_before ? s->stretch.first : s->count ? s->stretch.end : s->position;
    turns = mp_min(turns, (edge - s->position) / turn.instructions);
  }
  if (s->count && !is_before)
    count_loop(s, loop->module, loop->node, turns * loop->node->period);
  s->window.kept -= turns * turn.accesses;
  s->position += turns * turn.instructions;
  return turns;
}

static void run_loop(struct mp_stepper *s, const struct mp_step *loop) {
  uint32_t period = loop->node->period;
  uint64_t steps = mp_node_steps(loop->code, loop->row, loop->node);
  struct mp_row_counts turn = measure_turn(s, loop);
  for (struct mp_step step = *loop; steps && !s->is_over && !s->is_cut; step.turn++) {
    if (s->count || s->position < s->stretch.first || s->window.cuts || !turn.instructions) {
      uint64_t turns = run_turns(s, loop, turn, steps / period);
      step.turn += turns;
      steps -= turns * period;
    }
    step.node = loop->node;
    step.ops = loop->ops;
    for (uint32_t phase = 0; phase < period && steps && !s->is_over && !s->is_cut; phase++, steps--)
      run_node(s, &step);
  }
}

static void run_row(struct mp_stepper *s, const struct mp_code *code, const uint64_t *row,
                    uint64_t header, uint64_t done) {
  struct mp_step step = {.module = s->steps->modules[mp_row_fragment(header)],
                         .code = code,
                         .row = row,
                         .node = code->nodes,
                         .ops = code->ops};
  while (step.node < code->nodes + code->node_count && !s->is_over && !s->is_cut) {
    bool has_run = (header & ~done) >> step.node->bit & 1;
    if (has_run && !step.node->period) {
      run_node(s, &step);
      continue;
    }
    if (has_run)
      run_loop(s, &step);
    for (uint32_t left = mp_node_period(step.node); left; left--)
      step.ops += step.node++->op_count;
  }
}

static void run_rows(struct mp_stepper *s, const struct mp_index *index) {
  s->is_cut = s->window.cuts == MP_CUT_BACK && !s->window.kept;
  s->has_gap |= mp_window_follows_gap(&s->window);
  for (uint32_t i = 0; i < index->row_count && !s->is_over && !s->is_cut; i++) {
    uint64_t header = mp_index_header(index, index->entries[i]);
    const uint64_t *row = index->rows + mp_entry_offset(index->entries[i]);
    if (mp_row_fragment(header) < MP_BUILTIN_COUNT)
      s->has_gap |= mp_is_gap(mp_row_fragment(header), row[1]);
    else
      run_row(s, mp_index_code(index, index->entries[i]), row, header, i ? 0 : s->window.done);
  }
}

/* The rows of one shape differ only in the steps of their loops. */
static void count_shape(struct mp_stepper *s, const struct mp_index *index, uint32_t shape) {
  uint64_t header = index->headers.keys[shape];
  const struct mp_numbered_module *module = s->steps->modules[mp_row_fragment(header)];
  const struct mp_code *code = index->shapes[shape].member->code;
  for (const struct mp_node *node = code->nodes; module && node < code->nodes + code->node_count;
       node += mp_node_period(node))
    if (!node->period && header >> node->bit & 1)
      s->count(s, mp_block_of(module, node),
               (uint64_t)index->shapes[shape].count * node->instructions);
}

static void count_loops(struct mp_stepper *s, const struct mp_index *index,
                        const struct mp_member *member) {
  const struct mp_code *code = member->code;
  const struct mp_numbered_module *module =
      s->steps->modules[mp_row_fragment(mp_index_header(index, member->first[0]))];
  for (const struct mp_node *node = code->nodes; node < code->nodes + code->node_count;
       node += mp_node_period(node)) {
    uint64_t all = 0; /* the steps of a loop of one node add up */
    for (uint32_t i = 0; node->period && i < member->count; i++) {
      if (!(mp_index_header(index, member->first[i]) >> node->bit & 1))
        continue;
      uint64_t steps = mp_node_steps(code, index->rows + mp_entry_offset(member->first[i]), node);
      if (node->period == 1)
        all += steps;
      else
        count_loop(s, module, node, steps);
    }
    count_loop(s, module, node, all);
  }
}

static void count_row_group(struct mp_stepper *s, const struct mp_index *index) {
  for (uint32_t shape = 1; shape <= index->headers.count; shape++)
    if (index->shapes[shape].count)
      count_shape(s, index, shape);
  for (uint32_t member = 1; member <= index->fragments.count; member++)
    if (index->members[member].count && index->members[member].has_loops)
      count_loops(s, index, &index->members[member]);
}

static void run_row_group(struct mp_stepper *s, const struct mp_decoder *decoder,
                          const struct mp_outline *outline) {
  s->window = decoder->window;
  bool is_whole = mp_window_is_whole(&s->window);
  if (is_whole && lies_before(s, outline->instructions)) {
    s->position += outline->instructions;
  } else if (is_whole && can_count(s, outline->instructions)) {
    count_row_group(s, &decoder->index);
    s->position += outline->instructions;
  } else {
    run_rows(s, &decoder->index);
  }
}

static bool run_chunk(struct mp_stepper *s, const struct mp_chunk_place *place,
                      struct memprof_error *error) {
  struct mp_steps *steps = s->steps;
  struct mp_stream *stream = &steps->stream;
  stream->expander.progress.instruction = s->position;
  if (!mp_walk_at(steps->walk, place->offset, &steps->scratch->chunk, error) ||
      !mp_stream_load(stream, steps->scratch, steps->walk->program, error))
    return false;
  for (struct mp_outline outline = MP_EMPTY_OUTLINE;
       !s->is_over && mp_stream_decode_outlined(stream, steps->scratch, &outline);
       outline = MP_EMPTY_OUTLINE)
    run_row_group(s, &stream->decoder, &outline);
  steps->walk->info.bytes_done += place->size;
  return mp_stream_is_sound(stream, error) &&
         (s->is_over || !stream->has_end || stream->end == s->position ||
          mp_fail_chunk(error, place->offset, MP_MISCOUNTED));
}

bool mp_stepper_run(struct mp_stepper *s, uint32_t thread, struct memprof_error *error) {
  struct mp_walk *walk = s->steps->walk;
  error->status = MEMPROF_OK;
  s->is_over = !s->taker->advance(s);
  s->has_gap = true;
  for (const struct mp_chunk_place *place = mp_walk_thread(walk, thread)->first;
       place && !s->is_over; place = place->next) {
    if (place->outline.flags & MP_OUTLINE_KNOWN && lies_before(s, place->outline.instructions))
      s->position += place->outline.instructions;
    else if (!run_chunk(s, place, error))
      return false;
  }
  return true;
}
