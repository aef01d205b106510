#include "report/analysis/sharing.h"

#include "report/cache/geometry.h"
#include "report/sharing/census.h"
#include "report/sharing/contention.h"

#include <stdlib.h>

struct sharing {
  struct sharing_result result;
  const struct sharing_settings *settings;
  /* Of the trace being read. */
  struct census census;
  struct thread_tree thread_tree;
  ARRAY(uint64_t) suspects;
  struct contention *contention;
  unsigned jobs;
};

static void *create(const void *settings) {
  struct sharing *sharing = memory_zeroed(1, sizeof *sharing);
  sharing->settings = settings;
  sharing->result.charges.limit = sharing->settings->worst_lines;
  objects_init(&sharing->result.objects);
  return sharing;
}

static void destroy(void *self) {
  struct sharing *sharing = self;
  objects_free(&sharing->result.objects);
  free(sharing->result.by_threads.items);
  charges_free(&sharing->result.charges);
  thread_tree_free(&sharing->thread_tree);
  free(sharing->suspects.items);
  free(sharing);
}

static bool begin_census(void *self, const struct reading *reading, struct burst_rules *rules) {
  (void)reading;
  struct sharing *sharing = self;
  census_init(&sharing->census, geometry_shift(sharing->settings->line));
  *rules = (struct burst_rules){.cut.line = sharing->settings->line, .details = BURST_USERS};
  return true;
}

static bool note_last_batches(void *self, const struct parcel *parcel) {
  struct thread_tree *tree = &((struct sharing *)self)->census.thread_tree;
  for (size_t i = 0; i < parcel->batch_count; i++)
    if (parcel->batches[i].count || parcel->batches[i].event)
      ARRAY_AT(&tree->threads, parcel->batches[i].thread)->last_batch = parcel->first_batch + i + 1;
  return true;
}

static void take_burst(void *self, const struct burst *burst) {
  census_take_burst(&((struct sharing *)self)->census, burst);
}

static void take_event(void *self, const struct memprof_batch *batch) {
  census_take_event(&((struct sharing *)self)->census, batch);
}

static void count_line(void *self, uint64_t line, uint32_t threads, bool is_suspect) {
  struct sharing *sharing = self;
  ++*ARRAY_AT(&sharing->result.by_threads, threads);
  if (is_suspect)
    *ARRAY_PUSH(&sharing->suspects) = line;
}

static void end_census(void *self) {
  struct sharing *sharing = self;
  sharing->suspects.count = 0;
  census_visit(&sharing->census, count_line, sharing);
  thread_tree_free(&sharing->thread_tree);
  sharing->thread_tree = sharing->census.thread_tree;
  sharing->census.thread_tree = (struct thread_tree){0};
  census_free(&sharing->census);
  for (uint32_t thread = 1; thread < sharing->thread_tree.threads.count; thread++)
    sharing->result.unordered_threads += thread_tree_is_root(&sharing->thread_tree, thread);
}

static bool begin_details(void *self, const struct reading *reading, struct burst_rules *rules) {
  (void)rules;
  struct sharing *sharing = self;
  if (!sharing->suspects.count)
    return false;
  sharing->jobs = reading->jobs;
  charges_begin_trace(&sharing->result.charges, reading,
                      contention_grain((struct cut){.line = sharing->settings->line}));
  sharing->contention = contention_new(
      (struct cut){sharing->settings->line, sharing->settings->pieces}, sharing->suspects.items,
      sharing->suspects.count, &sharing->thread_tree, &sharing->result.objects, reading);
  return true;
}

static void prepare_details(void *self, const struct parcel *parcel) {
  contention_prepare(((struct sharing *)self)->contention, parcel);
}

static bool take_details(void *self, const struct parcel *parcel) {
  contention_take(((struct sharing *)self)->contention, parcel);
  return true;
}

static void end_details(void *self) {
  struct sharing *sharing = self;
  contention_finish(sharing->contention, sharing->jobs, &sharing->result.charges);
  charges_rank(&sharing->result.charges);
}

static unsigned needs(const void *self) {
  (void)self;
  return NEEDS_OWNERS | NEEDS_USER_LINES | NEEDS_ORDER;
}

const struct analysis sharing_analysis = {
    .create = create,
    .destroy = destroy,
    .needs = needs,
    .passes = {{.sees_hidden = true,
                .begin = begin_census,
                .take_burst = take_burst,
                .take_event = take_event,
                .take_parcel = note_last_batches,
                .end = end_census},
               {.sees_hidden = true,
                .begin = begin_details,
                .prepare_parcel = prepare_details,
                .take_parcel = take_details,
                .end = end_details}},
};
