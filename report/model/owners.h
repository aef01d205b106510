/* Which object an address belongs to, as a trace goes by. */
#ifndef MP_REPORT_MODEL_OWNERS_H
#define MP_REPORT_MODEL_OWNERS_H

#include "report/model/objects.h"
#include "report/model/ranges.h"
#include "report/util/map.h"

/* For one pass over a trace in merged order. It must not be moved. */
struct owners {
  struct objects *objects;
  const memprof_trace *trace;
  uint64_t depth;
  struct ranges ranges;
  /* The blocks of pools lie over all else. Beside them, a range is seen only in part. */
  bool has_pools;
  struct ranges pools;
  struct range seen;
  uint64_t seen_origin;
  struct map heap_objects;     /* a site and a call path -> the object of its blocks */
  const struct range **recent; /* by the low bits of a site: where its last access went */
  uint32_t site_mask;
  /* The user's: a new block is born at this time. */
  uint64_t now;
};

/* `depth` is as for heap_object. */
void owners_init(struct owners *owners, struct objects *objects, const memprof_trace *trace,
                 uint64_t depth);
void owners_free(struct owners *owners);

/* Takes in a batch's event, after its accesses. Returns the range, if the event began a block, a
 * stack, a variable or a named region; else NULL. */
const struct range *owners_follow(struct owners *owners, const struct memprof_batch *batch);

/* Whether owners_follow has anything to do. */
static inline bool owners_depend_on(enum memprof_kind kind) {
  return kind == MEMPROF_ALLOCATE || kind == MEMPROF_FREE || kind == MEMPROF_NAME ||
         kind == MEMPROF_STACK || kind == MEMPROF_THREAD_LOCAL || kind == MEMPROF_POOL_ALLOCATE ||
         kind == MEMPROF_POOL_FREE;
}

/* How many bytes, from its address on, such an event can give to another object. */
uint64_t owners_extent(struct owners *owners, const struct memprof_event *event);

/* The range or the gap that holds `address`. A gap lasts only until the next call. */
const struct range *owners_search(struct owners *owners, uint64_t address);

/* Where offsets count from, in what has just been found. */
uint64_t owners_origin(const struct owners *owners, const struct range *range);

/* Whether owners_find needs no search. */
static inline bool owners_know(const struct owners *owners, uint32_t site, uint64_t address) {
  return range_holds(owners->recent[site & owners->site_mask], address);
}

/* As owners_search. `site` only serves to find the answer sooner. */
static inline const struct range *owners_find(struct owners *owners, uint32_t site,
                                              uint64_t address) {
  const struct range **recent = &owners->recent[site & owners->site_mask];
  if (!range_holds(*recent, address))
    *recent = owners_search(owners, address);
  return *recent;
}

/* Gives the object of each access's first byte. */
void owners_name(struct owners *owners, const struct memprof_access *accesses, size_t count,
                 uint32_t *objects);

#endif
