/* Cuts an access or a copy into its touches of 64-byte lines, in the order that they are made. */
#ifndef MP_REPORT_DUMP_LINES_H
#define MP_REPORT_DUMP_LINES_H

#include "report/engine/copies.h"

struct line_cutter {
  const struct memprof_access *first;
  bool is_copy;
  struct copy_progress progress;
};

/* `end` is that of the batch. */
static inline struct line_cutter lines_of(const struct memprof_access *access,
                                          const struct memprof_access *end) {
  return (struct line_cutter){.first = access, .is_copy = copy_begins(access, end)};
}

static inline bool lines_remain(const struct line_cutter *cutter) {
  return cutter->is_copy ? !copy_is_done(cutter->first, cutter->progress)
                         : cutter->progress.done[0] < cutter->first->size;
}

/* Gives the next touch as an access. */
static inline struct memprof_access lines_take(struct line_cutter *cutter) {
  size_t side = cutter->is_copy ? copy_side(cutter->first, cutter->progress, PIECES_BLOCK) : 0;
  struct memprof_access touch = cutter->first[side];
  uint64_t *done = &cutter->progress.done[side];
  touch.address += *done;
  touch.size = pieces_in_block(touch.address, touch.size - *done);
  *done += touch.size;
  return touch;
}

/* The access after those that it cuts. */
static inline const struct memprof_access *lines_end(const struct line_cutter *cutter) {
  return cutter->first + 1 + cutter->is_copy;
}

#endif
