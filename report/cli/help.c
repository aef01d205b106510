#include "report/cli/help.h"

#include "report/cli/command.h"

enum { HELP_COLUMN = 28 };

static void print_option(FILE *out, const struct option_spec *spec) {
  int letter = command_letter(spec);
  int used =
      letter ? fprintf(out, "  -%c, --%s", letter, spec->name) : fprintf(out, "  --%s", spec->name);
  if (spec->argument)
    used += fprintf(out, " %s", spec->argument);
  if (used > HELP_COLUMN - 2) {
    fputc('\n', out);
    used = 0;
  }
  fprintf(out, "%*s", HELP_COLUMN - used, "");
  for (const char *c = spec->help; *c; c++)
    fprintf(out, "%c%*s", *c, *c == '\n' ? HELP_COLUMN : 0, "");
  fputc('\n', out);
}

static void print_options(FILE *out, const struct option_spec *specs) {
  for (; specs && specs->name; specs++)
    print_option(out, specs);
}

static void print_grammar(FILE *out, const struct view *view) {
  fputs("\nOptions:\n", out);
  print_options(out, view->options);
  if (view->print || view->compose)
    print_options(out, command_json_options);
  print_options(out, command_options);
  if (view->unfiltered)
    return;
  fputs("\nFilters (repeat one to widen it, combine several to narrow the selection):\n", out);
  print_options(out, filter_options);
}

void help_print_overview(FILE *out) {
  fputs("Usage: memprof-report [VIEW] [OPTIONS] TRACE...\n\n"
        "Reads MemProf traces. A TRACE is a file, a directory of them, or - for standard\n"
        "input. For a view's own options, see 'memprof-report VIEW --help'.\n\n"
        "Views:\n",
        out);
  fprintf(out, "  %-10s%s (the default)\n", view_list[0]->name, view_list[0]->purpose);
  for (const struct view *const *view = view_list + 1; *view; view++)
    fprintf(out, "  %-10s%s\n", (*view)->name, (*view)->purpose);
  print_grammar(out, view_list[0]);
  fputs("\nExit status: 0 done; 1 a trace could not be read or the results not written;\n"
        "2 wrong usage.\n",
        out);
}

void help_print_view(FILE *out, const struct view *view) {
  fprintf(out, "Usage: memprof-report %s [OPTIONS]%s", view->name, view->traces ? "" : " TRACE...");
  for (unsigned i = 0; i < view->traces; i++)
    fputs(" TRACE", out);
  fprintf(out, "\n\n%s", view->help);
  print_grammar(out, view);
}
