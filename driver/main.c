/* memprof-cc and memprof-c++: run clang with the plugin that is installed beside them. */
#include "driver/arguments.h"
#include "driver/cache_key.h"
#include "driver/clang.h"

#include <err.h>
#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

static void print_help(void) {
  printf("Usage: %s [OPTION]... [CLANG'S ARGUMENTS]...\n"
         "Runs clang with MemProf's instrumentation.\n\n"
         "  --memprof-mode=MODE      fast (the default), ordered or values   [MEMPROF_MODE]\n"
         "  --memprof-exclude=FILE   leave out the sources that match one of\n"
         "                           the patterns in FILE                    [MEMPROF_EXCLUDE]\n"
         "  --memprof-instructions   describe every instruction, for\n"
         "                           dump --format champsim          [MEMPROF_INSTRUCTIONS]\n"
         "  --memprof-clang=PROGRAM  the clang to run                        [MEMPROF_CLANG]\n\n"
         "All else goes to clang; -help lists its options.\n",
         program_invocation_short_name);
}

static bool links_static_program(const struct arguments *arguments) {
  return arguments->is_static && !arguments->is_library;
}

/* A static program cannot load the runtime, and its references to it are weak. */
static void add_static_runtime(struct words *command, const char *prefix) {
  words_add(command, "-Wl,-u,__mprof_attach");
  words_add(command, "-Xlinker");
  words_add(command, words_format("%s/lib/libmemprof-rt.a", prefix));
}

static void add_instrumentation(struct words *command, const struct arguments *arguments,
                                const char *prefix, const char *clang) {
  /* The same flags go to compiling, assembling and linking, and -Werror must not mind. */
  words_add(command, "--start-no-unused-arguments");
  words_add(command, words_format("-fpass-plugin=%s/lib/libMemProf.so", prefix));
  words_add(command, "-idirafter");
  words_add(command, words_format("%s/include", prefix));
  cache_key_add(command, arguments, prefix, clang);
  /* The new one links with a program that Debian packages apart from clang. */
  if (arguments->is_cuda && !arguments->chooses_offload_driver)
    words_add(command, "--no-offload-new-driver");
  if (links_static_program(arguments) && !arguments->omits_libc)
    add_static_runtime(command, prefix);
  words_add(command, "--end-no-unused-arguments");
}

/* Where the user names libc, the runtime must come before it. */
static void add_given(struct words *command, const struct arguments *arguments, const char *prefix,
                      const char *word) {
  if (links_static_program(arguments) && arguments->omits_libc && strcmp(word, "-lc") == 0)
    add_static_runtime(command, prefix);
  words_add(command, word);
}

/* The driver's flags come last, because a precompiled header must be the first -include, but before
 * a "--", after which all words are files. */
static struct words make_command(const struct arguments *arguments, const char *prefix,
                                 const char *clang) {
  const struct words *given = &arguments->for_clang;
  struct words command = {0};
  words_add(&command, clang);
#ifdef DRIVER_CXX
  words_add(&command, "--driver-mode=g++");
#endif
  size_t next = 0;
  while (next < given->count && strcmp(given->items[next], "--") != 0)
    add_given(&command, arguments, prefix, given->items[next++]);
  add_instrumentation(&command, arguments, prefix, clang);
  while (next < given->count)
    words_add(&command, given->items[next++]);
  return command;
}

/* The clang on PATH may be ccache in disguise, which would not see these settings. */
static bool export_settings(const struct arguments *arguments) {
  return setenv("MEMPROF_MODE", arguments->mode, 1) == 0 &&
         setenv("MEMPROF_EXCLUDE", arguments->exclude ? arguments->exclude : "", 1) == 0 &&
         setenv("MEMPROF_INSTRUCTIONS", arguments->instructions, 1) == 0 &&
         setenv("CCACHE_DISABLE", "1", 1) == 0;
}

int main(int argc, char **argv) {
  if (argc == 2 && strcmp(argv[1], "--help") == 0) {
    print_help();
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
  }
  struct arguments arguments;
  if (!arguments_parse(argv, &arguments))
    return EXIT_USAGE;
  const char *clang = clang_find(arguments.clang, arguments.uses_openmp);
  if (!clang)
    return EXIT_FAILURE;
  char *self = realpath("/proc/self/exe", NULL);
  if (!self)
    err(EXIT_FAILURE, "cannot tell where it is installed: /proc/self/exe");
  struct words command = make_command(&arguments, dirname(dirname(self)), clang);
  if (export_settings(&arguments))
    execv(clang, (char *const *)command.items);
  err(EXIT_FAILURE, "cannot run %s", clang);
}
