/* Steps into instructions, with their producers and accesses. The latest one is always held back,
 * since only the next tells where it has branched to, and more accesses may be its own. */
#include "reader/steps/flow.h"
#include "reader/steps/stepper.h"
#include "trace/format/term.h"

#include <string.h>

enum {
  EXECUTION_LENGTH = 512,
  /* Far more than the 1,024 vectors of one call of readv. The pages are touched only as needed. */
  EXECUTION_ACCESSES_MAX = 1 << 20
};

struct executor {
  struct mp_stepper stepper;
  const struct mp_stretch *next, *end; /* of the part */
  bool (*take)(void *context, const struct mp_execution *);
  void *context;
  struct memprof_error failure;
  struct mp_executed *last; /* NULL after a gap */
  size_t count, access_count;
  uint64_t prefetches;
  struct mp_executed instructions[EXECUTION_LENGTH];
  struct mp_flow flow;
  struct memprof_access accesses[EXECUTION_ACCESSES_MAX];
};

static void hand_over(struct executor *x) {
  struct mp_execution execution = {x->count, x->instructions, x->accesses, x->prefetches};
  x->stepper.is_over |= x->count && !x->take(x->context, &execution);
  x->count = x->access_count = x->prefetches = 0;
  x->last = NULL;
}

static void add_operation(struct executor *x, const struct mp_step *step, const struct mp_op *op) {
  uint64_t size = mp_op_is_access(op) ? mp_op_size(step->code, step->row, op) : 0;
  x->prefetches += op->kind == MEMPROF_PREFETCH;
  if (!size || !x->last)
    return;
  if (x->access_count == EXECUTION_ACCESSES_MAX) {
    x->stepper.is_over = !mp_fail(&x->failure, MEMPROF_CORRUPT,
                                  "an instruction has more accesses than any program makes");
    return;
  }
  uint64_t address = mp_op_address(step->code, step->row, op) +
                     step->turn * mp_term_value(step->code, step->row, op->stride);
  x->accesses[x->access_count++] = (struct memprof_access){.address = mp_min(address, -size),
                                                           .size = size,
                                                           .site = mp_op_site(step->code, op),
                                                           .write = op->kind == MEMPROF_WRITE};
  x->last->access_count++;
}

static void replace_farthest(uint16_t producers[MP_PRODUCERS], uint16_t distance) {
  uint16_t *farthest = producers;
  for (size_t i = 0; i < MP_PRODUCERS; i++) {
    if (producers[i] == distance)
      return;
    if (producers[i] > *farthest)
      farthest = &producers[i];
  }
  *farthest = (uint16_t)mp_min(*farthest, distance);
}

static inline void find_producers(struct mp_executed *executed, const struct mp_listed_input *input,
                                  uint32_t count, const uint64_t *producers, uint64_t serial) {
  for (uint32_t found = 0; count; count--) {
    uint64_t distance = serial - producers[input++->value];
    if (distance > MP_PRODUCER_HORIZON)
      continue;
    if (found < MP_PRODUCERS)
      executed->producers[found++] = (uint16_t)distance;
    else
      replace_farthest(executed->producers, (uint16_t)distance);
  }
}

/* Until the flow knows better, a call stays in code that is not recorded. */
static uint8_t branch_at_first(uint32_t kind) {
  static const uint8_t branches[] = {[MP_LISTED_JUMP] = MP_BRANCH_JUMP,
                                     [MP_LISTED_CONDITIONAL] = MP_BRANCH_CONDITIONAL,
                                     [MP_LISTED_INDIRECT_JUMP] = MP_BRANCH_INDIRECT_JUMP,
                                     [MP_LISTED_RETURN] = MP_BRANCH_RETURN,
                                     [MP_LISTED_TAIL_CALL] = MP_BRANCH_RETURN,
                                     [MP_LISTED_INDIRECT_TAIL_CALL] = MP_BRANCH_RETURN};
  return kind < sizeof branches ? branches[kind] : MP_BRANCH_NONE;
}

static inline void add_instruction(struct executor *x, const struct mp_numbered_module *module,
                                   uint64_t *producers, uint32_t at) {
  const struct mp_listed_instruction *listed = &module->table->instructions[at];
  if (x->count == EXECUTION_LENGTH || x->access_count > EXECUTION_ACCESSES_MAX / 2)
    hand_over(x);
  struct mp_executed *executed = x->last = &x->instructions[x->count++];
  uint64_t serial = x->flow.serial++;
  uint8_t branch = branch_at_first(listed->kind);
  bool has_result = listed->result && branch != MP_BRANCH_RETURN;
  *executed = (struct mp_executed){
      .number = module->first_instruction + at, .branch = branch, .has_result = has_result};
  if (branch != MP_BRANCH_RETURN)
    find_producers(executed, &module->table->inputs[module->places[at].first_input],
                   listed->input_count, producers, serial);
  if (has_result)
    producers[listed->result] = serial;
}

static void refuse(struct executor *x, const struct mp_step *step) {
  const struct mp_table *table = step->module->table;
  uint32_t caller = step->node->caller;
  uint32_t name = caller ? table->locations[table->callers[caller - 1].location].function : 0;
  x->stepper.is_over = true;
  mp_fail(&x->failure, MEMPROF_UNSUPPORTED,
          "%.120s was compiled without MEMPROF_INSTRUCTIONS=1; compile every file with it",
          name ? table->strings + name : "some of the code");
}

static void execute_step(struct mp_stepper *stepper, const struct mp_step *step) {
  struct executor *x = (struct executor *)stepper;
  const struct mp_op *op = step->ops;
  if (step->follows_gap)
    x->last = NULL;
  for (; op < step->ops_end && op->instruction <= step->from; op++)
    add_operation(x, step, op);
  if (!step->goes_on || !step->node->listed) {
    if (step->from < step->to)
      refuse(x, step);
    return;
  }
  uint32_t first = step->node->listed - 1;
  struct mp_activation *activation =
      mp_flow_arrive(&x->flow, x->last, step->module, step->node, first + (uint32_t)step->from);
  for (int64_t i = step->from; i < step->to; i++) {
    add_instruction(x, step->module, activation->producers, first + (uint32_t)i);
    for (; op < step->ops_end && op->instruction <= i + 1; op++)
      add_operation(x, step, op);
  }
  activation->node = step->node;
  activation->at = first + (uint32_t)step->to - 1;
  if (step->from == step->to)
    x->last = NULL;
}

static bool next_stretch(struct mp_stepper *stepper) {
  struct executor *x = (struct executor *)stepper;
  if (x->next == x->end)
    return false;
  stepper->stretch = *x->next++;
  return true;
}

bool mp_steps_execute(struct mp_steps *steps, const struct mp_thread_part *part,
                      bool (*take)(void *context, const struct mp_execution *), void *context,
                      struct memprof_error *error) {
  static const struct mp_step_taker taker = {next_stretch, execute_step};
  struct executor *x = mp_pages_new(sizeof *x);
  if (!x)
    return mp_fail_memory(error);
  x->stepper = (struct mp_stepper){.steps = steps, .taker = &taker};
  x->next = part->stretches;
  x->end = part->stretches + part->count;
  x->take = take;
  x->context = context;
  if (!mp_flow_open(&x->flow, steps))
    mp_fail_memory(error);
  else if (mp_stepper_run(&x->stepper, part->thread, error) && !(*error = x->failure).status)
    hand_over(x);
  mp_flow_close(&x->flow);
  mp_pages_free(x, sizeof *x);
  return !error->status;
}
