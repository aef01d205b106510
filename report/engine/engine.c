#include "report/engine/engine.h"

#include "common/workers.h"
#include "report/engine/pass.h"
#include "report/engine/survey.h"
#include "report/util/diag.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>

/* Each holds the tables of a whole trace. */
enum { MOST_TRACES_AT_ONCE = 16 };

static bool has_pass(const struct task *tasks, size_t count, unsigned number) {
  for (size_t i = 0; i < count; i++)
    if (tasks[i].analysis->passes[number].begin)
      return true;
  return false;
}

/* The reading of one trace. */
struct job {
  struct input *input;
  struct reading reading;
  struct stand_ins stand_ins;
  const struct task *tasks;
  size_t count;
  unsigned needs;
  bool follows_calls;
};

static struct supply supply_for(struct job *job, bool with_hidden) {
  bool moves_lines = job->needs & NEEDS_USER_LINES && job->stand_ins.has_library_sites;
  return (struct supply){.input = job->input,
                         .hidden = with_hidden ? job->stand_ins.hidden : 0,
                         .stand_ins = moves_lines ? &job->stand_ins : NULL,
                         .has_call_paths = moves_lines ||
                                           (job->follows_calls && job->needs & NEEDS_CALL_PATHS) ||
                                           job->reading.filter->within.count};
}

/* `wanted` has a bit for each task. Returns those of them that have taken part. */
static uint32_t run_round(struct job *job, unsigned number, bool with_hidden, uint32_t wanted) {
  struct participant participants[PIPELINE_MOST_LANES], *next = participants;
  bool has_focus = filter_has_focus(job->reading.filter);
  uint32_t taking_part = 0;
  stand_ins_init(&job->stand_ins, job->input, has_focus);
  job->reading.site_limit = job->stand_ins.limit;
  job->reading.hidden_site = job->stand_ins.hidden;
  for (size_t i = 0; i < job->count; i++) {
    const struct task *task = &job->tasks[i];
    *next = (struct participant){.pass = &task->analysis->passes[number], .self = task->state};
    if (wanted >> i & 1 && next->pass->begin &&
        (!has_focus || next->pass->sees_hidden == with_hidden) &&
        next->pass->begin(next->self, &job->reading, &next->rules)) {
      taking_part |= UINT32_C(1) << i;
      next++;
    }
  }
  if (taking_part)
    pass_run(supply_for(job, with_hidden), &job->reading, participants,
             (size_t)(next - participants));
  return taking_part;
}

/* Returns those of the tasks that want another round. */
static uint32_t ask_for_repeats(struct job *job, unsigned number, uint32_t tasks) {
  uint32_t wanted = 0;
  for (size_t i = 0; i < job->count; i++) {
    const struct pass *pass = &job->tasks[i].analysis->passes[number];
    struct memprof_error error = {0};
    if (tasks >> i & 1 && pass->repeats && pass->repeats(job->tasks[i].state, &error))
      wanted |= UINT32_C(1) << i;
    if (error.status)
      input_fail(job->input, &error);
  }
  return wanted;
}

/* With a focus, those who see what it hides have a pass of their own. */
static void run_pass(struct job *job, unsigned number, bool with_hidden) {
  if (!has_pass(job->tasks, job->count, number) ||
      (with_hidden && !filter_has_focus(job->reading.filter)))
    return;
  for (uint32_t wanted = UINT32_MAX; wanted && input_merge(job->input);)
    wanted = ask_for_repeats(job, number, run_round(job, number, with_hidden, wanted));
}

/* Returns whether they are followed. */
static bool follow_calls(const struct job *job) {
  static const struct memprof_error too_old = {
      MEMPROF_UNSUPPORTED,
      "the trace has no call paths or types: compile the program again, with this MemProf"};
  const unsigned users =
      NEEDS_OWNERS | NEEDS_USER_LINES | NEEDS_CALL_PATHS | NEEDS_PATH_COUNTS | NEEDS_LIBRARY_COUNTS;
  if (memprof_trace_info(job->reading.trace)->format_version > 1)
    return (job->needs & users || filter_has_focus(job->reading.filter)) &&
           input_follow_calls(job->input);
  if (job->needs & NEEDS_LATER_FORMAT || job->reading.filter->within.count)
    input_fail(job->input, &too_old);
  return false;
}

static enum mp_keeping keeping_for(unsigned needs) {
  if (needs & (NEEDS_CALL_PATHS | NEEDS_PATH_COUNTS | NEEDS_LIBRARY_COUNTS))
    return MP_KEEPS_CALLS;
  if (needs & NEEDS_ORDER)
    return MP_KEEPS_EVENTS;
  return needs & (NEEDS_OWNERS | NEEDS_MARKS) ? MP_KEEPS_NAMES : MP_KEEPS_NOTHING;
}

static void read_stages(struct job *job, const struct request *request) {
  input_narrow(job->input, keeping_for(job->needs));
  job->follows_calls = follow_calls(job);
  if (!input_has_failed(job->input))
    survey_run(job->input, &job->reading, request, job->tasks, job->count);
  for (unsigned number = 0; number < ANALYSIS_PASSES; number++) {
    run_pass(job, number, false);
    run_pass(job, number, true);
  }
  if (input_has_failed(job->input))
    return;
  const char *warning =
      job->follows_calls ? memprof_trace_call_path_warning(job->reading.trace) : "";
  if (*warning && !job->reading.source->read)
    diag_warn("%s: %s", job->reading.source->name, warning);
  for (const struct task *task = job->tasks; task < job->tasks + job->count; task++)
    if (task->analysis->end_trace)
      task->analysis->end_trace(task->state, &job->reading);
}

static bool read_trace(const struct request *request, size_t index, const struct task *tasks,
                       size_t count) {
  bool will_merge = filter_needs_merging(request->filter) || has_pass(tasks, count, 0);
  struct survey survey = {0};
  struct job job = {
      .input = input_open(request, index, will_merge), .tasks = tasks, .count = count};
  if (!job.input)
    return false;
  job.needs = tasks_need(tasks, count);
  job.reading = (struct reading){.trace = input_trace(job.input),
                                 .source = &request->sources->items[index],
                                 .index = index,
                                 .trace_count = request->sources->count,
                                 .jobs = request->jobs,
                                 .trays = pipeline_trays(request->jobs),
                                 .filter = request->filter,
                                 .survey = &survey};
  read_stages(&job, request);
  stand_ins_free(&job.stand_ins);
  survey_free(&survey);
  bool goes_on = input_close(job.input);
  for (const struct task *task = tasks; task < tasks + count; task++)
    goes_on &= !task->analysis->gives_up || !task->analysis->gives_up(task->state);
  return goes_on;
}

static void create_states(struct task *tasks, size_t count) {
  for (size_t i = 0; i < count; i++)
    tasks[i].state = tasks[i].analysis->create(tasks[i].settings);
}

void engine_release(struct task *tasks, size_t count) {
  for (size_t i = 0; i < count; i++)
    tasks[i].analysis->destroy(tasks[i].state);
}

struct side_by_side {
  struct request request; /* with each trace's share of the jobs */
  struct task *tasks;     /* those of one trace after those of another */
  size_t count;           /* for each */
  atomic_size_t next;
  atomic_bool failed;
};

static void read_next_traces(void *context) {
  struct side_by_side *all = context;
  for (size_t index; (index = all->next++) < all->request.sources->count;)
    if (!read_trace(&all->request, index, all->tasks + index * all->count, all->count))
      all->failed = true;
}

static bool read_side_by_side(const struct request *request, struct task *tasks, size_t count) {
  size_t traces = request->sources->count, copies = traces * count;
  unsigned at_once = (unsigned)MIN(MIN(request->jobs, MOST_TRACES_AT_ONCE), traces);
  struct side_by_side all = {
      .request = *request, .tasks = memory_zeroed(copies, sizeof *tasks), .count = count};
  all.request.jobs /= at_once;
  for (size_t i = 0; i < copies; i++)
    all.tasks[i] = tasks[i % count];
  create_states(all.tasks, copies);
  mp_run_workers(at_once, read_next_traces, &all);
  for (size_t i = 0; i < copies; i++)
    tasks[i % count].analysis->merge(tasks[i % count].state, all.tasks[i].state);
  engine_release(all.tasks, copies);
  free(all.tasks);
  return !all.failed;
}

bool engine_run(const struct request *request, struct task *tasks, size_t count) {
  bool can_merge = true, read = true;
  create_states(tasks, count);
  for (size_t i = 0; i < count; i++)
    can_merge &= tasks[i].analysis->merge != NULL;
  if (can_merge)
    return read_side_by_side(request, tasks, count);
  for (size_t index = 0; read && index < request->sources->count; index++)
    read = read_trace(request, index, tasks, count);
  return read;
}
