#include "report/cache/foresight.h"

#include <stdlib.h>

unsigned foresight_begin(struct foresight *foresight, const struct geometry_levels *levels) {
  unsigned level = foresight->known;
  while (level < levels->count && levels->items[level].policy != POLICY_OPT)
    level++;
  foresight->is_rehearsing = level < levels->count;
  return foresight->running = level + foresight->is_rehearsing;
}

struct cache *foresight_new_cache(struct foresight *foresight, const struct geometry *geometry,
                                  uint32_t core) {
  if (geometry->policy != POLICY_OPT)
    return cache_new(geometry, core, NULL);
  struct future **future = ARRAY_AT(&foresight->futures[geometry->level], core);
  if (!*future)
    *future = future_new(&foresight->file);
  if ((*future)->is_known)
    future_rewind(*future);
  return cache_new(geometry, core, *future);
}

bool foresight_learn(struct foresight *foresight, struct memprof_error *error) {
  if (foresight->is_rehearsing) {
    const unsigned level = foresight->running - 1;
    for (size_t core = 0; core < foresight->futures[level].count; core++)
      if (foresight->futures[level].items[core])
        future_resolve(foresight->futures[level].items[core]);
    foresight->known = foresight->running;
  }
  if (foresight->file.error.status)
    *error = foresight->file.error;
  return foresight->is_rehearsing && !foresight->file.error.status;
}

void foresight_forget(struct foresight *foresight) {
  for (unsigned level = 0; level < GEOMETRY_MAX_LEVELS; level++) {
    for (size_t core = 0; core < foresight->futures[level].count; core++)
      future_free(foresight->futures[level].items[core]);
    free((void *)foresight->futures[level].items);
  }
  future_file_close(&foresight->file);
  *foresight = (struct foresight){0};
}

bool foresight_repeats(struct foresight *foresight, struct memprof_error *error) {
  bool repeats = foresight_learn(foresight, error);
  if (!repeats)
    foresight_forget(foresight);
  return repeats;
}
