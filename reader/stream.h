/* One chunk of rows at a time, from its compressed body to batches. */
#ifndef MP_READER_STREAM_H
#define MP_READER_STREAM_H

#include "reader/seek.h"
#include "reader/source.h"
#include "trace/expand/decoder.h"

#include <zstd.h>

/* What streams that take turns can share. */
struct mp_scratch {
  ZSTD_DCtx *zstd;
  struct mp_call_tree *call_tree; /* for the expanders of the streams that are loaded, or NULL */
  struct mp_chunk chunk;
  struct mp_decoder_scratch decoding;
};

/* Returns NULL if there is no memory. */
struct mp_scratch *mp_scratch_new(void);
void mp_scratch_free(struct mp_scratch *scratch);

/* Large, and ready for use when zeroed. */
struct mp_stream {
  uint64_t offset;     /* of its chunk */
  struct mp_clip clip; /* its user's, for the chunk that is loaded next */
  bool has_end;        /* the chunk says how many instructions there are by then: */
  uint64_t end;
  uint32_t row_group;      /* under a clip: the one at hand, counted from 1 in the chunk */
  uint32_t last_row_group; /* its user's: the chunk ends before that one, unless it is 0 */
  /* Its user's, if the thread's earlier chunks can be read again. */
  struct mp_walk *walk;
  const struct mp_chunk_place *first_place;
  uint8_t judgements[MP_SHAPES_MAX]; /* of catch_up.c, by shape */
  struct mp_expander expander;
  struct mp_decoder decoder;
  struct mp_plans plans;
  struct mp_moves moves;
  uint8_t row_groups[MP_ROW_GROUPS_BYTES_MAX];
};

/* Begins the scratch's chunk. The expander keeps its progress. */
bool mp_stream_load(struct mp_stream *stream, struct mp_scratch *scratch,
                    struct mp_program *program, struct memprof_error *error);

/* Makes the expander ready. Returns false at the chunk's end too, with no error. */
bool mp_stream_ready(struct mp_stream *stream, struct mp_scratch *scratch,
                     struct memprof_error *error);

/* In place of that: decodes a row group as mp_decoder_next does, and adds it to an outline. */
bool mp_stream_decode_outlined(struct mp_stream *stream, struct mp_scratch *scratch,
                               struct mp_outline *outline);

#define MP_MISCOUNTED "its rows do not have the instructions that it states"

/* Whether all that has been decoded of the chunk made sense. */
bool mp_stream_is_sound(const struct mp_stream *stream, struct memprof_error *error);

#endif
