/* The caches that the user asks for, and the options that every view with misses takes. */
#ifndef MP_REPORT_CACHE_SETTINGS_H
#define MP_REPORT_CACHE_SETTINGS_H

#include "report/cache/geometry.h"

#include <stddef.h>

enum { CACHE_USUAL_CORES = 256 };

struct cache_settings {
  struct geometry_levels levels; /* none for the host's */
  uint64_t private_levels;       /* or CACHE_AS_ON_HOST */
  uint64_t cores;
  bool pieces;
  bool wants_clues; /* for findings */
  bool only_totals; /* so owners and users' lines need not be known */
};

#define CACHE_AS_ON_HOST UINT64_MAX
#define CACHE_USUAL_SETTINGS {.private_levels = CACHE_AS_ON_HOST, .cores = CACHE_USUAL_CORES}

/* Entries of an option table, for settings that have a struct cache_settings at that offset. */
#define CACHE_OPTIONS_AT(offset)                                                                   \
  {"level", "SIZE:WAYS:LINE[:POLICY]...",                                                          \
   "a level, such as 32K:8:64; repeat it from L1\noutwards (default: this host's caches). POLICY " \
   "is\nlru (default), fifo, plru, srrip, random or opt",                                          \
   geometry_level_option, (offset) + offsetof(struct cache_settings, levels)},                     \
      GEOMETRY_SEED_OPTION_AT((offset) + offsetof(struct cache_settings, levels)),                 \
      {"private", "N",                                                                             \
       "give each thread its own first N levels, kept\ncoherent (default: as on this host; 0 "     \
       "with --level)",                                                                            \
       cache_level_option, (offset) + offsetof(struct cache_settings, private_levels)},            \
  {                                                                                                \
    "cores", "N", "thread T uses the private levels of core T mod N\n(default: 256)",              \
        option_count, (offset) + offsetof(struct cache_settings, cores)                            \
  }

/* A `parse` function for a uint64_t: 2 or L2. */
bool cache_level_option(const char *name, const char *text, void *field);

/* Returns their origin: "given", "host" or "typical". */
const char *cache_choose_levels(const struct cache_settings *settings,
                                struct geometry_levels *levels);

/* For a trace of that format version. With the first, none is private unless it is asked for. */
unsigned cache_private_levels(const struct cache_settings *settings, uint32_t format_version);

/* Rejects settings that contradict each other. */
bool cache_settings_check(const struct cache_settings *settings);

struct cache_words {
  char texts[GEOMETRY_MAX_LEVELS + 3][80];
  const char *list[GEOMETRY_MAX_LEVELS + 5];
};

/* The settings as options of the cache view, which live in `words`. They ask for stall time, which
 * a trace of the first format would not get otherwise. */
const char *const *cache_settings_as_options(const struct cache_settings *settings,
                                             struct cache_words *words);

/* Whether any of the options was given. */
bool cache_settings_are_given(const struct cache_settings *settings);

#endif
