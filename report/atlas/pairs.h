/* Which source lines use which objects, and how much. Zeroed, it is empty. */
#ifndef MP_REPORT_ATLAS_PAIRS_H
#define MP_REPORT_ATLAS_PAIRS_H

#include "report/model/describe.h"
#include "report/model/objects.h"
#include "report/util/map.h"

struct pair {
  uint32_t place, object;
  uint64_t accesses[2]; /* reads, writes */
};

struct pairs {
  ARRAY(struct pair) list;
  struct places places;
  struct map numbers;      /* a place and an object -> 1 + the pair's number */
  ARRAY(uint32_t) by_site; /* of the trace being read: 1 + the number of its last pair */
};

uint32_t pairs_number(struct pairs *pairs, const memprof_trace *trace, uint32_t site,
                      uint32_t object);
void pairs_end_trace(struct pairs *pairs);
void pairs_free(struct pairs *pairs);

/* Sets "pairs" to up to `limit` of {id, function, file, line, object, reads, writes}, the busiest
 * first. */
void pairs_describe(const struct pairs *pairs, const struct objects *objects, size_t limit,
                    json_object *result);

#endif
