#include "trace/codec/index.h"

#include "trace/base/bytes.h"
#include "trace/format/term.h"

#include <string.h>

enum { PREFETCH_BYTES = 768, STREAK_SAMPLES = 64, STREAK_ROWS_MIN = 4 };

static inline uint16_t first_slot(uint64_t key) {
  return (uint16_t)(key * 0x9e3779b97f4a7c15U >> 48);
}

/* Returns the slot that has the key's number, or the empty one that would. */
static inline uint16_t *find(struct mp_keys *keys, uint64_t key) {
  uint16_t slot = first_slot(key);
  while (keys->slots[slot] && keys->keys[keys->slots[slot]] != key)
    slot++;
  return &keys->slots[slot];
}

static uint16_t add(struct mp_keys *keys, uint16_t *slot, uint64_t key) {
  keys->keys[++keys->count] = key;
  return *slot = (uint16_t)keys->count;
}

/* Newest first, so that every key can still be found when its turn comes. */
static void forget(struct mp_keys *keys) {
  for (; keys->count; keys->count--)
    *find(keys, keys->keys[keys->count]) = 0;
}

void mp_index_forget(struct mp_index *index) {
  forget(&index->headers);
  forget(&index->fragments);
  index->column_count = 0;
}

static bool has_loops(const struct mp_code *code) {
  uint32_t periods = 0;
  for (uint32_t i = 0; i < code->node_count; i++)
    periods |= code->nodes[i].period;
  return periods;
}

static struct mp_member *member_for(struct mp_index *index, uint32_t fragment,
                                    struct mp_code *code) {
  uint16_t *slot = find(&index->fragments, fragment);
  if (!*slot) {
    index->members[add(&index->fragments, slot, fragment)] =
        (struct mp_member){.end = index->sorted,
                           .limit = index->sorted,
                           .first = index->sorted,
                           .first_column = index->column_count,
                           .has_loops = has_loops(code),
                           .code = code};
    index->column_count += code->column_count;
  }
  return &index->members[*slot];
}

/* Later stages size their memory by the words of the rows. */
static bool operands_fit(const struct mp_code *code, uint64_t header) {
  uint32_t operands = 0;
  for (uint32_t column = 0; column < code->column_count; column++)
    operands += header >> mp_column_bit(code, column) & 1;
  return operands < code->words;
}

uint32_t mp_index_add_shape(struct mp_index *index, uint64_t header) {
  uint32_t fragment = mp_row_fragment(header);
  struct mp_code *code = mp_program_code(index->program, fragment);
  uint16_t *slot = find(&index->headers, header);
  if (!code || (uint32_t)header != mp_row_header(fragment, code->words) ||
      header >> MP_ROW_FIRST_NODE_BIT & ~(uint64_t)code->node_bits || *slot ||
      index->headers.count + 1 == MP_SHAPES_MAX)
    return 0;
  if (!operands_fit(code, header))
    return 0;
  uint16_t shape = add(&index->headers, slot, header);
  index->shapes[shape] =
      (struct mp_shape){.member = member_for(index, fragment, code), .words = code->words};
  index->flat_instructions[shape] = mp_flat_instructions(code, header);
  return shape;
}

static uint32_t shape_slowly(struct mp_index *index, uint64_t header) {
  uint16_t shape = *find(&index->headers, header);
  return shape ? shape : mp_index_add_shape(index, header);
}

bool mp_index_has_rows_of(const struct mp_index *index, uint32_t fragment) {
  return index->members[*find((struct mp_keys *)&index->fragments, fragment)].count;
}

void mp_index_open(struct mp_index *index, const uint64_t *rows) {
  index->rows = rows;
  index->sorted_used = index->streak_count = 0;
  for (uint32_t i = 1; i <= index->headers.count; i++)
    index->shapes[i].count = 0;
  for (uint32_t i = 1; i <= index->fragments.count; i++)
    index->members[i].first = index->members[i].end = index->members[i].limit = index->sorted;
}

mp_entry *mp_index_make_room(struct mp_index *index, struct mp_member *member) {
  uint32_t count = (uint32_t)(member->end - member->first);
  member->first =
      memcpy(index->sorted + index->sorted_used, member->first, count * sizeof(mp_entry));
  index->sorted_used += count ? 2 * count : 2 * member->count + 2;
  member->limit = index->sorted + index->sorted_used;
  return member->first + count;
}

void mp_index_place_streak(struct mp_index *index, mp_entry *places, size_t shape, uint32_t offset,
                           uint32_t count) {
  struct mp_member *member = index->shapes[shape].member;
  mp_entry entry = mp_entry_of((uint32_t)shape, offset);
  uint32_t words = member->code->words;
  index->shapes[shape].count += count;
  for (size_t part; count; count -= part, places += part) {
    mp_entry *end = member->end == member->limit ? mp_index_make_room(index, member) : member->end;
    part = mp_min(count, (size_t)(member->limit - end));
    for (size_t i = 0; i < part; i++, entry += words)
      end[i] = places[i] = entry;
    member->end = end + part;
  }
}

void mp_index_close(struct mp_index *index, uint32_t row_count) {
  index->row_count = row_count;
  for (uint32_t i = 1; i <= index->fragments.count; i++) {
    struct mp_member *member = &index->members[i];
    member->count = (uint32_t)(member->end - member->first);
    member->shapes = 0;
  }
  for (uint32_t i = 1; i <= index->headers.count; i++) {
    struct mp_shape *shape = &index->shapes[i];
    if (shape->count) {
      shape->next = (uint16_t)shape->member->shapes;
      shape->member->shapes = i;
    }
  }
}

/* Acquires the operands that the header's bits vouch for. */
static inline uint64_t header_at(const uint64_t *rows, size_t word) {
  return __atomic_load_n(rows + word, __ATOMIC_ACQUIRE);
}

/* Each row's place depends on the one before, so this chain sets the pace of a scan. A header's
 * first byte is the row's length plus 1, and never changes. Taking the 1 off while that byte loads
 * leaves one load and one addition; the empty assembly stops the compiler from undoing that. */
static inline const uint8_t *row_after(const uint8_t *row) {
  uintptr_t before = (uintptr_t)row - 1;
  __asm__("" : "+r"(before));
  return (const uint8_t *)(before + __atomic_load_n(row, __ATOMIC_RELAXED));
}

struct scan {
  size_t at; /* in words */
  mp_entry *out;
};

/* Whether the header's first slot has its shape, and its member has room. */
static inline bool is_ready(const struct mp_index *index, size_t shape, uint64_t header) {
  return index->headers.keys[shape] == header &&
         index->shapes[shape].member->end != index->shapes[shape].member->limit;
}

/* Every row goes through one of the next two loops, so they call nothing, and stop instead. */
static __attribute__((noinline)) struct scan scan_rows(struct mp_index *index, struct scan scan,
                                                       size_t end) {
  const uint8_t *rows = (const uint8_t *)index->rows;
  const uint8_t *row = rows + scan.at * 8;
  for (const uint8_t *stop = rows + end * 8; row < stop; row = row_after(row)) {
    __builtin_prefetch(row + PREFETCH_BYTES);
    uint64_t header = header_at((const uint64_t *)row, 0);
    size_t shape = index->headers.slots[first_slot(header)];
    if (!is_ready(index, shape, header))
      break;
    mp_entry *place = index->shapes[shape].member->end++;
    index->shapes[shape].count++;
    *place = *scan.out++ = mp_entry_of((uint32_t)shape, (uint32_t)(row - rows) / 8);
  }
  return (struct scan){(size_t)(row - rows) / 8, scan.out};
}

/* A streak is rows with one header, as a loop leaves them. It needs one look-up, but its end is
 * often a mispredicted branch. */
static __attribute__((noinline)) struct scan scan_streaks(struct mp_index *index, struct scan scan,
                                                          size_t end) {
  const uint64_t *rows = index->rows;
  while (scan.at < end) {
    uint64_t header = header_at(rows, scan.at);
    size_t shape = index->headers.slots[first_slot(header)];
    if (!is_ready(index, shape, header))
      break;
    struct mp_member *member = index->shapes[shape].member;
    mp_entry *place = member->end, entry = mp_entry_of((uint32_t)shape, (uint32_t)scan.at);
    uint32_t words = mp_row_words(header);
    size_t count = 0, stop = mp_min(end, scan.at + (size_t)(member->limit - place) * words);
    do {
      __builtin_prefetch(rows + scan.at + PREFETCH_BYTES / 8);
      place[count] = scan.out[count] = entry;
      count++;
      entry += words;
    } while ((scan.at += words) < stop && header_at(rows, scan.at) == header);
    index->streaks[index->streak_count++] = (uint16_t)(scan.out - index->entries);
    member->end += count;
    scan.out += count;
    index->shapes[shape].count += (uint32_t)count;
  }
  return scan;
}

/* Judges by a sample of the buffer before, spread so that it follows no loop's period. */
static bool expects_streaks(const struct mp_index *index) {
  unsigned changes = 0;
  for (uint32_t i = 0; index->row_count > 1 && i < STREAK_SAMPLES; i++) {
    const mp_entry *pair = &index->entries[first_slot(i) * (index->row_count - 1) / MP_KEY_SLOTS];
    changes += mp_entry_shape(pair[0]) != mp_entry_shape(pair[1]);
  }
  return changes * STREAK_ROWS_MIN <= STREAK_SAMPLES;
}

uint32_t mp_index_scan(struct mp_index *index, const uint64_t *rows, uint32_t from, uint32_t end) {
  struct scan scan = {from, index->entries};
  size_t safe_end = mp_min(end, MP_BUFFER_WORDS - MP_ROW_WORDS_MAX);
  bool streaks = expects_streaks(index);
  index->met_nonsense = false;
  index->shapes[0].member = &index->members[0]; /* never has room, so an empty row stops the loop */
  mp_index_open(index, rows);
  while ((scan = (streaks ? scan_streaks : scan_rows)(index, scan, safe_end)).at < end) {
    uint64_t header = header_at(rows, scan.at);
    uint32_t shape = shape_slowly(index, header);
    index->met_nonsense = !shape && header;
    if (!shape)
      break;
    if (scan.at + mp_row_words(header) <= MP_BUFFER_WORDS) { /* or it was never reserved */
      if (streaks)
        index->streaks[index->streak_count++] = (uint16_t)(scan.out - index->entries);
      mp_index_place(index, scan.out++, shape, (uint32_t)scan.at);
    }
    scan.at += mp_row_words(header);
  }
  mp_index_close(index, (uint32_t)(scan.out - index->entries));
  return (uint32_t)scan.at;
}
