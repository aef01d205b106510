/* A filter at work on one pass over one trace. */
#ifndef MP_REPORT_INPUT_SELECTION_H
#define MP_REPORT_INPUT_SELECTION_H

#include "report/input/filter.h"

#include <memprof/trace.h>

struct selection;

struct selection *selection_new(const struct filter *filter, const memprof_trace *trace);
void selection_free(struct selection *selection);

/* What is left of the next batch, valid until the next call. `accesses` and `call_paths` are the
 * batch's own, and are changed. Other threads and phases lose their instructions too, which the
 * remaining accesses' `instruction` then leaves out. */
const struct memprof_batch *selection_apply(struct selection *selection,
                                            const struct memprof_batch *batch,
                                            struct memprof_access *accesses, uint32_t *call_paths);

#endif
