#include "library/selector.h"

#include "library/guard.h"

#include <stdlib.h>
#include <string.h>

void choice_free(struct choice *choice) {
  filter_free(&choice->filter);
  for (size_t i = 0; i < choice->texts.count; i++)
    free(choice->texts.items[i]);
  free((void *)choice->texts.items);
}

static void begin_reading(struct selector *s) {
  const struct filter *filter = &s->choice.filter;
  s->has_begun = true;
  if (filter_selects(filter))
    s->selection = selection_new(filter, s->trace);
  if (filter_has_focus(filter))
    s->focus = focus_new(filter, s->trace);
  if (!(s->choice.extras & MEMPROF_WITH_OBJECTS))
    return;
  if (!s->objects.list.count)
    objects_init(&s->objects);
  for (size_t i = 0; i < s->objects.list.count; i++)
    s->objects.list.items[i].blocks = s->objects.list.items[i].bytes = 0;
  owners_init(&s->owners, &s->objects, s->trace, filter->depth);
}

static void end_reading(struct mp_layer *layer) {
  struct selector *s = (struct selector *)layer;
  selection_free(s->selection);
  focus_free(s->focus);
  owners_free(&s->owners);
  s->selection = NULL;
  s->focus = NULL;
  s->owners = (struct owners){0};
  s->has_begun = false;
  s->batch.count = s->taken = 0;
}

static void name_objects(struct selector *s) {
  owners_name(&s->owners, s->accesses, s->batch.count, s->object_numbers);
  s->batch.objects = s->object_numbers;
  const struct range *begun = owners_follow(&s->owners, &s->batch);
  s->batch.event_object = begun ? begun->object : 0;
}

struct step {
  struct selector *selector;
  struct memprof_error *error;
  bool has_batch;
};

static void take_batch(void *context) {
  struct step *step = context;
  struct selector *s = step->selector;
  if (!s->has_begun)
    begin_reading(s);
  bool has_paths = s->choice.extras & MEMPROF_WITH_CALL_PATHS || s->choice.filter.within.count;
  const struct memprof_batch *batch =
      mp_trace_next_into(s->trace, s->accesses, has_paths ? s->call_paths : NULL, step->error);
  if (!batch)
    return;
  s->batch =
      s->selection ? *selection_apply(s->selection, batch, s->accesses, s->call_paths) : *batch;
  if (s->focus)
    focus_apply(s->focus, &s->batch, s->accesses, s->call_paths, 0);
  if (s->choice.extras & MEMPROF_WITH_OBJECTS)
    name_objects(s);
  step->has_batch = true;
}

static const struct memprof_batch *next_batch(struct mp_layer *layer, struct memprof_error *error) {
  struct step step = {(struct selector *)layer, error, false};
  if (!guard_run(take_batch, &step, error))
    mp_trace_fail(step.selector->trace, error);
  step.selector->taken = step.selector->batch.count;
  return step.has_batch ? &step.selector->batch : NULL;
}

static bool add_call_paths(struct mp_layer *layer, struct memprof_error *error) {
  struct selector *s = (struct selector *)layer;
  s->choice.extras |= MEMPROF_WITH_CALL_PATHS;
  return selector_apply(s, error);
}

static void free_selector(struct mp_layer *layer) {
  struct selector *s = (struct selector *)layer;
  end_reading(layer);
  choice_free(&s->choice);
  objects_free(&s->objects);
  free(s->partitions.items);
  free(s);
}

struct selector *selector_of(memprof_trace *trace, struct memprof_error *error) {
  struct selector *s = (struct selector *)mp_trace_layer(trace);
  if (s)
    return s;
  if (!(s = aligned_alloc(_Alignof(struct selector), sizeof *s))) {
    guard_refuse(error, MEMPROF_NO_MEMORY, "out of memory");
    return NULL;
  }
  memset(s, 0, sizeof *s);
  s->layer = (struct mp_layer){next_batch, end_reading, add_call_paths, free_selector};
  s->trace = trace;
  s->choice.extras = memprof_trace_call_path_count(trace) ? MEMPROF_WITH_CALL_PATHS : 0;
  mp_trace_set_layer(trace, &s->layer);
  return s;
}

bool selector_apply(struct selector *s, struct memprof_error *error) {
  const struct filter *filter = &s->choice.filter;
  enum mp_keeping keeps = s->choice.extras & MEMPROF_WITH_CALL_PATHS ? MP_KEEPS_CALLS
                          : s->choice.extras & MEMPROF_WITH_OBJECTS  ? MP_KEEPS_NAMES
                                                                     : MP_KEEPS_NOTHING;
  bool is_merged = mp_trace_is_merged(s->trace);
  s->choice.filter.keeps_instructions = true;
  struct mp_narrowing narrowing = filter_narrowing(filter, keeps);
  mp_trace_narrow(s->trace, &narrowing);
  mp_trace_ignore_calls(s->trace);
  error->status = MEMPROF_OK;
  return (!is_merged || mp_trace_merge(s->trace, error)) &&
         ((!s->choice.extras && !filter_has_focus(filter)) ||
          mp_trace_follow_calls(s->trace, error));
}
