/* Accesses and misses by call path. */
#include "report/analysis/calls.h"
#include "report/model/describe.h"

#include "report/calls/outline.h"
#include "report/calls/pprof.h"
#include "report/engine/engine.h"
#include "report/output/ranking.h"
#include "report/util/diag.h"
#include "report/util/names.h"
#include "report/util/text.h"
#include "report/views/policies.h"
#include "report/views/view.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A tree spends most of its rows on the way to what matters. */
enum { TREE_ROWS = 40, DEEPEST_INDENT = 30 };

enum format { TEXT, FOLDED, PPROF };

struct settings {
  struct calls_settings counting;
  struct outline_shape shape;
  enum format format;
  struct top top;
};

static bool validate(const struct request *request) {
  struct settings *settings = request->settings;
  bool is_pprof = settings->format == PPROF;
  settings->counting.has_misses = is_pprof || settings->shape.metric == CALL_MISSES;
  settings->counting.is_optional = request->is_for_page;
  if (settings->format != TEXT && request->json)
    return diag_usage("--json and --format %s exclude each other", is_pprof ? "pprof" : "folded");
  if (is_pprof && (settings->shape.callers || settings->top.given))
    return diag_usage("--format pprof holds the whole tree, so it takes no --%s",
                      settings->top.given ? "top" : "callers");
  if (!settings->counting.has_misses && cache_settings_are_given(&settings->counting.cache))
    diag_warn("the options for caches have no effect without --metric misses");
  return cache_settings_check(&settings->counting.cache);
}

static size_t limit_of(const struct request *request, size_t usual) {
  struct top top = ((const struct settings *)request->settings)->top;
  return top.given || request->json ? ranking_limit(request, top) : usual;
}

static void add_row(const struct call_tree *tree, const struct outline_row *from, bool with_line,
                    json_object *row) {
  const struct place *place = &tree->places.list.items[from->place];
  char *label = call_tree_label(tree, from->place);
  result_add_count(row, "depth", from->depth - 1);
  place_describe(place, row);
  if (!with_line)
    json_object_object_del(row, "line");
  if (strcmp(label, result_text(row, "function")) != 0)
    result_add_text(row, "function_label", label);
  result_add_count(row, "inclusive", from->inclusive);
  result_add_count(row, "own", from->own);
  free(label);
}

static json_object *describe(const struct request *request, const void *tree) {
  const struct settings *settings = request->settings;
  const struct outline_shape shape = settings->shape;
  struct outline outline = outline_of(tree, shape, limit_of(request, TREE_ROWS));
  json_object *result = result_new();
  result_add_text(result, "metric", call_metric_names[shape.metric]);
  if (shape.metric == CALL_MISSES)
    policies_describe(&settings->counting.cache.levels, 1, result);
  result_add_count(result, "total", outline.rows.items[0].inclusive);
  json_object *rows = result_add_array(result, "calls");
  for (size_t i = 1; i < outline.rows.count; i++)
    add_row(tree, &outline.rows.items[i], shape.lines, result_add_object(rows, NULL));
  ranking_set_omitted(result, "calls", outline.omitted);
  free(outline.rows.items);
  return result;
}

/* Past the deepest indent, the depth is written out. */
static void add_indented_name(json_object *row) {
  uint64_t depth = result_count(row, "depth");
  char *name = name_brief(
      result_text(row, result_get(row, "function_label") ? "function_label" : "function"));
  char *text = depth <= DEEPEST_INDENT
                   ? memory_printf("%*s%s", 2 * (int)depth, "", name)
                   : memory_printf("%*s[%" PRIu64 "] %s", 2 * DEEPEST_INDENT, "", depth, name);
  result_add_text(row, "indented", text);
  free(text);
  free(name);
}

static void print(const struct request *request, json_object *result, FILE *out) {
  static const struct table_column columns[] = {
      {"share", "share", TABLE_PERCENT},    {"inclusive", "inclusive", TABLE_COUNT},
      {"own", "own", TABLE_COUNT},          {"where", "file", TABLE_PLACE},
      {"function", "indented", TABLE_TEXT}, {0},
  };
  const struct outline_shape shape = ((const struct settings *)request->settings)->shape;
  uint64_t total = result_count(result, "total");
  json_object *row = NULL;
  for (size_t n = 0; (row = result_at(result_get(result, "calls"), n)); n++) {
    result_add_real(row, "share", result_ratio(result_count(row, "inclusive"), total));
    add_indented_name(row);
    if (shape.callers)
      json_object_object_del(row, "own");
  }
  fprintf(out, "%s %s%s\n", text_count(total).text, shape.metric == CALL_MISSES ? "L1 " : "",
          result_text(result, "metric"));
  policies_print(result, out);
  ranking_print(out,
                shape.callers ? "Under each function, those that called it:"
                              : "Under each function, those that it called:",
                columns, result, "calls");
}

static bool exports(const void *settings) {
  return ((const struct settings *)settings)->format != TEXT;
}

static bool write_export(const struct request *request, FILE *out) {
  const struct settings *settings = request->settings;
  struct task task = {&calls_analysis, settings, NULL};
  bool read = engine_run(request, &task, 1);
  if (read && settings->format == PPROF)
    pprof_write(task.state, settings->shape.metric, out);
  else if (read)
    outline_write_folded(task.state, settings->shape, limit_of(request, SIZE_MAX), out);
  engine_release(&task, 1);
  return read;
}

static bool parse_metric(const char *name, const char *text, void *field) {
  int choice = option_choose(name, text, call_metric_names);
  *(enum call_metric *)field = choice < 0 ? CALL_ACCESSES : (enum call_metric)choice;
  return choice >= 0;
}

static bool parse_format(const char *name, const char *text, void *field) {
  int choice = option_choose(name, text, RESULT_KEYS("text", "folded", "pprof"));
  *(enum format *)field = choice < 0 ? TEXT : (enum format)choice;
  return choice >= 0;
}

static const struct option_spec options[] = {
    {"metric", "M", "accesses (default), reads, writes, or misses in L1", parse_metric,
     offsetof(struct settings, shape.metric)},
    {"format", "F", "text (default), folded for flame graphs, or pprof", parse_format,
     offsetof(struct settings, format)},
    {"callers", NULL, "turn the tree over: each function, then its callers", option_flag,
     offsetof(struct settings, shape.callers)},
    {"lines", NULL, "keep the lines of a function apart", option_flag,
     offsetof(struct settings, shape.lines)},
    {"user-code", NULL, "count code from system headers at the line that\ncalled it", option_flag,
     offsetof(struct settings, counting.user_code)},
    {"top", "N", "rows of the tree; 0 for all\n(default: 40 as text, else all)", ranking_top_option,
     offsetof(struct settings, top)},
    CACHE_OPTIONS_AT(offsetof(struct settings, counting.cache)),
    {0},
};

const struct view calls_view = {
    .name = "calls",
    .purpose = "accesses and misses by call path, as a tree, folded or for pprof",
    .help = "Counts every access under the exact chain of calls that led to it, inlined ones\n"
            "included. With --object, --callers --lines shows who uses that object.\n",
    .options = options,
    .defaults = &(struct settings){.counting.cache = CACHE_USUAL_SETTINGS},
    .settings_size = sizeof(struct settings),
    .validate = validate,
    .analysis = &calls_analysis,
    .describe = describe,
    .print = print,
    .exports = exports,
    .write = write_export,
};
