#include "trace/codec/columns.h"

#include "trace/base/avx2.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* Operands that are taken from a row in one visit, while its cache line is at hand. */
enum { GATHER_WIDTH = 4 };

void mp_columns_open(struct mp_columns *columns, const struct mp_index *index, uint32_t member) {
  columns->index = index;
  columns->member = &index->members[member];
  columns->code = columns->member->code;
  columns->always = ~(uint64_t)0;
  columns->ever = 0;
  for (uint32_t shape = columns->member->shapes; shape; shape = index->shapes[shape].next) {
    columns->always &= index->headers.keys[shape];
    columns->ever |= index->headers.keys[shape];
  }
  columns->selected = 0;
  columns->bare_rows = NULL;
  columns->used_entries = columns->used_values = columns->used_breaks = columns->used_places = 0;
}

/* Counts the rows with a bit, and finds the bits that all of them have. */
static uint32_t count_rows(const struct mp_columns *columns, unsigned bit, uint64_t *implied) {
  const struct mp_index *index = columns->index;
  uint32_t count = 0;
  *implied = ~(uint64_t)0;
  for (uint32_t shape = columns->member->shapes; shape; shape = index->shapes[shape].next) {
    uint64_t has = -(index->headers.keys[shape] >> bit & 1);
    count += index->shapes[shape].count & (uint32_t)has;
    *implied &= index->headers.keys[shape] | ~has;
  }
  return count;
}

uint32_t mp_columns_count(const struct mp_columns *columns, unsigned bit) {
  uint64_t implied;
  if (columns->always >> bit & 1)
    return columns->member->count;
  if (columns->selected >> bit & 1)
    return columns->selections[bit].count;
  return columns->ever >> bit & 1 ? count_rows(columns, bit, &implied) : 0;
}

static struct mp_selection all_rows(const struct mp_columns *columns) {
  const struct mp_member *member = columns->member;
  return (struct mp_selection){member->first, member->count};
}

#ifdef __x86_64__
/* Two registers hold a bit for each of so many shapes. */
enum { VECTOR_SHAPES = 512, VECTOR_ROWS = 8 };

/* Moves the lanes that are in a mask of four to the front. Returns the end of those. */
static inline MP_AVX2 mp_entry *keep_lanes(__m128i entries, unsigned mask, mp_entry *out) {
  static const _Alignas(16) uint32_t orders[16][4] = {
      {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
      {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
  _mm_storeu_ps((float *)out, _mm_permutevar_ps(_mm_castsi128_ps(entries),
                                                _mm_load_si128((const __m128i *)orders[mask])));
  return out + __builtin_popcount(mask);
}

/* Takes whole vectors of rows, and moves `out` on. The member's shapes are listed from the highest
 * down, and those within VECTOR_SHAPES of each other differ in their low bits. */
static MP_AVX2 size_t pick_avx2(const struct mp_columns *columns, struct mp_selection from,
                                unsigned bit, mp_entry **out) {
  const struct mp_index *index = columns->index;
  _Alignas(32) uint32_t wanted[VECTOR_SHAPES / 32] = {0};
  for (uint32_t shape = columns->member->shapes; shape; shape = index->shapes[shape].next) {
    if (columns->member->shapes - shape >= VECTOR_SHAPES)
      return 0;
    wanted[shape % VECTOR_SHAPES / 32] |=
        (uint32_t)(index->headers.keys[shape] >> bit & 1) << 31 >> shape % 32;
  }
  const __m256 low = _mm256_load_ps((float *)wanted), high = _mm256_load_ps((float *)wanted + 8);
  mp_entry *end = *out;
  size_t i = 0;
  for (; i + VECTOR_ROWS <= from.count; i += VECTOR_ROWS) {
    __m256i entries = _mm256_loadu_si256((const __m256i *)(from.entries + i));
    __m256i word = _mm256_srli_epi32(entries, 16 + 5);
    __m256 words =
        _mm256_blendv_ps(_mm256_permutevar8x32_ps(low, word), _mm256_permutevar8x32_ps(high, word),
                         _mm256_castsi256_ps(_mm256_slli_epi32(word, 28)));
    __m256i place = _mm256_and_si256(_mm256_srli_epi32(entries, 16), _mm256_set1_epi32(31));
    unsigned mask = (unsigned)_mm256_movemask_ps(
        _mm256_castsi256_ps(_mm256_sllv_epi32(_mm256_castps_si256(words), place)));
    end = keep_lanes(_mm256_castsi256_si128(entries), mask % 16, end);
    end = keep_lanes(_mm256_extracti128_si256(entries, 1), mask / 16, end);
  }
  *out = end;
  return i;
}
#endif

/* Copies out the rows that have a bit, and may spoil four entries after them. */
static void pick(const struct mp_columns *columns, struct mp_selection from, unsigned bit,
                 mp_entry *out) {
  size_t done = 0;
#ifdef __x86_64__
  if (from.count >= 4 * VECTOR_ROWS && MP_HAS_AVX2)
    done = pick_avx2(columns, from, bit, &out);
#endif
  const uint64_t *headers = columns->index->headers.keys;
#pragma GCC unroll 4
  for (size_t i = done; i < from.count; i++) {
    *out = from.entries[i];
    out += headers[mp_entry_shape(from.entries[i])] >> bit & 1;
  }
}

/* Picks a node's rows from the fewest that are known to include them. */
static struct mp_selection narrow(struct mp_columns *columns, unsigned bit) {
  uint64_t implied;
  uint32_t count = count_rows(columns, bit, &implied);
  struct mp_selection wider = all_rows(columns);
  for (implied &= columns->selected; implied; implied &= implied - 1) {
    struct mp_selection other = columns->selections[__builtin_ctzll(implied)];
    if (other.count < wider.count)
      wider = other;
  }
  if (wider.count == count)
    return wider;
  mp_entry *entries = columns->entries + columns->used_entries;
  pick(columns, wider, bit, entries);
  columns->used_entries += count;
  return (struct mp_selection){entries, count};
}

struct mp_selection mp_columns_select(struct mp_columns *columns, unsigned bit) {
  if (columns->always >> bit & 1)
    return all_rows(columns);
  if (!(columns->ever >> bit & 1))
    return (struct mp_selection){NULL, 0};
  if (!(columns->selected >> bit & 1)) {
    columns->selections[bit] = narrow(columns, bit);
    columns->selected |= (uint64_t)1 << bit;
  }
  return columns->selections[bit];
}

uint64_t *mp_columns_reserve(struct mp_columns *columns, uint32_t column, uint32_t count) {
  uint64_t *values = columns->values + columns->used_values;
  columns->used_values += count;
  columns->series[column].values = values;
  columns->series[column].count = count;
  columns->loops[column].count = 0;
  return values;
}

void mp_columns_find_breaks(struct mp_columns *columns, uint32_t column) {
  struct mp_series *series = &columns->series[column];
  if (!series->count)
    return;
  mp_series_find_breaks(series, columns->breaks + columns->used_breaks);
  columns->used_breaks += mp_series_break_words(series->count);
}

void mp_columns_keep_loops(struct mp_columns *columns, uint32_t column,
                           const struct mp_loop_starts *starts) {
  uint16_t *restrict places = columns->places + columns->used_places;
  const uint32_t count = starts->count;
  for (size_t i = 0; i < count; i++)
    places[i] = (uint16_t)starts->places[i];
  places[count] = (uint16_t)columns->series[column].count;
  columns->used_places += count + 1;
  columns->loops[column] = (struct mp_loops){starts->step, places, count};
}

/* The series of the `width` columns lie one after another. */
static inline __attribute__((always_inline)) void
transpose(const uint64_t *rows, struct mp_selection selection, const struct mp_column *columns,
          unsigned width, uint64_t *restrict out) {
  const uint64_t *words[GATHER_WIDTH];
  for (unsigned c = 0; c < width; c++)
    words[c] = rows + columns[c].word;
#pragma GCC unroll 4
  for (size_t i = 0; i < selection.count; i++) {
    size_t offset = mp_entry_offset(selection.entries[i]);
    for (size_t c = 0; c < width; c++)
      out[c * selection.count + i] = words[c][offset];
  }
}

static void gather(const uint64_t *rows, struct mp_selection selection,
                   const struct mp_column *columns, unsigned width, uint64_t *out) {
  if (width == 1)
    transpose(rows, selection, columns, 1, out);
  else if (width == 2)
    transpose(rows, selection, columns, 2, out);
  else if (width == 3)
    transpose(rows, selection, columns, 3, out);
  else
    transpose(rows, selection, columns, GATHER_WIDTH, out);
}

void mp_columns_gather(struct mp_columns *columns) {
  const struct mp_code *code = columns->code;
  for (uint32_t first = 0, width; first < code->column_count; first += width) {
    unsigned bit = mp_column_bit(code, first);
    struct mp_selection selection = mp_columns_select(columns, bit);
    uint64_t *values = columns->values + columns->used_values;
    for (width = 0; width < GATHER_WIDTH && first + width < code->column_count &&
                    mp_column_bit(code, first + width) == bit;
         width++)
      mp_columns_reserve(columns, first + width, selection.count);
    gather(columns->index->rows, selection, &code->columns[first], width, values);
    for (uint32_t c = 0; c < width; c++)
      mp_columns_find_breaks(columns, first + c);
  }
}

static void scatter(struct mp_columns *columns, uint32_t column) {
  struct mp_selection selection = mp_columns_select(columns, mp_column_bit(columns->code, column));
  const uint64_t *values = columns->series[column].values;
  uint64_t *words = columns->bare_rows + columns->code->columns[column].word;
#pragma GCC unroll 4
  for (size_t i = 0; i < selection.count; i++)
    words[mp_entry_offset(selection.entries[i])] = values[i];
}

void mp_columns_scatter(struct mp_columns *columns) {
  for (uint32_t column = 0; columns->bare_rows && column < columns->code->column_count; column++)
    scatter(columns, column);
  columns->bare_rows = NULL;
}

const struct mp_series *mp_columns_series(struct mp_columns *columns, uint32_t column, unsigned bit,
                                          unsigned spare) {
  /* The column's own rows include the node's, so the same number means the same rows. */
  if (columns->series[column].count == mp_columns_count(columns, bit))
    return &columns->series[column];
  struct mp_selection selection = mp_columns_select(columns, bit);
  struct mp_series *series = &columns->spare_series[spare];
  if (columns->bare_rows)
    scatter(columns, column);
  gather(columns->index->rows, selection, &columns->code->columns[column], 1,
         columns->spare_values[spare]);
  *series = (struct mp_series){.values = columns->spare_values[spare], .count = selection.count};
  mp_series_find_breaks(series, columns->spare_breaks[spare]);
  return series;
}
