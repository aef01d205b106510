#include "report/engine/focus.h"

#include "report/model/owners.h"
#include "report/util/names.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum verdict { UNJUDGED, SHOWN, HIDDEN };

struct focus {
  const struct filter *filter;
  const memprof_trace *trace;
  ARRAY(uint8_t) by_site, by_path, by_object;
  struct objects objects;
  struct owners owners; /* only with --object */
};

struct focus *focus_new(const struct filter *filter, const memprof_trace *trace) {
  struct focus *focus = memory_zeroed(1, sizeof *focus);
  focus->filter = filter;
  focus->trace = trace;
  objects_init(&focus->objects);
  if (filter->objects.count)
    owners_init(&focus->owners, &focus->objects, trace, filter->depth);
  return focus;
}

void focus_free(struct focus *focus) {
  if (!focus)
    return;
  owners_free(&focus->owners);
  objects_free(&focus->objects);
  free(focus->by_site.items);
  free(focus->by_path.items);
  free(focus->by_object.items);
  free(focus);
}

static bool spells(const char *pattern, const char *name) {
  return !strcmp(pattern, name) || !fnmatch(pattern, name, 0);
}

/* The file may be given with any number of its folders. */
static bool is_made_at(const char *pattern, const struct place *place) {
  char *text = memory_printf("%s:%u", place->file, place->line);
  bool found = false;
  for (const char *rest = text; rest && !found && place->line && strchr(pattern, ':');) {
    found = spells(pattern, rest);
    rest = strchr(rest, '/');
    rest = rest ? rest + 1 : NULL;
  }
  free(text);
  return found;
}

/* A label depends on the objects so far, so it is matched by its parts. */
static bool is_labelled(const char *pattern, const struct object *object,
                        const struct place *place) {
  size_t length = strlen(object->name), all = strlen(pattern);
  if (all < length + 3 || strncmp(pattern, object->name, length) != 0 ||
      strncmp(pattern + length, " (", 2) != 0 || pattern[all - 1] != ')')
    return false;
  char *where = memory_printf("%.*s", (int)(all - length - 3), pattern + length + 2);
  bool found = is_made_at(where, place) || !strcmp(where, place->file) ||
               !strcmp(where, place_file_name(place->file)) ||
               (object->unit && !strncmp(where, "in ", 3) && !strcmp(where + 3, object->unit));
  free(where);
  return found;
}

bool focus_names(const struct filter *filter, const struct objects *objects, uint32_t number) {
  const struct object *object = &objects->list.items[number];
  const struct place *place = &objects->places.list.items[object->place];
  for (size_t i = 0; i < filter->objects.count; i++) {
    const char *pattern = filter->objects.items[i];
    if (spells(pattern, object->name) || is_made_at(pattern, place) ||
        is_labelled(pattern, object, place))
      return true;
  }
  return !filter->objects.count;
}

static bool shows_object(struct focus *focus, const struct memprof_access *access) {
  uint32_t object = owners_find(&focus->owners, access->site, access->address)->object;
  uint8_t *verdict = ARRAY_AT(&focus->by_object, object);
  if (*verdict == UNJUDGED)
    *verdict = focus_names(focus->filter, &focus->objects, object) ? SHOWN : HIDDEN;
  return *verdict == SHOWN;
}

static enum verdict judge_frames(const struct filter *filter, const struct memprof_location *at) {
  for (; at; at = at->inlined_at)
    for (size_t i = 0; i < filter->within.count; i++)
      if (name_matches(filter->within.items[i], at->function))
        return SHOWN;
  return HIDDEN;
}

/* A parent has a lower number, and so its verdict already. */
static bool is_called_within(struct focus *focus, uint32_t call_path) {
  while (focus->by_path.count <= call_path) {
    const struct memprof_call_path *path =
        memprof_trace_call_path(focus->trace, (uint32_t)focus->by_path.count);
    enum verdict verdict = path && path->call ? focus->by_path.items[path->parent] : HIDDEN;
    if (path && verdict == HIDDEN)
      verdict = judge_frames(focus->filter, path->call);
    *ARRAY_PUSH(&focus->by_path) = (uint8_t)verdict;
  }
  return focus->by_path.items[call_path] == SHOWN;
}

static bool is_within(struct focus *focus, uint32_t site, uint32_t call_path) {
  uint8_t *verdict = ARRAY_AT(&focus->by_site, site);
  if (*verdict == UNJUDGED)
    *verdict =
        (uint8_t)judge_frames(focus->filter, memprof_trace_site(focus->trace, site)->location);
  return *verdict == SHOWN || is_called_within(focus, call_path);
}

static bool shows(struct focus *focus, const struct memprof_access *access, uint32_t call_path) {
  return (!focus->filter->within.count || is_within(focus, access->site, call_path)) &&
         (!focus->filter->objects.count || shows_object(focus, access));
}

/* Who sees what is hidden simulates the whole run, and so keeps all prefetches. */
static void follow_event(struct focus *focus, struct memprof_batch *batch, bool sees_hidden) {
  const struct memprof_event *event = batch->event;
  if (focus->filter->objects.count)
    owners_follow(&focus->owners, batch);
  if (event && event->kind == MEMPROF_UNTRACED &&
      (focus->filter->objects.count || !is_within(focus, event->site, event->call_path)))
    batch->event = NULL;
  if (event && event->kind == MEMPROF_PREFETCH && !sees_hidden &&
      !shows(focus, &(struct memprof_access){.address = event->address, .site = event->site},
             event->call_path))
    batch->event = NULL;
}

bool focus_apply(struct focus *focus, struct memprof_batch *batch, struct memprof_access *accesses,
                 uint32_t *call_paths, uint32_t hidden_site) {
  size_t kept = 0;
  bool shows_any = false;
  for (size_t i = 0; i < batch->count; i++) {
    bool is_shown = shows(focus, &accesses[i], call_paths[i]);
    shows_any |= is_shown;
    if (!is_shown && i + 1 == batch->count)
      batch->value = NULL;
    accesses[kept] = accesses[i];
    accesses[kept].site = is_shown ? accesses[i].site : hidden_site;
    call_paths[kept] = call_paths[i];
    kept += is_shown || hidden_site;
  }
  batch->count = kept;
  follow_event(focus, batch, hidden_site);
  return shows_any;
}
