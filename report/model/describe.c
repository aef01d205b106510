#include "report/model/describe.h"

#include "report/output/result.h"

#include <stdlib.h>

void place_describe(const struct place *place, json_object *row) {
  result_add_text(row, "function", place->function);
  result_add_text(row, "file", place->file);
  result_add_count(row, "line", place->line);
}

void objects_add_name(const struct objects *objects, uint32_t object, const char *key,
                      json_object *row) {
  result_add_text(row, key, objects->list.items[object].name);
  if (!objects->are_of_later_format || !objects->list.items[object].namesake)
    return;
  char *label_key = memory_printf("%s_label", key), *label = objects_label(objects, object);
  result_add_text(row, label_key, label);
  free(label_key);
  free(label);
}

void objects_describe(const struct objects *objects, uint32_t object, const char *name_key,
                      json_object *row) {
  static const char *const kinds[] = {"other", "global", "heap", "stack", "named", "thread_local"};
  const struct object *described = &objects->list.items[object];
  objects_add_name(objects, object, name_key, row);
  result_add_text(row, "kind", kinds[described->kind]);
  place_describe(&objects->places.list.items[described->place], row);
}
