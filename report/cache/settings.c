#include "report/cache/settings.h"

#include "report/util/diag.h"
#include "report/util/parse.h"

#include <inttypes.h>
#include <stdio.h>

bool cache_level_option(const char *name, const char *text, void *field) {
  return parse_count(text + (*text == 'L' || *text == 'l'), field) ||
         diag_usage("--%s takes a level such as 2 or L2, not '%s'", name, text);
}

const char *cache_choose_levels(const struct cache_settings *settings,
                                struct geometry_levels *levels) {
  static const struct geometry_levels typical = {{{.size = 32 << 10, .ways = 8, .line = 64},
                                                  {.size = 1 << 20, .ways = 16, .line = 64},
                                                  {.size = 32 << 20, .ways = 16, .line = 64}},
                                                 3,
                                                 2};
  *levels = settings->levels;
  if (levels->count)
    return "given";
  if (geometry_of_host(levels))
    return "host";
  *levels = typical;
  return "typical";
}

unsigned cache_private_levels(const struct cache_settings *settings, uint32_t format_version) {
  struct geometry_levels levels;
  cache_choose_levels(settings, &levels);
  if (settings->private_levels != CACHE_AS_ON_HOST)
    return (unsigned)settings->private_levels;
  return format_version > 1 ? levels.per_core : 0;
}

bool cache_settings_check(const struct cache_settings *settings) {
  struct geometry_levels levels;
  cache_choose_levels(settings, &levels);
  uint64_t private_levels =
      settings->private_levels == CACHE_AS_ON_HOST ? levels.per_core : settings->private_levels;
  if (private_levels > levels.count)
    return diag_usage("--private takes a number of levels, at most %u here", levels.count);
  if (!settings->cores)
    return diag_usage("--cores takes a number from 1 up");
  for (unsigned level = 1; level < private_levels; level++)
    if (levels.items[level].line != levels.items[0].line)
      return diag_usage("the private levels must all have the same line size");
  if (settings->cores != CACHE_USUAL_CORES && !private_levels)
    diag_warn("--cores has no effect without --private");
  geometry_check_seed(&settings->levels);
  return true;
}

const char *const *cache_settings_as_options(const struct cache_settings *settings,
                                             struct cache_words *words) {
  const size_t room = sizeof *words->texts;
  size_t count = 0;
  for (; count < settings->levels.count; count++) {
    const struct geometry *level = &settings->levels.items[count];
    snprintf(words->texts[count], room, "level=%" PRIu64 ":%" PRIu64 ":%" PRIu64 ":%s", level->size,
             level->ways, level->line, geometry_policy_names[level->policy]);
  }
  if (geometry_count_policy(&settings->levels, POLICY_RANDOM))
    snprintf(words->texts[count++], room, "seed=%" PRIu64, settings->levels.items->seed);
  if (settings->private_levels != CACHE_AS_ON_HOST)
    snprintf(words->texts[count++], room, "private=%" PRIu64, settings->private_levels);
  if (cache_private_levels(settings, UINT32_MAX))
    snprintf(words->texts[count++], room, "cores=%" PRIu64, settings->cores);
  for (size_t i = 0; i < count; i++)
    words->list[i] = words->texts[i];
  words->list[count] = "sort=stall";
  words->list[count + 1] = NULL;
  return words->list;
}

bool cache_settings_are_given(const struct cache_settings *settings) {
  return settings->levels.count || settings->private_levels != CACHE_AS_ON_HOST ||
         settings->cores != CACHE_USUAL_CORES;
}
