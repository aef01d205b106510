/* What to change, most valuable first. */
#include "report/findings/findings.h"

#include "report/analysis/cache.h"
#include "report/analysis/objects.h"
#include "report/analysis/sharing.h"
#include "report/engine/engine.h"
#include "report/output/ranking.h"
#include "report/util/text.h"
#include "report/views/policies.h"
#include "report/views/view.h"

#include <string.h>

enum { TEXT_FINDINGS = 5, TEXT_COLUMNS = 80, TEXT_INDENT = 3 };

struct settings {
  struct cache_settings simulation;
  struct top top;
};

static bool validate(const struct request *request) {
  struct settings *settings = request->settings;
  settings->simulation.wants_clues = true;
  return cache_settings_check(&settings->simulation);
}

static json_object *compose(const struct request *request) {
  static const struct sharing_settings sharing = {.line = 64, .worst_lines = SHARING_USUAL_LINES};
  const struct settings *settings = request->settings;
  struct task tasks[] = {{&cache_analysis, &settings->simulation, NULL},
                         {&sharing_analysis, &sharing, NULL},
                         {&objects_analysis, NULL, NULL}};
  const size_t count = sizeof tasks / sizeof *tasks;
  struct request own = *request;
  own.wants_findings = true;
  json_object *all = result_new();
  if (engine_run(&own, tasks, count))
    findings_conclude(&own, tasks, count, all);
  engine_release(tasks, count);
  json_object *result = json_object_get(result_get(all, "findings"));
  json_object_put(all);
  size_t limit =
      settings->top.given || request->json ? ranking_limit(request, settings->top) : TEXT_FINDINGS;
  if (!result)
    return NULL;
  ranking_rank(result, "findings", RESULT_KEYS(NULL), limit);
  policies_describe(&settings->simulation.levels, GEOMETRY_MAX_LEVELS, result);
  return result;
}

static void print_paragraph(const char *lead, const char *text, FILE *out) {
  size_t column = (size_t)fprintf(out, "%*s%s", TEXT_INDENT - 1, "", lead);
  for (size_t length; (length = strcspn(text += strspn(text, " "), " ")); text += length) {
    if (column + 1 + length > TEXT_COLUMNS)
      column = (size_t)fprintf(out, "\n%*s", TEXT_INDENT - 1, "") - 1;
    column += (size_t)fprintf(out, " %.*s", (int)length, text);
  }
  fputc('\n', out);
}

static void print_finding(json_object *finding, size_t number, FILE *out) {
  fprintf(out, "\n%zu. %s", number, result_text(finding, "title"));
  if (result_real(finding, "share") > 0)
    fprintf(out, " (%s of the stall time)", text_percent(result_real(finding, "share")).text);
  fputc('\n', out);
  print_paragraph("", result_text(finding, "text"), out);
  print_paragraph(" Advice:", result_text(finding, "advice"), out);
  if (result_get(finding, "misses_after"))
    fprintf(out, "%*sTried on the trace: %s L1 misses become %s.\n", TEXT_INDENT, "",
            text_count(result_count(finding, "misses_before")).text,
            text_count(result_count(finding, "misses_after")).text);
}

static void print(const struct request *request, json_object *result, FILE *out) {
  (void)request;
  json_object *rows = result_get(result, "findings"), *finding = NULL;
  fprintf(out, "Waiting for memory takes an estimated %s of the run.%s\n",
          text_percent(result_ratio(result_count(result, "stall"), result_count(result, "cycles")))
              .text,
          result_at(rows, 0) ? "" : " No finding.");
  policies_print(result, out);
  for (size_t i = 0; (finding = result_at(rows, i)); i++)
    print_finding(finding, i + 1, out);
  ranking_print_omitted(out, result, "findings");
}

static const struct option_spec options[] = {
    CACHE_OPTIONS_AT(offsetof(struct settings, simulation)),
    {"top", "N", "findings; 0 for all (default: 5, or all with --json)", ranking_top_option,
     offsetof(struct settings, top)},
    {0},
};

const struct view findings_view = {
    .name = "findings",
    .purpose = "what to change first, and what it will bring",
    .help = "Names the loops, structs and variables that cost the most time in waiting for\n"
            "memory, and says how to change them. Advice on padding, layout and false sharing\n"
            "is tried on the trace, which gives the L1 misses before and after.\n",
    .options = options,
    .defaults = &(struct settings){.simulation = CACHE_USUAL_SETTINGS},
    .has_objects = true,
    .settings_size = sizeof(struct settings),
    .validate = validate,
    .simulates = true,
    .compose = compose,
    .print = print,
};
