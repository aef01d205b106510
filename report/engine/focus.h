/* Judges accesses by --object and --within, during one pass. */
#ifndef MP_REPORT_ENGINE_FOCUS_H
#define MP_REPORT_ENGINE_FOCUS_H

#include "report/input/filter.h"
#include "report/model/objects.h"

struct focus;

/* With --object, the pass must be in merged order. */
struct focus *focus_new(const struct filter *filter, const memprof_trace *trace);
void focus_free(struct focus *focus);

/* Changes a batch, whose own `accesses` and `call_paths` these are. What is out of focus gets the
 * hidden site, or is dropped if that is 0. Returns whether any access is in focus. */
bool focus_apply(struct focus *focus, struct memprof_batch *batch, struct memprof_access *accesses,
                 uint32_t *call_paths, uint32_t hidden_site);

/* Whether --object, if it is given, names that object. */
bool focus_names(const struct filter *filter, const struct objects *objects, uint32_t object);

#endif
