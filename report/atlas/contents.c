#include "report/atlas/contents.h"

#include "report/output/ranking.h"

#include <stdlib.h>

enum { MOST_COVERED = 256 };

void contents_begin_trace(struct contents *contents, const memprof_trace *trace) {
  contents->trace = trace;
  typed_globals_init(&contents->globals, trace);
}

void contents_end_trace(struct contents *contents) {
  typed_globals_free(&contents->globals);
  map_free(&contents->numbers);
}

void contents_free(struct contents *contents) {
  for (size_t i = 0; i < contents->list.count; i++) {
    json_object_put(contents->list.items[i].layout);
    free(contents->list.items[i].by_member);
  }
  free(contents->list.items);
  keys_free(&contents->keys);
}

static json_object *layout_of(const struct memprof_type *type) {
  json_object *layout = result_new();
  result_add_text(layout, "name", type->name);
  result_add_text(layout, "file", type->file);
  result_add_count(layout, "line", type->line);
  result_add_count(layout, "size", type->size);
  json_object *fields = result_add_array(layout, "fields");
  const struct memprof_member *member = NULL;
  for (uint32_t i = 0; (member = memprof_type_member(type, i)); i++) {
    json_object *field = result_add_object(fields, NULL);
    result_add_text(field, "name", member->name);
    result_add_count(field, "offset", member->offset);
    result_add_count(field, "size", member->size);
  }
  return layout;
}

/* Traces share a type if it has the same name, place, size and number of members. */
static struct content *content_of(struct contents *contents, uint32_t object,
                                  const struct memprof_type *type) {
  uint64_t *number = map_at(&contents->numbers, (uint64_t)object << 32 | type->number);
  if (!*number)
    *number = 1 + keys_number(&contents->keys,
                              memory_printf("%u %u %u %ju %s" KEYS_AND "%s", object, type->line,
                                            type->member_count, (uintmax_t)type->size, type->name,
                                            type->file));
  if (*number > contents->list.count)
    *ARRAY_PUSH(&contents->list) = (struct content){
        object, layout_of(type), 0, memory_zeroed(type->member_count, sizeof(uint64_t[2]))};
  return &contents->list.items[*number - 1];
}

void contents_count(struct contents *contents, uint32_t object, const struct memprof_access *access,
                    uint64_t times) {
  const struct memprof_member *members[MOST_COVERED];
  size_t count = memprof_members_covered(memprof_trace_site(contents->trace, access->site),
                                         typed_globals_find(&contents->globals, access->address),
                                         access->address, access->size, members, MOST_COVERED);
  for (size_t i = 0; i < count; i++) {
    struct content *content = content_of(contents, object, members[i]->type);
    content->by_member[members[i]->index][access->write] += times;
    if (!i || members[i]->type != members[i - 1]->type)
      content->accesses += times;
  }
}

void contents_describe(const struct contents *contents, const struct objects *objects,
                       json_object *result) {
  json_object *rows = result_add_array(result, "types"), *field = NULL;
  for (size_t i = 0; i < contents->list.count; i++) {
    const struct content *content = &contents->list.items[i];
    json_object *row = json_object_get(content->layout);
    result_add(rows, NULL, row);
    objects_add_name(objects, content->object, "object", row);
    result_add_count(row, "accesses", content->accesses);
    for (size_t n = 0; (field = result_at(result_get(row, "fields"), n)); n++) {
      result_add_count(field, "reads", content->by_member[n][0]);
      result_add_count(field, "writes", content->by_member[n][1]);
    }
  }
  ranking_rank(result, "types", RESULT_KEYS("accesses"), SIZE_MAX);
}
