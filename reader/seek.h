/* Which chunks and row groups a reading of some threads' stretches can pass over. */
#ifndef MP_READER_SEEK_H
#define MP_READER_SEEK_H

#include "reader/api/narrowing.h"
#include "trace/codec/outline.h"
#include "trace/expand/expand.h"

/* Events after a stretch matter only to other threads, and so only in merged order. */
struct mp_clip mp_clip_for(const struct mp_narrowing *narrowing, uint32_t thread, bool is_merged);

/* If the rows that follow `progress` are not needed, moves it past them and returns true. */
bool mp_pass_over(const struct mp_clip *clip, const struct mp_outline *rows,
                  struct mp_progress *progress);

#endif
