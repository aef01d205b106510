/* Batches as one array for each field. */
#include "library/guard.h"
#include "library/selector.h"

#include <string.h>
#include <sys/param.h>

enum { COLUMNS = MEMPROF_COLUMN_CALL_PATH + 1 };

/* Sets `count` items of a column, from `at` on, to an expression of `i`. */
#define FILL(column, type, value)                                                                  \
  for (size_t i = 0, end = columns[column] ? count : 0; i < end; i++)                              \
  ((type *)columns[column])[at + i] = (value)

static void copy(void *const columns[restrict COLUMNS], size_t at, const struct memprof_batch batch,
                 size_t first, size_t count) {
  const struct memprof_access *restrict from = batch.accesses + first;
  FILL(MEMPROF_COLUMN_ADDRESS, uint64_t, from[i].address);
  FILL(MEMPROF_COLUMN_SIZE, uint64_t, from[i].size);
  FILL(MEMPROF_COLUMN_WRITE, bool, from[i].write);
  FILL(MEMPROF_COLUMN_SITE, uint32_t, from[i].site);
  FILL(MEMPROF_COLUMN_THREAD, uint32_t, batch.thread);
  FILL(MEMPROF_COLUMN_INSTRUCTION, uint64_t, from[i].instruction - (from[i].instruction != 0));
  FILL(MEMPROF_COLUMN_TIME, uint64_t, batch.time);
  FILL(MEMPROF_COLUMN_OBJECT, uint32_t, batch.objects[first + i]);
  FILL(MEMPROF_COLUMN_CALL_PATH, uint32_t, batch.call_paths[first + i]);
}

static bool take_columns(void *all[COLUMNS], void *const *columns, size_t count, unsigned extras,
                         struct memprof_error *error) {
  if (count > COLUMNS)
    return guard_refuse(error, MEMPROF_INVALID, "this library knows only %d columns", COLUMNS);
  for (size_t i = 0; i < count; i++)
    all[i] = columns[i];
  if ((all[MEMPROF_COLUMN_OBJECT] && !(extras & MEMPROF_WITH_OBJECTS)) ||
      (all[MEMPROF_COLUMN_CALL_PATH] && !(extras & MEMPROF_WITH_CALL_PATHS)))
    return guard_refuse(error, MEMPROF_INVALID, "objects and call paths must be selected first");
  error->status = MEMPROF_OK;
  return true;
}

size_t memprof_trace_read(memprof_trace *trace, void *const *columns, size_t count, size_t room,
                          struct memprof_error *error) {
  struct selector *s = selector_of(trace, error);
  void *all[COLUMNS] = {0};
  size_t done = 0;
  if (!s || !take_columns(all, columns, count, s->choice.extras, error))
    return 0;
  while (done < room) {
    if (s->taken == s->batch.count) {
      if (!memprof_trace_next(trace, error))
        break;
      s->taken = 0;
    }
    size_t part = MIN(s->batch.count - s->taken, room - done);
    copy(all, done, s->batch, s->taken, part);
    s->taken += part;
    done += part;
  }
  return done;
}
