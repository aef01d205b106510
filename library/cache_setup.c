#include "library/cache_setup.h"

#include "library/guard.h"

_Static_assert((int)MEMPROF_OPT == (int)POLICY_OPT, "policies are passed on");

struct memprof_cache_level cache_setup_level(const struct geometry *geometry) {
  return (struct memprof_cache_level){geometry->size, geometry->ways, geometry->line,
                                      (enum memprof_policy)geometry->policy};
}

struct level_parsing {
  const char *text;
  struct geometry_levels levels;
};

static void parse_level(void *context) {
  struct level_parsing *parsing = context;
  geometry_level_option("level", parsing->text, &parsing->levels);
}

bool memprof_cache_parse_level(const char *text, struct memprof_cache_level *level,
                               struct memprof_error *error) {
  struct level_parsing parsing = {.text = text};
  if (!guard_run(parse_level, &parsing, error))
    return false;
  *level = cache_setup_level(parsing.levels.items);
  return true;
}

static bool add_level(struct geometry_levels *levels, struct memprof_cache_level given,
                      uint64_t seed, struct memprof_error *error) {
  if (levels->count == GEOMETRY_MAX_LEVELS)
    return guard_refuse(error, MEMPROF_INVALID, "a cache has at most %d levels",
                        GEOMETRY_MAX_LEVELS);
  const struct geometry geometry = {
      given.size, given.ways, given.line, (enum policy)given.policy, levels->count, seed};
  const char *fault = (unsigned)given.policy > MEMPROF_OPT ? "this library does not know its policy"
                                                           : geometry_fault(&geometry);
  levels->items[levels->count++] = geometry;
  return !fault || guard_refuse(error, MEMPROF_INVALID, "L%u: %s", levels->count, fault);
}

static void check_settings(void *settings) {
  cache_settings_check(settings);
}

bool cache_setup_from(const struct memprof_cache_level *levels, size_t count,
                      const struct memprof_cache_options *options, struct hierarchy_setup *setup,
                      struct memprof_error *error) {
  struct cache_settings settings = CACHE_USUAL_SETTINGS;
  for (size_t i = 0; i < count; i++)
    if (!add_level(&settings.levels, levels[i], options ? options->seed : 0, error))
      return false;
  if (options) {
    settings.private_levels = options->private_levels;
    settings.cores = options->cores ? options->cores : CACHE_USUAL_CORES;
  }
  cache_choose_levels(&settings, &setup->levels);
  setup->private_levels = cache_private_levels(&settings, UINT32_MAX);
  setup->cores = settings.cores;
  return guard_run(check_settings, &settings, error);
}
