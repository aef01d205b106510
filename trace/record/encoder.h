/* The working memory of a drain, and the stages that use it. An encoder belongs to no thread: it
 * goes on with a chunk for as long as it gets that chunk's buffers one after another. */
#ifndef MP_TRACE_RECORD_ENCODER_H
#define MP_TRACE_RECORD_ENCODER_H

#include "trace/codec/outline.h"
#include "trace/expand/expand.h"
#include "trace/record/recording.h"

/* What to do with a buffer's rows; a set. */
enum mp_drain_part { MP_DRAIN_TRACE = 1, MP_DRAIN_STATISTICS = 2 };

struct mp_encoder {
  /* The pool's. */
  struct mp_encoder *older;
  _Atomic bool is_lent;
  _Atomic uint64_t last_loan; /* 0 if nobody would miss its chunk */

  struct mp_tally *tally;           /* NULL for no statistics */
  struct mp_compressor *compressor; /* NULL for no trace */
  uint64_t chunk;                   /* the one that it goes on with; unique in the process, or 0 */
  uint64_t chunk_words;
  uint64_t shapes_visited; /* by all takes for the chunk */
  uint64_t staged;
  struct mp_outline outline; /* of what is staged */
  struct mp_history history;
  struct mp_index index;
  struct mp_batch_store store;
  struct mp_columns columns;
  union { /* nothing is queued under a skip or a limit */
    uint64_t events[MP_BUFFER_WORDS];
    uint8_t staging[MP_ROW_GROUPS_BYTES_MAX]; /* of a chunk of queued buffers */
  };
};

/* Returns NULL if there is no memory. Its tally belongs to the shadow, and outlives it. */
struct mp_encoder *mp_encoder_new(const struct mp_recording *recording);
void mp_encoder_free(struct mp_encoder *encoder);

void mp_encoder_begin_chunk(struct mp_encoder *encoder);

/* Drains the rows in the index. Their row group goes after the `staged` bytes of `staging`. */
void mp_encoder_drain(struct mp_encoder *encoder, const struct mp_window *window, unsigned parts,
                      uint8_t *staging);

/* Whether the chunk must end before the next buffer, or had better. */
bool mp_encoder_is_chunk_due(const struct mp_encoder *encoder);

#endif
