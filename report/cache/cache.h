/* One cache: set associative, write-back, write-allocate, initially empty. It says why each miss
 * happened. Lines are given by number: address >> geometry_shift(geometry.line). */
#ifndef MP_REPORT_CACHE_CACHE_H
#define MP_REPORT_CACHE_CACHE_H

#include "report/cache/geometry.h"
#include "report/engine/burst.h"

enum cache_cause {
  CACHE_COLD,      /* the cache has never held the line */
  CACHE_COHERENCE, /* the line has been invalidated since its last use */
  CACHE_CAPACITY,  /* a fully associative LRU cache of the same size misses too */
  CACHE_CONFLICT,  /* ... does not */
  CACHE_MISS_CLASSES
};

struct cache;
struct future;

/* Each core has random numbers of its own. `future` is for POLICY_OPT: see foresight.h. */
struct cache *cache_new(const struct geometry *geometry, uint32_t core, struct future *future);
void cache_free(struct cache *cache);

enum { CACHE_MOST_REQUESTS = BURST_MOST_LINES };

/* Asks for the line that holds an address. It may stand for all the touches of a burst's line. */
struct cache_request {
  uint64_t address;
  uint32_t site;
  uint8_t rank; /* the place that its last touch has among those of the requests */
  union {
    uint8_t batch; /* in L1: the low bits of a burst_line's */
    uint8_t wait;  /* further out: that of the miss in L1 */
  };
  bool write;   /* its first touch is one */
  bool dirties; /* any is */
};

struct cache_miss {
  struct cache_request request;
  uint64_t victim; /* the start of the dirty line that had to go, if `writes_back` */
  uint8_t why;     /* an enum cache_cause */
  bool writes_back;
  uint8_t wait; /* an enum wait, which the hierarchy sets */
};

/* Announces up to CACHE_MOST_REQUESTS, which must all be served next, though some at a time. Unless
 * they are the lines of a burst, their ranks must be their order. */
void cache_begin(struct cache *cache, size_t count);

/* Lists the misses in order, and returns their number. `misses` must have room for `count`. */
size_t cache_serve(struct cache *cache, const struct cache_request *requests, size_t count,
                   struct cache_miss *misses);

/* A burst under these rules can be served line by line. */
void cache_ask_for_bursts(const struct geometry *geometry, struct burst_rules *rules);

/* Calls cache_begin, and makes the requests. */
void cache_begin_burst(struct cache *cache, const struct burst *burst,
                       struct cache_request requests[CACHE_MOST_REQUESTS]);

/* Takes a line as written back, and returns whether it was dirty. */
bool cache_clean(struct cache *cache, uint64_t line);

/* Drops a line that another cache writes, and returns whether it was held. */
bool cache_invalidate(struct cache *cache, uint64_t line);

#endif
