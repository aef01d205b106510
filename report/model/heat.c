#include "report/model/heat.h"

#include "report/output/result.h"

#include <stdlib.h>

void heat_init(struct heat *heat, size_t rows, size_t columns, uint64_t lines) {
  rows = rows < lines ? rows : lines;
  *heat = (struct heat){
      .rows = memory_zeroed(rows, sizeof *heat->rows),
      .counts = memory_zeroed(rows * columns, sizeof *heat->counts),
      .row_count = rows,
      .column_count = columns,
      .lines = lines,
  };
}

void heat_free(struct heat *heat) {
  free(heat->rows);
  free(heat->counts);
}

uint32_t heat_place(struct heat *heat, uint64_t line) {
  uint32_t index = (uint32_t)(heat->placed++ * heat->row_count / heat->lines);
  struct heat_row *row = &heat->rows[index];
  if (!row->lines++)
    row->first = line;
  row->last = line;
  return index;
}

void heat_vote(struct heat *heat, uint32_t row, uint32_t object) {
  struct heat_row *voted = &heat->rows[row];
  if (!voted->lead)
    voted->object = object;
  voted->lead += voted->object == object ? 1 : -1;
}

void heat_describe(const struct heat *heat, const struct objects *objects, uint64_t line_size,
                   json_object *rows) {
  for (size_t i = 0; i < heat->row_count; i++) {
    json_object *row = result_add_object(rows, NULL);
    result_add_address(row, "first", heat->rows[i].first * line_size);
    result_add_address(row, "last", heat->rows[i].last * line_size + line_size - 1);
    result_add_count(row, "touched", heat->rows[i].lines * line_size);
    objects_add_name(objects, heat->rows[i].object, "object", row);
    json_object *counts = result_add_array(row, "counts");
    for (size_t column = 0; column < heat->column_count; column++)
      result_add_count(counts, NULL, heat_column(heat, column)[i]);
  }
}
