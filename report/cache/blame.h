/* Cache misses by source line and object. */
#ifndef MP_REPORT_CACHE_BLAME_H
#define MP_REPORT_CACHE_BLAME_H

#include "report/cache/clues.h"
#include "report/cache/stall.h"
#include "report/cache/subjects.h"
#include "report/engine/analysis.h"
#include "report/model/describe.h"
#include "report/model/owners.h"
#include "report/util/map.h"

/* The misses of one source line on one object. */
struct blame_pair {
  uint32_t place;
  uint32_t object;
  uint64_t misses[GEOMETRY_MAX_LEVELS][CACHE_MISS_CLASSES];
  uint64_t waits[GEOMETRY_MAX_LEVELS]
                [WAIT_KINDS]; /* those that no first touch or other core causes */
  uint64_t fixed_waits[GEOMETRY_MAX_LEVELS][WAIT_KINDS]; /* the others */
  /* If clues are wanted. The subject is NULL unless the pair has had many of a trace's misses. */
  struct clue *clue;
  struct subject *subject;
};

struct blame {
  struct geometry_levels levels;
  bool wants_clues;
  struct objects objects;
  struct places places;
  ARRAY(uint64_t) accesses; /* by place */
  ARRAY(struct blame_pair *) pairs;
  struct map pair_numbers;
  /* Of the trace being read. */
  struct owners owners;
  struct clues *clues; /* or NULL */
  uint32_t site_limit, hidden_site;
  struct blame_pair **recent; /* by site: the pair of its last miss, or NULL */
};

void blame_init(struct blame *blame, const struct geometry_levels *levels, bool wants_clues);
void blame_free(struct blame *blame);

void blame_begin_trace(struct blame *blame, const struct reading *reading);
void blame_end_trace(struct blame *blame);

/* Takes at most CACHE_MOST_REQUESTS. */
void blame_misses(struct blame *blame, unsigned level, const struct cache_miss *misses,
                  size_t count);

/* Takes the trace's accesses to L1, a count for each site, and returns their sum. */
uint64_t blame_accesses(struct blame *blame, const uint64_t *by_site);

/* In cycles, over all levels. */
double blame_pair_stall(const struct blame *blame, const struct blame_pair *pair);
double blame_stall(const struct blame *blame);

/* Sets a level's "misses" and their classes, and adds its "sites" and "objects", unranked. With
 * `has_stall`, the level gets its own "stall", and each row that of all levels. */
void blame_describe(const struct blame *blame, unsigned level, bool has_stall, json_object *result);

#endif
