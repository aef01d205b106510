#include "trace/record/staging.h"

#include "trace/format/chunk.h"
#include "trace/record/budget.h"
#include "trace/record/queue.h"

#include <string.h>

/* `size` is that of the frame, or 0 if it could not be made. */
static void write_staged(struct mp_recorder *recorder, struct mp_compressed *body, size_t size) {
  struct mp_slot_state *state = &recorder->state;
  const struct mp_recording *recording = recorder->recording;
  struct mp_moment now = recording->now();
  body->fixed = (struct mp_rows_chunk){(uint32_t)state->thread, (uint32_t)state->sequence,
                                       now.ticks, now.nanoseconds, recorder->outline};
  body->fixed.outline.checksum = mp_outline_checksum(&body->fixed);
  if (size && mp_write_chunk(recording->sink, MP_CHUNK_ROWS, body, sizeof body->fixed + size)) {
    state->sequence++;
  } else {
    recorder->refused = true;
    mp_staging_lose(recorder, mp_staged_accesses(recording->program, recorder->slot));
  }
  state->staged = recorder->chunk = 0;
  mp_staging_commit(recorder);
}

void mp_staging_flush(struct mp_recorder *recorder, struct mp_encoder *encoder) {
  recorder->chunk = 0;
  if (!recorder->state.staged)
    return;
  struct mp_compressed *body = mp_compressor_room(encoder->compressor);
  write_staged(
      recorder, body,
      mp_compress(encoder->compressor, recorder->slot->staging, recorder->state.staged, body));
}

void mp_staging_join(struct mp_recorder *recorder, struct mp_encoder *encoder) {
  if (recorder->chunk && recorder->chunk == encoder->chunk &&
      recorder->state.staged == encoder->staged && !mp_encoder_is_chunk_due(encoder))
    return;
  mp_staging_flush(recorder, encoder);
  mp_encoder_begin_chunk(encoder);
  recorder->chunk = encoder->chunk;
}

void mp_staging_drain(struct mp_recorder *recorder, struct mp_encoder *encoder,
                      const struct mp_window *window, unsigned parts) {
  if (recorder->refused && parts & MP_DRAIN_TRACE) {
    mp_staging_lose(recorder,
                    window->cuts ? window->kept : mp_budget_count(&encoder->index, window->done));
    parts &= ~(unsigned)MP_DRAIN_TRACE;
  }
  mp_encoder_drain(encoder, window, parts, recorder->slot->staging);
  recorder->state.staged = encoder->staged;
  recorder->outline = encoder->outline;
}

/* Returns false if the row group does not follow on from what is staged. */
static bool stage(struct mp_recorder *recorder, struct mp_encoder *encoder,
                  const struct mp_result *result) {
  struct mp_slot_state *state = &recorder->state;
  if (!result->size)
    return true;
  if (!result->offset) {
    mp_staging_flush(recorder, encoder);
    recorder->chunk = result->chunk;
  }
  if (recorder->refused || recorder->chunk != result->chunk || state->staged != result->offset)
    return false;
  memcpy(recorder->slot->staging + state->staged, result->row_group, result->size);
  state->staged += result->size;
  recorder->outline = result->outline;
  return true;
}

/* Returns the parts of the drain that are left to do. */
static unsigned use_result(struct mp_recorder *recorder, struct mp_encoder *encoder,
                           const struct mp_result *result) {
  if (result->has_log && result->is_counted)
    mp_tally_replay(encoder->tally, &result->log);
  return (result->is_counted ? 0 : MP_DRAIN_STATISTICS) |
         (stage(recorder, encoder, result) ? 0 : MP_DRAIN_TRACE);
}

static void drain_queued(struct mp_recorder *recorder, struct mp_encoder *encoder, unsigned parts) {
  uint64_t number = recorder->state.first_buffer;
  uint32_t words = mp_queue_job(recorder->queue, number)->words;
  mp_staging_join(recorder, encoder);
  if (mp_index_scan(&encoder->index, mp_ring_buffer(recorder->queue->ring, number), 0, words) <
      words) {
    recorder->is_spoilt = true;
    mp_staging_lose(recorder, 1);
  }
  if (encoder->index.row_count)
    mp_staging_drain(recorder, encoder, &(struct mp_window){0}, parts);
  encoder->chunk_words += words;
}

/* Counts a buffer whose row group is staged already, and not committed. */
static void count_queued(struct mp_recorder *recorder, struct mp_encoder *encoder) {
  uint64_t number = recorder->state.first_buffer;
  mp_encoder_begin_chunk(encoder);
  mp_index_scan(&encoder->index, mp_ring_buffer(recorder->queue->ring, number), 0,
                mp_queue_job(recorder->queue, number)->words);
  mp_encoder_drain(encoder, &(struct mp_window){0}, MP_DRAIN_STATISTICS, encoder->staging);
}

void mp_staging_collect(struct mp_recorder *recorder, struct mp_encoder *encoder) {
  uint64_t number = recorder->state.first_buffer;
  struct mp_result *result = mp_queue_result(recorder->queue, number);
  unsigned left = MP_DRAIN_TRACE | MP_DRAIN_STATISTICS;
  if (mp_queue_take_back(recorder->queue, number) && result->is_whole)
    left = use_result(recorder, encoder, result);
  if (left & MP_DRAIN_TRACE)
    drain_queued(recorder, encoder, left);
  else if (left)
    count_queued(recorder, encoder);
  recorder->state.first_buffer++;
  mp_staging_commit(recorder);
  if (!(left & MP_DRAIN_TRACE) && result->compressed)
    write_staged(recorder, &result->body, result->compressed);
}
