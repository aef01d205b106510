/* Follows control from one listed instruction to the next: which call of which function runs, and
 * which instruction made each of its values.
 *
 * Instructions are numbered as they run, from past the horizon, so that 0 is too far back to be a
 * producer. Where the flow cannot tell who made a value, it says 0: never a guess. */
#ifndef MP_READER_STEPS_FLOW_H
#define MP_READER_STEPS_FLOW_H

#include "reader/steps/steps.h"

enum mp_entrance {
  MP_ENTERED_BY_CALL,     /* of the activation below, which gets its result */
  MP_ENTERED_FROM_AFAR,   /* by code that is not recorded, or before the reading began */
  MP_ENTERED_BY_INTERRUPT /* with no call at all, as a signal handler is */
};

/* One call of a function. */
struct mp_activation {
  const struct mp_numbered_module *module;
  const struct mp_listed_function *function;
  uint64_t *producers;        /* by value; the first stays 0 */
  const struct mp_node *node; /* with */
  uint32_t at;                /* the instruction that it ran last */
  enum mp_entrance entrance;
};

/* Those further down are forgotten, as all their values lie beyond the horizon. */
enum { MP_ACTIVATIONS_MAX = 2 * MP_PRODUCER_HORIZON };

struct mp_flow {
  uint64_t serial; /* of the next instruction */
  size_t depth;
  uint64_t *pool, *pool_end; /* the producers of all activations, and then those in transit */
  size_t pool_bytes;
  struct mp_activation activations[MP_ACTIVATIONS_MAX];
};

/* For a zeroed flow. Returns false if there is no memory. */
bool mp_flow_open(struct mp_flow *flow, const struct mp_steps *steps);
void mp_flow_close(struct mp_flow *flow);

/* Control reaches instruction `at` of `node`. `last` ran just before, and learns what kind of
 * branch it was; it is NULL after a gap. Returns the activation, whose `at` the caller moves on. */
struct mp_activation *mp_flow_arrive(struct mp_flow *flow, struct mp_executed *last,
                                     const struct mp_numbered_module *module,
                                     const struct mp_node *node, uint32_t at);

#endif
