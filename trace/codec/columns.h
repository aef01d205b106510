/* The second stage of a drain: the rows of one fragment, turned into a series for each operand. */
#ifndef MP_TRACE_CODEC_COLUMNS_H
#define MP_TRACE_CODEC_COLUMNS_H

#include "trace/codec/index.h"
#include "trace/codec/loop_starts.h"

/* The rows in which a node ran, in program order. */
struct mp_selection {
  const mp_entry *entries;
  uint32_t count;
};

/* Where the loops of a series begin, as the codec has found or read it. The statistics use that. */
struct mp_loops {
  uint64_t step;
  const uint16_t *places; /* and after them the series' count */
  uint32_t count;         /* 0 if they are not known */
};

enum {
  MP_COLUMNS_VALUES = MP_BUFFER_WORDS + MP_SERIES_SLACK,
  MP_COLUMNS_SPARES = 3,
  MP_BREAK_WORDS = MP_BUFFER_WORDS / 64 + 1
};

/* Large, and needs no initialisation. */
struct mp_columns {
  const struct mp_index *index;
  const struct mp_member *member;
  struct mp_code *code;
  uint64_t always; /* header bits that all its rows have */
  uint64_t ever;   /* and that any has */
  uint64_t selected;
  uint64_t *bare_rows; /* the index's rows, if they still lack the operands in the series */
  uint32_t used_entries;
  uint32_t used_values;
  uint32_t used_breaks;
  uint32_t used_places;
  struct mp_selection selections[64];               /* by bit, where `selected` has it */
  struct mp_series series[MP_FRAGMENT_COLUMNS_MAX]; /* by column, over its own node's rows */
  struct mp_loops loops[MP_FRAGMENT_COLUMNS_MAX];
  uint16_t places[MP_BUFFER_WORDS / 2 + MP_FRAGMENT_COLUMNS_MAX];
  struct mp_series spare_series[MP_COLUMNS_SPARES];
  uint64_t breaks[MP_BREAK_WORDS + MP_FRAGMENT_COLUMNS_MAX];
  uint64_t spare_breaks[MP_COLUMNS_SPARES][MP_BREAK_WORDS];
  uint64_t values[MP_COLUMNS_VALUES];
  union { /* a fragment is encoded or decoded before it is counted */
    uint64_t spare_values[MP_COLUMNS_SPARES][MP_COLUMNS_VALUES];
    uint64_t loop_start_room[MP_LOOP_START_ROOM_WORDS];
  };
  mp_entry entries[32 * MP_BUFFER_WORDS + MP_SERIES_SLACK];
};

/* Turns to a member that has rows. */
void mp_columns_open(struct mp_columns *columns, const struct mp_index *index, uint32_t member);

/* The rows that have a bit: how many, and which. */
uint32_t mp_columns_count(const struct mp_columns *columns, unsigned bit);
struct mp_selection mp_columns_select(struct mp_columns *columns, unsigned bit);

/* Makes room for a column's series, to be filled in and then searched for breaks. */
uint64_t *mp_columns_reserve(struct mp_columns *columns, uint32_t column, uint32_t count);
void mp_columns_find_breaks(struct mp_columns *columns, uint32_t column);

void mp_columns_keep_loops(struct mp_columns *columns, uint32_t column,
                           const struct mp_loop_starts *starts);

/* Makes the series of all columns from the rows. */
void mp_columns_gather(struct mp_columns *columns);

/* The opposite, if there are bare rows. */
void mp_columns_scatter(struct mp_columns *columns);

/* A column's series over the rows of a node that uses it; these must exist. If they are not the
 * column's own rows, the result lasts until the same spare is named again. */
const struct mp_series *mp_columns_series(struct mp_columns *columns, uint32_t column, unsigned bit,
                                          unsigned spare);

#endif
