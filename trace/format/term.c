#include "trace/format/term.h"

static uint64_t accesses_among(const struct mp_code *code, const uint64_t *row,
                               const struct mp_op *ops, uint32_t count) {
  uint64_t accesses = 0;
  for (uint32_t i = 0; i < count; i++)
    accesses += mp_op_is_access(&ops[i]) && mp_op_size(code, row, &ops[i]);
  return accesses;
}

struct mp_row_counts mp_row_count(const struct mp_code *code, const uint64_t *row, uint64_t bits) {
  struct mp_row_counts counts = {0};
  const struct mp_op *ops = code->ops;
  for (uint32_t first = 0, period; first < code->node_count; first += period) {
    const struct mp_node *nodes = &code->nodes[first];
    period = mp_node_period(nodes);
    uint64_t steps = bits >> nodes->bit & 1 ? mp_node_steps(code, row, nodes) : 0;
    for (uint32_t phase = 0; phase < period; ops += nodes[phase++].op_count) {
      uint64_t turns = mp_turns(steps, period, phase);
      if (turns)
        counts.accesses += turns * accesses_among(code, row, ops, nodes[phase].op_count);
      counts.instructions += turns * nodes[phase].instructions;
    }
  }
  return counts;
}

uint64_t mp_flat_instructions(const struct mp_code *code, uint64_t bits) {
  uint64_t instructions = 0;
  for (const struct mp_node *node = code->nodes; node < code->nodes + code->node_count;
       node += mp_node_period(node))
    instructions += !node->period && bits >> node->bit & 1 ? node->instructions : 0;
  return instructions;
}
