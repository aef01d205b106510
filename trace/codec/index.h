/* The first stage of a drain: finds the rows of a buffer and sorts them by fragment, so that every
 * later stage works on whole columns instead of single rows.
 *
 * A shape is a distinct header: a fragment and one path through it. A member is a distinct
 * fragment. Both are numbered from 1 in the order they are met, until the index is told to forget
 * them. */
#ifndef MP_TRACE_CODEC_INDEX_H
#define MP_TRACE_CODEC_INDEX_H

#include "trace/format/live.h"
#include "trace/format/program.h"

enum {
  /* With no more shapes than this, there is room for those of any further buffer. */
  MP_SHAPES_KEPT = 8192,
  MP_SHAPES_MAX = MP_SHAPES_KEPT + MP_BUFFER_WORDS + 1,
  MP_KEY_SLOTS = 1 << 16,
  /* A member first gets room for 2 rows and twice those of the buffer before, then twice as much
   * each time, so at most 4 for each row in all. */
  MP_SORTED_MAX = (2 + 2 + 4) * MP_BUFFER_WORDS
};

/* Numbers distinct keys. */
struct mp_keys {
  uint32_t count;
  uint64_t keys[MP_SHAPES_MAX];
  uint16_t slots[MP_KEY_SLOTS];
};

/* A row: its shape, and its offset in words. */
typedef uint32_t mp_entry;

struct mp_member {
  /* Its rows in this buffer, and the room for them: a part of `sorted`. */
  mp_entry *end;
  mp_entry *limit;
  mp_entry *first;
  uint32_t count;        /* once the buffer is closed; until then, that of the one before */
  uint32_t shapes;       /* the first of its shapes in this buffer */
  uint32_t first_column; /* the columns of the members before it */
  bool has_loops;
  struct mp_code *code;
};

struct mp_shape {
  struct mp_member *member;
  uint32_t count; /* of its rows in this buffer */
  uint16_t next;  /* shape of that member in this buffer, or 0 */
  uint16_t words;
};

static inline mp_entry mp_entry_of(uint32_t shape, uint32_t offset) {
  return shape << 16 | offset;
}

static inline uint32_t mp_entry_shape(mp_entry entry) {
  return entry >> 16;
}

static inline uint32_t mp_entry_offset(mp_entry entry) {
  return entry & 0xffff;
}

/* Large, and ready for use when zeroed and given its program. */
struct mp_index {
  struct mp_program *program;
  const uint64_t *rows;
  uint32_t row_count;
  bool met_nonsense;     /* the last scan stopped at a row that is not empty */
  uint32_t column_count; /* of all members */
  uint32_t sorted_used;
  uint32_t streak_count; /* 0 unless the last scan looked for streaks */
  struct mp_keys headers;
  struct mp_keys fragments;
  struct mp_shape shapes[MP_SHAPES_MAX];
  uint64_t flat_instructions[MP_SHAPES_MAX]; /* by shape: those outside loops */
  struct mp_member members[MP_SHAPES_MAX];
  mp_entry entries[MP_BUFFER_WORDS]; /* in program order */
  uint16_t streaks[MP_BUFFER_WORDS]; /* the entry that begins each; neighbours may be alike */
  mp_entry sorted[MP_SORTED_MAX];
};

void mp_index_forget(struct mp_index *index);

/* Numbers a header that has no number yet. Returns 0 if it belongs to no fragment of the program.
 */
uint32_t mp_index_add_shape(struct mp_index *index, uint64_t header);

/* Indexes the rows from word `from` to word `end`, or to one that is empty or makes no
 * sense. Returns where it stopped. Each header is read once, as its thread may still add to it. */
uint32_t mp_index_scan(struct mp_index *index, const uint64_t *rows, uint32_t from, uint32_t end);

bool mp_index_has_rows_of(const struct mp_index *index, uint32_t fragment);

/* The parts of a scan, for rows that come from elsewhere: open, place each row, close. */
void mp_index_open(struct mp_index *index, const uint64_t *rows);
void mp_index_close(struct mp_index *index, uint32_t row_count);

/* The slow path of mp_index_place. Returns the member's new end. */
mp_entry *mp_index_make_room(struct mp_index *index, struct mp_member *member);

static inline void mp_index_place(struct mp_index *index, mp_entry *place, size_t shape,
                                  uint32_t offset) {
  struct mp_member *member = index->shapes[shape].member;
  mp_entry *end = member->end;
  if (__builtin_expect(end == member->limit, 0))
    end = mp_index_make_room(index, member);
  member->end = end + 1;
  index->shapes[shape].count++;
  *end = *place = mp_entry_of((uint32_t)shape, offset);
}

/* Places `count` rows of one shape that lie side by side. */
void mp_index_place_streak(struct mp_index *index, mp_entry *places, size_t shape, uint32_t offset,
                           uint32_t count);

static inline uint64_t mp_index_header(const struct mp_index *index, mp_entry entry) {
  return index->headers.keys[mp_entry_shape(entry)];
}

static inline const struct mp_code *mp_index_code(const struct mp_index *index, mp_entry entry) {
  return index->shapes[mp_entry_shape(entry)].member->code;
}

#endif
