/* The *listing*: the records of a table that describe every counted instruction. Only code that was
 * compiled with MEMPROF_INSTRUCTIONS has them.
 *
 * A *value* is what an SSA name holds during one call of its function. Values count from 1 in each
 * function, the parameters first. 0 stands for a constant, or for none. */
#ifndef MP_TRACE_FORMAT_TABLE_LISTING_H
#define MP_TRACE_FORMAT_TABLE_LISTING_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MP_PARAMETERS_MAX = 1 << 16 };

/* Its instructions reach up to the next function's, and it is entered at the first. */
struct mp_listed_function {
  uint32_t first;
  uint32_t parameter_count;
  uint32_t value_count;
  uint32_t symbol; /* a hash of its name */
};

/* Any other kind is plain. The inputs of the four calls are the arguments, after the callee's
 * address if that is computed. */
enum mp_listed_kind {
  MP_LISTED_PLAIN,
  MP_LISTED_JUMP,
  MP_LISTED_CONDITIONAL,
  MP_LISTED_INDIRECT_JUMP,
  MP_LISTED_CALL,
  MP_LISTED_INDIRECT_CALL,
  MP_LISTED_RETURN,
  /* The return that is counted with a tail call, and so before the callee. It stands for the jump
   * there, and the call itself is plain. */
  MP_LISTED_TAIL_CALL,
  MP_LISTED_INDIRECT_TAIL_CALL
};

/* Its inputs and phis follow those of the instruction before it. */
struct mp_listed_instruction {
  uint32_t kind;
  uint32_t result; /* the value that it makes or, for the last three kinds, returns */
  uint32_t input_count;
  uint32_t phi_count;
  /* How far away it goes on: a conditional branch if it is taken, or a call that ends its block. */
  int32_t target;
  uint32_t callee; /* the `symbol` that a direct call names */
};

struct mp_listed_input {
  uint32_t value;
};

/* When control goes from its instruction to the one `target` away, `result` becomes `value`. All
 * the phis of an edge read before any writes. */
struct mp_listed_phi {
  int32_t target;
  uint32_t result;
  uint32_t value;
};

struct mp_table;

/* The part of mp_table_fault() that checks these records, and the nodes' references to them. */
const char *mp_listing_fault(const struct mp_table *table);

#ifdef __cplusplus
}
#endif

#endif
