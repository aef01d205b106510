/* The sets say whether a line misses, and a fully associative LRU cache beside them says why. */
#include "report/cache/lists.h"
#include "report/cache/recency.h"
#include "report/cache/replacement.h"
#include "report/cache/sets.h"

#include <stdlib.h>
#include <string.h>

/* With more, renumbering their times would cost more than the lists do. */
enum { MOST_LINES_IN_SETS = 1 << 23 };

_Static_assert(CACHE_MOST_REQUESTS <= UINT8_MAX + 1, "a rank takes a byte");

enum store { IN_SETS, IN_LISTS, IN_REPLACEMENT };

struct cache {
  unsigned shift;
  size_t begun;
  struct recency recency;
  enum store store;
  bool is_rehearsing;
  union {
    struct sets sets;
    struct lists lists;
    struct replacement replacement;
  };
};

struct cache *cache_new(const struct geometry *geometry, uint32_t core, struct future *future) {
  struct cache *cache = memory_zeroed(1, sizeof *cache);
  uint32_t lines = (uint32_t)(geometry->size / geometry->line), ways = (uint32_t)geometry->ways;
  cache->shift = geometry_shift(geometry->line);
  recency_init(&cache->recency, lines);
  if (geometry->policy != POLICY_LRU) {
    cache->store = IN_REPLACEMENT;
    replacement_init(&cache->replacement, geometry, core, future);
    cache->is_rehearsing = replacement_is_rehearsing(&cache->replacement);
  } else if (ways > SETS_MOST_WAYS || lines > MOST_LINES_IN_SETS) {
    cache->store = IN_LISTS;
    lists_init(&cache->lists, lines / ways, ways);
  } else {
    sets_init(&cache->sets, lines / ways, ways);
  }
  return cache;
}

void cache_free(struct cache *cache) {
  if (!cache)
    return;
  recency_free(&cache->recency);
  if (cache->store == IN_SETS)
    sets_free(&cache->sets);
  else if (cache->store == IN_LISTS)
    lists_free(&cache->lists);
  else
    replacement_free(&cache->replacement);
  free(cache);
}

void cache_begin(struct cache *cache, size_t count) {
  cache->begun = count;
  if (!cache->is_rehearsing)
    recency_begin(&cache->recency, count);
  if (cache->store == IN_SETS)
    sets_begin(&cache->sets, count);
  else if (cache->store == IN_REPLACEMENT)
    memset(cache->replacement.is_repeated, false, count);
}

size_t cache_serve(struct cache *cache, const struct cache_request *requests, size_t count,
                   struct cache_miss *misses) {
  uint8_t causes[CACHE_MOST_REQUESTS];
  if (cache->is_rehearsing) {
    replacement_rehearse(&cache->replacement, requests, count, cache->shift);
    return 0;
  }
  recency_use(&cache->recency, requests, count, cache->begun, cache->shift, causes);
  if (cache->store == IN_SETS)
    return sets_serve(&cache->sets, requests, count, cache->begun, cache->shift, causes, misses);
  if (cache->store == IN_LISTS)
    return lists_serve(&cache->lists, requests, count, cache->begun, cache->shift, causes, misses);
  return replacement_serve(&cache->replacement, requests, count, cache->shift, causes, misses);
}

void cache_ask_for_bursts(const struct geometry *geometry, struct burst_rules *rules) {
  rules->cut.line = geometry->line;
  rules->details |= BURST_USERS;
  rules->ways = (uint32_t)geometry->ways;
  rules->sets = (uint32_t)(geometry->size / geometry->line / geometry->ways);
  rules->relists = geometry->policy != POLICY_LRU;
}

void cache_begin_burst(struct cache *cache, const struct burst *burst,
                       struct cache_request requests[CACHE_MOST_REQUESTS]) {
  const struct burst_line *end = burst->lines + burst->line_count;
  cache_begin(cache, burst->line_count);
  for (const struct burst_line *line = burst->lines; line < end; line++)
    *requests++ = (struct cache_request){line->address, line->site,  line->rank,
                                         {line->batch}, line->write, line->users & BURST_WRITERS};
  if (cache->store == IN_REPLACEMENT)
    for (const struct burst_line *line = burst->lines; line < end; line++)
      cache->replacement.is_repeated[line->rank] = line->first != line->last;
}

bool cache_clean(struct cache *cache, uint64_t line) {
  if (cache->store == IN_SETS)
    return sets_clean(&cache->sets, line);
  return cache->store == IN_LISTS ? lists_clean(&cache->lists, line)
                                  : replacement_clean(&cache->replacement, line);
}

bool cache_invalidate(struct cache *cache, uint64_t line) {
  recency_invalidate(&cache->recency, line);
  if (cache->store == IN_SETS)
    return sets_invalidate(&cache->sets, line);
  return cache->store == IN_LISTS ? lists_invalidate(&cache->lists, line)
                                  : replacement_invalidate(&cache->replacement, line);
}
