/* Through the public interface, which it also holds to its promises. */
#include "print.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct memprof_call_path *look_up(const void *trace, uint32_t number) {
  return memprof_trace_call_path(trace, number);
}

static _Atomic bool is_over;

/* Each call path is whole as soon as another thread can see it, and stays where it is. */
static void *watch(void *trace) {
  const struct memprof_call_path *root = look_up(trace, 0);
  CHECK(!root->call && !root->depth && root->kind == MEMPROF_CALL_NONE);
  uint32_t seen = 1;
  for (bool is_last = false; !is_last; usleep(200)) {
    is_last = is_over;
    for (const struct memprof_call_path *each; (each = look_up(trace, seen)); seen++)
      CHECK(each->parent < seen &&
            (!each->call || each->depth == look_up(trace, each->parent)->depth + 1));
  }
  CHECK(root == look_up(trace, 0) && seen == memprof_trace_call_path_count(trace));
  return NULL;
}

static void check_same(const struct memprof_batch *batch, const struct memprof_batch *plain) {
  CHECK(plain && !plain->call_paths && batch->call_paths);
  CHECK(batch->thread == plain->thread && batch->time == plain->time &&
        batch->instructions == plain->instructions && batch->count == plain->count &&
        !batch->event == !plain->event);
  CHECK(!memcmp(batch->accesses, plain->accesses, batch->count * sizeof *batch->accesses));
}

static void print_line(const memprof_trace *trace, uint32_t thread, struct memprof_event what) {
  printf("%" PRIu32 " %d %" PRIu64 " %" PRIu64 " ", thread, what.kind, what.address, what.size);
  print_call_path(look_up, trace, what.call_path, memprof_trace_site(trace, what.site));
}

static void take(const memprof_trace *trace, const struct memprof_batch *batch, bool counts) {
  for (size_t i = 0; i < batch->count; i++) {
    const struct memprof_access *access = &batch->accesses[i];
    if (counts)
      add_count(batch->call_paths[i], access->site, 1, access->size);
    else
      print_line(trace, batch->thread,
                 (struct memprof_event){access->write, access->site, access->address, access->size,
                                        "", batch->call_paths[i], 0});
  }
  if (batch->event && !counts)
    print_line(trace, batch->stray ? UINT32_MAX : batch->thread, *batch->event);
}

static void finish(const memprof_trace *trace) {
  const struct memprof_site **sites =
      (const struct memprof_site **)calloc(memprof_trace_site_count(trace), sizeof(void *));
  CHECK(sites);
  for (uint32_t i = 0; i < memprof_trace_site_count(trace); i++)
    sites[i] = memprof_trace_site(trace, i);
  print_counts(look_up, trace, sites);
  free((void *)sites);
  fprintf(stderr, "%s%s", memprof_trace_info(trace)->has_call_paths ? "" : "none: ",
          memprof_trace_call_path_warning(trace));
}

void print_batches(const char *file, enum memprof_order order, bool counts,
                   struct memprof_error *error) {
  memprof_trace *trace = memprof_trace_open(file, order, error);
  memprof_trace *plain = trace ? memprof_trace_open(file, order, error) : NULL;
  if (!plain)
    return;
  if (order == MEMPROF_MERGED) /* to be given again */
    memprof_trace_next(trace, error);
  pthread_t watcher;
  CHECK(!look_up(trace, 0) && memprof_trace_follow_calls(trace, error));
  CHECK(!pthread_create(&watcher, NULL, watch, trace));
  struct memprof_error other;
  for (const struct memprof_batch *batch; (batch = memprof_trace_next(trace, error));) {
    check_same(batch, memprof_trace_next(plain, &other));
    take(trace, batch, counts);
  }
  is_over = true;
  CHECK(!pthread_join(watcher, NULL) && !memprof_trace_next(plain, &other));
  CHECK(memprof_trace_follow_calls(plain, &other) == (order == MEMPROF_MERGED && !error->status));
  finish(trace);
  memprof_trace_close(plain);
  memprof_trace_close(trace);
}
