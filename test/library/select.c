/* For test_select.py: follows the commands in its arguments on a trace, and prints what comes.
 *
 * Usage: select TRACE ORDER COMMAND..., where NAME=VALUE adds a filter for the next "select". */
#include <inttypes.h>
#include <memprof/select.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static memprof_trace *trace;
static struct memprof_error error;

static void print_access(const struct memprof_batch *batch, size_t i) {
  printf("%" PRIu32 " %" PRIu64 " %" PRIu64, batch->thread, batch->accesses[i].instruction - 1,
         batch->accesses[i].address);
  if (batch->objects)
    printf(" %s", memprof_trace_object(trace, batch->objects[i])->name);
  if (batch->call_paths)
    printf(" %" PRIu32, memprof_trace_call_path(trace, batch->call_paths[i])->depth);
  putchar('\n');
}

static void print_batches(size_t most) {
  for (const struct memprof_batch *batch; most-- && (batch = memprof_trace_next(trace, &error));) {
    for (size_t i = 0; i < batch->count; i++)
      print_access(batch, i);
    if (batch->event_object && batch->event->kind == MEMPROF_ALLOCATE)
      fprintf(stderr, "%s\n", memprof_trace_object(trace, batch->event_object)->name);
  }
}

static void obey(char *command) {
  static struct memprof_filter filters[8];
  static size_t count;
  char *value = command;
  const char *name = strsep(&value, "=");
  if (!strcmp(name, "select")) {
    memprof_trace_select(trace, filters, count, (unsigned)strtoul(value, NULL, 0), &error);
    count = 0;
  } else if (!strcmp(name, "seek")) {
    uint64_t first = strtoull(value, &value, 0);
    memprof_trace_seek(trace, first, strtoull(value, NULL, 0), &error);
  } else if (!strcmp(name, "rewind")) {
    memprof_trace_rewind(trace);
  } else if (!strcmp(name, "calls")) {
    memprof_trace_follow_calls(trace, &error);
  } else if (!strcmp(name, "print")) {
    print_batches(value ? strtoul(value, NULL, 0) : SIZE_MAX);
  } else {
    filters[count++] = (struct memprof_filter){name, value};
  }
}

int main(int count, char **arguments) {
  trace =
      memprof_trace_open(arguments[1], (enum memprof_order)strtol(arguments[2], NULL, 0), &error);
  for (int i = 3; trace && i < count; i++) {
    obey(arguments[i]);
    if (error.status)
      printf("error %d: %s\n", error.status, error.message);
    error.status = MEMPROF_OK;
  }
  memprof_trace_close(trace);
  return !trace;
}
