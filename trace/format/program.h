/* The modules of one process, and their fragments by number. Threads may add modules and look up
 * fragments at the same time, without locks. Nothing here calls malloc. */
#ifndef MP_TRACE_FORMAT_PROGRAM_H
#define MP_TRACE_FORMAT_PROGRAM_H

#include "trace/base/pages.h"
#include "trace/format/row.h"
#include "trace/format/table.h"

#include <stdatomic.h>

/* A copy, so it outlives dlclose. */
struct mp_module {
  const struct mp_module *older;
  struct mp_table table;
  const uint64_t *addresses; /* of the table's globals */
  const void *image;
  size_t image_size;
  uint32_t first_fragment;
  uint32_t first_site;
  _Atomic(const struct mp_known_caller *) known_callers; /* only in a reader: see calls/move.h */
};

/* Describes the built-in fragments. It is part of every program, and not on its list. */
extern const struct mp_module mp_builtin_module;

/* A fragment, with its parts of the table. */
struct mp_code {
  const struct mp_module *module;
  const struct mp_node *nodes;
  const struct mp_column *columns;
  const struct mp_op *ops;
  _Atomic(const struct mp_footprint_plan *)
      footprint_plan; /* the statistics' plan for it, once it has run */
  uint32_t node_bits; /* the upper half of a header with every node run */
  uint16_t op_count;
  uint8_t words;
  uint8_t node_count;
  uint8_t column_count;
  uint8_t events; /* of enum mp_outline_flag */
};

/* The header bit that says whether a column, counted from 0, has a value. */
static inline unsigned mp_column_bit(const struct mp_code *code, uint32_t column) {
  return code->nodes[code->columns[column].node].bit;
}

enum { MP_SITES_MAX = 1 << 26, MP_CODE_PAGE = 4096 };

struct mp_program {
  struct mp_arena arena;
  _Atomic(const struct mp_module *) newest;
  _Atomic uint32_t fragment_count;
  _Atomic uint32_t site_count;
  _Atomic(_Atomic(struct mp_code *) *) pages[MP_FRAGMENTS_MAX / MP_CODE_PAGE];
};

/* Returns a program that has only the built-in fragments, or NULL. */
struct mp_program *mp_program_new(void);
void mp_program_free(struct mp_program *program);

struct mp_module_source {
  const void *image;
  size_t image_size;
  const void *addresses; /* 8 bytes each, of any alignment */
  size_t address_count;
  uint32_t first_fragment; /* 0 takes the next free numbers */
  bool keeps_listing;
};

enum memprof_status mp_program_add(struct mp_program *program,
                                   const struct mp_module_source *source,
                                   const struct mp_module **added);

/* Returns NULL for a number that no module has. */
static inline struct mp_code *mp_program_code(struct mp_program *program, uint32_t fragment) {
  _Atomic(struct mp_code *) *page =
      atomic_load_explicit(&program->pages[fragment / MP_CODE_PAGE], memory_order_acquire);
  return page ? atomic_load_explicit(&page[fragment % MP_CODE_PAGE], memory_order_acquire) : NULL;
}

#endif
