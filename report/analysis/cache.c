#include "report/analysis/cache.h"

#include <stdlib.h>

struct simulation {
  struct cache_result result;
  const struct cache_settings *settings;
  /* Of the trace being read. */
  struct foresight foresight;
  struct hierarchy *hierarchy;
  uint64_t *by_site; /* the accesses to L1 */
};

static void *create(const void *settings) {
  struct simulation *simulation = memory_zeroed(1, sizeof *simulation);
  simulation->settings = settings;
  simulation->result.origin = cache_choose_levels(settings, &simulation->result.levels);
  blame_init(&simulation->result.blame, &simulation->result.levels,
             simulation->settings->wants_clues);
  return simulation;
}

static void destroy(void *self) {
  blame_free(&((struct simulation *)self)->result.blame);
  foresight_forget(&((struct simulation *)self)->foresight);
  free(self);
}

static void take_misses(void *blame, unsigned level, const struct cache_miss *misses,
                        size_t count) {
  blame_misses(blame, level, misses, count);
}

static bool begin(void *self, const struct reading *reading, struct burst_rules *rules) {
  struct simulation *simulation = self;
  const struct cache_settings *settings = simulation->settings;
  simulation->by_site = memory_zeroed(reading->site_limit, sizeof *simulation->by_site);
  struct hierarchy_setup setup = {.levels = simulation->result.levels,
                                  .private_levels = hierarchy_private_levels(settings, reading),
                                  .cores = settings->cores,
                                  .pieces = settings->pieces,
                                  .hidden_site = reading->hidden_site,
                                  .foresight = &simulation->foresight,
                                  .counts = simulation->result.counts,
                                  .by_site = simulation->by_site,
                                  .trace = reading->trace,
                                  .observer = {&simulation->result.blame, take_misses, NULL}};
  simulation->result.private_levels =
      cache_private_levels(settings, memprof_trace_info(reading->trace)->format_version);
  simulation->hierarchy = hierarchy_new(&setup, rules);
  if (!simulation->foresight.is_rehearsing)
    blame_begin_trace(&simulation->result.blame, reading);
  return true;
}

static bool count_instructions(void *self, const struct parcel *parcel) {
  struct simulation *simulation = self;
  for (size_t i = 0; !simulation->foresight.is_rehearsing && i < parcel->batch_count; i++)
    simulation->result.instructions += parcel->batches[i].instructions;
  return true;
}

static void take_burst(void *self, const struct burst *burst) {
  hierarchy_run(((struct simulation *)self)->hierarchy, burst);
}

static void take_event(void *self, const struct memprof_batch *batch) {
  struct simulation *simulation = self;
  if (simulation->foresight.is_rehearsing)
    return;
  if (batch->event->kind == MEMPROF_PREFETCH)
    hierarchy_prefetch(simulation->hierarchy, batch->thread, batch->event->address);
  if (simulation->settings->only_totals || !owners_depend_on(batch->event->kind))
    return;
  hierarchy_flush(simulation->hierarchy); /* so that no miss is blamed on a later owner */
  owners_follow(&simulation->result.blame.owners, batch);
}

static void end(void *self) {
  struct simulation *simulation = self;
  hierarchy_flush(simulation->hierarchy);
  hierarchy_free(simulation->hierarchy);
  if (!simulation->foresight.is_rehearsing) {
    struct cache_result *result = &simulation->result;
    result->counts[0].accesses += blame_accesses(&result->blame, simulation->by_site);
    blame_end_trace(&result->blame);
  }
  free(simulation->by_site);
}

static bool repeats(void *self, struct memprof_error *error) {
  return foresight_repeats(&((struct simulation *)self)->foresight, error);
}

static unsigned needs(const void *self) {
  return ((const struct simulation *)self)->settings->only_totals ? 0
                                                                  : NEEDS_OWNERS | NEEDS_USER_LINES;
}

const struct analysis cache_analysis = {
    .create = create,
    .destroy = destroy,
    .needs = needs,
    .passes = {{.sees_hidden = true,
                .begin = begin,
                .take_burst = take_burst,
                .take_event = take_event,
                .take_parcel = count_instructions,
                .end = end,
                .repeats = repeats}},
};
