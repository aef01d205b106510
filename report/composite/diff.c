/* What changed between two runs: the other views' results for each, side by side. */
#include "report/composite/diff.h"

#include "report/cache/settings.h"
#include "report/cache/stall.h"
#include "report/diff/matching.h"
#include "report/diff/verdict.h"
#include "report/output/ranking.h"
#include "report/util/text.h"
#include "report/views/policies.h"

#include <stdlib.h>
#include <string.h>

extern const struct view summary_view, sites_view, objects_view, cache_view, sharing_view;

enum { BEFORE, AFTER, RUNS };
enum { SUMMARY, SITES, OBJECTS, CACHE, SHARING, VIEWS };

static const char *const run_keys[RUNS] = {"before", "after"};
static const char *const table_keys[SUBJECTS] = {"sites", "functions", "objects"};
static const char *const all_measures[] = {"stall",  "accesses",      "reads",        "writes",
                                           "misses", "false_sharing", "true_sharing", NULL};

struct settings {
  struct cache_settings cache;
  struct top top;
};

static const struct view *const compared[VIEWS] = {&summary_view, &sites_view, &objects_view,
                                                   &cache_view, &sharing_view};

struct comparison {
  json_object *results[RUNS][VIEWS];
  uint64_t depth;
  bool are_of_later_format; /* than the first */
  bool has_verdict;         /* and stall time, which the answers for the first format do not gain */
};

static const char *const *measures_of(const struct comparison *comparison) {
  return all_measures + !comparison->has_verdict;
}

static json_object *tables_of_run(const struct request *request, int run,
                                  const char *const *levels) {
  struct sources traces = sources_of_operand(request->sources, (size_t)run);
  struct request own = {.sources = &traces, .filter = request->filter, .jobs = request->jobs};
  const char *const *options[VIEWS] = {[SITES] = RESULT_KEYS("user-code"), [CACHE] = levels};
  struct view_order orders[VIEWS];
  for (int i = 0; i < VIEWS; i++)
    orders[i] = (struct view_order){compared[i], options[i]};
  return view_run_together(&own, orders, VIEWS, NULL);
}

json_object *diff_tables_before(const struct request *request, const char *const *levels) {
  return tables_of_run(request, BEFORE, levels);
}

static void add_values(json_object *rows, const char *name, uint64_t before, uint64_t after) {
  json_object *row = result_add_object(rows, NULL);
  int64_t change = (int64_t)(after - before);
  result_add_text(row, "name", name);
  result_add_count(row, run_keys[BEFORE], before);
  result_add_count(row, run_keys[AFTER], after);
  result_add_signed(row, "change", change);
  if (before)
    result_add_real(row, "relative", (double)change / (double)before);
}

/* Follows `path`, which ends with NULL, in each run's object. */
static void add_total(json_object *rows, const char *name, json_object *const objects[RUNS],
                      const char *const *path) {
  uint64_t values[RUNS];
  for (int run = 0; run < RUNS; run++) {
    json_object *value = objects[run];
    for (const char *const *key = path; *key; key++)
      value = result_get(value, *key);
    values[run] = json_object_get_uint64(value);
  }
  add_values(rows, name, values[BEFORE], values[AFTER]);
}

static json_object *level_of(const struct comparison *comparison, int run, size_t level) {
  return result_at(result_get(comparison->results[run][CACHE], "levels"), level);
}

static void add_totals(const struct comparison *comparison, json_object *rows) {
  json_object *const(*results)[VIEWS] = comparison->results;
  json_object *summaries[RUNS] = {results[BEFORE][SUMMARY], results[AFTER][SUMMARY]};
  json_object *sharing[RUNS] = {results[BEFORE][SHARING], results[AFTER][SHARING]};
  for (const char *const *key = RESULT_KEYS("instructions", "accesses", "reads", "writes"); *key;
       key++)
    add_total(rows, *key, summaries, RESULT_KEYS(*key));
  add_total(rows, "footprint", summaries, RESULT_KEYS("footprint", "total"));
  for (size_t i = 0; level_of(comparison, BEFORE, i); i++) {
    json_object *levels[RUNS] = {level_of(comparison, BEFORE, i), level_of(comparison, AFTER, i)};
    char *name = memory_printf("%s misses", result_text(levels[BEFORE], "name"));
    add_total(rows, name, levels, RESULT_KEYS("misses"));
    free(name);
  }
  add_total(rows, "false sharing", sharing,
            RESULT_KEYS("totals", "false_sharing", "invalidations"));
  add_total(rows, "true sharing", sharing, RESULT_KEYS("totals", "true_sharing", "invalidations"));
}

struct joined {
  enum subject table;
  const char *const *measures;
  struct matching *matching;
  json_object *rows;
};

static json_object *rows_of(enum subject table, json_object *view) {
  return result_get(view, table == BY_OBJECT ? "objects" : "sites");
}

static json_object *counts_of(const struct comparison *comparison, int run, enum subject table) {
  return comparison->results[run][table == BY_OBJECT ? OBJECTS : SITES];
}

static json_object *new_row(const struct joined *joined) {
  json_object *row = result_add_object(joined->rows, NULL);
  for (int run = 0; run < RUNS; run++) {
    json_object *counts = result_add_object(row, run_keys[run]);
    for (const char *const *key = joined->measures; *key; key++)
      result_add_count(counts, *key, 0);
  }
  return row;
}

/* Adds `wanted` of one view's rows. A row is named as in the later run that has it. */
static void join(struct joined *joined, int run, json_object *view, const char *const *wanted) {
  json_object *source = NULL;
  for (size_t n = 0; (source = result_at(rows_of(joined->table, view), n)); n++) {
    json_object *row = result_at(joined->rows, matching_number(joined->matching, run, source));
    row = row ? row : new_row(joined);
    for (const char *const *name =
             RESULT_KEYS("name", "name_label", "kind", "function", "file", "line");
         *name; name++)
      if (result_get(source, *name) && (joined->table != BY_FUNCTION || strcmp(*name, "line") != 0))
        result_add(row, *name, json_object_get(result_get(source, *name)));
    for (const char *const *name = wanted; *name; name++)
      result_increase(result_get(row, run_keys[run]), *name, result_count(source, *name));
  }
}

static uint64_t weight_of(json_object *change) {
  uint64_t invalidations =
      llabs(result_signed(change, "false_sharing")) + llabs(result_signed(change, "true_sharing"));
  if (!result_get(change, "stall"))
    return llabs(result_signed(change, "misses")) + invalidations;
  return llabs(result_signed(change, "stall")) + invalidations * STALL_OF_INVALIDATION;
}

/* Sets "change", and "weight", by which rows are ranked. Returns whether anything changed. */
static bool add_change(json_object *row, const char *const *measures) {
  json_object *change = result_add_object(row, "change");
  bool changed = false;
  for (const char *const *key = measures; *key; key++) {
    int64_t by = result_signed(result_get(row, "after"), *key) -
                 result_signed(result_get(row, "before"), *key);
    result_add_signed(change, *key, by);
    changed |= by != 0;
  }
  result_add_count(row, "weight", weight_of(change));
  result_add_signed(row, "accesses", result_signed(change, "accesses"));
  return changed;
}

static void add_table(const struct comparison *comparison, enum subject table, size_t limit,
                      json_object *result) {
  json_object *const all[RUNS] = {rows_of(table, counts_of(comparison, BEFORE, table)),
                                  rows_of(table, counts_of(comparison, AFTER, table))};
  struct joined joined = {
      table, measures_of(comparison),
      matching_new(table, all, comparison->depth, comparison->are_of_later_format),
      memory_checked(json_object_new_array())};
  for (int run = 0; run < RUNS; run++) {
    join(&joined, run, counts_of(comparison, run, table),
         RESULT_KEYS("accesses", "reads", "writes"));
    join(&joined, run, level_of(comparison, run, 0),
         comparison->has_verdict ? RESULT_KEYS("misses", "stall") : RESULT_KEYS("misses"));
    join(&joined, run, comparison->results[run][SHARING],
         RESULT_KEYS("false_sharing", "true_sharing"));
  }
  json_object *rows = result_add_array(result, table_keys[table]), *row = NULL;
  for (size_t n = 0; (row = result_at(joined.rows, n)); n++)
    if (add_change(row, joined.measures))
      result_add(rows, NULL, json_object_get(row));
  ranking_rank(result, table_keys[table], RESULT_KEYS("weight", "accesses"), limit);
  for (size_t n = 0; (row = result_at(joined.rows, n)); n++) {
    json_object_object_del(row, "weight");
    json_object_object_del(row, "accesses");
  }
  json_object_put(joined.rows);
  matching_free(joined.matching);
}

static const char *run_name(const struct sources *sources, int run) {
  struct sources traces = sources_of_operand(sources, run);
  return traces.count > 1 ? traces.items->operand : traces.items->name;
}

static struct verdict_run verdict_run_of(const struct request *request,
                                         const struct comparison *comparison, int run) {
  json_object *const *views = comparison->results[run], *row = NULL;
  json_object *sharing = result_get(views[SHARING], "totals");
  struct sources traces = sources_of_operand(request->sources, (size_t)run);
  struct verdict_run own = {.name = run_name(request->sources, run),
                            .cycles = result_count(views[CACHE], "cycles"),
                            .stall = result_count(views[CACHE], "stall")};
  for (size_t i = 0; i < traces.count; i++) {
    own.is_cut_short |= !traces.items[i].complete;
    own.is_partial |= traces.items[i].partial;
  }
  for (const char *const *kind = RESULT_KEYS("false_sharing", "true_sharing"); *kind; kind++)
    own.invalidations += result_count(result_get(sharing, *kind), "invalidations");
  /* Blocks are counted over the whole run, whatever a filter selects. */
  for (size_t n = 0;
       !filter_selects(request->filter) && (row = result_at(rows_of(BY_OBJECT, views[OBJECTS]), n));
       n++)
    own.heap_blocks += strcmp(result_text(row, "kind"), "heap") ? 0 : result_count(row, "blocks");
  return own;
}

static void add_verdict(const struct request *request, const struct comparison *comparison,
                        json_object *result) {
  const struct verdict_run before = verdict_run_of(request, comparison, BEFORE);
  const struct verdict_run after = verdict_run_of(request, comparison, AFTER);
  json_object *totals = result_get(result, "totals");
  if (!filter_selects(request->filter))
    add_values(totals, "heap blocks", before.heap_blocks, after.heap_blocks);
  add_values(totals, "stall", before.stall, after.stall);
  add_values(totals, "estimated cycles", verdict_cycles(&before), verdict_cycles(&after));
  verdict_describe(&before, &after, result);
}

json_object *diff_compare(const struct request *request, json_object *before, json_object *after,
                          size_t limit) {
  struct comparison comparison = {.depth = request->filter->depth};
  for (size_t i = 0; i < request->sources->count; i++)
    comparison.are_of_later_format |= request->sources->items[i].format_version > 1;
  comparison.has_verdict = comparison.are_of_later_format || request->is_for_page;
  for (int i = 0; i < VIEWS; i++) {
    comparison.results[BEFORE][i] = result_get(before, compared[i]->name);
    comparison.results[AFTER][i] = result_get(after, compared[i]->name);
  }
  json_object *result = result_new();
  for (int run = 0; run < RUNS; run++)
    result_add_text(result, run_keys[run], run_name(request->sources, run));
  add_totals(&comparison, result_add_array(result, "totals"));
  if (comparison.has_verdict)
    add_verdict(request, &comparison, result);
  for (enum subject table = 0; table < SUBJECTS; table++)
    add_table(&comparison, table, limit, result);
  return result;
}

static json_object *compose(const struct request *request) {
  const struct settings *settings = request->settings;
  struct cache_words words;
  const char *const *levels = cache_settings_as_options(&settings->cache, &words);
  json_object *before = tables_of_run(request, BEFORE, levels);
  json_object *after = tables_of_run(request, AFTER, levels), *result = NULL;
  if (before && after) {
    result = diff_compare(request, before, after, ranking_limit(request, settings->top));
    policies_describe(&settings->cache.levels, GEOMETRY_MAX_LEVELS, result);
  }
  json_object_put(before);
  json_object_put(after);
  return result;
}

/* Sets a measure's cell to "BEFORE -> AFTER", if it changed. */
static void add_cell(json_object *row, const char *key) {
  if (!result_signed(result_get(row, "change"), key))
    return;
  char *text =
      memory_printf("%s -> %s", text_count(result_count(result_get(row, "before"), key)).text,
                    text_count(result_count(result_get(row, "after"), key)).text);
  result_add_text(row, key, text);
  free(text);
}

static void print(const struct request *request, json_object *result, FILE *out) {
  (void)request;
  static const struct table_column totals[] = {
      {"total", "name", TABLE_TEXT},           {"before", "before", TABLE_COUNT},
      {"after", "after", TABLE_COUNT},         {"change", "change", TABLE_CHANGE},
      {"relative", "relative", TABLE_PERCENT}, {0},
  };
  static const struct table_column columns[] = {
      {"L1 misses", "misses", TABLE_TEXT},
      {"stall", "stall", TABLE_TEXT},
      {"false sharing", "false_sharing", TABLE_TEXT},
      {"true sharing", "true_sharing", TABLE_TEXT},
      {"reads", "reads", TABLE_TEXT},
      {"writes", "writes", TABLE_TEXT},
      {"object", "name", TABLE_TEXT},
      {"where", "file", TABLE_PLACE},
      {"function", "function", TABLE_TEXT},
      {0},
  };
  static const char *const titles[SUBJECTS] = {
      "Changes by line:", "Changes by function:", "Changes by object:"};
  if (result_get(result, "verdict"))
    fprintf(out, "%s\n\n", result_text(result, "verdict_text"));
  fprintf(out, "Before: %s\nAfter:  %s\n", result_text(result, "before"),
          result_text(result, "after"));
  policies_print(result, out);
  fputc('\n', out);
  table_print(out, totals, result_get(result, "totals"));
  for (enum subject table = 0; table < SUBJECTS; table++) {
    json_object *row = NULL;
    for (size_t n = 0; (row = result_at(result_get(result, table_keys[table]), n)); n++)
      for (const char *const *key = all_measures; *key; key++)
        add_cell(row, *key);
    ranking_print(out, titles[table], columns, result, table_keys[table]);
  }
}

static bool validate(const struct request *request) {
  return cache_settings_check(&((const struct settings *)request->settings)->cache);
}

static const struct option_spec options[] = {
    CACHE_OPTIONS_AT(offsetof(struct settings, cache)),
    RANKING_TOP_OPTION(struct settings),
    {0},
};

const struct view diff_view = {
    .name = "diff",
    .purpose = "what changed between two runs, by line and object",
    .help = "Says whether the second trace is faster than the first, by estimate. Then\n"
            "compares their accesses, cache misses and sharing: in total, and by line,\n"
            "function and object, the largest change first. A directory stands for the sum\n"
            "of its traces.\n",
    .options = options,
    .defaults = &(struct settings){.cache = CACHE_USUAL_SETTINGS},
    .has_objects = true,
    .settings_size = sizeof(struct settings),
    .traces = 2,
    .validate = validate,
    .compose = compose,
    .print = print,
};
