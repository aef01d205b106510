/* Joins strips into the few hundred rows of the page's heat map. The rows of an object stay
 * together, and objects follow each other by their lowest addresses. */
#ifndef MP_REPORT_ATLAS_ROWS_H
#define MP_REPORT_ATLAS_ROWS_H

#include "report/atlas/strips.h"
#include "report/model/describe.h"
#include "report/model/objects.h"

/* Sets "rows": [{object, first, last, touched, counts, runs}]. `counts` has a number for each
 * column, between spaces, and `runs` is as in runs.h. The least objects share the last row, which
 * has no `object`. */
void rows_describe(const struct strips *strips, const struct objects *objects, json_object *result);

#endif
