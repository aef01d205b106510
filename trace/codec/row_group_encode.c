/* The third stage of a drain: series into bytes that zstd finds repetitions in. */
#include "trace/codec/row_group.h"

#include <string.h>

/* Runs are the better coding for a series of at most FEW values, or with this many to a break. */
enum { FEW = 4, VALUES_PER_BREAK = 12 };

/* Shapes are stored by streak if there are this many rows to one. */
enum { ROWS_PER_STREAK = 6 };

static uint8_t *put_window(uint8_t *out, const struct mp_window *window) {
  out = mp_put(out, window->done);
  out = mp_put(out, window->cuts);
  return window->cuts ? mp_put(mp_put(out, window->skipped), window->kept) : out;
}

static uint8_t *put_shapes(uint8_t *restrict out, const struct mp_index *index) {
  const mp_entry *restrict entries = index->entries;
  size_t count = index->row_count;
  if (mp_shape_bytes(index) == 1) {
    for (size_t i = 0; i < count; i++)
      out[i] = (uint8_t)mp_entry_shape(entries[i]);
    return out + count;
  }
  for (size_t i = 0; i < count; i++) {
    uint16_t shape = (uint16_t)mp_entry_shape(entries[i]);
    memcpy(out + i * sizeof shape, &shape, sizeof shape);
  }
  return out + count * sizeof(uint16_t);
}

static uint8_t *put_streaks(uint8_t *out, const struct mp_index *index) {
  for (uint32_t first = 0, next = 1, end; first < index->row_count; first = end) {
    uint32_t shape = mp_entry_shape(index->entries[first]);
    while (next < index->streak_count &&
           mp_entry_shape(index->entries[index->streaks[next]]) == shape)
      next++;
    end = next < index->streak_count ? index->streaks[next] : index->row_count;
    out = mp_put(mp_put(out, shape), end - first);
  }
  return out;
}

uint8_t *mp_encode_paths(struct mp_history *history, const struct mp_index *index,
                         const struct mp_window *window, uint8_t *out) {
  out = put_window(out, window);
  out = mp_put(out, index->headers.count - history->shapes);
  while (history->shapes < index->headers.count) {
    uint64_t header = index->headers.keys[++history->shapes];
    out = mp_put(mp_put(out, mp_row_fragment(header)), header >> MP_ROW_FIRST_NODE_BIT);
  }
  bool streaks = index->streak_count && index->streak_count * ROWS_PER_STREAK <= index->row_count;
  out = mp_put(out, (uint64_t)index->row_count << 1 | streaks);
  return streaks ? put_streaks(out, index) : put_shapes(out, index);
}

static uint8_t *put_step(uint8_t *out, const struct mp_series *series, uint32_t i, unsigned shift) {
  int64_t step = (int64_t)(series->values[i] - series->values[i - 1]);
  return mp_put_signed(out, (uint64_t)(step >> shift));
}

static uint8_t *put_runs(uint8_t *out, const struct mp_series *series, unsigned shift) {
  for (uint32_t i = 1, end; i < series->count; i = end) {
    end = mp_series_next_break(series, i);
    out = mp_put(put_step(out, series, i, shift), end - i);
  }
  return out;
}

static bool suits_runs(const struct mp_series *series) {
  return series->count <= FEW || series->break_count * VALUES_PER_BREAK <= series->count;
}

static unsigned choose_coding(const struct mp_series *series, unsigned shift) {
  if (!series->break_count)
    return MP_CODING_STRIDE;
  if (suits_runs(series))
    return MP_CODING_RUNS;
  unsigned bits = 64 - (unsigned)__builtin_clzll(series->spread) - shift;
  return MP_CODING_PACKED + (bits > 8) + (bits > 16) + (bits > 32);
}

static uint8_t *put_each_step(uint8_t *out, const struct mp_series *series) {
  unsigned shift = (unsigned)__builtin_ctzll(series->spread | (uint64_t)1 << MP_SHIFT_MAX);
  unsigned coding = choose_coding(series, shift);
  *out++ = (uint8_t)(shift << MP_CODING_BITS | coding);
  if (coding == MP_CODING_STRIDE)
    return put_step(out, series, 1, shift);
  if (coding == MP_CODING_RUNS)
    return put_runs(out, series, shift);
  unsigned width = 1U << (coding - MP_CODING_PACKED);
  mp_series_pack(series, shift, width, out);
  return out + (size_t)width * (series->count - 1);
}

static uint8_t *put_steps(uint8_t *out, const struct mp_series *series, struct mp_columns *columns,
                          uint64_t *room) {
  struct mp_loop_starts loop_starts;
  const bool is_column = room == columns->loop_start_room;
  room = mp_loop_starts_find(&loop_starts, series, room);
  if (!room)
    return put_each_step(out, series);
  if (is_column)
    mp_columns_keep_loops(columns, (uint32_t)(series - columns->series), &loop_starts);
  *out++ = MP_CODING_LOOP_STARTS;
  out = mp_put(mp_put_signed(out, loop_starts.step), loop_starts.count);
  struct mp_series parts[] = {{.values = loop_starts.places, .count = loop_starts.count},
                              {.values = loop_starts.values, .count = loop_starts.count}};
  for (int i = 0; i < 2; i++) {
    mp_series_find_breaks(&parts[i], columns->spare_breaks[0]);
    out = put_steps(out, &parts[i], columns, room);
  }
  return out;
}

static uint8_t *put_column(uint8_t *out, struct mp_columns *columns, uint32_t column) {
  const struct mp_series *series = &columns->series[column];
  for (uint32_t earlier = 0; !suits_runs(series) && earlier < column; earlier++) {
    if (mp_series_are_parallel(series, &columns->series[earlier])) {
      columns->loops[column] = columns->loops[earlier];
      *out++ = MP_CODING_SAME_STEPS;
      return mp_put(out, earlier);
    }
  }
  return put_steps(out, series, columns, columns->loop_start_room);
}

uint8_t *mp_encode_operands(struct mp_history *history, struct mp_columns *columns, uint8_t *out) {
  for (uint32_t column = 0; column < columns->code->column_count; column++) {
    const struct mp_series *series = &columns->series[column];
    if (!series->count)
      continue;
    uint64_t *last = mp_history_last(history, columns, column);
    out = mp_put_signed(out, series->values[0] - *last);
    *last = series->values[series->count - 1];
    if (series->count > 1)
      out = put_column(out, columns, column);
  }
  return out;
}
