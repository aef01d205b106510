#include "reader/steps/flow.h"

#include <string.h>

enum { USUAL_POOL_VALUES = 1 << 20 };

/* Where control arrives. */
struct arrival {
  const struct mp_numbered_module *module;
  const struct mp_listed_function *function;
  uint32_t at;
  uint32_t landing;
};

bool mp_flow_open(struct mp_flow *flow, const struct mp_steps *steps) {
  size_t values = USUAL_POOL_VALUES + 2 * ((size_t)steps->most_values + 1);
  flow->serial = MP_PRODUCER_HORIZON + 1;
  flow->pool_bytes = (values + steps->most_operands) * sizeof *flow->pool;
  flow->pool = mp_pages_new(flow->pool_bytes);
  flow->pool_end = flow->pool ? flow->pool + values : NULL;
  return flow->pool;
}

void mp_flow_close(struct mp_flow *flow) {
  mp_pages_free(flow->pool, flow->pool_bytes);
}

static struct mp_activation *innermost(struct mp_flow *flow) {
  return flow->depth ? &flow->activations[flow->depth - 1] : NULL;
}

static const struct mp_listed_instruction *latest_of(const struct mp_activation *activation) {
  return &activation->module->table->instructions[activation->at];
}

static bool is_call(uint32_t kind) {
  return kind == MP_LISTED_CALL || kind == MP_LISTED_INDIRECT_CALL;
}

static bool is_tail_call(uint32_t kind) {
  return kind == MP_LISTED_TAIL_CALL || kind == MP_LISTED_INDIRECT_TAIL_CALL;
}

static bool is_indirect(uint32_t kind) {
  return kind == MP_LISTED_INDIRECT_CALL || kind == MP_LISTED_INDIRECT_TAIL_CALL;
}

static uint64_t *free_part(struct mp_flow *flow) {
  const struct mp_activation *top = innermost(flow);
  return top ? top->producers + top->function->value_count + 1 : flow->pool;
}

/* Keeps what fills at most half of the room, so that a recursion of any depth takes flat memory. */
static void forget_outermost(struct mp_flow *flow) {
  uint64_t *end = free_part(flow), *start = end;
  size_t kept = 0;
  while (kept < mp_min(flow->depth, MP_ACTIVATIONS_MAX / 2) &&
         end - flow->activations[flow->depth - kept - 1].producers <=
             (flow->pool_end - flow->pool) / 2)
    start = flow->activations[flow->depth - ++kept].producers;
  memmove(flow->pool, start, (size_t)(end - start) * sizeof *start);
  memmove(flow->activations, flow->activations + flow->depth - kept,
          kept * sizeof *flow->activations);
  flow->depth = kept;
  for (size_t i = 0; i < kept; i++)
    flow->activations[i].producers -= start - flow->pool;
}

/* The first `passed` values in transit are its arguments. The others need no clearing, since each
 * is made before it is used. */
static struct mp_activation *push(struct mp_flow *flow, const struct arrival *to,
                                  enum mp_entrance entrance, uint32_t passed) {
  if (flow->depth == MP_ACTIVATIONS_MAX ||
      to->function->value_count >= (size_t)(flow->pool_end - free_part(flow)))
    forget_outermost(flow);
  uint64_t *producers = free_part(flow);
  producers[0] = 0;
  for (uint32_t i = 0; i < to->function->parameter_count; i++)
    producers[1 + i] = i < passed ? flow->pool_end[i] : 0;
  flow->activations[flow->depth++] =
      (struct mp_activation){to->module, to->function, producers, NULL, to->at, entrance};
  return innermost(flow);
}

static void forget_values(struct mp_activation *activation) {
  memset(activation->producers + 1, 0,
         activation->function->value_count * sizeof *activation->producers);
}

/* Whether the call that `from` stands at leads straight here, and not through other code. */
static bool is_callee(const struct mp_activation *from, const struct arrival *to) {
  const struct mp_listed_instruction *call = latest_of(from);
  if (!is_call(call->kind) && !is_tail_call(call->kind))
    return false;
  return is_indirect(call->kind) ? call->input_count > to->function->parameter_count
                                 : call->callee == to->function->symbol;
}

static const struct mp_listed_input *inputs_of(const struct mp_activation *activation) {
  return &activation->module->table->inputs[activation->module->places[activation->at].first_input];
}

/* Puts them in transit, and returns how many. */
static uint32_t pass_arguments(struct mp_flow *flow, const struct mp_activation *from) {
  const struct mp_listed_instruction *call = latest_of(from);
  const struct mp_listed_input *arguments = inputs_of(from) + is_indirect(call->kind);
  uint32_t count = call->input_count - is_indirect(call->kind);
  for (uint32_t i = 0; i < count; i++)
    flow->pool_end[i] = from->producers[arguments[i].value];
  return count;
}

/* The call that `from` has just made turns out to be a branch of one of two kinds. */
static void make_branch(struct mp_flow *flow, struct mp_executed *last, struct mp_activation *from,
                        enum mp_branch direct, enum mp_branch indirect) {
  bool is_computed = is_indirect(latest_of(from)->kind);
  uint64_t distance = is_computed ? flow->serial - 1 - from->producers[inputs_of(from)->value] : 0;
  memset(last->producers, 0, sizeof last->producers);
  last->producers[0] = distance <= MP_PRODUCER_HORIZON ? (uint16_t)distance : 0;
  last->branch = is_computed ? indirect : direct;
  last->has_result = false;
}

/* A function is entered, and none has just been left. */
static struct mp_activation *enter(struct mp_flow *flow, struct mp_executed *last,
                                   const struct arrival *to) {
  struct mp_activation *from = innermost(flow);
  if (!from || !is_call(latest_of(from)->kind))
    return push(flow, to, from ? MP_ENTERED_BY_INTERRUPT : MP_ENTERED_FROM_AFAR, 0);
  bool is_called = is_callee(from, to);
  uint32_t passed = is_called ? pass_arguments(flow, from) : 0;
  make_branch(flow, last, from, MP_BRANCH_CALL, MP_BRANCH_INDIRECT_CALL);
  from->producers[latest_of(from)->result] = 0;
  return push(flow, to, is_called ? MP_ENTERED_BY_CALL : MP_ENTERED_FROM_AFAR, passed);
}

/* Returns the producer of the result. */
static uint64_t leave(struct mp_flow *flow) {
  const struct mp_activation *callee = &flow->activations[--flow->depth];
  struct mp_activation *caller = innermost(flow);
  uint64_t result = callee->producers[latest_of(callee)->result];
  if (caller && callee->entrance == MP_ENTERED_BY_CALL && latest_of(caller)->result)
    caller->producers[latest_of(caller)->result] = result;
  return result;
}

/* By a tail call, or as the callbacks of qsort follow each other. Either is a jump, so that calls
 * and returns stay paired. */
static struct mp_activation *replace(struct mp_flow *flow, struct mp_executed *last,
                                     const struct arrival *to) {
  struct mp_activation *from = innermost(flow);
  enum mp_entrance entrance = from->entrance;
  if (is_callee(from, to)) {
    uint32_t passed = pass_arguments(flow, from);
    make_branch(flow, last, from, MP_BRANCH_JUMP, MP_BRANCH_INDIRECT_JUMP);
    flow->depth--;
    return push(flow, to, entrance, passed);
  }
  leave(flow);
  last->branch = MP_BRANCH_INDIRECT_JUMP;
  return push(flow, to, entrance == MP_ENTERED_BY_CALL ? MP_ENTERED_FROM_AFAR : entrance, 0);
}

static void take_phis(struct mp_flow *flow, struct mp_activation *activation, uint32_t to) {
  const struct mp_listed_phi *first =
      &activation->module->table->phis[activation->module->places[activation->at].first_phi];
  uint32_t count = latest_of(activation)->phi_count;
  int32_t target = (int32_t)(to - activation->at);
  for (uint32_t i = 0; i < count; i++)
    flow->pool_end[i] = activation->producers[first[i].value];
  for (uint32_t i = 0; i < count; i++)
    if (first[i].target == target)
      activation->producers[first[i].result] = flow->pool_end[i];
}

static bool catches(const struct mp_activation *activation, const struct arrival *to) {
  uint32_t caller = activation->node->caller;
  return caller && activation->module->table->callers[caller - 1].pad == to->landing;
}

/* Unwinds to the innermost activation that control can come back to, if there is one. */
static struct mp_activation *unwind(struct mp_flow *flow, const struct arrival *to) {
  for (struct mp_activation *top; (top = innermost(flow)); flow->depth--)
    if (top->function == to->function && (!to->landing || catches(top, to)))
      return top;
  return NULL;
}

/* Anything else is a longjmp, which may be meant for another activation of the function. */
static bool can_reach(const struct mp_activation *activation, const struct arrival *to) {
  const struct mp_listed_instruction *latest = latest_of(activation);
  return to->landing ||
         (latest->kind >= MP_LISTED_JUMP && latest->kind <= MP_LISTED_INDIRECT_JUMP) ||
         to->at - activation->at == (latest->target ? (uint32_t)latest->target : 1);
}

/* Control goes on in a function that is under way. `result` is from one that has just returned. */
static struct mp_activation *resume(struct mp_flow *flow, const struct arrival *to,
                                    uint64_t result) {
  struct mp_activation *activation = unwind(flow, to);
  if (activation && can_reach(activation, to)) {
    if (latest_of(activation)->phi_count)
      take_phis(flow, activation, to->at);
    return activation;
  }
  if (activation) {
    forget_values(activation);
    return activation;
  }
  activation = push(flow, to, MP_ENTERED_FROM_AFAR, 0);
  forget_values(activation);
  const struct mp_listed_instruction *call = latest_of(activation) - 1;
  if (is_call(call->kind) && call->result)
    activation->producers[call->result] = result;
  return activation;
}

static struct mp_activation *go_on(struct mp_flow *flow, struct mp_executed *last,
                                   const struct arrival *to) {
  const struct mp_activation *from = innermost(flow);
  if (from) {
    uint32_t distance = to->at - from->at;
    bool stays = from->function == to->function;
    last->is_taken = !stays || distance == (uint32_t)latest_of(from)->target;
    /* Code that is not recorded has thrown or jumped, or returns to a block elsewhere. */
    if (last->branch == MP_BRANCH_NONE && (!stays || distance != 1))
      last->branch = MP_BRANCH_INDIRECT_JUMP;
  }
  return resume(flow, to, 0);
}

/* A function whose caller is not known may have been called back, but its result is all the same
 * the best that the call can have waited for. */
static struct mp_activation *go_back(struct mp_flow *flow, struct mp_executed *last,
                                     const struct arrival *to) {
  if (innermost(flow)->entrance == MP_ENTERED_BY_INTERRUPT)
    last->branch = MP_BRANCH_INDIRECT_JUMP;
  uint64_t result = leave(flow);
  return resume(flow, to, flow->depth ? 0 : result);
}

struct mp_activation *mp_flow_arrive(struct mp_flow *flow, struct mp_executed *last,
                                     const struct mp_numbered_module *module,
                                     const struct mp_node *node, uint32_t at) {
  struct arrival to = {module, &module->table->functions[module->places[at].function], at,
                       at + 1 == node->listed ? node->landing : 0};
  if (!last)
    flow->depth = 0;
  bool enters = at == to.function->first;
  if (last && last->branch == MP_BRANCH_RETURN)
    return enters ? replace(flow, last, &to) : go_back(flow, last, &to);
  return enters ? enter(flow, last, &to) : go_on(flow, last, &to);
}
