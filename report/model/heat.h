/* Accesses by address and time, in a grid of bounded size. The rows divide the lines that were
 * touched evenly, in the order of their addresses, so that gaps take no room. */
#ifndef MP_REPORT_MODEL_HEAT_H
#define MP_REPORT_MODEL_HEAT_H

#include "report/model/describe.h"
#include "report/model/objects.h"

struct heat_row {
  uint64_t first, last; /* lines */
  uint64_t lines;
  uint32_t object; /* the leader of a majority vote */
  uint64_t lead;
};

struct heat {
  struct heat_row *rows;
  uint64_t *counts; /* column after column */
  size_t row_count, column_count;
  uint64_t lines, placed;
};

void heat_init(struct heat *heat, size_t rows, size_t columns, uint64_t lines);
void heat_free(struct heat *heat);

/* Returns the row of a line. Each of the `lines` must be placed once, in ascending order. */
uint32_t heat_place(struct heat *heat, uint64_t line);

/* Counts towards the object that the row is labelled with. */
void heat_vote(struct heat *heat, uint32_t row, uint32_t object);

static inline uint64_t *heat_column(const struct heat *heat, size_t column) {
  return heat->counts + column * heat->row_count;
}

void heat_describe(const struct heat *heat, const struct objects *objects, uint64_t line_size,
                   json_object *rows);

#endif
