/* Filters, seeking and objects. */
#include "library/guard.h"
#include "library/selector.h"
#include "report/util/diag.h"

#include <string.h>

_Static_assert((int)MEMPROF_OBJECT_THREAD_LOCAL == (int)OBJECT_THREAD_LOCAL, "kinds are passed on");

struct parsing {
  const struct memprof_filter *filters;
  size_t count;
  struct choice choice;
};

static bool add_filter(struct choice *choice, struct memprof_filter given) {
  const struct option_spec *option = filter_options;
  while (option->name && strcasecmp(option->name, given.name) != 0)
    option++;
  if (!option->name)
    return diag_usage("there is no filter '%s'; see memprof-report --help", given.name);
  if (!option->argument != !given.value)
    return diag_usage("the filter '%s' takes %s value", option->name, given.value ? "no" : "a");
  char **text = ARRAY_PUSH(&choice->texts);
  *text = given.value ? memory_printf("%s", given.value) : NULL;
  return option->parse(option->name, *text, (char *)&choice->filter + option->offset);
}

static void parse_filters(void *context) {
  struct parsing *parsing = context;
  for (size_t i = 0; i < parsing->count && add_filter(&parsing->choice, parsing->filters[i]); i++)
    continue;
}

static bool can_restart(const memprof_trace *trace, struct memprof_error *error) {
  return mp_trace_is_merged(trace) || mp_trace_is_unread(trace) ||
         guard_refuse(error, MEMPROF_UNSUPPORTED,
                      "the trace is being read by thread, and cannot go back");
}

static bool can_serve(const memprof_trace *trace, const struct choice *choice,
                      struct memprof_error *error) {
  if (choice->extras & ~(unsigned)(MEMPROF_WITH_OBJECTS | MEMPROF_WITH_CALL_PATHS))
    return guard_refuse(error, MEMPROF_INVALID, "this library does not know such extras");
  if (!mp_trace_is_merged(trace) &&
      (choice->extras & MEMPROF_WITH_OBJECTS || filter_needs_merging(&choice->filter)))
    return guard_refuse(error, MEMPROF_UNSUPPORTED,
                        "objects, phases and stacks need a merged trace");
  if (choice->filter.within.count && memprof_trace_info(trace)->format_version == 1)
    return guard_refuse(
        error, MEMPROF_UNSUPPORTED,
        "the trace has no call paths: compile the program again, with this MemProf");
  return can_restart(trace, error);
}

bool memprof_trace_select(memprof_trace *trace, const struct memprof_filter *filters, size_t count,
                          unsigned extras, struct memprof_error *error) {
  struct parsing parsing = {filters, count, {.filter.depth = FILTER_USUAL_DEPTH, .extras = extras}};
  struct selector *selector = NULL;
  if (!guard_run(parse_filters, &parsing, error) || !can_serve(trace, &parsing.choice, error) ||
      !(selector = selector_of(trace, error))) {
    choice_free(&parsing.choice);
    return false;
  }
  choice_free(&selector->choice);
  selector->choice = parsing.choice;
  return selector_apply(selector, error);
}

bool memprof_trace_seek(memprof_trace *trace, uint64_t first, uint64_t count,
                        struct memprof_error *error) {
  uint64_t end = count < UINT64_MAX - first ? first + count : UINT64_MAX;
  if (first == end)
    return guard_refuse(error, MEMPROF_INVALID, "the stretch holds no instruction");
  struct selector *selector = can_restart(trace, error) ? selector_of(trace, error) : NULL;
  if (!selector)
    return false;
  selector->choice.filter.instructions = (struct mp_stretch){first, end};
  return selector_apply(selector, error);
}

uint32_t memprof_trace_object_count(const memprof_trace *trace) {
  const struct selector *selector = (const struct selector *)mp_trace_layer(trace);
  return selector ? (uint32_t)selector->objects.list.count : 0;
}

const struct memprof_object *memprof_trace_object(memprof_trace *trace, uint32_t object) {
  if (object >= memprof_trace_object_count(trace))
    return NULL;
  struct selector *selector = (struct selector *)mp_trace_layer(trace);
  const struct object *known = &selector->objects.list.items[object];
  const struct place *place = &selector->objects.places.list.items[known->place];
  selector->object = (struct memprof_object){.name = known->name,
                                             .kind = (enum memprof_object_kind)known->kind,
                                             .function = place->function,
                                             .file = place->file,
                                             .line = place->line,
                                             .blocks = known->blocks,
                                             .bytes = known->bytes};
  return &selector->object;
}
