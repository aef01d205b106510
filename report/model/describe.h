/* Places and objects as JSON. */
#ifndef MP_REPORT_MODEL_DESCRIBE_H
#define MP_REPORT_MODEL_DESCRIBE_H

#include "report/model/objects.h"

#include <json-c/json_object.h>

/* Sets "function", "file" and "line". */
void place_describe(const struct place *place, json_object *row);

/* Sets `key` to the object's name and, if another has that too, KEY_label to its label. */
void objects_add_name(const struct objects *objects, uint32_t object, const char *key,
                      json_object *row);

/* The same, and also sets "kind", "function", "file" and "line". */
void objects_describe(const struct objects *objects, uint32_t object, const char *name_key,
                      json_object *row);

#endif
