/* Arrow and Parquet, which the Python package writes with pyarrow. The package lies beside this
 * program, and its output comes back through a pipe. */
#include "report/dump/writer.h"
#include "report/util/diag.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef ARRAY(char *) words;

static void add_names(words *command, const char *option, const struct filter_names *names) {
  for (size_t i = 0; i < names->count; i++)
    *ARRAY_PUSH(command) = memory_printf("--filter=%s=%s", option, names->items[i]);
}

static void add_stretch(words *command, const char *option, uint64_t first, uint64_t count) {
  *ARRAY_PUSH(command) = memory_printf("--filter=%s=%" PRIu64 "+%" PRIu64, option, first, count);
}

static void add_filters(words *command, const struct filter *filter) {
  const struct filter_range *threads = filter->threads.items, *addresses = filter->addresses.items;
  for (size_t i = 0; i < filter->threads.count; i++)
    *ARRAY_PUSH(command) =
        memory_printf("--filter=thread=%" PRIu64 "-%" PRIu64, threads[i].first, threads[i].last);
  for (size_t i = 0; i < filter->addresses.count; i++)
    add_stretch(command, "address", addresses[i].first, addresses[i].last - addresses[i].first + 1);
  if (filter->instructions.end)
    add_stretch(command, "instructions", filter->instructions.first,
                filter->instructions.end - filter->instructions.first);
  add_names(command, "phase", &filter->phases);
  add_names(command, "function", &filter->functions);
  add_names(command, "object", &filter->objects);
  add_names(command, "within", &filter->within);
  if (filter->no_stack)
    *ARRAY_PUSH(command) = memory_printf("--filter=no-stack");
  if (filter->no_libc)
    *ARRAY_PUSH(command) = memory_printf("--filter=no-libc");
  *ARRAY_PUSH(command) = memory_printf("--filter=depth=%" PRIu64, filter->depth);
}

static words command_for(const struct request *request) {
  const struct writer_settings *settings = request->settings;
  const char *python = getenv("MEMPROF_PYTHON");
  char *self = memory_checked(realpath("/proc/self/exe", NULL));
  words command = {0};
  *ARRAY_PUSH(&command) = memory_printf("%s", python && *python ? python : "python3");
  *ARRAY_PUSH(&command) = memory_printf("-B");
  *ARRAY_PUSH(&command) = memory_printf("%s/../lib/python3/dist-packages/memprof", dirname(self));
  free(self);
  *ARRAY_PUSH(&command) = memory_printf("--format=%s", settings->format->name);
  for (unsigned i = 0; i < settings->columns.count; i++)
    *ARRAY_PUSH(&command) = memory_printf("--column=%s", column_names[settings->columns.items[i]]);
  add_filters(&command, request->filter);
  *ARRAY_PUSH(&command) = memory_printf("--");
  for (size_t i = 0; i < request->sources->count; i++)
    *ARRAY_PUSH(&command) = memory_printf("%s", request->sources->items[i].path);
  *ARRAY_PUSH(&command) = NULL;
  return command;
}

/* Returns an error number, or 0. */
static int start(char *const *command, int output, pid_t *child) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  int failure = posix_spawnp(child, command[0], &actions, NULL, command, environ);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

/* Returns false if `out` fails, which tells of that itself. */
static bool pass_on(int input, FILE *out) {
  char bytes[1 << 16];
  for (ssize_t size; (size = read(input, bytes, sizeof bytes)) > 0;)
    if (fwrite(bytes, 1, (size_t)size, out) < (size_t)size)
      return false;
  return true;
}

static bool take_status(int status, const char *python) {
  if (WIFSIGNALED(status))
    return diag_fail("%s was ended: %s", python, strsignal(WTERMSIG(status)));
  if (WEXITSTATUS(status))
    diag_set_status(WEXITSTATUS(status) == DIAG_USAGE ? DIAG_USAGE : DIAG_FAILED);
  return !WEXITSTATUS(status);
}

static bool run(char *const *command, FILE *out) {
  int ends[2], status = 0;
  pid_t child = 0;
  if (pipe2(ends, O_CLOEXEC) != 0)
    return diag_fail("cannot make a pipe: %s", strerror(errno));
  int failure = start(command, ends[1], &child);
  close(ends[1]);
  bool is_written = !failure && pass_on(ends[0], out);
  close(ends[0]);
  if (failure)
    return diag_fail("this format needs Python, with NumPy and pyarrow, but cannot run %s: %s; "
                     "MEMPROF_PYTHON names another",
                     command[0], strerror(failure));
  waitpid(child, &status, 0);
  return is_written && take_status(status, command[0]);
}

static bool write_all(const struct request *request, const struct dump_shared *shared, FILE *out) {
  (void)shared;
  words command = command_for(request);
  bool is_written = run(command.items, out);
  for (size_t i = 0; i < command.count; i++)
    free(command.items[i]);
  free((void *)command.items);
  return is_written;
}

const struct format arrow_format = {.name = "arrow", .has_columns = true, .write_all = write_all};
const struct format parquet_format = {
    .name = "parquet", .has_columns = true, .write_all = write_all};
