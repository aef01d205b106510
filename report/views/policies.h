/* Says which replacement policies a view's misses are of. With LRU alone, it says nothing. */
#ifndef MP_REPORT_VIEWS_POLICIES_H
#define MP_REPORT_VIEWS_POLICIES_H

#include "report/cache/geometry.h"
#include "report/output/result.h"

#include <stdio.h>

/* Adds "policies", for so many of the first levels as there are, and "seed" if one is random. */
void policies_describe(const struct geometry_levels *levels, unsigned most, json_object *result);

/* Prints them as one line. */
void policies_print(json_object *result, FILE *out);

#endif
