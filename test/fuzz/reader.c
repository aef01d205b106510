/* The libFuzzer target: reads its input in both orders, summarises it, and holds the reader to what
 * memprof/trace.h promises. It works in the current folder. */
#include "fuzz.h"

#include "reader/api/reading.h"
#include "reader/api/steps.h"
#include "reader/call_paths.h"
#include "test/trace/check.h"
#include "trace/format/live.h"

#include <fcntl.h>
#include <memprof/gpu.h>
#include <unistd.h>

#define TRACE "fuzz-input"

/* A few bytes can stand for a loop of any length, which would rightly take as long to read. */
enum { WORK_MAX = 20000, SIDE_BYTES = MP_LIVE_BYTES + 2 * MP_SLOT_BYTES };

static void write_side_file(const uint8_t *data, size_t size) {
  int file = -1;
  struct fuzz_chunk chunk;
  unlink(TRACE MP_LIVE_SUFFIX);
  for (struct mp_input in = fuzz_chunks(data, size); fuzz_next_chunk(&in, &chunk);) {
    uint32_t offset;
    if (chunk.type.kind != FUZZ_CHUNK_SIDE || chunk.size < sizeof offset)
      continue;
    if (file < 0)
      file = creat(TRACE MP_LIVE_SUFFIX, 0600);
    memcpy(&offset, chunk.body, sizeof offset);
    CHECK(pwrite(file, chunk.body + sizeof offset, chunk.size - sizeof offset,
                 offset % SIDE_BYTES) >= 0);
  }
  CHECK(file < 0 || (!ftruncate(file, SIDE_BYTES) && !close(file)));
}

static void write_trace(const uint8_t *data, size_t size) {
  unlink(TRACE);
  int file = creat(TRACE, 0600);
  CHECK(write(file, data, size) == (ssize_t)size && !close(file));
}

static void check_text(const char *text, size_t most) {
  CHECK(text && strlen(text) <= most);
}

/* Whatever members an access gets, they are ones that its type lists. */
static void check_members(const struct memprof_site *site, const struct memprof_global *global) {
  enum { ROOM = 8 };
  const struct memprof_type *type = memprof_type_of(site ? site->position : global->position);
  uint64_t address = global ? global->address + global->size / 2 : 0;
  for (uint64_t size = 1; size; size <<= 9) {
    const struct memprof_member *members[ROOM];
    size_t count = memprof_members_covered(site, global, address, size, members, ROOM);
    CHECK(count <= ROOM && (!count || members[0]->type == type));
    for (size_t i = 0; i < count; i++) {
      CHECK(memprof_type_member(members[i]->type, members[i]->index) == members[i]);
      CHECK(members[i]->offset + members[i]->size <= members[i]->type->size);
      check_text(members[i]->name, MP_NAME_BYTES_MAX);
      check_text(members[i]->type->name, MP_NAME_BYTES_MAX);
    }
  }
}

static void check_catalog(const memprof_trace *trace) {
  for (uint32_t i = 0; i < memprof_trace_site_count(trace); i++) {
    const struct memprof_site *site = memprof_trace_site(trace, i);
    CHECK(site->location && (unsigned)site->kind <= MP_KIND_MAX);
    check_text(site->detail, MP_NAME_BYTES_MAX);
    check_members(site, NULL);
    for (const struct memprof_location *at = site->location; at; at = at->inlined_at) {
      check_text(at->function, MP_NAME_BYTES_MAX);
      check_text(at->file, MP_NAME_BYTES_MAX);
      check_text(at->unit, MP_NAME_BYTES_MAX);
    }
  }
  const struct memprof_global *global;
  for (uint32_t i = 0; (global = memprof_trace_global(trace, i)); i++) {
    check_text(global->name, MP_NAME_BYTES_MAX);
    check_text(global->file, MP_NAME_BYTES_MAX);
    check_text(global->unit, MP_NAME_BYTES_MAX);
    check_text(global->variable, MP_NAME_BYTES_MAX);
    check_members(NULL, global);
  }
  check_text(memprof_trace_info(trace)->program, MP_NAME_BYTES_MAX);
  check_text(memprof_trace_info(trace)->host, MP_NAME_BYTES_MAX);
}

struct outcome {
  enum memprof_status status;
  uint64_t work; /* past WORK_MAX, the trace was not read to its end */
  uint64_t accesses;
  bool uses_gpu;
};

static void check_batch(const memprof_trace *trace, const struct memprof_batch *batch,
                        struct outcome *outcome) {
  for (const struct memprof_access *a = batch->accesses; a < batch->accesses + batch->count; a++) {
    const struct memprof_site *site = memprof_trace_site(trace, a->site);
    CHECK(a->size && a->address + a->size > a->address);
    CHECK(!memcmp((const char *)a + offsetof(struct memprof_access, write) + 1, "\0\0", 3));
    CHECK(site && site->kind == (a->write ? MEMPROF_WRITE : MEMPROF_READ));
  }
  CHECK(!batch->value || (batch->count && *batch->value));
  if (batch->event) {
    CHECK(memprof_trace_site(trace, batch->event->site)->kind == batch->event->kind);
    check_text(batch->event->text, MP_PAYLOAD_BYTES_MAX);
  }
  outcome->accesses += batch->count;
  outcome->work += batch->count + 1;
}

static void check_call_path(const memprof_trace *trace, uint32_t number) {
  const struct memprof_call_path *own = memprof_trace_call_path(trace, number);
  CHECK(own && (number ? own->call && own->parent < number : !own->call));
  CHECK(!number || own->depth == memprof_trace_call_path(trace, own->parent)->depth + 1);
}

static void check_call_paths(const memprof_trace *trace, const struct memprof_batch *batch) {
  for (size_t i = 0; i < batch->count; i++)
    check_call_path(trace, batch->call_paths[i]);
  if (batch->event)
    check_call_path(trace, batch->event->call_path);
}

static enum memprof_status checked_status(const struct memprof_error *error) {
  CHECK(!error->status || (*error->message && !strchr(error->message, '\n')));
  return error->status;
}

static struct outcome read_batches(enum memprof_order order) {
  struct outcome outcome = {0};
  struct memprof_error error;
  memprof_trace *trace = memprof_trace_open(TRACE, order, &error);
  bool follows = trace && order == MEMPROF_MERGED && memprof_trace_follow_calls(trace, &error);
  for (const struct memprof_batch *batch;
       trace && outcome.work <= WORK_MAX && (batch = memprof_trace_next(trace, &error));) {
    check_batch(trace, batch, &outcome);
    if (follows)
      check_call_paths(trace, batch);
  }
  if (trace)
    check_catalog(trace);
  outcome.uses_gpu = trace && memprof_gpu_is_used(trace);
  memprof_trace_close(trace);
  outcome.status = checked_status(&error);
  return outcome;
}

static struct outcome summarise(void) {
  struct memprof_error error;
  struct memprof_summary summary = {0};
  memprof_trace *trace = memprof_trace_open(TRACE, MEMPROF_BY_THREAD, &error);
  if (trace)
    memprof_trace_summarise(trace, &summary, &error);
  memprof_trace_close(trace);
  return (struct outcome){.status = checked_status(&error),
                          .accesses = summary.reads + summary.writes};
}

static uint64_t commit(struct mp_walk *walk, struct mp_call_counts *counts, uint32_t thread,
                       struct memprof_error *error) {
  size_t length;
  const struct mp_call_count *list = mp_call_counts_commit(
      counts, walk->call_tree, &mp_walk_thread(walk, thread)->progress.calls, &length);
  uint64_t accesses = 0;
  for (size_t i = 0; list && i < length; accesses += list[i++].accesses)
    CHECK(list[i].call_path < mp_call_path_count(walk->call_tree));
  if (!list)
    mp_fail_memory(error);
  return accesses;
}

static struct outcome count_rows(void) {
  struct memprof_error error = {0};
  struct mp_call_counts counts = {0};
  struct mp_walk *walk = mp_pages_new(sizeof *walk);
  struct mp_stream *stream = mp_pages_new(sizeof *stream);
  struct mp_scratch *scratch = mp_scratch_new();
  uint64_t accesses = 0;
  if (mp_walk_open(walk, TRACE, false, &error) && mp_call_paths_begin(walk, &error))
    while (!error.status && mp_walk_next(walk, &scratch->chunk, &error) &&
           mp_stream_load(stream, scratch, walk->program, &error) &&
           mp_stream_count_calls(stream, scratch, &counts, &error))
      accesses += commit(walk, &counts, mp_rows_of(&scratch->chunk)->thread, &error);
  mp_call_counts_free(&counts);
  mp_scratch_free(scratch);
  mp_pages_free(stream, sizeof *stream);
  mp_walk_close(walk);
  mp_pages_free(walk, sizeof *walk);
  return (struct outcome){.status = checked_status(&error), .accesses = accesses};
}

static void read_gpu_requests(void) {
  struct memprof_error error;
  memprof_trace *trace = memprof_trace_open(TRACE, MEMPROF_BY_THREAD, &error);
  for (const struct memprof_gpu_request *request; (request = memprof_gpu_next(trace, &error));) {
    CHECK(memprof_gpu_site(trace, request->launch->kernel));
    for (uint32_t i = 0; i < request->count; i++)
      CHECK(memprof_gpu_site(trace, request->site) &&
            request->addresses[i] + request->size > request->addresses[i]);
  }
  checked_status(&error);
  memprof_trace_close(trace);
}

static bool check_interval(void *instructions, struct mp_interval *interval) {
  for (size_t i = 0; i < interval->count; i++)
    *(uint64_t *)instructions += interval->blocks[i].instructions;
  return true;
}

static bool check_execution(void *instructions, const struct mp_execution *execution) {
  const struct memprof_access *a = execution->accesses;
  uint64_t *count = instructions;
  for (size_t i = 0; i < execution->count; i++, ++*count) {
    const struct mp_executed *executed = &execution->instructions[i];
    for (size_t k = 0; k < MP_PRODUCERS; k++)
      CHECK(executed->producers[k] <= mp_min(*count, MP_PRODUCER_HORIZON));
    for (uint32_t k = 0; k < executed->access_count; k++, a++)
      CHECK(a->size && a->address + a->size > a->address);
  }
  return true;
}

/* Blocks and instructions are two ways to count the same stretches. */
static void read_steps(void) {
  static const struct mp_stretch stretches[] = {{0, 20}, {33, 50}, {70, WORK_MAX}};
  struct memprof_error error;
  memprof_trace *trace = mp_trace_open(TRACE, true, &error);
  struct mp_steps *steps = trace ? mp_steps_new(trace, &error) : NULL;
  size_t count = 0;
  const uint32_t *threads = steps ? mp_steps_threads(steps, &count) : NULL;
  for (size_t i = 0; i < count && !error.status; i++) {
    struct mp_thread_part part = {threads[i], sizeof stretches / sizeof *stretches, stretches};
    uint64_t counted = 0, executed = 0;
    if (mp_steps_count_blocks(steps, &part, 1000, check_interval, &counted, &error) &&
        mp_steps_execute(steps, &part, check_execution, &executed, &error))
      CHECK(counted == executed);
  }
  checked_status(&error);
  mp_steps_free(steps);
  memprof_trace_close(trace);
}

/* Only the order of the file is strict about a module that comes after its rows. */
static void check_agreement(struct outcome by_thread, struct outcome other) {
  if (!by_thread.status && other.status != MEMPROF_NO_MEMORY && other.work <= WORK_MAX)
    CHECK(!other.status && other.accesses == by_thread.accesses);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  write_trace(data, size);
  write_side_file(data, size);
  struct outcome by_thread = read_batches(MEMPROF_BY_THREAD);
  if (by_thread.uses_gpu) { /* whose records the batches pass over */
    read_gpu_requests();
  } else if (by_thread.work <= WORK_MAX) {
    check_agreement(by_thread, read_batches(MEMPROF_MERGED));
    check_agreement(by_thread, summarise());
    check_agreement(by_thread, count_rows());
    read_steps();
  }
  return 0;
}
