#include "reader/stream.h"

#include "reader/catch_up.h"

#include <stdlib.h>

struct mp_scratch *mp_scratch_new(void) {
  struct mp_scratch *scratch = mp_pages_new(sizeof *scratch);
  if (scratch && (scratch->zstd = ZSTD_createDCtx()))
    return scratch;
  mp_scratch_free(scratch);
  return NULL;
}

void mp_scratch_free(struct mp_scratch *scratch) {
  if (!scratch)
    return;
  ZSTD_freeDCtx(scratch->zstd);
  free(scratch->chunk.body);
  mp_pages_free(scratch, sizeof *scratch);
}

bool mp_stream_load(struct mp_stream *stream, struct mp_scratch *scratch,
                    struct mp_program *program, struct memprof_error *error) {
  const struct mp_chunk *chunk = &scratch->chunk;
  size_t fixed = sizeof(struct mp_rows_chunk);
  size_t size = ZSTD_decompressDCtx(scratch->zstd, stream->row_groups, sizeof stream->row_groups,
                                    chunk->body + fixed, chunk->size - fixed);
  if (ZSTD_isError(size))
    return mp_fail_chunk(error, chunk->offset, "it does not decompress within the format's limit");
  struct mp_index *index = &stream->decoder.index;
  stream->offset = chunk->offset;
  const struct mp_outline *outline = &((const struct mp_rows_chunk *)chunk->body)->outline;
  stream->has_end = outline->flags & MP_OUTLINE_KNOWN;
  stream->end = stream->expander.progress.instruction + outline->instructions;
  stream->row_group = 0;
  memset(stream->judgements, 0, index->headers.count + 1);
  index->program = program;
  index->row_count = 0;
  mp_decoder_begin(&stream->decoder, stream->row_groups, size);
  mp_plans_forget(&stream->plans);
  stream->expander.index = index;
  stream->expander.plans = &stream->plans;
  stream->moves.count = 0;
  stream->expander.moves = &stream->moves;
  stream->expander.call_tree = scratch->call_tree;
  stream->expander.clip.is_set = false;
  mp_expander_begin(&stream->expander, &(struct mp_window){0});
  return true;
}

bool mp_stream_is_sound(const struct mp_stream *stream, struct memprof_error *error) {
  return !stream->decoder.in.bad || mp_fail_chunk(error, stream->offset, "its rows make no sense");
}

bool mp_stream_decode_outlined(struct mp_stream *stream, struct mp_scratch *scratch,
                               struct mp_outline *outline) {
  struct mp_decoder *decoder = &stream->decoder;
  struct mp_columns *columns = &scratch->decoding.columns;
  if (!mp_decoder_next_paths(decoder))
    return false;
  mp_outline_add_paths(outline, &decoder->index, &decoder->window);
  for (uint32_t member = 0; mp_decoder_next_fragment(decoder, columns, &member);) {
    mp_outline_add_columns(outline, columns, &decoder->window);
    mp_columns_scatter(columns);
  }
  return !decoder->in.bad;
}

/* Within a chunk that is decoded anyway, calls are followed throughout. */
static bool decode_clipped(struct mp_stream *stream, struct mp_scratch *scratch) {
  struct mp_expander *x = &stream->expander;
  struct mp_clip clip = stream->clip;
  clip.calls_before |= x->call_tree != NULL;
  struct mp_outline outline;
  do {
    outline = MP_EMPTY_OUTLINE;
    bool is_over = (x->progress.is_past && !clip.events_after) ||
                   ++stream->row_group == stream->last_row_group;
    stream->has_end &= !is_over;
    if (is_over || !mp_stream_decode_outlined(stream, scratch, &outline))
      return false;
  } while (mp_pass_over(&clip, &outline, &x->progress));
  uint64_t from = x->progress.instruction;
  x->clip = clip;
  x->clip.is_set = !(outline.flags & MP_OUTLINE_KNOWN) ||
                   !mp_clip_covers(&clip, from, from + outline.instructions);
  return true;
}

static void end_chunk(struct mp_stream *stream, struct memprof_error *error) {
  stream->decoder.index.row_count = 0;
  mp_expander_begin(&stream->expander, &(struct mp_window){0});
  if (mp_stream_is_sound(stream, error) && stream->has_end &&
      stream->end != stream->expander.progress.instruction)
    mp_fail_chunk(error, stream->offset, MP_MISCOUNTED);
}

bool mp_stream_ready(struct mp_stream *stream, struct mp_scratch *scratch,
                     struct memprof_error *error) {
  struct mp_decoder *decoder = &stream->decoder;
  while (!mp_expander_ready(&stream->expander)) {
    if (!(stream->clip.is_set ? decode_clipped(stream, scratch)
                              : mp_decoder_next(decoder, &scratch->decoding))) {
      end_chunk(stream, error);
      return false;
    }
    mp_plans_update(&stream->plans, &decoder->index);
    if (stream->expander.call_tree)
      mp_moves_update(&stream->moves, &decoder->index, &stream->plans);
    if (stream->expander.call_tree && stream->expander.progress.lost.are_lost &&
        !mp_catch_up_if_needed(stream, error))
      return false;
    mp_expander_begin(&stream->expander, &decoder->window);
  }
  return true;
}
