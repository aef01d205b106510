/* Turns accesses into the traffic that they cause behind some levels of cache. */
#ifndef MP_REPORT_CACHE_TRAFFIC_H
#define MP_REPORT_CACHE_TRAFFIC_H

#include "report/cache/foresight.h"

#include <memprof/trace.h>

enum transfer_kind {
  TRANSFER_MISS, /* a line is fetched, as the program reads it */
  TRANSFER_FILL, /* ... as the program writes it, or an inner level writes it back */
  TRANSFER_WRITE_BACK
};

/* What a struct memprof_access cannot say of a transfer. */
struct transfer {
  enum transfer_kind kind;
  uint64_t wanted; /* the byte of the line that was asked for; of a write-back, its first */
};

struct traffic;

/* From L1 outwards, for the run that the foresight has begun. With no level, returns NULL. */
struct traffic *traffic_new(const struct geometry *levels, unsigned count,
                            struct foresight *foresight);
void traffic_free(struct traffic *traffic);

/* Feed a batch, then take batches until there are none. Each miss, even of a write, comes as a read
 * of its line. Any write-back follows as a write, in the same batch, with the site and instruction
 * of the access that caused it. */
void traffic_feed(struct traffic *traffic, const struct memprof_batch *batch);
const struct memprof_batch *traffic_take(struct traffic *traffic);

/* One for each access of the batch that was taken last. */
const struct transfer *traffic_transfers(const struct traffic *traffic);

/* Whether ranges caused the batch that was taken last. They cause all of it or none. */
bool traffic_is_of_ranges(const struct traffic *traffic);

/* How many lines the last level has been asked for. */
uint64_t traffic_requests(const struct traffic *traffic);

#endif
