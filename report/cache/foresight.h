/* What the levels with the policy `opt` know of one trace. Each needs a *rehearsal*: a run of the
 * levels up to it, in which it only notes what it is asked for. That depends on the levels before
 * it and on none behind, so they are rehearsed from L1 outwards.
 *
 *     do {
 *       count = foresight_begin(&foresight, &levels);
 *       ... run the trace through `count` levels, made by foresight_new_cache ...
 *     } while (foresight_repeats(&foresight, &error));
 */
#ifndef MP_REPORT_CACHE_FORESIGHT_H
#define MP_REPORT_CACHE_FORESIGHT_H

#include "report/cache/cache.h"
#include "report/cache/future.h"

/* Zeroed, it knows nothing. It must not be moved. */
struct foresight {
  bool is_rehearsing;
  unsigned known, running; /* numbers of levels */
  struct future_file file;
  ARRAY(struct future *) futures[GEOMETRY_MAX_LEVELS]; /* by core */
};

/* Returns how many levels the next run is to have, and sets `is_rehearsing`. */
unsigned foresight_begin(struct foresight *foresight, const struct geometry_levels *levels);

/* For that run. A shared level has core 0. */
struct cache *foresight_new_cache(struct foresight *foresight, const struct geometry *geometry,
                                  uint32_t core);

/* Ends a run, and returns whether it was a rehearsal. A failure gives false, and sets `error`. */
bool foresight_learn(struct foresight *foresight, struct memprof_error *error);

/* Leaves it zeroed. */
void foresight_forget(struct foresight *foresight);

/* As foresight_learn, but forgets all once no further run is needed. */
bool foresight_repeats(struct foresight *foresight, struct memprof_error *error);

#endif
