#include "trace/record/budget.h"

#include "trace/format/term.h"

#include <string.h>

bool mp_budget_number(struct mp_live *live, struct mp_slot_state *state, uint64_t count) {
  uint64_t from = atomic_fetch_add(&live->position, count);
  uint64_t to = from + count;
  uint64_t first_kept = mp_min(mp_max(from, live->first), to);
  state->numbered += count;
  state->skipped += first_kept - from;
  state->kept += mp_max(mp_min(to, live->end), first_kept) - first_kept;
  if (live->first && from <= live->first)
    state->cuts |= MP_CUT_FRONT;
  if (to >= live->end)
    state->cuts |= MP_CUT_BACK;
  return to > live->first && to <= live->end;
}

uint64_t mp_budget_count(const struct mp_index *index, uint64_t done) {
  uint64_t accesses = 0;
  for (uint32_t i = 0; i < index->row_count; i++, done = 0) {
    mp_entry entry = index->entries[i];
    accesses += mp_row_count(mp_index_code(index, entry), index->rows + mp_entry_offset(entry),
                             mp_index_header(index, entry) & ~done)
                    .accesses;
  }
  return accesses;
}

static uint64_t *copy_row(uint64_t *out, const struct mp_index *index, uint32_t row) {
  uint64_t header = mp_index_header(index, index->entries[row]);
  memcpy(out, index->rows + mp_entry_offset(index->entries[row]), header & MP_ROW_BYTES_MASK);
  *out = header;
  return out + mp_row_words(header);
}

uint32_t mp_budget_keep_events(const struct mp_index *index, uint64_t done, uint64_t *out) {
  const uint32_t none = UINT32_MAX;
  uint64_t *end = out;
  uint32_t stamp = none;
  uint32_t payload_rows = 0;
  for (uint32_t i = done != 0; i < index->row_count; i++) {
    uint32_t fragment = mp_row_fragment(mp_index_header(index, index->entries[i]));
    if (mp_index_code(index, index->entries[i])->events) {
      if (stamp != none)
        end = copy_row(end, index, stamp);
      for (uint32_t row = i - payload_rows; row <= i; row++)
        end = copy_row(end, index, row);
      stamp = none;
    }
    stamp = fragment <= MP_BUILTIN_CLOSE ? i : stamp;
    payload_rows = fragment == MP_BUILTIN_PAYLOAD ? payload_rows + 1 : 0;
  }
  return (uint32_t)((stamp != none ? copy_row(end, index, stamp) : end) - out);
}
