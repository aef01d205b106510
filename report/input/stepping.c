#include "report/input/stepping.h"

#include "report/util/diag.h"
#include "report/util/map.h"

#include <stdlib.h>
#include <string.h>

/* What a thread has run in the phases that are asked for. */
struct phased_thread {
  uint64_t counted; /* in any phase, since the stretch began */
  ARRAY(struct mp_stretch) stretches;
};

struct phases {
  struct map indices; /* by thread: 1 + its index */
  ARRAY(struct phased_thread) threads;
};

const char *stepping_foreign_filter(const struct filter *filter) {
  return filter->addresses.count   ? "--address"
         : filter->functions.count ? "--function"
         : filter->no_stack        ? "--no-stack"
         : filter->no_libc         ? "--no-libc"
         : filter->objects.count   ? "--object"
         : filter->within.count    ? "--within"
                                   : NULL;
}

static bool is_wanted_phase(const struct filter *filter, const char *phase) {
  for (size_t i = 0; i < filter->phases.count; i++)
    if (strcmp(filter->phases.items[i], phase) == 0)
      return true;
  return false;
}

static struct phased_thread *phased_thread(struct phases *phases, uint32_t thread) {
  uint64_t *index = map_at(&phases->indices, thread);
  if (!*index) {
    ARRAY_EXTEND(&phases->threads, phases->threads.count + 1);
    *index = phases->threads.count;
  }
  return &phases->threads.items[*index - 1];
}

static void add_stretch(struct phased_thread *thread, struct mp_stretch stretch) {
  size_t count = thread->stretches.count;
  if (count && thread->stretches.items[count - 1].end == stretch.first)
    thread->stretches.items[count - 1].end = stretch.end;
  else if (stretch.first < stretch.end)
    *ARRAY_PUSH(&thread->stretches) = stretch;
}

/* A mark begins a phase for all threads, so only the merged order tells where. */
static void find_phases(struct input *input, const struct filter *filter, struct phases *phases) {
  struct memprof_access room[MP_BATCH_ROOM] __attribute__((aligned(32)));
  bool in_phase = is_wanted_phase(filter, FILTER_FIRST_PHASE);
  input_merge(input);
  for (const struct memprof_batch *batch; (batch = input_next(input, room, NULL));) {
    struct phased_thread *thread = phased_thread(phases, batch->thread);
    uint64_t first = filter->instructions.first + thread->counted;
    thread->counted += batch->instructions;
    if (in_phase)
      add_stretch(thread, (struct mp_stretch){first, first + batch->instructions});
    if (batch->event && batch->event->kind == MEMPROF_MARK)
      in_phase = is_wanted_phase(filter, batch->event->text);
  }
}

/* A part takes its thread's stretches over. */
static void add_part(struct stepping *stepping, const struct filter *filter, struct phases *phases,
                     uint32_t number) {
  if (filter->threads.count && !filter_ranges_overlap(&filter->threads, number, number))
    return;
  struct phased_thread *thread = phased_thread(phases, number);
  if (!filter->phases.count)
    add_stretch(thread, filter->instructions.end ? filter->instructions
                                                 : (struct mp_stretch){0, UINT64_MAX});
  if (thread->stretches.count)
    *ARRAY_PUSH(&stepping->parts) =
        (struct mp_thread_part){number, thread->stretches.count, thread->stretches.items};
  thread->stretches.items = NULL;
}

static void find_parts(struct stepping *stepping, const struct filter *filter) {
  struct phases phases = {0};
  if (filter->phases.count)
    find_phases(stepping->input, filter, &phases);
  size_t count = 0;
  if (!input_has_failed(stepping->input))
    stepping->steps = mp_steps_new(input_lend(stepping->input), &stepping->error);
  const uint32_t *threads = stepping->steps ? mp_steps_threads(stepping->steps, &count) : NULL;
  for (size_t i = 0; i < count; i++)
    add_part(stepping, filter, &phases, threads[i]);
  for (size_t i = 0; i < phases.threads.count; i++)
    free(phases.threads.items[i].stretches.items);
  free(phases.threads.items);
  map_free(&phases.indices);
}

bool stepping_open(struct stepping *stepping, const struct request *request, size_t index) {
  *stepping = (struct stepping){.name = request->sources->items[index].name,
                                .filter = {.instructions = request->filter->instructions}};
  struct request narrowed = *request;
  narrowed.filter = &stepping->filter;
  stepping->input = input_open(&narrowed, index, true);
  if (!stepping->input)
    return false;
  input_narrow(stepping->input, MP_KEEPS_NAMES);
  input_note_shown(stepping->input);
  find_parts(stepping, request->filter);
  return stepping->steps;
}

bool stepping_close(struct stepping *stepping) {
  for (size_t i = 0; i < stepping->parts.count; i++)
    free((void *)stepping->parts.items[i].stretches);
  free(stepping->parts.items);
  mp_steps_free(stepping->steps);
  if (stepping->error.status)
    input_fail(stepping->input, &stepping->error);
  bool succeeded = stepping->input && input_close(stepping->input);
  if (succeeded && !stepping->has_instructions && diag_status() == DIAG_DONE)
    diag_warn("%s: no instruction passes the filters", stepping->name);
  return succeeded;
}
