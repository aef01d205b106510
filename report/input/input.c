#include "report/input/input.h"

#include "report/input/progress.h"
#include "report/input/selection.h"
#include "report/util/diag.h"

#include <stdlib.h>

struct input {
  struct source *source;
  const struct filter *filter;
  memprof_trace *trace;
  struct selection *selection; /* NULL without filters */
  struct progress progress;
  bool selected; /* some access has passed the filters */
  bool ended;    /* some pass has reached the end */
  bool failed;
};

static void begin_pass(struct input *input) {
  selection_free(input->selection);
  input->selection =
      filter_selects(input->filter) ? selection_new(input->filter, input->trace) : NULL;
}

void input_fail(struct input *input, const struct memprof_error *error) {
  if (!input->failed)
    diag_fail("%s: %s", input->source->name, error->message);
  input->failed = true;
  input->ended = false;
}

bool input_has_failed(const struct input *input) {
  return input->failed;
}

static void end_pass(struct input *input, const struct memprof_error *error) {
  if (error->status)
    input_fail(input, error);
  else
    input->ended = true;
}

struct input *input_open(const struct request *request, size_t index, bool will_merge) {
  struct source *source = &request->sources->items[index];
  struct memprof_error error = {0};
  source_rewind(source);
  memprof_trace *trace = mp_trace_open(source->path, will_merge, &error);
  if (!trace) {
    diag_fail("%s: %s", source->name, error.message);
    return NULL;
  }
  if (request->wants_findings)
    source_keep_copy(source, mp_trace_descriptor(trace));
  struct input *input = memory_zeroed(1, sizeof *input);
  *input = (struct input){.source = source, .filter = request->filter, .trace = trace};
  begin_pass(input);
  progress_add(&input->progress, source->name, memprof_trace_info(trace));
  return input;
}

const memprof_trace *input_trace(const struct input *input) {
  return input->trace;
}

const struct memprof_batch *
input_next(struct input *input, struct memprof_access room[MP_BATCH_ROOM], uint32_t *call_paths) {
  if (input->failed)
    return NULL;
  struct memprof_error error;
  const struct memprof_batch *batch = mp_trace_next_into(input->trace, room, call_paths, &error);
  if (!batch) {
    end_pass(input, &error);
  } else if (input->selection) {
    batch = selection_apply(input->selection, batch, room, call_paths);
    input->selected |= batch->count && !filter_has_focus(input->filter);
  }
  return batch;
}

const struct memprof_gpu_request *input_next_gpu(struct input *input) {
  struct memprof_error error;
  const struct memprof_gpu_request *request = memprof_gpu_next(input->trace, &error);
  if (!request)
    end_pass(input, &error);
  return request;
}

void input_narrow(struct input *input, enum mp_keeping keeps) {
  struct mp_narrowing narrowing = filter_narrowing(input->filter, keeps);
  mp_trace_narrow(input->trace, &narrowing);
}

bool input_merge(struct input *input) {
  struct memprof_error error;
  if (!input->failed && !mp_trace_merge(input->trace, &error))
    input_fail(input, &error);
  begin_pass(input);
  return !input->failed;
}

bool input_follow_calls(struct input *input) {
  struct memprof_error error;
  if (!memprof_trace_follow_calls(input->trace, &error))
    input_fail(input, &error);
  return !input->failed;
}

uint32_t input_add_site(struct input *input, uint32_t site,
                        const struct memprof_location *location) {
  uint32_t added = mp_trace_add_site(input->trace, site, location);
  if (!added)
    memory_exhausted();
  return added;
}

memprof_trace *input_lend(struct input *input) {
  input->ended = true;
  return input->trace;
}

void input_note_shown(struct input *input) {
  input->selected = true;
}

void input_count(struct input *input, const struct mp_counting *counting) {
  struct memprof_error error = {0};
  mp_trace_count(input->trace, counting, &error);
  end_pass(input, &error);
}

static void note_outcome(const struct input *input) {
  const struct memprof_info *info = memprof_trace_info(input->trace);
  struct source *source = input->source;
  if (!source->read && !info->complete)
    diag_warn("%s: %s", source->name, info->warning);
  if (!source->read && !filter_is_empty(input->filter) && !input->selected)
    diag_warn("%s: no access passes the filters", source->name);
  source->read = true;
  source->complete = info->complete;
  source->partial = info->partial;
  source->lost = info->lost;
  source->run_start = info->run_start;
  source->format_version = info->format_version;
}

bool input_close(struct input *input) {
  bool succeeded = !input->failed;
  progress_remove(&input->progress);
  if (input->ended)
    note_outcome(input);
  selection_free(input->selection);
  memprof_trace_close(input->trace);
  free(input);
  return succeeded;
}
