#include "report/model/objects.h"

#include "report/model/ranges.h"

#include <stdlib.h>
#include <string.h>

static void meet_namesakes(struct objects *objects, uint32_t number) {
  struct object *object = &objects->list.items[number];
  uint32_t name = keys_number(&objects->names, memory_printf("%s", object->name));
  uint32_t *first = ARRAY_AT(&objects->first_by_name, name);
  if (*first) {
    object->namesake = *first;
    objects->list.items[*first].namesake = number;
  } else {
    *first = number;
  }
}

uint32_t objects_number(struct objects *objects, enum object_kind kind, char *name,
                        const struct memprof_location *location, const char *apart) {
  uint32_t number =
      keys_number(&objects->keys, memory_printf("%d%s" KEYS_AND "%s", kind, name, apart));
  if (number < objects->list.count) {
    free(name);
    return number;
  }
  if (number >> RANGE_OBJECT_BITS)
    memory_exhausted();
  *ARRAY_PUSH(&objects->list) = (struct object){
      .kind = kind, .name = name, .place = places_number(&objects->places, location)};
  meet_namesakes(objects, number);
  return number;
}

void objects_init(struct objects *objects) {
  *objects = (struct objects){0};
  objects_number(objects, OBJECT_OTHER, memory_printf("(other)"),
                 &(struct memprof_location){.function = "", .file = ""}, "");
}

void objects_free(struct objects *objects) {
  for (size_t i = 0; i < objects->list.count; i++) {
    free(objects->list.items[i].name);
    free(objects->list.items[i].unit);
    free(objects->list.items[i].path.items);
  }
  free(objects->list.items);
  free(objects->first_by_name.items);
  places_free(&objects->places);
  keys_free(&objects->keys);
  keys_free(&objects->names);
}

char *objects_identity(const struct objects *objects, uint32_t number) {
  const struct object *object = &objects->list.items[number];
  const struct place *place = &objects->places.list.items[object->place];
  return memory_printf("%d%s" KEYS_AND "%s:%u" KEYS_AND "%s", object->kind, object->name,
                       place->file, place->line, object->unit ? object->unit : "");
}

/* Folders are shown only where the files' names are the same. */
char *objects_label(const struct objects *objects, uint32_t number) {
  const struct object *object = &objects->list.items[number];
  const struct place *own = &objects->places.list.items[object->place];
  const struct place *other =
      &objects->places.list.items[objects->list.items[object->namesake].place];
  const char *file = place_file_name(own->file);
  if (!object->namesake || !*file)
    return memory_printf("%s", object->name);
  if (object->unit && own->line == other->line && !strcmp(own->file, other->file))
    return memory_printf("%s (in %s)", object->name, object->unit);
  if (!strcmp(file, place_file_name(other->file)) && strcmp(own->file, other->file) != 0)
    file = own->file;
  return own->line ? memory_printf("%s (%s:%u)", object->name, file, own->line)
                   : memory_printf("%s (%s)", object->name, file);
}
