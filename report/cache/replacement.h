/* The sets of a cache whose policy is not LRU. docs/views.md defines the policies. The functions
 * are as in sets.h. */
#ifndef MP_REPORT_CACHE_REPLACEMENT_H
#define MP_REPORT_CACHE_REPLACEMENT_H

#include "report/cache/cache.h"
#include "report/util/sparse.h"

struct replacement {
  enum policy policy;
  uint32_t count, ways;
  /* By set, then by way. */
  uint64_t *tags; /* 1 + the line, or 0 */
  bool *dirty;
  uint8_t *arrows; /* plru: a set's tree, with the children of node N at 2N and 2N + 1 */
  /* A set with few ways is searched, and has its keys in a row. One with many has them as the
   * `leaves` of such a tree, each of whose nodes has the least key below it. */
  uint64_t *keys;
  uint32_t leaves;      /* a power of two, or 0 for few ways */
  struct sparse places; /* for many ways, by line: 1 + its way, or 0 */
  uint64_t *by_set;     /* srrip: how far it has aged; opt: the tag that it was last asked for */
  uint64_t clock, random;
  struct future *future;
  bool is_repeated[CACHE_MOST_REQUESTS]; /* by rank: the request stands for several touches */
};

void replacement_init(struct replacement *sets, const struct geometry *geometry, uint32_t core,
                      struct future *future);
void replacement_free(struct replacement *sets);

size_t replacement_serve(struct replacement *sets, const struct cache_request *requests,
                         size_t count, unsigned shift, const uint8_t *causes,
                         struct cache_miss *misses);
bool replacement_clean(struct replacement *sets, uint64_t line);
bool replacement_invalidate(struct replacement *sets, uint64_t line);

/* Whether its future is yet to be known. Then it takes only replacement_rehearse for requests. */
bool replacement_is_rehearsing(const struct replacement *sets);
void replacement_rehearse(struct replacement *sets, const struct cache_request *requests,
                          size_t count, unsigned shift);

#endif
