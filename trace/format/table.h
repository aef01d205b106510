/* A module's table: all that the pass knows of the code, and so need not record at run time.
 *
 * Every record is a run of 32-bit fields, so that one codec serves them all. A string is an offset
 * into `strings`, which begins with the empty string and ends with a zero. A fragment's nodes and
 * columns, and a node's operations, follow those of the one before it. table_layout.h says how
 * records and arrays are added. */
#ifndef MP_TRACE_FORMAT_TABLE_H
#define MP_TRACE_FORMAT_TABLE_H

#include "trace/format/table_listing.h"
#include "trace/format/table_types.h"

#include <memprof/trace.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
  MP_TABLE_BYTES_MAX = 128 << 20, /* before compression */
  MP_NAME_BYTES_MAX = 1 << 16,    /* the pass cuts a longer string */
  MP_FRAGMENT_NODES_MAX = 255,
  MP_FRAGMENT_COLUMNS_MAX = 255,
  MP_FRAGMENT_OPS_MAX = 4096,
  MP_KIND_MAX = 255 /* an operation of a kind that is not known is an event */
};

enum mp_location_flag { MP_LOCATION_WRAPPER = 1, MP_LOCATION_SYSTEM = 2 };

struct mp_location {
  uint32_t function; /* demangled */
  uint32_t file;
  uint32_t line;
  uint32_t column;
  uint32_t inlined_at; /* 1 + the index of an earlier location, or 0 */
  uint32_t flags;
  uint32_t unit; /* the compiled file, if the function is local to it */
};

/* A variable whose address the module hands over when it is loaded. One that the module only
 * refers to has size 0, and is not shown to users. */
struct mp_global {
  uint32_t name;
  uint32_t file;
  uint32_t line;
  uint32_t size_low;
  uint32_t size_high;
  uint32_t unit;     /* the compiled file, if the variable is local to it */
  uint32_t variable; /* the name of the whole, if the optimiser has split this off it */
  uint32_t position; /* of its first byte: 1 + an index, or 0 */
};

/* A 64-bit value: the constant, plus an operand of the row unless `column` is 0. */
struct mp_term {
  uint32_t column; /* counts from 1 within the fragment */
  int32_t constant;
};

enum mp_op_flag {
  MP_OP_LIBC = 1,
  MP_OP_ATOMIC = 2,
  MP_OP_VALUES = 4,
  MP_OP_COUNTED_LATE = 8, /* while its loop runs, the steps in the row may lag behind */
  MP_OP_CHASE = 16,
  MP_OP_NON_TEMPORAL = 32
};

/* A memory operand or an event. An access of size 0 did not happen. */
struct mp_op {
  uint32_t kind; /* enum memprof_kind */
  uint32_t flags;
  uint32_t location;
  uint32_t detail;
  uint32_t type; /* of a store in `values` mode: see value.h */
  uint32_t operand;
  uint32_t space;
  uint32_t instruction; /* instructions of its node up to and including its own */
  uint32_t global;      /* 1 + the index of a global whose address is added, or 0 */
  struct mp_term address;
  struct mp_term stride; /* added to the address for each earlier turn of its loop */
  struct mp_term size;
  /* If not 0, the size is `size.constant` where bit `lane - 1` of the size's operand is set, and 0
   * elsewhere: one operand serves all the lanes of a masked access. */
  uint32_t lane;
  uint32_t position; /* of its first byte: 1 + an index, or 0 */
  /* Where the two innermost loops around it begin: 1 + a location, or 0. */
  uint32_t loop;
  uint32_t outer_loop;
};

/* Whether it has no bearing on what follows, so that a skip or a stop leaves it out. */
static inline bool mp_op_is_passing(const struct mp_op *op) {
  return op->kind <= MEMPROF_UNTRACED || op->kind == MEMPROF_PREFETCH;
}

/* Whether all that it tells is how threads begin, end and wait for each other. */
static inline bool mp_op_orders_threads(const struct mp_op *op) {
  return (op->kind >= MEMPROF_THREAD_SELF && op->kind <= MEMPROF_TEAM_LEAVE) ||
         (op->kind >= MEMPROF_CONDITION_WAIT && op->kind <= MEMPROF_TAKE_OVER);
}

/* An operand: a word of the row, valid once the node has run. That node must have run whenever one
 * that uses the column has. Nodes that exclude each other may use the same word. */
struct mp_column {
  uint32_t node; /* counts from 0 within the fragment */
  uint32_t word; /* counts from 1, after the header */
};

/* Where a function stands after a node, and so the caller of any function that is entered next. */
struct mp_caller {
  uint32_t location;
  uint32_t function; /* the number in the module of its first fragment */
  uint32_t pad;      /* where an exception from here lands, counted from 1 in the function; or 0 */
};

/* What a node does to its thread's call path. docs/format.md has the rules. */
enum mp_move_flag {
  MP_MOVE_ENTER = 1,
  MP_MOVE_OUTLINED = 2, /* what is entered is a part of another function */
  MP_MOVE_LEAVE = 4,    /* by a return or a tail call */
  /* The fragment's first column holds an anchor, a number that stands for the frame. */
  MP_MOVE_SAVE = 8,
  MP_MOVE_RESTORE = 16,
  MP_MOVE_SWITCH = 32, /* what follows runs on another stack */
  MP_MOVE_STAY = 64    /* the node's caller tells only which function it is in */
};

/* Straight code. Those nodes of a fragment that ran did so in the order of the table.
 *
 * A summarised loop is `period` consecutive nodes, which run in turn, over and over, until `steps`
 * of them have run. Its first node gives `period` and `steps`, and all have the same bit. */
struct mp_node {
  uint32_t bit; /* of the header: 0, or 32 to 63. Nodes that always run together share one */
  uint32_t op_count;
  uint32_t instructions;
  uint32_t blocks; /* basic blocks that begin in it */
  /* Instructions of its basic block that lie in other nodes, so that a block which a limit or a
   * skip cuts can be counted whole. A node never spans two blocks. */
  uint32_t before;
  uint32_t after;
  uint32_t period; /* 0 but in the first node of a loop */
  struct mp_term steps;
  uint32_t caller;  /* 1 + its index; without one, the next two mean nothing */
  uint32_t moves;   /* of enum mp_move_flag */
  uint32_t landing; /* the pad that it begins, or 0 */
  uint32_t listed;  /* 1 + the index of its first instruction in the listing, or 0 */
};

struct mp_fragment {
  uint32_t words; /* of its rows, with the header */
  uint32_t node_count;
  uint32_t column_count;
};

struct mp_table {
  const char *strings;
  const struct mp_location *locations;
  const struct mp_global *globals;
  const struct mp_op *ops;
  const struct mp_column *columns;
  const struct mp_node *nodes;
  const struct mp_fragment *fragments;
  const struct mp_caller *callers;
  const struct mp_type *types;
  const struct mp_type_member *members;
  const struct mp_type_position *positions;
  const struct mp_listed_function *functions;
  const struct mp_listed_instruction *instructions;
  const struct mp_listed_input *inputs;
  const struct mp_listed_phi *phis;
  uint32_t string_bytes;
  uint32_t location_count;
  uint32_t global_count;
  uint32_t op_count;
  uint32_t column_count;
  uint32_t node_count;
  uint32_t fragment_count;
  uint32_t caller_count;
  uint32_t type_count;
  uint32_t member_count;
  uint32_t position_count;
  uint32_t function_count;
  uint32_t instruction_count;
  uint32_t input_count;
  uint32_t phi_count;
};

/* Returns what breaks the rules above, or NULL. */
const char *mp_table_fault(const struct mp_table *table);

/* Returns the table as one compressed image, to be freed with free(), or NULL if it is too large or
 * there is no memory. */
void *mp_table_encode(const struct mp_table *table, size_t *size);

struct mp_arena;

/* Fills in a table that has no fault, with memory from the arena. The image may be of version 1,
 * and may have more or fewer arrays and fields than the structures above. */
enum memprof_status mp_table_decode(struct mp_table *table, const void *image, size_t size,
                                    struct mp_arena *arena);

/* The same without the listing and all after it, which a running program would only wait for. */
enum memprof_status mp_table_decode_unlisted(struct mp_table *table, const void *image, size_t size,
                                             struct mp_arena *arena);

#ifdef __cplusplus
}
#endif

#endif
