/* Reading only a stretch of a thread's instructions. */
#ifndef MP_TRACE_EXPAND_CLIP_H
#define MP_TRACE_EXPAND_CLIP_H

#include "trace/base/bytes.h"

/* The instructions from `first`, counted from 0, up to but without `end`. */
struct mp_clip {
  uint64_t first, end;
  bool is_set; /* otherwise the rest means nothing */
  /* What is still needed of the rows outside. Nothing passing ever is. */
  uint8_t events_before, events_after; /* of enum mp_outline_flag */
  bool calls_before;
};

/* `count` is as in memprof_access: the instructions so far, this one included. */
static inline bool mp_clip_holds(const struct mp_clip *clip, uint64_t count) {
  return (count > clip->first || !clip->first) && count <= clip->end;
}

/* Of rows that begin after `from` instructions and end after `to`. Some of their accesses may be
 * those of the instruction before, such as what a call has done. */
static inline bool mp_clip_misses(const struct mp_clip *clip, uint64_t from, uint64_t to) {
  return (clip->first && to <= clip->first) || from > clip->end;
}

static inline bool mp_clip_covers(const struct mp_clip *clip, uint64_t from, uint64_t to) {
  return mp_clip_holds(clip, from) && to <= clip->end;
}

static inline uint64_t mp_clip_overlap(const struct mp_clip *clip, uint64_t from, uint64_t to) {
  from = mp_max(from, clip->first);
  return mp_max(mp_min(to, clip->end), from) - from;
}

#endif
