#include "reader/catch_up.h"

#include "common/system_headers.h"
#include "reader/walk.h"

enum judgement { UNJUDGED, STANDS_ALONE, LEANS };

/* Whether a search for the user's frame would go on past this place. */
static bool is_passed(const struct mp_table *table, uint32_t location) {
  for (uint32_t next = location + 1; next; next = table->locations[next - 1].inlined_at) {
    const struct mp_location *at = &table->locations[next - 1];
    if (!(at->flags & (MP_LOCATION_WRAPPER | MP_LOCATION_SYSTEM)) &&
        !mp_is_in_system_folder(table->strings + at->file))
      return false;
  }
  return true;
}

/* An instrumented allocator tells of its own call, and the block is its caller's. */
static bool is_allocators_own(const struct mp_table *table, const struct mp_op *op) {
  const char *name = table->strings + op->detail;
  return op->kind == MEMPROF_ALLOCATE &&
         !strncmp(table->strings + table->locations[op->location].function, name, strlen(name));
}

static bool leans_on_callers(const struct mp_code *code) {
  const struct mp_table *table = &code->module->table;
  for (const struct mp_node *node = code->nodes; node < code->nodes + code->node_count; node++)
    if (node->caller && is_passed(table, table->callers[node->caller - 1].location))
      return true;
  for (const struct mp_op *op = code->ops; op < code->ops + code->op_count; op++)
    if (is_passed(table, op->location) || is_allocators_own(table, op))
      return true;
  return false;
}

static bool leans(struct mp_stream *stream, mp_entry entry) {
  uint8_t *judgement = &stream->judgements[mp_entry_shape(entry)];
  if (*judgement == UNJUDGED)
    *judgement =
        leans_on_callers(mp_index_code(&stream->decoder.index, entry)) ? LEANS : STANDS_ALONE;
  return *judgement == LEANS;
}

static bool allocates(const struct mp_code *code) {
  for (uint32_t i = 0; i < code->op_count; i++)
    if (code->ops[i].kind == MEMPROF_ALLOCATE || code->ops[i].kind == MEMPROF_POOL_ALLOCATE)
      return true;
  return false;
}

/* Counts the known frames, erring low where a move is unusual. */
static bool needs_lost_calls(struct mp_stream *stream) {
  const struct mp_index *index = &stream->decoder.index;
  struct mp_lost_calls *lost = &stream->expander.progress.lost;
  const bool is_whole = !stream->decoder.window.done;
  for (const mp_entry *entry = index->entries; entry < index->entries + index->row_count; entry++) {
    const struct mp_move *move = &stream->moves.by_shape[mp_entry_shape(*entry)];
    if (move->flags & ~(MP_MOVE_ENTER | MP_MOVE_LEAVE | MP_MOVE_STAY) || move->landing ||
        (!is_whole && entry == index->entries))
      lost->depth = lost->knows_innermost = 0;
    lost->depth += move->flags & MP_MOVE_ENTER && lost->knows_innermost;
    if (!move->caller) {
      if (!lost->depth && !lost->knows_innermost && allocates(mp_index_code(index, *entry)))
        return true;
      continue;
    }
    if (!lost->depth && leans(stream, *entry))
      return true;
    lost->knows_innermost = move->flags & MP_MOVE_LEAVE
                                ? lost->depth != 0
                                : lost->knows_innermost || !(move->flags & MP_MOVE_STAY);
    lost->depth -= move->flags & MP_MOVE_LEAVE && lost->depth;
  }
  return false;
}

static bool follow_chunk(struct mp_stream *replay, struct mp_scratch *scratch, struct mp_walk *walk,
                         uint64_t offset, struct memprof_error *error) {
  if (!mp_walk_at(walk, offset, &scratch->chunk, error) ||
      !mp_stream_load(replay, scratch, walk->program, error))
    return false;
  while (mp_stream_ready(replay, scratch, error))
    mp_expander_fill(&replay->expander, &scratch->decoding.store);
  return !error->status;
}

/* Reads the thread from its start, up to the stream's row group. */
static bool follow_all(struct mp_stream *stream, struct mp_stream *replay,
                       struct mp_scratch *scratch, struct memprof_error *error) {
  scratch->call_tree = stream->expander.call_tree;
  replay->clip = (struct mp_clip){UINT64_MAX, UINT64_MAX, .is_set = true, .calls_before = true};
  for (const struct mp_chunk_place *place = stream->first_place;; place = place->next) {
    replay->last_row_group = place->offset == stream->offset ? stream->row_group : 0;
    if (!follow_chunk(replay, scratch, stream->walk, place->offset, error))
      return false;
    if (replay->last_row_group)
      break;
  }
  stream->expander.progress.calls = replay->expander.progress.calls;
  stream->expander.progress.lost = (struct mp_lost_calls){.is_caught_up = true};
  return true;
}

bool mp_catch_up_if_needed(struct mp_stream *stream, struct memprof_error *error) {
  if (!stream->walk || !stream->clip.events_before || !needs_lost_calls(stream))
    return true;
  struct mp_scratch *scratch = mp_scratch_new();
  struct mp_stream *replay = mp_pages_new(sizeof *replay);
  bool done =
      scratch && replay ? follow_all(stream, replay, scratch, error) : mp_fail_memory(error);
  mp_pages_free(replay, sizeof *replay);
  mp_scratch_free(scratch);
  return done;
}
