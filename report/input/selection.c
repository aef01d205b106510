#include "report/input/selection.h"

#include "report/util/map.h"
#include "report/util/names.h"

#include <stdlib.h>
#include <string.h>

enum verdict { UNJUDGED, KEPT, DROPPED };

struct selection {
  const struct filter *filter;
  const memprof_trace *trace;
  bool in_phase;
  bool judges_accesses;
  ARRAY(uint8_t) verdicts;     /* by site */
  struct filter_ranges stacks; /* sorted and disjoint */
  struct map reached;          /* by thread: `instruction` of its latest access */
  struct map skipped;          /* by thread: how much of that was in other phases */
  struct memprof_batch batch;
};

static bool wants_phase(const struct filter *filter, const char *phase) {
  for (size_t i = 0; i < filter->phases.count; i++)
    if (strcmp(filter->phases.items[i], phase) == 0)
      return true;
  return !filter->phases.count;
}

static bool wants_location(const struct filter *filter, const struct memprof_location *location) {
  for (; location; location = location->inlined_at)
    for (size_t i = 0; i < filter->functions.count; i++)
      if (name_matches(filter->functions.items[i], location->function))
        return true;
  return !filter->functions.count;
}

static bool wants_site(struct selection *s, uint32_t number) {
  uint8_t *verdict = ARRAY_AT(&s->verdicts, number);
  if (*verdict == UNJUDGED) {
    const struct memprof_site *site = memprof_trace_site(s->trace, number);
    bool kept = !(s->filter->no_libc && site->libc) && wants_location(s->filter, site->location);
    *verdict = kept ? KEPT : DROPPED;
  }
  return *verdict == KEPT;
}

/* The index of the first stack that does not end before `address`. */
static size_t find_stack(const struct filter_ranges *stacks, uint64_t address) {
  size_t low = 0, high = stacks->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (stacks->items[middle].last < address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static bool on_a_stack(const struct filter_ranges *stacks, uint64_t address) {
  size_t i = find_stack(stacks, address);
  return i < stacks->count && stacks->items[i].first <= address;
}

/* Memory that is handed out again is no longer part of a stack. As stacks grow down, whatever is
 * left of one lies above. Returns the index at which `range` would belong. */
static size_t reclaim(struct filter_ranges *stacks, struct filter_range range) {
  size_t at = find_stack(stacks, range.first), end = at;
  while (end < stacks->count && stacks->items[end].last <= range.last)
    end++;
  if (end < stacks->count && stacks->items[end].first <= range.last)
    stacks->items[end].first = range.last + 1;
  if (end > at)
    memmove(stacks->items + at, stacks->items + end, (stacks->count - end) * sizeof range);
  stacks->count -= end - at;
  return at;
}

static void follow_stacks(struct filter_ranges *stacks, const struct memprof_event *event) {
  struct filter_range range = {event->address, event->address + event->size - 1};
  if (!event->address || range.last < range.first)
    return;
  size_t at = reclaim(stacks, range);
  if (event->kind != MEMPROF_STACK)
    return;
  ARRAY_EXTEND(stacks, stacks->count + 1);
  memmove(stacks->items + at + 1, stacks->items + at, (stacks->count - 1 - at) * sizeof range);
  stacks->items[at] = range;
}

static void follow_event(struct selection *s, const struct memprof_event *event) {
  if (event->kind == MEMPROF_MARK)
    s->in_phase = wants_phase(s->filter, event->text);
  if (s->filter->no_stack && (event->kind == MEMPROF_STACK || event->kind == MEMPROF_ALLOCATE))
    follow_stacks(&s->stacks, event);
}

/* Returns the instructions that the batch's thread has run in other phases or before the stretch.
 */
static uint64_t follow_instructions(struct selection *s, const struct memprof_batch *batch) {
  uint64_t first = s->filter->instructions.first;
  if (s->filter->keeps_instructions || !batch->count)
    return 0;
  if (!s->filter->phases.count)
    return first;
  uint64_t *reached = map_at(&s->reached, batch->thread);
  uint64_t *skipped = map_at(&s->skipped, batch->thread);
  uint64_t now = batch->accesses[batch->count - 1].instruction - first;
  if (!s->in_phase)
    *skipped += now - *reached;
  *reached = now;
  return first + *skipped;
}

static bool wants_access(struct selection *s, const struct memprof_access *access) {
  const struct filter_ranges *ranges = &s->filter->addresses;
  return wants_site(s, access->site) && !on_a_stack(&s->stacks, access->address) &&
         (!ranges->count ||
          filter_ranges_overlap(ranges, access->address, access->address + access->size - 1));
}

static void keep_accesses(struct selection *s, const struct memprof_batch *batch,
                          struct memprof_access *accesses, uint32_t *call_paths, uint64_t skipped) {
  if (!s->judges_accesses) {
    for (size_t i = 0; skipped && i < batch->count; i++)
      accesses[i].instruction -= skipped;
    s->batch.count = batch->count;
    s->batch.value = batch->value;
    return;
  }
  struct memprof_access *kept = accesses;
  for (size_t i = 0; i < batch->count; i++) {
    if (!wants_access(s, &accesses[i]))
      continue;
    if (batch->call_paths)
      call_paths[kept - accesses] = call_paths[i];
    *kept = accesses[i];
    kept++->instruction -= skipped;
    s->batch.value = i + 1 == batch->count ? batch->value : NULL;
  }
  s->batch.count = (size_t)(kept - accesses);
}

/* Other events give later accesses their sense, whatever thread or phase they are of. */
static bool wants_event(struct selection *s, const struct memprof_event *event, bool wants_batch) {
  if (event->kind == MEMPROF_PREFETCH)
    return wants_batch &&
           wants_access(s, &(struct memprof_access){
                               .address = event->address, .size = 1, .site = event->site});
  return event->kind != MEMPROF_UNTRACED || (wants_batch && wants_site(s, event->site));
}

const struct memprof_batch *selection_apply(struct selection *s, const struct memprof_batch *batch,
                                            struct memprof_access *accesses, uint32_t *call_paths) {
  const struct filter_ranges *threads = &s->filter->threads;
  bool wanted = s->in_phase &&
                (!threads->count || filter_ranges_overlap(threads, batch->thread, batch->thread));
  uint64_t skipped = follow_instructions(s, batch);
  s->batch = (struct memprof_batch){.thread = batch->thread,
                                    .time = batch->time,
                                    .accesses = batch->accesses,
                                    .call_paths = batch->call_paths,
                                    .stray = batch->stray};
  if (wanted) {
    s->batch.instructions = batch->instructions;
    s->batch.basic_blocks = batch->basic_blocks;
    keep_accesses(s, batch, accesses, call_paths, skipped);
  }
  const struct memprof_event *event = batch->event;
  if (event && wants_event(s, event, wanted)) {
    s->batch.event = event;
    follow_event(s, event);
  }
  return &s->batch;
}

struct selection *selection_new(const struct filter *filter, const memprof_trace *trace) {
  struct selection *s = memory_zeroed(1, sizeof *s);
  s->filter = filter;
  s->trace = trace;
  s->judges_accesses =
      filter->addresses.count || filter->functions.count || filter->no_stack || filter->no_libc;
  s->in_phase = wants_phase(filter, FILTER_FIRST_PHASE);
  return s;
}

void selection_free(struct selection *s) {
  if (!s)
    return;
  free(s->verdicts.items);
  free(s->stacks.items);
  map_free(&s->reached);
  map_free(&s->skipped);
  free(s);
}
