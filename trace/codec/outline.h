/* Sums up row groups, so that a reader can pass over them. */
#ifndef MP_TRACE_CODEC_OUTLINE_H
#define MP_TRACE_CODEC_OUTLINE_H

#include "trace/codec/row_group.h"
#include "trace/format/chunk.h"

/* That of no rows. */
#define MP_EMPTY_OUTLINE ((struct mp_outline){.flags = MP_OUTLINE_KNOWN})

/* A row group adds its paths, and then the series of each member that has rows. */
void mp_outline_add_paths(struct mp_outline *outline, const struct mp_index *index,
                          const struct mp_window *window);
void mp_outline_add_columns(struct mp_outline *outline, struct mp_columns *columns,
                            const struct mp_window *window);

#endif
