/* The profile that KCachegrind and callgrind_annotate read. */
#ifndef MP_REPORT_CALLS_CALLGRIND_H
#define MP_REPORT_CALLS_CALLGRIND_H

#include "report/calls/tree.h"

#include <json-c/json_object.h>
#include <stdio.h>

/* `sites` has the tables of that view. A tree with any frames adds misses and callers. */
void callgrind_write(json_object *sites, const struct call_tree *tree, FILE *out);

#endif
