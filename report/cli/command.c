#include "report/cli/command.h"

#include "common/workers.h"
#include "report/util/diag.h"
#include "report/util/parse.h"
#include "report/util/text.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* What getopt_long returns, beside letters, '?' and ':'. */
enum { OPERAND = 1, FIRST_LONG_OPTION = 256 };

struct binding {
  const struct option_spec *spec;
  char *settings;
  const char *given; /* the latest value, or NULL */
};

/* The options of one view, and the same in getopt_long's form. */
struct grammar {
  ARRAY(struct binding) bindings;
  ARRAY(struct option) options;
};

static bool option_jobs(const char *name, const char *text, void *field) {
  uint64_t jobs = 0;
  if (!parse_count(text, &jobs) || !jobs)
    return diag_usage("--%s takes a number from 1 up, not '%s'", name, text);
  *(unsigned *)field = jobs < MP_WORKERS_MAX ? (unsigned)jobs : MP_WORKERS_MAX;
  return true;
}

const struct option_spec command_json_options[] = {
    {"json", NULL, "write the results as JSON", option_flag, offsetof(struct command, json)},
    {0},
};

const struct option_spec command_options[] = {
    {"output", "FILE", "write the results to FILE", option_string,
     offsetof(struct command, output)},
    {"help", NULL, "show this help", option_flag, offsetof(struct command, help)},
    {"jobs", "N", "work with N threads (default: one for each core)", option_jobs,
     offsetof(struct command, jobs)},
    {"version", NULL, "show the version", option_flag, offsetof(struct command, version)},
    {0},
};

int command_letter(const struct option_spec *spec) {
  return spec == &command_options[0] || spec == &command_options[1] ? spec->name[0] : 0;
}

static void bind_options(struct grammar *grammar, const struct option_spec *spec, void *settings) {
  for (; spec && spec->name; spec++) {
    int code = command_letter(spec);
    *ARRAY_PUSH(&grammar->options) =
        (struct option){spec->name, spec->argument ? required_argument : no_argument, NULL,
                        code ? code : FIRST_LONG_OPTION + (int)grammar->bindings.count};
    *ARRAY_PUSH(&grammar->bindings) = (struct binding){spec, settings, NULL};
  }
}

/* Also sends getopt_long back to the first argument. */
static struct grammar new_grammar(const struct view *view, struct command *command) {
  struct grammar grammar = {0};
  bind_options(&grammar, view->options, command->settings);
  bind_options(&grammar, view->unfiltered ? NULL : filter_options, &command->filter);
  bind_options(&grammar, view->print || view->compose ? command_json_options : NULL, command);
  bind_options(&grammar, command_options, command);
  ARRAY_EXTEND(&grammar.options, grammar.options.count + 1);
  optind = 0;
  return grammar;
}

static void free_grammar(struct grammar *grammar) {
  free(grammar->bindings.items);
  free(grammar->options.items);
}

static int next_word(const struct grammar *grammar, int argc, char **argv) {
  return getopt_long(argc, argv, "-:ho:", grammar->options.items, NULL);
}

static struct binding *find_binding(const struct grammar *grammar, int code) {
  for (size_t i = 0; i < grammar->bindings.count; i++)
    if (grammar->options.items[i].val == code)
      return &grammar->bindings.items[i];
  return NULL;
}

/* Options may come before the view, and only its own grammar tells their values from operands. */
static bool names_view(const struct view *view, struct command *command, int argc, char **argv) {
  struct grammar grammar = new_grammar(view, command);
  int code;
  do
    code = next_word(&grammar, argc, argv);
  while (code != -1 && code != OPERAND);
  free_grammar(&grammar);
  return code == OPERAND && strcasecmp(optarg, view->name) == 0;
}

static bool reject_option(const struct grammar *grammar, const struct view *view, const char *word,
                          int code) {
  const struct binding *known = find_binding(grammar, optopt);
  if (known && code == ':')
    return diag_usage("--%s needs a value: %s", known->spec->name, known->spec->argument);
  if (known)
    return diag_usage("--%s takes no value", known->spec->name);
  char *choices = NULL;
  for (const struct option *option = grammar->options.items; option->name; option++)
    text_list_add(&choices, "--", option->name);
  const char letter[] = {'-', (char)optopt, '\0'};
  diag_usage("%s has no option '%s'; choose from %s", view->name, optopt ? letter : word, choices);
  free(choices);
  return false;
}

static bool take_option(struct binding *binding, const char *text) {
  const struct option_spec *spec = binding->spec;
  if (binding->given && text && !strstr(spec->argument, "...") && strcmp(binding->given, text) != 0)
    diag_warn("--%s takes one value, so '%s' replaces '%s'", spec->name, text, binding->given);
  binding->given = text;
  return spec->parse(spec->name, text, binding->settings + spec->offset);
}

static bool parse_words(struct command *command, int argc, char **argv) {
  struct grammar grammar = new_grammar(command->view, command);
  bool valid = true, view_ahead = command->view_named;
  for (int code; valid && (code = next_word(&grammar, argc, argv)) != -1;) {
    struct binding *binding = find_binding(&grammar, code);
    if (binding)
      valid = take_option(binding, binding->spec->argument ? optarg : NULL);
    else if (code != OPERAND)
      valid = reject_option(&grammar, command->view, argv[optind - 1], code);
    else if (view_ahead)
      view_ahead = false;
    else
      *ARRAY_PUSH(&command->operands) = optarg;
  }
  for (int i = optind; i < argc; i++) /* after "--" */
    *ARRAY_PUSH(&command->operands) = argv[i];
  free_grammar(&grammar);
  return valid;
}

/* A bare word that is no file, with more after it, was meant for a view. */
static bool check_first_word(const char *const *words, size_t count) {
  if (count < 2 || words[0][0] == '-' || strpbrk(words[0], "./") || access(words[0], F_OK) == 0)
    return true;
  char *choices = NULL;
  for (const struct view *const *view = view_list; *view; view++)
    text_list_add(&choices, "", (*view)->name);
  diag_usage("'%s' is neither a view nor a file; choose from %s", words[0], choices);
  free(choices);
  return false;
}

static bool check_misplaced_view(const struct command *command) {
  for (size_t i = 1; i < command->operands.count; i++)
    for (const struct view *const *view = view_list; *view; view++) {
      const char *word = command->operands.items[i];
      if (strcasecmp(word, (*view)->name) == 0 && access(word, F_OK) != 0)
        return diag_usage("the view comes first: memprof-report %s TRACE...", (*view)->name);
    }
  return true;
}

bool command_parse(struct command *command, int argc, char **argv) {
  const struct view *const *candidate = view_list;
  command->filter.depth = FILTER_USUAL_DEPTH;
  command->jobs = mp_usable_cores();
  do
    command->view_named = names_view(*candidate, command, argc, argv);
  while (!command->view_named && *++candidate);
  command->view = command->view_named ? *candidate : view_list[0];
  command->settings = view_new_settings(command->view);
  if (command->view_named)
    return parse_words(command, argc, argv);
  /* A misspelt view is the cause, not the options that the default view then refuses. */
  return check_first_word((const char *const *)argv + 1, (size_t)argc - 1) &&
         parse_words(command, argc, argv) &&
         check_first_word(command->operands.items, command->operands.count) &&
         check_misplaced_view(command);
}

void command_free(struct command *command) {
  free(command->settings);
  free((void *)command->operands.items);
  filter_free(&command->filter);
}
