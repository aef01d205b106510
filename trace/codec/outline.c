#include "trace/codec/outline.h"

#include "trace/format/term.h"

void mp_outline_add_paths(struct mp_outline *outline, const struct mp_index *index,
                          const struct mp_window *window) {
  if (window->cuts)
    outline->flags &= ~(uint32_t)MP_OUTLINE_KNOWN;
  uint64_t instructions = 0;
  for (uint32_t shape = 1; shape <= index->headers.count; shape++)
    instructions += index->shapes[shape].count * index->flat_instructions[shape];
  if (window->done && index->row_count)
    instructions -= mp_flat_instructions(mp_index_code(index, index->entries[0]),
                                         mp_index_header(index, index->entries[0]) & window->done);
  outline->instructions += instructions;
}

static uint64_t instructions_in(const struct mp_node *loop, uint64_t steps) {
  uint64_t instructions = 0, turns = steps / loop->period, rest = steps % loop->period;
  for (uint32_t phase = 0; phase < loop->period; phase++)
    instructions += (turns + (phase < rest)) * loop[phase].instructions;
  return instructions;
}

/* Over `count` rows, from the one at `first`. Rows that agree are common, and division is slow. */
static uint64_t loop_instructions(const struct mp_node *loop, const uint64_t *operands,
                                  size_t first, size_t count) {
  uint64_t constant = mp_constant(loop->steps), sum = 0;
  if (!operands)
    return (count - first) * instructions_in(loop, constant);
  if (loop->period == 1) {
    for (size_t i = first; i < count; i++)
      sum += operands[i];
    return (sum + (count - first) * constant) * loop->instructions;
  }
  for (size_t i = first, each = 0; i < count; sum += each, i++)
    if (i == first || operands[i] != operands[i - 1])
      each = instructions_in(loop, constant + operands[i]);
  return sum;
}

static void add_loops(struct mp_outline *outline, struct mp_columns *columns, uint64_t done) {
  const struct mp_code *code = columns->code;
  for (const struct mp_node *node = code->nodes; node < code->nodes + code->node_count;
       node += mp_node_period(node)) {
    uint32_t count = node->period ? mp_columns_count(columns, node->bit) : 0;
    if (!count)
      continue;
    uint32_t column = node->steps.column;
    const uint64_t *operands =
        column ? mp_columns_series(columns, column - 1, node->bit, 0)->values : NULL;
    outline->instructions += loop_instructions(node, operands, done >> node->bit & 1, count);
  }
}

void mp_outline_add_columns(struct mp_outline *outline, struct mp_columns *columns,
                            const struct mp_window *window) {
  const struct mp_index *index = columns->index;
  const struct mp_member *member = columns->member;
  if (member->has_loops) {
    bool is_first = member->first[0] == index->entries[0];
    add_loops(outline, columns,
              is_first ? mp_index_header(index, index->entries[0]) & window->done : 0);
  }
  outline->flags |= columns->code->events;
  if (mp_row_fragment(columns->ever) <= MP_BUILTIN_CLOSE)
    for (uint32_t i = 0; i < member->count; i++)
      outline->latest_stamp = mp_max(outline->latest_stamp, columns->series[0].values[i]);
}
