#include "driver/arguments.h"

#include "driver/response_file.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Response files nested deeper than this include themselves, and are left for clang to refuse. */
enum { MAX_NESTING = 8 };

static bool take_words(struct arguments *arguments, const char *const *words, int nesting);

static const char **own_option(struct arguments *arguments, const char *word) {
  const struct {
    const char *name;
    const char **value;
  } options[] = {{"--memprof-mode", &arguments->mode},
                 {"--memprof-exclude", &arguments->exclude},
                 {"--memprof-instructions", &arguments->instructions},
                 {"--memprof-clang", &arguments->clang}};
  size_t length = strcspn(word, "=");
  for (size_t i = 0; i < sizeof options / sizeof *options; i++)
    if (length == strlen(options[i].name) && strncmp(word, options[i].name, length) == 0)
      return options[i].value;
  return NULL;
}

/* Takes NAME=VALUE, NAME VALUE, or a switch's bare NAME. Returns how many words that was, or 0 on
 * wrong usage. */
static size_t take_own_option(struct arguments *arguments, const char *const *words) {
  const char **value = own_option(arguments, words[0]);
  const char *equals = strchr(words[0], '=');
  bool is_switch = value == &arguments->instructions;
  if (!value || (!equals && !is_switch && !words[1])) {
    warnx("%s '%s'; the choices are --memprof-mode=MODE, --memprof-exclude=FILE, "
          "--memprof-instructions and --memprof-clang=PROGRAM",
          value ? "no value for" : "unknown option", words[0]);
    return 0;
  }
  *value = equals ? equals + 1 : is_switch ? "1" : words[1];
  arguments->own_options++;
  return equals || is_switch ? 1 : 2;
}

static bool is(const char *word, const char *option) {
  return strcmp(word, option) == 0;
}

static bool names_cuda(const char *word) {
  const char *suffix = strrchr(word, '.');
  return (suffix && is(suffix, ".cu")) || is(word, "cuda") || is(word, "-xcuda") ||
         strncmp(word, "--cuda-", strlen("--cuda-")) == 0;
}

static void take_clang_word(struct arguments *arguments, const char *word) {
  arguments->is_static |= is(word, "-static") || is(word, "--static") || is(word, "-static-pie");
  arguments->is_library |= is(word, "-shared") || is(word, "--shared") || is(word, "-r");
  arguments->omits_libc |=
      is(word, "-nostdlib") || is(word, "-nodefaultlibs") || is(word, "-nolibc");
  arguments->uses_openmp |= is(word, "-fopenmp") || is(word, "-fopenmp=libomp");
  arguments->preprocesses |= is(word, "-E");
  arguments->is_cuda |= names_cuda(word);
  arguments->chooses_offload_driver |= is(word, "--offload-new-driver");
  words_add(&arguments->for_clang, word);
}

/* A response file may be too long for a command line, so clang gets it as it is unless it holds an
 * option of the driver's. */
static bool take_response_file(struct arguments *arguments, const char *word,
                               const struct words *contents, int nesting) {
  const struct arguments before = *arguments;
  if (contents->count && !take_words(arguments, contents->items, nesting + 1))
    return false;
  if (arguments->own_options == before.own_options) {
    arguments->for_clang.count = before.for_clang.count;
    words_add(&arguments->for_clang, word);
  }
  return true;
}

static bool take_words(struct arguments *arguments, const char *const *words, int nesting) {
  while (*words) {
    struct words contents = {0};
    size_t taken = 1;
    if (strncmp(*words, "--memprof", strlen("--memprof")) == 0)
      taken = take_own_option(arguments, words);
    else if (**words == '@' && nesting < MAX_NESTING && response_file_read(*words + 1, &contents))
      taken = take_response_file(arguments, *words, &contents, nesting);
    else
      take_clang_word(arguments, *words);
    if (!taken)
      return false;
    words += taken;
  }
  return true;
}

/* Letter case and surrounding space do not matter, and no word at all is the first choice. Returns
 * -1 if `text` is none of them. */
static int choose(const char *text, const char *const *choices) {
  char word[16], more;
  int fields = text ? sscanf(text, "%15s %c", word, &more) : EOF;
  if (fields == EOF)
    return 0;
  for (int i = 0; fields == 1 && choices[i]; i++)
    if (strcasecmp(word, choices[i]) == 0)
      return i;
  return -1;
}

static const char *plain_mode(const char *text) {
  static const char *const modes[] = {"fast", "ordered", "values", NULL};
  int choice = choose(text, modes);
  if (choice < 0)
    warnx("unknown mode '%s'; the choices are fast, ordered and values", text);
  return choice < 0 ? NULL : modes[choice];
}

static const char *plain_instructions(const char *text) {
  static const char *const pairs[] = {"0", "1", "off", "on", "no", "yes", "false", "true", NULL};
  int choice = choose(text, pairs);
  if (choice < 0)
    warnx("--memprof-instructions and MEMPROF_INSTRUCTIONS take 1 or 0, not '%s'", text);
  return choice < 0 ? NULL : pairs[choice % 2];
}

static const char *unless_empty(const char *text) {
  return text && *text ? text : NULL;
}

bool arguments_parse(char **argv, struct arguments *arguments) {
  *arguments = (struct arguments){.mode = getenv("MEMPROF_MODE"),
                                  .exclude = getenv("MEMPROF_EXCLUDE"),
                                  .clang = getenv("MEMPROF_CLANG"),
                                  .instructions = getenv("MEMPROF_INSTRUCTIONS")};
  if (!take_words(arguments, (const char *const *)argv + 1, 0))
    return false;
  arguments->mode = plain_mode(arguments->mode);
  arguments->exclude = unless_empty(arguments->exclude);
  arguments->clang = unless_empty(arguments->clang);
  if (arguments->mode && arguments->exclude && access(arguments->exclude, R_OK) != 0) {
    warn("cannot read the list of excluded files '%s'", arguments->exclude);
    return false;
  }
  return arguments->mode && (arguments->instructions = plain_instructions(arguments->instructions));
}
