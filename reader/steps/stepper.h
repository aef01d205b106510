/* Goes through the nodes that one thread ran, in stretches of its instructions. It counts exactly
 * as the expander does, and passes over chunks, row groups and turns of loops where it can. */
#ifndef MP_READER_STEPS_STEPPER_H
#define MP_READER_STEPS_STEPPER_H

#include "reader/steps/steps.h"

/* One run of a node, or the part of it that lies in the stretch. */
struct mp_step {
  const struct mp_numbered_module *module;
  const struct mp_code *code;
  const uint64_t *row;
  const struct mp_node *node;
  uint64_t turn;
  /* Its instructions, counted from the node's first. A skip or a limit adds the rest of the basic
   * block, so `from` may be negative. */
  int64_t from, to;
  /* An operation before `from` is that of the instruction which the step before ended with. */
  const struct mp_op *ops, *ops_end;
  /* Instruction `from` runs next. If that is also `to`, the stretch has just ended. */
  bool goes_on;
  bool follows_gap; /* what ran before it was not given, or ran on another stack */
};

struct mp_stepper;

struct mp_step_taker {
  /* Sets the stepper's next stretch, which must not begin before the last has ended. */
  bool (*advance)(struct mp_stepper *stepper);
  void (*take)(struct mp_stepper *stepper, const struct mp_step *step);
};

/* A taker's own state begins with this. */
struct mp_stepper {
  struct mp_steps *steps;
  const struct mp_step_taker *taker;
  /* If set, whole nodes are counted here in place of being given, in no order. */
  void (*count)(struct mp_stepper *stepper, uint32_t block, uint64_t instructions);
  struct mp_stretch stretch;
  bool is_over;      /* a taker may set it */
  uint64_t position; /* the instructions so far */
  /* Private. */
  uint64_t given; /* where the last step ended */
  bool has_gap;
  bool is_cut; /* a limit has ended the row group */
  struct mp_window window;
};

bool mp_stepper_run(struct mp_stepper *stepper, uint32_t thread, struct memprof_error *error);

static inline uint32_t mp_block_of(const struct mp_numbered_module *module,
                                   const struct mp_node *node) {
  return module->blocks[node - module->table->nodes];
}

#endif
