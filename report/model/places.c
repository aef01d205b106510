#include "report/model/places.h"

#include "common/system_headers.h"
#include <stdlib.h>
#include <string.h>

uint32_t places_number(struct places *places, const struct memprof_location *location) {
  uint32_t number =
      keys_number(&places->keys, memory_printf("%u" KEYS_AND "%s" KEYS_AND "%s", location->line,
                                               location->function, place_file(location)));
  if (number == places->list.count)
    *ARRAY_PUSH(&places->list) = (struct place){
        memory_printf("%s", location->function),
        memory_printf("%s", place_file(location)),
        location->line,
    };
  return number;
}

uint32_t places_of_site(struct places *places, const memprof_trace *trace, uint32_t site) {
  return places_number(places, place_of_user(memprof_trace_site(trace, site)->location));
}

int places_compare(const struct places *places, uint32_t left, uint32_t right) {
  const struct place *a = &places->list.items[left], *b = &places->list.items[right];
  int order = strcmp(a->function, b->function);
  order = order ? order : strcmp(a->file, b->file);
  return order ? order : (a->line > b->line) - (a->line < b->line);
}

void places_free(struct places *places) {
  for (size_t i = 0; i < places->list.count; i++) {
    free(places->list.items[i].function);
    free(places->list.items[i].file);
  }
  free(places->list.items);
  keys_free(&places->keys);
}

bool place_is_system_header(const char *file) {
  return mp_is_in_system_folder(file);
}

bool place_is_library(const struct memprof_location *location) {
  return location->system || place_is_system_header(location->file);
}

const char *place_file(const struct memprof_location *location) {
  return *location->file || !location->unit ? location->file : location->unit;
}

const struct memprof_location *place_of_user(const struct memprof_location *location) {
  while (location->inlined_at && place_is_library(location))
    location = location->inlined_at;
  return location;
}

const char *place_file_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}
