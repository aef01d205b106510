/* Locality: reuse and access distances, and the miss-ratio curve that follows from the first. */
#include "report/analysis/reuse.h"

#include "report/output/ranking.h"
#include "report/util/diag.h"
#include "report/util/text.h"
#include "report/views/view.h"

#include <stdlib.h>

enum { MAX_STEPS = 1 << 16 };

static bool validate(const struct request *request) {
  const struct reuse_settings *settings = request->settings;
  if (settings->line && settings->line != reuse_line(settings))
    return diag_usage("--line must be the LINE of the last --after-cache, or left out");
  if (!settings->steps || settings->steps > MAX_STEPS || settings->steps & (settings->steps - 1))
    return diag_usage("--steps takes a power of two, at most %d", MAX_STEPS);
  geometry_check_seed(&settings->after_cache);
  return true;
}

static void add_buckets(json_object *rows, const struct histogram *fine, unsigned precision) {
  struct histogram coarse = histogram_new(precision);
  uint64_t total = 0, so_far = 0;
  for (size_t i = 0; i < fine->buckets; i++) {
    histogram_add(&coarse, histogram_min(fine, i), fine->counts[i]);
    total += fine->counts[i];
  }
  for (size_t i = 0; i < coarse.buckets; i++) {
    if (!coarse.counts[i])
      continue;
    json_object *row = result_add_object(rows, NULL);
    so_far += coarse.counts[i];
    result_add_count(row, "min", histogram_min(&coarse, i));
    result_add_count(row, "max", histogram_max(&coarse, i));
    result_add_count(row, "count", coarse.counts[i]);
    result_add_real(row, "cumulative", result_ratio(so_far, total));
  }
  free(coarse.counts);
}

/* An LRU cache of n lines hits exactly when the reuse distance is below n. The curve ends at the
 * first power of two that leaves only cold misses. */
static void add_curve(json_object *rows, const struct distance_counts *counts, uint64_t line) {
  uint64_t misses = counts->touches;
  for (size_t i = 0; counts->touches && i + 1 < counts->reuse.buckets; i++) {
    uint64_t lines = histogram_min(&counts->reuse, i + 1);
    json_object *row = result_add_object(rows, NULL);
    misses -= counts->reuse.counts[i];
    result_add_count(row, "lines", lines);
    result_add_count(row, "size", lines * line);
    result_add_count(row, "misses", misses);
    result_add_real(row, "miss_ratio", result_ratio(misses, counts->touches));
    if (misses == counts->cold && !(lines & (lines - 1)))
      return;
  }
}

static json_object *describe(const struct request *request, const void *typed) {
  const struct reuse_settings *settings = request->settings;
  const struct distance_counts *counts = &((const struct reuse_result *)typed)->counts;
  uint64_t cache_accesses = ((const struct reuse_result *)typed)->cache_accesses;
  json_object *result = result_new();
  unsigned precision = geometry_shift(settings->steps);
  result_add_count(result, "line_size", reuse_line(settings));
  result_add_count(result, "accesses", counts->touches);
  result_add_count(result, "cold", counts->cold);
  if (settings->after_cache.count) {
    json_object *cache = result_add_object(result, "after_cache");
    result_add_count(cache, "accesses", cache_accesses);
    result_add_count(cache, "hits", cache_accesses - counts->touches);
    result_add_count(cache, "misses", counts->touches);
  }
  add_buckets(result_add_array(result, "reuse_distance"), &counts->reuse, precision);
  add_buckets(result_add_array(result, "access_distance"), &counts->access, precision);
  add_curve(result_add_array(result, "miss_ratio_curve"), counts, reuse_line(settings));
  return result;
}

static void print_curve(json_object *result, FILE *out) {
  static const struct table_column columns[] = {
      {"size", "size", TABLE_BYTES},
      {"misses", "misses", TABLE_COUNT},
      {"miss ratio", "miss_ratio", TABLE_PERCENT},
      {"0% to 100%", "bar", TABLE_TEXT},
      {0},
  };
  json_object *shown = result_add_array(result, "doublings"), *row = NULL;
  for (size_t n = 0; (row = result_at(result_get(result, "miss_ratio_curve"), n)); n++) {
    uint64_t lines = result_count(row, "lines");
    if (lines & (lines - 1))
      continue;
    ranking_add_bar(row, "bar", result_real(row, "miss_ratio"));
    result_add(shown, NULL, json_object_get(row));
  }
  ranking_print(out, "Miss-ratio curve (fully associative LRU):", columns, result, "doublings");
}

static void print(const struct request *request, json_object *result, FILE *out) {
  (void)request;
  static const struct table_column columns[] = {
      {"from", "min", TABLE_COUNT},
      {"to", "max", TABLE_COUNT},
      {"count", "count", TABLE_COUNT},
      {"cumulative", "cumulative", TABLE_PERCENT},
      {0},
  };
  json_object *cache = result_get(result, "after_cache");
  if (cache)
    fprintf(out, "The cache has %s hits and %s misses. What follows is about its misses.\n",
            text_count(result_count(cache, "hits")).text,
            text_count(result_count(cache, "misses")).text);
  fprintf(out, "%s accesses to lines of %s; %s are first touches (cold)\n",
          text_count(result_count(result, "accesses")).text,
          text_bytes(result_count(result, "line_size")).text,
          text_count(result_count(result, "cold")).text);
  ranking_print(out, "Reuse distance (distinct other lines since the line's last use):", columns,
                result, "reuse_distance");
  ranking_print(out, "Access distance (accesses since the line's last use):", columns, result,
                "access_distance");
  print_curve(result, out);
}

static const struct option_spec options[] = {
    {"line", "SIZE", "the size of a line (default: 64)", geometry_line_option,
     offsetof(struct reuse_settings, line)},
    {"steps", "N", "buckets for each doubling of the distance, a\npower of two (default: 1)",
     option_count, offsetof(struct reuse_settings, steps)},
    {"after-cache", "SIZE:WAYS:LINE[:POLICY]...",
     "measure only the misses of this cache; repeat it\nfrom L1 outwards", geometry_level_option,
     offsetof(struct reuse_settings, after_cache)},
    GEOMETRY_SEED_OPTION_AT(offsetof(struct reuse_settings, after_cache)),
    PARTS_PIECES_OPTION(struct reuse_settings),
    {0},
};

const struct view reuse_view = {
    .name = "reuse",
    .purpose = "reuse and access distances, and the miss-ratio curve",
    .help = "Measures, for every access, the distinct lines and the accesses since its line\n"
            "was last used, over all threads in merged order. Nothing is sampled.\n",
    .options = options,
    .defaults = &(struct reuse_settings){.steps = 1},
    .settings_size = sizeof(struct reuse_settings),
    .validate = validate,
    .simulates = true,
    .analysis = &reuse_analysis,
    .describe = describe,
    .print = print,
};
