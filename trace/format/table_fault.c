/* Checks a table once, so that nothing which uses it has to. */
#include "trace/format/row.h"
#include "trace/format/table.h"

static bool is_string(const struct mp_table *table, uint32_t offset) {
  return offset < table->string_bytes;
}

static const char *strings_fault(const struct mp_table *table) {
  if (!table->string_bytes || table->strings[0] || table->strings[table->string_bytes - 1])
    return "the strings are not terminated";
  uint32_t length = 0;
  for (uint32_t i = 0; i < table->string_bytes; i++) {
    length = table->strings[i] ? length + 1 : 0;
    if (length > MP_NAME_BYTES_MAX)
      return "a name is too long";
  }
  return NULL;
}

static const char *names_fault(const struct mp_table *table) {
  for (uint32_t i = 0; i < table->location_count; i++) {
    const struct mp_location *location = &table->locations[i];
    if (!is_string(table, location->function) || !is_string(table, location->file) ||
        !is_string(table, location->unit) || location->inlined_at > i)
      return "a location refers to nothing";
  }
  for (uint32_t i = 0; i < table->global_count; i++)
    if (!is_string(table, table->globals[i].name) || !is_string(table, table->globals[i].file) ||
        !is_string(table, table->globals[i].unit) ||
        !is_string(table, table->globals[i].variable) ||
        table->globals[i].position > table->position_count)
      return "a global refers to nothing";
  return strings_fault(table);
}

static const char *callers_fault(const struct mp_table *table) {
  for (uint32_t i = 0; i < table->caller_count; i++)
    if (table->callers[i].location >= table->location_count ||
        table->callers[i].function >= table->fragment_count)
      return "a caller refers to nothing";
  return NULL;
}

/* A fragment under test, and how much of the table it and those before it have used. */
struct check {
  const struct mp_table *table;
  const struct mp_fragment *fragment;
  uint32_t nodes;
  uint32_t columns;
  uint32_t ops;
};

static bool is_term(const struct check *check, struct mp_term term) {
  return term.column <= check->fragment->column_count;
}

static const char *op_fault(const struct check *check, const struct mp_op *op) {
  const struct mp_table *table = check->table;
  if (op->kind > MP_KIND_MAX)
    return "an operation's kind is past the limit";
  if (op->location >= table->location_count || op->global > table->global_count ||
      !is_string(table, op->detail) || !is_string(table, op->type) ||
      op->position > table->position_count || op->loop > table->location_count ||
      op->outer_loop > table->location_count)
    return "an operation refers to nothing";
  if (!is_term(check, op->address) || !is_term(check, op->stride) || !is_term(check, op->size))
    return "an operation uses a column that its fragment lacks";
  if (op->lane > 64 || (op->lane && !op->size.column))
    return "a lane has no mask";
  if (op->size.constant < 0 && (op->lane || !op->size.column))
    return "a size is negative";
  return NULL;
}

static const char *loop_fault(const struct check *check, uint32_t first) {
  const struct mp_node *nodes = &check->table->nodes[check->nodes + first];
  if (nodes->period > check->fragment->node_count - first || !is_term(check, nodes->steps))
    return "a loop reaches outside its fragment";
  for (uint32_t i = 1; i < nodes->period; i++)
    if (nodes[i].period || nodes[i].bit != nodes->bit)
      return "the nodes of a loop disagree";
  return NULL;
}

static const char *node_fault(struct check *check, uint32_t index) {
  const struct mp_node *node = &check->table->nodes[check->nodes + index];
  if (node->bit && (node->bit < MP_ROW_FIRST_NODE_BIT || node->bit > 63))
    return "a node's bit is not in the header";
  if (node->op_count > check->table->op_count - check->ops)
    return "a node has more operations than the table";
  if (node->caller > check->table->caller_count)
    return "a node has a caller that the table lacks";
  if (node->moves & (MP_MOVE_SAVE | MP_MOVE_RESTORE) && !check->fragment->column_count)
    return "an anchor has no column";
  const char *fault = loop_fault(check, index);
  for (uint32_t i = 0; i < node->op_count && !fault; i++)
    fault = op_fault(check, &check->table->ops[check->ops++]);
  return fault;
}

static const char *fragment_fault(struct check *check) {
  const struct mp_fragment *fragment = check->fragment;
  if (!fragment->words || fragment->words > MP_ROW_WORDS_MAX ||
      fragment->node_count > MP_FRAGMENT_NODES_MAX ||
      fragment->column_count > MP_FRAGMENT_COLUMNS_MAX)
    return "a fragment is too large";
  if (fragment->node_count > check->table->node_count - check->nodes ||
      fragment->column_count > check->table->column_count - check->columns)
    return "a fragment has more nodes or columns than the table";
  for (uint32_t i = 0; i < fragment->column_count; i++) {
    const struct mp_column *column = &check->table->columns[check->columns++];
    if (column->node >= fragment->node_count || !column->word || column->word >= fragment->words)
      return "a column lies outside its fragment";
  }
  uint32_t first_op = check->ops;
  const char *fault = NULL;
  for (uint32_t i = 0; i < fragment->node_count && !fault; i++)
    fault = node_fault(check, i);
  check->nodes += fragment->node_count;
  if (!fault && check->ops - first_op > MP_FRAGMENT_OPS_MAX)
    return "a fragment has too many operations";
  return fault;
}

const char *mp_table_fault(const struct mp_table *table) {
  struct check check = {.table = table};
  const char *fault = names_fault(table);
  if (!fault)
    fault = mp_types_fault(table);
  if (!fault)
    fault = mp_listing_fault(table);
  for (uint32_t i = 0; i < table->fragment_count && !fault; i++) {
    check.fragment = &table->fragments[i];
    fault = fragment_fault(&check);
  }
  if (!fault && (check.nodes != table->node_count || check.columns != table->column_count ||
                 check.ops != table->op_count))
    return "some records belong to no fragment";
  return fault ? fault : callers_fault(table);
}
