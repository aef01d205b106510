/* The structs that each object holds, and how much each of their members is used. Zeroed, it is
 * empty. */
#ifndef MP_REPORT_ATLAS_CONTENTS_H
#define MP_REPORT_ATLAS_CONTENTS_H

#include "report/model/describe.h"
#include "report/model/members.h"
#include "report/model/objects.h"
#include "report/util/map.h"

/* One type in one object. */
struct content {
  uint32_t object;
  json_object *layout;
  uint64_t accesses;
  uint64_t (*by_member)[2]; /* reads, writes */
};

struct contents {
  ARRAY(struct content) list;
  struct keys keys;
  /* Of the trace being read. */
  const memprof_trace *trace;
  struct typed_globals globals;
  struct map numbers; /* an object and a type -> 1 + their place in `list` */
};

void contents_begin_trace(struct contents *contents, const memprof_trace *trace);
void contents_end_trace(struct contents *contents);
void contents_free(struct contents *contents);

/* Counts the access `times` for each member that it covers. */
void contents_count(struct contents *contents, uint32_t object, const struct memprof_access *access,
                    uint64_t times);

/* Sets "types": [{object, name, file, line, size, accesses, fields [{name, offset, size, reads,
 * writes}]}], the busiest first. */
void contents_describe(const struct contents *contents, const struct objects *objects,
                       json_object *result);

#endif
