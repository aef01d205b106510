/* What a fragment's table means for one row. */
#ifndef MP_TRACE_FORMAT_TERM_H
#define MP_TRACE_FORMAT_TERM_H

#include "trace/format/program.h"

/* No machine completes a larger access. One that faulted is read as its first byte. */
#define MP_ACCESS_BYTES_MAX ((uint64_t)1 << 40)

static inline uint64_t mp_possible_size(uint64_t size) {
  return size > MP_ACCESS_BYTES_MAX ? 1 : size;
}

static inline uint64_t mp_constant(struct mp_term term) {
  return (uint64_t)(int64_t)term.constant;
}

static inline uint64_t mp_operand(const struct mp_code *code, const uint64_t *row,
                                  uint32_t column) {
  return column ? row[code->columns[column - 1].word] : 0;
}

static inline uint64_t mp_term_value(const struct mp_code *code, const uint64_t *row,
                                     struct mp_term term) {
  return mp_constant(term) + mp_operand(code, row, term.column);
}

static inline bool mp_op_is_access(const struct mp_op *op) {
  return op->kind <= MEMPROF_WRITE;
}

/* The part of the address that is the same in every row. */
static inline uint64_t mp_op_offset(const struct mp_code *code, const struct mp_op *op) {
  return mp_constant(op->address) + (op->global ? code->module->addresses[op->global - 1] : 0);
}

/* In the first turn of its loop. */
static inline uint64_t mp_op_address(const struct mp_code *code, const uint64_t *row,
                                     const struct mp_op *op) {
  return mp_op_offset(code, op) + mp_operand(code, row, op->address.column);
}

static inline uint64_t mp_op_size(const struct mp_code *code, const uint64_t *row,
                                  const struct mp_op *op) {
  if (op->lane)
    return mp_operand(code, row, op->size.column) >> (op->lane - 1) & 1 ? mp_constant(op->size) : 0;
  uint64_t size = mp_term_value(code, row, op->size);
  return mp_op_is_access(op) ? mp_possible_size(size) : size;
}

static inline uint32_t mp_op_site(const struct mp_code *code, const struct mp_op *op) {
  return code->module->first_site + (uint32_t)(op - code->module->table.ops);
}

/* A node that is in no loop is treated as a loop of one node and one step. */
static inline uint32_t mp_node_period(const struct mp_node *first) {
  return first->period ? first->period : 1;
}

static inline uint64_t mp_node_steps(const struct mp_code *code, const uint64_t *row,
                                     const struct mp_node *first) {
  return first->period ? mp_term_value(code, row, first->steps) : 1;
}

/* How often the node at `phase` of a loop has run after so many steps. */
static inline uint64_t mp_turns(uint64_t steps, uint32_t period, uint32_t phase) {
  return period == 1 ? steps : steps / period + (phase < steps % period);
}

struct mp_row_counts {
  uint64_t accesses;
  uint64_t instructions;
};

/* The instructions of the nodes outside loops whose bits are in `bits`. */
uint64_t mp_flat_instructions(const struct mp_code *code, uint64_t bits);

/* Counts the nodes of a row whose bits are in `bits`. */
struct mp_row_counts mp_row_count(const struct mp_code *code, const uint64_t *row, uint64_t bits);

#endif
