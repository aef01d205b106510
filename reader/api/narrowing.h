/* Reading a stretch of some threads' instructions, without decoding the chunks around it. */
#ifndef MP_READER_API_NARROWING_H
#define MP_READER_API_NARROWING_H

#include <memprof/trace.h>

/* From `first`, counted from 0 in each thread, up to but without `end`. Zeroed, it is not set. */
struct mp_stretch {
  uint64_t first, end;
};

/* What must be known of all that lies before a stretch. Each costs more than the one before. */
enum mp_keeping {
  MP_KEEPS_NOTHING,
  /* Objects and phases. Chunks with their events are decoded; others if owners or lines depend on
   * their calls. */
  MP_KEEPS_NAMES,
  MP_KEEPS_EVENTS, /* those that order threads too */
  MP_KEEPS_CALLS /* all are; otherwise call paths begin with (earlier) after a chunk is left out */
};

struct mp_narrowing {
  struct mp_stretch stretch; /* unless it is set, nothing is narrowed */
  enum mp_keeping keeps;
  bool (*wants)(const void *context, uint32_t thread); /* NULL for all threads */
  const void *context;
};

/* Before the first batch; a merged trace must be merged again. Batches then have only the stretch's
 * accesses, instructions, untraced operations and prefetches. Other events may come from outside
 * it. */
void mp_trace_narrow(memprof_trace *trace, const struct mp_narrowing *narrowing);

/* One chunk of rows. */
struct mp_extent {
  uint32_t thread;
  bool is_counted; /* or else `instructions` is 0 */
  uint64_t instructions;
  uint64_t bytes;
};

/* Once merged: visits the chunks of one thread after another, each thread's in order. */
void mp_trace_visit_extents(const memprof_trace *trace,
                            void (*visit)(void *context, struct mp_extent extent), void *context);

#endif
