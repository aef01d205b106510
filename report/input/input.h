/* One open trace, read through the filters, with progress on a terminal. Different traces may be
 * read by different threads. Views of the host's accesses leave this to the engine. */
#ifndef MP_REPORT_INPUT_INPUT_H
#define MP_REPORT_INPUT_INPUT_H

#include "reader/api/counting.h"
#include "reader/api/reading.h"
#include "report/input/request.h"

#include <memprof/gpu.h>

struct input;

/* Opens request->sources->items[index], to be read in the order of its file. Returns NULL on
 * failure. With `will_merge`, a pipe is first copied to a temporary file. */
struct input *input_open(const struct request *request, size_t index, bool will_merge);

/* For looking up sites, globals and the trace's info, whose strings end with input_close. */
/* Applies --instructions, before anything is read. */
void input_narrow(struct input *input, enum mp_keeping keeps);

const memprof_trace *input_trace(const struct input *input);

/* Begins a pass in merged order, at any time. Needs `will_merge`. */
bool input_merge(struct input *input);

/* Returns NULL at the end and on failure. The rooms are as for mp_trace_next_into. Filters take out
 * accesses, untraced operations and prefetches; every other event comes through, from all threads
 * and phases. */
const struct memprof_batch *
input_next(struct input *input, struct memprof_access room[MP_BATCH_ROOM], uint32_t *call_paths);

/* Says that some access is in the focus. */
void input_note_shown(struct input *input);

/* As in the reader. The first comes before any reading. */
bool input_follow_calls(struct input *input);
uint32_t input_add_site(struct input *input, uint32_t site,
                        const struct memprof_location *location);

/* Instead, for an input that has just been opened and has no filters. */
const struct memprof_gpu_request *input_next_gpu(struct input *input);
void input_count(struct input *input, const struct mp_counting *counting);

/* For reader/api/steps.h, which finds the trace's end. Its caller reports failure. */
memprof_trace *input_lend(struct input *input);

/* A failure is said once, and the input stays failed. */
void input_fail(struct input *input, const struct memprof_error *error);
bool input_has_failed(const struct input *input);

/* Returns false if reading failed. Warns, once for each trace, if it is incomplete. */
bool input_close(struct input *input);

#endif
