/* What all readings of one trace's instructions share. */
#ifndef MP_READER_STEPS_STEPS_H
#define MP_READER_STEPS_STEPS_H

#include "reader/api/steps.h"
#include "reader/stream.h"
#include "reader/walk.h"

/* Where a listed instruction's records are. */
struct mp_listed_place {
  uint32_t function;
  uint32_t first_input;
  uint32_t first_phi;
};

/* A module, with the numbers that its blocks and instructions have among those of all. */
struct mp_numbered_module {
  const struct mp_table *table;
  uint32_t *blocks;               /* by node; 0 for one that never counts an instruction */
  struct mp_listed_place *places; /* by instruction */
  uint32_t first_instruction;
};

struct mp_steps {
  struct mp_walk *walk;
  struct mp_scratch *scratch;
  struct mp_arena arena;
  uint32_t *threads;
  size_t thread_count;
  const struct mp_numbered_module **modules; /* by fragment; NULL for the built-in ones */
  uint32_t block_count;
  uint32_t instruction_count;
  uint32_t most_values;   /* of one function */
  uint32_t most_operands; /* inputs or phis of one instruction */
  /* For counting blocks, once that has begun. The first is by block, and zero between uses. */
  uint64_t *block_sums;
  struct mp_block_count *block_counts;
  struct mp_stream stream;
};

#endif
