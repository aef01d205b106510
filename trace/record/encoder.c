#include "trace/record/encoder.h"

#include "trace/record/compressor.h"
#include "trace/stats/tally.h"

/* A chunk ends after this many words of rows, so that readers have work to share. */
enum { CHUNK_WORDS = 64 * MP_BUFFER_WORDS };

/* Each take goes through all shapes of its chunk. Under a fast timer, whose signals cause two takes
 * each, that could use up the whole period. So many visits cost about as much as a new chunk. */
enum { SPARE_VISITS = 1 << 15 };

struct mp_encoder *mp_encoder_new(const struct mp_recording *recording) {
  struct mp_encoder *encoder = mp_pages_new(sizeof *encoder);
  if (!encoder)
    return NULL;
  encoder->index.program = recording->program;
  if ((recording->sink && !(encoder->compressor = mp_compressor_new())) ||
      (recording->shadow && !(encoder->tally = mp_tally_new(recording->shadow)))) {
    mp_encoder_free(encoder);
    return NULL;
  }
  return encoder;
}

void mp_encoder_free(struct mp_encoder *encoder) {
  if (encoder)
    mp_compressor_free(encoder->compressor);
  mp_pages_free(encoder, sizeof *encoder);
}

void mp_encoder_begin_chunk(struct mp_encoder *encoder) {
  static _Atomic uint64_t chunks;
  encoder->chunk = atomic_fetch_add(&chunks, 1) + 1;
  encoder->chunk_words = encoder->shapes_visited = encoder->staged = 0;
  encoder->outline = MP_EMPTY_OUTLINE;
  mp_history_forget(&encoder->history, &encoder->index);
}

void mp_encoder_drain(struct mp_encoder *encoder, const struct mp_window *window, unsigned parts,
                      uint8_t *staging) {
  struct mp_index *index = &encoder->index;
  struct mp_tally *tally = parts & MP_DRAIN_STATISTICS ? encoder->tally : NULL;
  bool stages = parts & MP_DRAIN_TRACE && encoder->compressor, whole = mp_window_is_whole(window);
  uint8_t *out = staging + encoder->staged;
  if (stages) {
    out = mp_encode_paths(&encoder->history, index, window, out);
    mp_outline_add_paths(&encoder->outline, index, window);
  }
  for (uint32_t member = 1; member <= index->fragments.count; member++) {
    if (!index->members[member].count)
      continue;
    mp_columns_open(&encoder->columns, index, member);
    mp_columns_gather(&encoder->columns);
    if (stages) {
      out = mp_encode_operands(&encoder->history, &encoder->columns, out);
      mp_outline_add_columns(&encoder->outline, &encoder->columns, window);
    }
    if (tally && whole)
      mp_tally_columns(tally, &encoder->columns);
  }
  if (tally && !whole)
    mp_tally_window(tally, index, window, &encoder->store);
  encoder->staged = (uint64_t)(out - staging);
}

bool mp_encoder_is_chunk_due(const struct mp_encoder *encoder) {
  return encoder->staged + mp_row_group_bytes_max(&encoder->history, &encoder->index) >
             MP_ROW_GROUPS_BYTES_MAX ||
         encoder->index.headers.count > MP_SHAPES_KEPT || encoder->chunk_words >= CHUNK_WORDS ||
         encoder->shapes_visited > encoder->chunk_words + SPARE_VISITS ||
         (encoder->compressor && mp_compressor_has_enough(encoder->compressor, encoder->staged));
}
