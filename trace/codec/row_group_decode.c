/* Row groups back into rows. Nothing in the input is trusted. */
#include "trace/codec/row_group.h"

#include <string.h>

static void get_window(struct mp_input *in, struct mp_window *window) {
  *window = (struct mp_window){0};
  window->done = mp_get(in);
  window->cuts = mp_get(in);
  if (window->cuts) {
    window->skipped = mp_get(in);
    window->kept = mp_get(in);
  }
}

static void get_new_shapes(struct mp_input *in, struct mp_index *index) {
  for (uint64_t count = mp_get(in); count && !in->bad; count--) {
    uint64_t fragment = mp_get(in);
    uint64_t bits = mp_get(in);
    const struct mp_code *code =
        fragment < MP_FRAGMENTS_MAX ? mp_program_code(index->program, (uint32_t)fragment) : NULL;
    in->bad |= !code || bits > UINT32_MAX ||
               !mp_index_add_shape(index, bits << MP_ROW_FIRST_NODE_BIT |
                                              mp_row_header((uint32_t)fragment, code->words));
  }
}

static inline size_t shape_at(const uint8_t *shapes, size_t i, size_t width) {
  return width == 1 ? shapes[i] : shapes[2 * i] | (size_t)shapes[2 * i + 1] << 8;
}

/* Lays the rows out side by side, as they were. Returns 0 unless all make sense and fit a buffer.
 */
static inline __attribute__((always_inline)) size_t place_rows(struct mp_index *index,
                                                               const uint8_t *shapes, size_t count,
                                                               size_t width) {
  uint16_t highest = 0;
  for (size_t i = 0; i < count; i++) {
    uint16_t number = (uint16_t)(shape_at(shapes, i, width) - 1);
    highest = number > highest ? number : highest;
  }
  if (highest >= index->headers.count)
    return 0;
  uint32_t end = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i++) {
    size_t shape = shape_at(shapes, i, width);
    mp_index_place(index, &index->entries[i], shape, end);
    end += index->shapes[shape].words;
  }
  return end <= MP_BUFFER_WORDS ? count : 0;
}

static size_t get_shapes(struct mp_input *in, struct mp_index *index, size_t count) {
  unsigned width = mp_shape_bytes(index);
  const uint8_t *shapes = mp_get_bytes(in, count * width);
  if (!shapes)
    return 0;
  return width == 1 ? place_rows(index, shapes, count, 1) : place_rows(index, shapes, count, 2);
}

static size_t get_streaks(struct mp_input *in, struct mp_index *index, size_t count) {
  size_t placed = 0;
  for (uint32_t end = 0; placed < count;) {
    uint64_t shape = mp_get(in), length = mp_get(in);
    uint32_t offset = end;
    if (shape - 1 >= index->headers.count || length - 1 >= count - placed ||
        (end += (uint32_t)length * index->shapes[shape].words) > MP_BUFFER_WORDS)
      break;
    mp_index_place_streak(index, &index->entries[placed], shape, offset, (uint32_t)length);
    placed += length;
  }
  return placed;
}

void mp_decode_paths(struct mp_input *in, struct mp_index *index, struct mp_window *window,
                     uint64_t rows[MP_BUFFER_WORDS]) {
  get_window(in, window);
  get_new_shapes(in, index);
  uint64_t number = mp_get(in), count = number / 2;
  size_t placed = 0;
  mp_index_open(index, rows);
  if (count <= MP_BUFFER_WORDS)
    placed = number % 2 ? get_streaks(in, index, count) : get_shapes(in, index, count);
  mp_index_close(index, (uint32_t)placed);
  in->bad |= placed != count;
}

static void get_runs(struct mp_input *in, uint64_t *values, size_t steps, unsigned shift) {
  while (steps && !in->bad) {
    uint64_t step = mp_get_signed(in) << shift;
    uint64_t count = mp_get(in);
    in->bad |= count - 1 >= steps;
    if (in->bad)
      return;
    mp_series_fill(values + 1, count, values[0] + step, step);
    values += count;
    steps -= count;
  }
}

static inline void unpack(const uint8_t *bytes, uint64_t *values, size_t steps, unsigned shift,
                          size_t width) {
  uint64_t value = values[0];
  unsigned unused = 64 - 8 * (unsigned)width;
  for (size_t i = 0; i < steps; i++) {
    uint64_t step = 0;
    memcpy(&step, bytes + i * width, width);
    value += (uint64_t)((int64_t)(step << unused) >> unused) << shift;
    values[i + 1] = value;
  }
}

static void get_packed(struct mp_input *in, uint64_t *values, size_t steps, unsigned shift,
                       size_t width) {
  const uint8_t *bytes = mp_get_bytes(in, steps * width);
  if (!bytes)
    return;
  if (width == 1)
    unpack(bytes, values, steps, shift, 1);
  else if (width == 2)
    unpack(bytes, values, steps, shift, 2);
  else if (width == 4)
    unpack(bytes, values, steps, shift, 4);
  else
    unpack(bytes, values, steps, shift, 8);
}

/* What a series may draw on. */
struct context {
  struct mp_columns *columns; /* NULL unless it is a column's own */
  uint32_t column;
  uint64_t *room; /* for loop starts */
};

static void get_same_steps(struct mp_input *in, uint64_t *values, uint32_t count,
                           struct context context) {
  uint64_t earlier = mp_get(in);
  struct mp_columns *columns = context.columns;
  in->bad |= !columns || earlier >= context.column || columns->series[earlier].count != count;
  if (in->bad)
    return;
  const uint64_t *model = columns->series[earlier].values;
  uint64_t distance = values[0] - model[0];
  for (size_t i = 1; i < count; i++)
    values[i] = model[i] + distance;
  columns->loops[context.column] = columns->loops[earlier];
}

static void get_steps(struct mp_input *in, uint64_t *values, uint32_t count,
                      struct context context);

static void get_loop_starts(struct mp_input *in, uint64_t *values, uint32_t count,
                            struct context context) {
  struct mp_loop_starts loop_starts = {.step = mp_get_signed(in)};
  uint64_t loop_start_count = mp_get(in);
  in->bad |= loop_start_count < 2 || loop_start_count > count / 2;
  if (in->bad)
    return;
  struct context inner = {
      .room = mp_loop_starts_reserve(&loop_starts, (uint32_t)loop_start_count, context.room)};
  loop_starts.places[0] = 0;
  get_steps(in, loop_starts.places, loop_starts.count, inner);
  loop_starts.values[0] = values[0];
  get_steps(in, loop_starts.values, loop_starts.count, inner);
  in->bad = in->bad || !mp_loop_starts_derive(&loop_starts, values, count);
  if (context.columns && !in->bad)
    mp_columns_keep_loops(context.columns, context.column, &loop_starts);
}

/* Sets all but the first of the values, which are at least two, and may spoil 7 after them. */
static void get_steps(struct mp_input *in, uint64_t *values, uint32_t count,
                      struct context context) {
  const uint8_t *byte = mp_get_bytes(in, 1);
  if (!byte)
    return;
  unsigned shift = *byte >> MP_CODING_BITS;
  unsigned coding = *byte % (1U << MP_CODING_BITS);
  if (coding == MP_CODING_STRIDE)
    mp_series_fill(values, count, values[0], mp_get_signed(in) << shift);
  else if (coding == MP_CODING_RUNS)
    get_runs(in, values, count - 1, shift);
  else if (coding < MP_CODING_LOOP_STARTS)
    get_packed(in, values, count - 1, shift, (size_t)1 << (coding - MP_CODING_PACKED));
  else if (shift)
    in->bad = true;
  else if (coding == MP_CODING_LOOP_STARTS)
    get_loop_starts(in, values, count, context);
  else
    get_same_steps(in, values, count, context);
}

void mp_decode_operands(struct mp_input *in, struct mp_history *history, struct mp_columns *columns,
                        uint64_t rows[MP_BUFFER_WORDS]) {
  const struct mp_code *code = columns->code;
  for (uint32_t column = 0; column < code->column_count && !in->bad; column++) {
    uint32_t count = mp_columns_count(columns, mp_column_bit(code, column));
    uint64_t *values = mp_columns_reserve(columns, column, count);
    if (!count)
      continue;
    uint64_t *last = mp_history_last(history, columns, column);
    values[0] = *last + mp_get_signed(in);
    if (count > 1)
      get_steps(in, values, count, (struct context){columns, column, columns->loop_start_room});
    *last = values[count - 1];
  }
  columns->bare_rows = rows;
}
