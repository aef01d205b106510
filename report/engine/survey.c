/* Without filters the reader counts rows. Filters judge single accesses, and so need a pass. */
#include "report/engine/survey.h"

#include "report/engine/pass.h"
#include "report/util/map.h"

#include <stdlib.h>

struct surveying {
  const struct reading *reading;
  const struct task *tasks;
  size_t task_count;
  struct mp_counting counting;
  /* With filters. */
  struct mp_tally *tallies[PIPELINE_MOST_TRAYS];
  struct map threads;
};

static void take_runs(void *context, const struct mp_site_runs *runs) {
  const struct surveying *s = context;
  for (const struct task *task = s->tasks; task < s->tasks + s->task_count; task++)
    if (task->analysis->take_runs)
      task->analysis->take_runs(task->state, s->reading, runs);
}

static void take_path_count(void *context, struct mp_path_count count) {
  const struct surveying *s = context;
  for (const struct task *task = s->tasks; task < s->tasks + s->task_count; task++)
    if (task->analysis->take_path_count)
      task->analysis->take_path_count(task->state, s->reading, count);
}

static void take_mark(void *context, const char *name) {
  struct survey *survey = ((const struct surveying *)context)->reading->survey;
  uint32_t phase = keys_number(&survey->phases, memory_printf("%s", name));
  ++*ARRAY_AT(&survey->marks, phase);
}

static void tally_parcel(void *self, const struct parcel *parcel) {
  struct surveying *s = self;
  struct mp_tally **tally = &s->tallies[parcel->tray];
  if (!s->counting.statistics)
    return;
  if (!*tally)
    *tally = memory_checked(mp_statistics_tally(s->counting.statistics));
  for (size_t i = 0; i < parcel->batch_count; i++)
    mp_statistics_add(*tally, &parcel->batches[i]);
}

static void take_as_runs(struct surveying *s, const struct memprof_batch *batch, uint64_t number) {
  struct mp_site_run runs[MP_BATCH_ROOM];
  size_t count = 0;
  for (const struct memprof_access *a = batch->accesses; count < batch->count; a++, count++)
    runs[count] = (struct mp_site_run){
        .site = a->site, .count = 1, .bytes = a->size, .address = a->address, .order = count};
  if (batch->event && batch->event->kind == MEMPROF_UNTRACED) {
    runs[count] = (struct mp_site_run){.site = batch->event->site, .count = 1, .order = count};
    count++;
  }
  take_runs(s, &(struct mp_site_runs){number, batch->thread, count, runs});
}

static bool take_parcel(void *self, const struct parcel *parcel) {
  struct surveying *s = self;
  for (size_t i = 0; i < parcel->batch_count; i++) {
    const struct memprof_batch *batch = &parcel->batches[i];
    if (batch->count || batch->instructions)
      map_at(&s->threads, batch->thread);
    if (s->counting.take_runs)
      take_as_runs(s, batch, parcel->first_batch + i);
    for (size_t n = 0; s->counting.take_path_count && batch->call_paths && n < batch->count; n++)
      take_path_count(s, (struct mp_path_count){batch->call_paths[n], batch->accesses[n].site, 1,
                                                batch->accesses[n].size});
    if (s->counting.take_mark && batch->event && batch->event->kind == MEMPROF_MARK)
      take_mark(s, batch->event->text);
  }
  return true;
}

/* Returns the number of threads. */
static uint64_t read_trace(struct surveying *s, struct input *input, struct reading *reading,
                           const struct request *request) {
  static const struct pass filtered = {.prepare_parcel = tally_parcel, .take_parcel = take_parcel};
  if (filter_is_empty(request->filter)) {
    input_count(input, &s->counting);
    return mp_trace_thread_count(reading->trace);
  }
  struct supply supply = {.input = input,
                          .has_call_paths =
                              s->counting.take_path_count || request->filter->within.count};
  if (!filter_needs_merging(request->filter) || input_merge(input))
    pass_run(supply, reading, &(struct participant){.pass = &filtered, .self = s}, 1);
  uint64_t threads = s->threads.count;
  map_free(&s->threads);
  return threads;
}

void survey_run(struct input *input, struct reading *reading, const struct request *request,
                const struct task *tasks, size_t count) {
  struct survey *survey = reading->survey;
  struct surveying s = {.reading = reading, .tasks = tasks, .task_count = count};
  unsigned needs = tasks_need(tasks, count);
  survey->statistics = needs & NEEDS_STATISTICS ? memory_checked(mp_statistics_new()) : NULL;
  s.counting = (struct mp_counting){
      .jobs = request->jobs,
      .statistics = survey->statistics,
      .take_mark = needs & NEEDS_MARKS ? take_mark : NULL,
      .take_path_count =
          needs & (NEEDS_PATH_COUNTS | NEEDS_LIBRARY_COUNTS) ? take_path_count : NULL,
      .only_for_library_code = !(needs & NEEDS_PATH_COUNTS),
      .context = &s};
  for (const struct task *task = tasks; task < tasks + count; task++)
    s.counting.take_runs = task->analysis->take_runs ? take_runs : s.counting.take_runs;
  if (!s.counting.statistics && !s.counting.take_runs && !s.counting.take_mark &&
      !s.counting.take_path_count)
    return;
  survey->summary.threads = read_trace(&s, input, reading, request);
  survey->summary.lost = memprof_trace_info(reading->trace)->lost;
  struct memprof_error error;
  if (survey->statistics && !input_has_failed(input) &&
      !mp_statistics_finish(survey->statistics, &survey->summary, &error))
    input_fail(input, &error);
}

void survey_free(struct survey *survey) {
  mp_statistics_free(survey->statistics);
  keys_free(&survey->phases);
  free(survey->marks.items);
}
