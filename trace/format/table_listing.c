#include "trace/format/table.h"

/* How much of the table the instructions so far have used. */
struct listing_check {
  const struct mp_table *table;
  uint32_t inputs;
  uint32_t phis;
};

static uint32_t end_of_function(const struct mp_table *table, uint32_t function) {
  return function + 1 < table->function_count ? table->functions[function + 1].first
                                              : table->instruction_count;
}

static const char *instruction_fault(struct listing_check *check,
                                     const struct mp_listed_instruction *instruction,
                                     uint32_t values) {
  const struct mp_table *table = check->table;
  if (instruction->input_count > table->input_count - check->inputs ||
      instruction->phi_count > table->phi_count - check->phis)
    return "an instruction has more inputs or phis than the table";
  if (!instruction->input_count && (instruction->kind == MP_LISTED_INDIRECT_CALL ||
                                    instruction->kind == MP_LISTED_INDIRECT_TAIL_CALL))
    return "an indirect call has no callee";
  bool is_known = instruction->result <= values;
  for (uint32_t i = 0; i < instruction->input_count; i++)
    is_known &= table->inputs[check->inputs++].value <= values;
  for (uint32_t i = 0; i < instruction->phi_count; i++) {
    const struct mp_listed_phi *phi = &table->phis[check->phis++];
    is_known &= phi->result && phi->result <= values && phi->value <= values;
  }
  return is_known ? NULL : "an instruction uses a value that its function lacks";
}

static const char *function_fault(struct listing_check *check, uint32_t index) {
  const struct mp_table *table = check->table;
  const struct mp_listed_function *function = &table->functions[index];
  uint32_t end = end_of_function(table, index), first_phi = check->phis;
  if (function->first >= end || end > table->instruction_count)
    return "a function's instructions are out of order";
  const char *fault = NULL;
  for (uint32_t i = function->first; i < end && !fault; i++)
    fault = instruction_fault(check, &table->instructions[i], function->value_count);
  /* A reader keeps a word for each value, so a small table must not claim many. */
  uint64_t made = (uint64_t)(end - function->first) + (check->phis - first_phi);
  if (!fault && (function->parameter_count > MP_PARAMETERS_MAX ||
                 function->value_count < function->parameter_count ||
                 function->value_count - function->parameter_count > made))
    return "a function has values that nothing makes";
  return fault;
}

static uint32_t function_with(const struct mp_table *table, uint32_t instruction) {
  uint32_t low = 0, high = table->function_count;
  while (high - low > 1) {
    uint32_t middle = low + (high - low) / 2;
    *(table->functions[middle].first <= instruction ? &low : &high) = middle;
  }
  return low;
}

/* With the rest of its basic block, which a limit or a skip may count. */
static bool lies_in_one_function(const struct mp_table *table, const struct mp_node *node) {
  uint32_t block = node->listed - 1 - node->before;
  if (node->before >= node->listed || block >= table->instruction_count)
    return false;
  return (uint64_t)block + node->before + node->instructions + node->after <=
         end_of_function(table, function_with(table, block));
}

const char *mp_listing_fault(const struct mp_table *table) {
  struct listing_check check = {.table = table};
  if (table->function_count ? table->functions[0].first : table->instruction_count)
    return "some instructions belong to no function";
  const char *fault = NULL;
  for (uint32_t i = 0; i < table->function_count && !fault; i++)
    fault = function_fault(&check, i);
  if (!fault && (check.inputs != table->input_count || check.phis != table->phi_count))
    return "some inputs or phis belong to no instruction";
  for (uint32_t i = 0; i < table->node_count && !fault; i++)
    if (table->nodes[i].listed && !lies_in_one_function(table, &table->nodes[i]))
      return "a node's instructions lie outside its function";
  return fault;
}
