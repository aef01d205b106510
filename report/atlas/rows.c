#include "report/atlas/rows.h"

#include "report/atlas/numerals.h"
#include "report/atlas/runs.h"
#include "report/output/ranking.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum { MOST_ROWS = 400, MOST_OBJECTS = 100 };

/* The strips of one object. */
struct group {
  const struct strip **strips; /* by address */
  size_t count;
  uint64_t lines, accesses;
  double share; /* the larger of those of the lines and of the accesses */
};

struct row {
  struct strip all;
  bool is_rest;
  struct sightings sightings;
};

struct layout {
  const struct strips *strips;
  const struct strip **sorted;
  ARRAY(struct group) groups;
  ARRAY(struct row) rows;
  uint32_t *row_of; /* by strip */
};

static int by_object_and_address(const void *left, const void *right) {
  const struct strip *a = *(const struct strip *const *)left,
                     *b = *(const struct strip *const *)right;
  if (a->object != b->object)
    return a->object < b->object ? -1 : 1;
  return a->first != b->first ? (a->first < b->first ? -1 : 1) : (a > b) - (a < b);
}

static int by_address(const void *left, const void *right) {
  const struct strip *a = *((const struct group *)left)->strips;
  const struct strip *b = *((const struct group *)right)->strips;
  return a->first != b->first ? (a->first < b->first ? -1 : 1) : (a > b) - (a < b);
}

static int by_share(const void *left, const void *right) {
  double a = ((const struct group *)left)->share, b = ((const struct group *)right)->share;
  return a != b ? (a > b ? -1 : 1) : by_address(left, right);
}

/* By strip, for the caller to free. */
static uint64_t *totals_of(const struct strips *strips) {
  uint64_t *totals = memory_zeroed(strips->list.count, sizeof *totals);
  for (size_t column = 0; column < strips->columns.count; column++)
    for (size_t i = 0; i < strips->columns.items[column].count; i++)
      totals[i] += strips->columns.items[column].counts[i];
  return totals;
}

/* Strip 0 is in no group. */
static void make_groups(struct layout *layout) {
  const struct strip *first = layout->strips->list.items, **sorted = layout->sorted;
  size_t count = layout->strips->list.count - 1;
  uint64_t *totals = totals_of(layout->strips), lines = 0, accesses = 0;
  for (size_t i = 0; i < count; i++)
    sorted[i] = first + 1 + i;
  qsort((void *)sorted, count, sizeof(void *), by_object_and_address);
  struct group *group = NULL;
  for (size_t i = 0; i < count; i++) {
    if (!group || sorted[i]->object != sorted[i - 1]->object)
      (group = ARRAY_PUSH(&layout->groups))->strips = sorted + i;
    group->count++;
    group->lines += sorted[i]->lines;
    group->accesses += totals[sorted[i] - first];
    lines += sorted[i]->lines;
    accesses += totals[sorted[i] - first];
  }
  for (size_t i = 0; i < layout->groups.count; i++) {
    group = &layout->groups.items[i];
    group->share = fmax(result_ratio(group->lines, lines), result_ratio(group->accesses, accesses));
  }
  free(totals);
}

/* The most rows that any one object may have. */
static size_t quota_of(const struct group *groups, size_t count) {
  for (size_t quota = MOST_ROWS;; quota--) {
    size_t rows = 0;
    for (size_t i = 0; i < count; i++)
      rows += MIN(groups[i].count, quota);
    if (rows <= MOST_ROWS)
      return quota;
  }
}

static void add_to_last_row(struct layout *layout, const struct strip *strip) {
  struct strip *all = &layout->rows.items[layout->rows.count - 1].all;
  all->object = strip->object;
  all->first = all->lines ? MIN(all->first, strip->first) : strip->first;
  all->last = MAX(all->last, strip->last);
  all->lines += strip->lines;
  layout->row_of[strip - layout->strips->list.items] = (uint32_t)layout->rows.count - 1;
}

static void add_rows(struct layout *layout, const struct group *group, size_t quota) {
  uint64_t lines = 0, part = 0;
  for (size_t i = 0; i < group->count; i++) {
    uint64_t next = group->count <= quota ? i : lines * quota / group->lines;
    if (!i || next != part)
      ARRAY_EXTEND(&layout->rows, layout->rows.count + 1);
    add_to_last_row(layout, group->strips[i]);
    lines += group->strips[i]->lines;
    part = next;
  }
}

static void add_rest(struct layout *layout, size_t first_group) {
  const struct strip *overflow = layout->strips->list.items;
  if (first_group == layout->groups.count && !overflow->lines)
    return;
  ARRAY_PUSH(&layout->rows)->is_rest = true;
  if (overflow->lines)
    add_to_last_row(layout, overflow);
  for (size_t i = first_group; i < layout->groups.count; i++)
    for (size_t n = 0; n < layout->groups.items[i].count; n++)
      add_to_last_row(layout, layout->groups.items[i].strips[n]);
}

static void make_rows(struct layout *layout) {
  struct group *groups = layout->groups.items;
  size_t count = MIN(layout->groups.count, MOST_OBJECTS);
  qsort(groups, layout->groups.count, sizeof *groups, by_share);
  qsort(groups, count, sizeof *groups, by_address);
  size_t quota = quota_of(groups, count);
  for (size_t i = 0; i < count; i++)
    add_rows(layout, &groups[i], quota);
  add_rest(layout, count);
  for (size_t i = 0; i < layout->strips->sightings.count; i++) {
    struct sighting sighting = layout->strips->sightings.items[i];
    struct sightings *of_row = &layout->rows.items[layout->row_of[sighting.strip]].sightings;
    *ARRAY_PUSH(of_row) = sighting;
  }
}

/* Row after row, for the caller to free. */
static uint64_t *cells_of(const struct layout *layout) {
  const struct strips_column *columns = layout->strips->columns.items;
  size_t width = layout->strips->columns.count;
  uint64_t *cells = memory_zeroed(layout->rows.count * width, sizeof *cells);
  for (size_t column = 0; column < width; column++)
    for (size_t i = 0; i < columns[column].count; i++)
      cells[layout->row_of[i] * width + column] += columns[column].counts[i];
  return cells;
}

static void describe_row(const struct strips *strips, const struct row *from, const uint64_t *cells,
                         json_object *row) {
  struct numerals counts = {0};
  result_add_address(row, "first", from->all.first);
  result_add_address(row, "last", from->all.last + (UINT64_C(1) << strips->line_shift) - 1);
  result_add_count(row, "touched", from->all.lines << strips->line_shift);
  for (size_t column = 0; column < strips->columns.count; column++)
    numerals_add(&counts, cells[column]);
  numerals_finish(&counts, row, "counts");
  runs_describe(&from->sightings, row);
}

void rows_describe(const struct strips *strips, const struct objects *objects,
                   json_object *result) {
  json_object *rows = result_add_array(result, "rows");
  if (strips->list.count < 2)
    return;
  struct layout layout = {
      .strips = strips,
      .sorted = (const struct strip **)memory_zeroed(strips->list.count, sizeof(void *)),
      .row_of = memory_zeroed(strips->list.count, sizeof *layout.row_of)};
  make_groups(&layout);
  make_rows(&layout);
  uint64_t *cells = cells_of(&layout);
  for (size_t i = 0; i < layout.rows.count; i++) {
    json_object *row = result_add_object(rows, NULL);
    if (!layout.rows.items[i].is_rest)
      objects_add_name(objects, layout.rows.items[i].all.object, "object", row);
    describe_row(strips, &layout.rows.items[i], cells + i * strips->columns.count, row);
    free(layout.rows.items[i].sightings.items);
  }
  free(cells);
  free(layout.rows.items);
  free(layout.groups.items);
  free(layout.row_of);
  free((void *)layout.sorted);
}
