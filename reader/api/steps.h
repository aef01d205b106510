/* Reading the instructions that one thread ran, which batches do not give. */
#ifndef MP_READER_API_STEPS_H
#define MP_READER_API_STEPS_H

#include "reader/api/narrowing.h"

struct mp_steps;

/* For a trace that was opened with `will_merge`, and that outlives the result. Finds all its
 * modules and chunks. Returns NULL on failure. */
struct mp_steps *mp_steps_new(memprof_trace *trace, struct memprof_error *error);
void mp_steps_free(struct mp_steps *steps);

/* The threads that have rows, in rising order. */
const uint32_t *mp_steps_threads(const struct mp_steps *steps, size_t *count);

/* Whether some module has a listing. */
bool mp_steps_have_listing(const struct mp_steps *steps);

/* Some instructions of a thread. The stretches rise, and none is empty or touches the next. Chunks
 * that lie outside them are not read. */
struct mp_thread_part {
  uint32_t thread;
  size_t count;
  const struct mp_stretch *stretches;
};

/* A block is a node that has instructions. They count from 1 over all modules. */
struct mp_block_count {
  uint32_t block;
  uint64_t instructions;
};

struct mp_interval {
  uint64_t first; /* in its thread */
  uint64_t instructions;
  size_t count;
  struct mp_block_count *blocks; /* in rising order; the taker may change them */
};

/* Counts a part in intervals of `length` instructions, of which the last may be short. `take`
 * returns whether to go on. */
bool mp_steps_count_blocks(struct mp_steps *steps, const struct mp_thread_part *part,
                           uint64_t length, bool (*take)(void *context, struct mp_interval *),
                           void *context, struct memprof_error *error);

enum mp_branch {
  MP_BRANCH_NONE, /* also a call of code that is not recorded */
  MP_BRANCH_JUMP,
  MP_BRANCH_CONDITIONAL,
  MP_BRANCH_INDIRECT_JUMP,
  MP_BRANCH_CALL,
  MP_BRANCH_INDIRECT_CALL,
  MP_BRANCH_RETURN
};

enum {
  MP_PRODUCERS = 4,
  MP_PRODUCER_HORIZON = 4096 /* no processor still waits for an instruction so far back */
};

struct mp_executed {
  /* How many instructions back its operands were made, then zeros. Of more, the nearest. A call
   * that branches waits only for its callee's address, and a return for nothing. */
  uint16_t producers[MP_PRODUCERS];
  uint32_t number; /* its place in the listings of all modules */
  uint32_t access_count;
  uint8_t branch; /* enum mp_branch */
  bool is_taken;  /* of a conditional branch */
  bool has_result;
};

/* Consecutive instructions, and the accesses of one after another. Valid for the call. */
struct mp_execution {
  size_t count;
  const struct mp_executed *instructions;
  const struct memprof_access *accesses; /* whose `instruction` is 0 */
  uint64_t prefetches;
};

/* Gives every instruction of a part. Fails as MEMPROF_UNSUPPORTED at one that has no listing. */
bool mp_steps_execute(struct mp_steps *steps, const struct mp_thread_part *part,
                      bool (*take)(void *context, const struct mp_execution *), void *context,
                      struct memprof_error *error);

#endif
