/* Hits and misses of a cache hierarchy, by source line and by object. */
#include "report/analysis/cache.h"
#include "report/model/describe.h"

#include "report/output/ranking.h"
#include "report/util/diag.h"
#include "report/util/text.h"
#include "report/views/policies.h"
#include "report/views/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct settings {
  struct cache_settings simulation;
  uint64_t show;
  const char *sort;
  struct top top;
};

static bool is_by_stall(const struct settings *settings) {
  return strcmp(settings->sort, "stall") == 0;
}

/* The answers for the first format gain no keys unless they are asked for. The model of stall time
 * needs users' lines. */
static bool has_stall(const struct request *request, const struct cache_result *simulation) {
  const struct settings *settings = request->settings;
  return !settings->simulation.only_totals &&
         (simulation->blame.objects.are_of_later_format || is_by_stall(settings));
}

static bool has_policies(const struct cache_result *simulation) {
  return simulation->blame.objects.are_of_later_format ||
         geometry_count_policy(&simulation->levels, POLICY_LRU) < simulation->levels.count;
}

static bool validate(const struct request *request) {
  struct settings *settings = request->settings;
  settings->simulation.wants_clues = request->wants_findings;
  struct geometry_levels levels;
  cache_choose_levels(&settings->simulation, &levels);
  if (!settings->show || settings->show > levels.count)
    return diag_usage("--show takes a level, from 1 to %u here", levels.count);
  if (settings->simulation.only_totals &&
      (settings->show > 1 || is_by_stall(settings) || settings->top.given))
    diag_warn("--show, --sort and --top have no effect with --totals");
  return cache_settings_check(&settings->simulation);
}

static void describe_level(const struct request *request, const struct cache_result *simulation,
                           unsigned level, json_object *row) {
  const struct settings *settings = request->settings;
  size_t limit = ranking_limit(request, settings->top);
  const struct geometry *geometry = &simulation->levels.items[level];
  const struct level_counts *counts = &simulation->counts[level];
  char name[] = {'L', (char)('1' + level), '\0'};
  result_add_text(row, "name", name);
  result_add_count(row, "size", geometry->size);
  result_add_count(row, "ways", geometry->ways);
  result_add_count(row, "line_size", geometry->line);
  if (has_policies(simulation))
    result_add_text(row, "policy", geometry_policy_names[geometry->policy]);
  result_add_bool(row, "private", level < simulation->private_levels);
  result_add_count(row, "accesses", counts->accesses);
  blame_describe(&simulation->blame, level, has_stall(request, simulation), row);
  uint64_t misses = result_count(row, "misses");
  result_add_count(row, "hits", counts->accesses - misses);
  result_add_real(row, "miss_ratio", result_ratio(misses, counts->accesses));
  result_add_count(row, "read_misses", misses - counts->write_misses);
  result_add_count(row, "write_misses", counts->write_misses);
  result_add_count(row, "writebacks", counts->writebacks);
  result_add_count(row, "invalidations", counts->invalidations);
  if (settings->simulation.only_totals) {
    json_object_object_del(row, "sites");
    json_object_object_del(row, "objects");
    return;
  }
  ranking_rank(row, "sites", RESULT_KEYS(settings->sort, "misses"), limit);
  ranking_rank(row, "objects", RESULT_KEYS(settings->sort, "misses"), limit);
}

static void add_pair(const struct blame *blame, const struct blame_pair *pair, uint64_t stall,
                     json_object *row) {
  uint64_t misses = 0;
  for (int why = 0; why < CACHE_MISS_CLASSES; why++)
    misses += pair->misses[0][why];
  place_describe(&blame->places.list.items[pair->place], row);
  objects_add_name(&blame->objects, pair->object, "object", row);
  result_add_count(row, "misses", misses);
  result_add_count(row, "stall", stall);
}

/* What each line costs on each object, the dearest first. */
static void add_pairs(const struct blame *blame, size_t limit, json_object *result) {
  json_object *rows = result_add_array(result, "pairs");
  size_t count = blame->pairs.count;
  uint64_t *stalls = memory_zeroed(count, sizeof *stalls);
  for (size_t i = 0; i < count; i++)
    stalls[i] = (uint64_t)llround(blame_pair_stall(blame, blame->pairs.items[i]));
  size_t *order = ranking_largest(stalls, &count, limit);
  for (size_t i = 0; i < count; i++)
    add_pair(blame, blame->pairs.items[order[i]], stalls[order[i]], result_add_object(rows, NULL));
  ranking_set_omitted(result, "pairs", blame->pairs.count - count);
  free(order);
  free(stalls);
}

static json_object *describe(const struct request *request, const void *typed) {
  const struct cache_result *simulation = typed;
  json_object *result = result_new();
  result_add_text(result, "hierarchy", simulation->origin);
  policies_describe(&simulation->levels, GEOMETRY_MAX_LEVELS, result);
  if (has_stall(request, simulation)) {
    double stall = blame_stall(&simulation->blame);
    result_add_count(result, "stall", (uint64_t)llround(stall));
    result_add_count(result, "cycles",
                     (uint64_t)llround(stall_run_time(simulation->instructions, stall)));
  }
  json_object *levels = result_add_array(result, "levels");
  for (unsigned level = 0; level < simulation->levels.count; level++)
    describe_level(request, simulation, level, result_add_object(levels, NULL));
  if (request->is_for_page)
    add_pairs(&simulation->blame, request->pairs_shown, result);
  return result;
}

static void print_geometry(json_object *result, FILE *out) {
  const char *source = result_text(result, "hierarchy");
  json_object *level = NULL;
  if (!strcmp(source, "host"))
    fputs("The caches of this host (--level sets others):\n", out);
  if (!strcmp(source, "typical"))
    fputs("Typical caches, as this host does not tell its own (--level sets others):\n", out);
  for (size_t n = 0; (level = result_at(result_get(result, "levels"), n)); n++)
    fprintf(out, "%s: %s, %s-way, lines of %s, %s\n", result_text(level, "name"),
            text_bytes(result_count(level, "size")).text,
            text_count(result_count(level, "ways")).text,
            text_bytes(result_count(level, "line_size")).text,
            result_bool(level, "private") ? "one for each thread" : "one for all threads");
  policies_print(result, out);
}

/* Without private levels there are no coherence misses, and their column would only take room. */
static void drop_coherence(json_object *rows) {
  json_object *row = NULL;
  for (size_t n = 0; (row = result_at(rows, n)); n++) {
    json_object_object_del(row, "coherence");
    json_object_object_del(row, "invalidations");
  }
}

static void print_blame(json_object *level, const char *name, const char *noun, FILE *out) {
  static const struct table_column columns[] = {
      {"misses", "misses", TABLE_COUNT},
      {"share", "share", TABLE_PERCENT},
      {"miss ratio", "miss_ratio", TABLE_PERCENT},
      {"stall", "stall", TABLE_COUNT},
      {"cold", "cold", TABLE_COUNT},
      {"capacity", "capacity", TABLE_COUNT},
      {"conflict", "conflict", TABLE_COUNT},
      {"coherence", "coherence", TABLE_COUNT},
      {"mostly on", "object", TABLE_TEXT},
      {"object", "name", TABLE_TEXT},
      {"where", "file", TABLE_PLACE},
      {"function", "function", TABLE_TEXT},
      {0},
  };
  json_object *row = NULL;
  for (size_t n = 0; (row = result_at(result_get(level, name), n)); n++)
    result_add_real(row, "share",
                    result_ratio(result_count(row, "misses"), result_count(level, "misses")));
  if (!result_bool(level, "private"))
    drop_coherence(result_get(level, name));
  char *title = memory_printf("%s misses by %s:", result_text(level, "name"), noun);
  ranking_print(out, title, columns, level, name);
  free(title);
}

static void print(const struct request *request, json_object *result, FILE *out) {
  static const struct table_column columns[] = {
      {"level", "name", TABLE_TEXT},
      {"accesses", "accesses", TABLE_COUNT},
      {"hits", "hits", TABLE_COUNT},
      {"misses", "misses", TABLE_COUNT},
      {"miss ratio", "miss_ratio", TABLE_PERCENT},
      {"stall", "stall", TABLE_COUNT},
      {"cold", "cold", TABLE_COUNT},
      {"capacity", "capacity", TABLE_COUNT},
      {"conflict", "conflict", TABLE_COUNT},
      {"coherence", "coherence", TABLE_COUNT},
      {"invalidations", "invalidations", TABLE_COUNT},
      {"write-backs", "writebacks", TABLE_COUNT},
      {0},
  };
  const struct settings *settings = request->settings;
  json_object *levels = result_get(result, "levels");
  print_geometry(result, out);
  if (!result_bool(result_at(levels, 0), "private"))
    drop_coherence(levels);
  fputc('\n', out);
  table_print(out, columns, levels);
  if (result_get(result, "stall"))
    fprintf(
        out, "Stall time is an estimate, in cycles: %s of the run's %s.\n",
        text_percent(result_ratio(result_count(result, "stall"), result_count(result, "cycles")))
            .text,
        text_count(result_count(result, "cycles")).text);
  if (settings->simulation.only_totals)
    return;
  print_blame(result_at(levels, settings->show - 1), "sites", "line", out);
  print_blame(result_at(levels, settings->show - 1), "objects", "object", out);
}

static bool parse_sort(const char *name, const char *text, void *field) {
  return ranking_sort_option(name, text, RESULT_KEYS("misses", "stall"), field);
}

static const struct option_spec options[] = {
    CACHE_OPTIONS_AT(offsetof(struct settings, simulation)),
    {"show", "N", "list the lines and objects of level N (default: 1)", cache_level_option,
     offsetof(struct settings, show)},
    {"sort", "KEY", "misses (default), or stall for the time they cost", parse_sort,
     offsetof(struct settings, sort)},
    {"totals", NULL,
     "no lines, objects or stall time, so that a slice\nneeds nothing from before it", option_flag,
     offsetof(struct settings, simulation.only_totals)},
    PARTS_PIECES_OPTION(struct cache_settings),
    RANKING_TOP_OPTION(struct settings),
    {0},
};

const struct view cache_view = {
    .name = "cache",
    .purpose = "cache hits and misses, and their causes, by line and object",
    .help = "Simulates write-back, write-allocate caches that start empty, and classes each\n"
            "miss as cold, capacity, conflict or coherence. WAYS may be 'full'. A TLB of 64\n"
            "entries is --level 256K:4:4K. The policy opt is Belady's: no other misses less.\n",
    .options = options,
    .defaults = &(struct settings){.simulation = CACHE_USUAL_SETTINGS, .show = 1, .sort = "misses"},
    .has_objects = true,
    .settings_size = sizeof(struct settings),
    .validate = validate,
    .simulates = true,
    .analysis = &cache_analysis,
    .describe = describe,
    .print = print,
};
