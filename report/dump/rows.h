/* What a row of the text and csv formats stands for: an access, a prefetch or a transfer. */
#ifndef MP_REPORT_DUMP_ROWS_H
#define MP_REPORT_DUMP_ROWS_H

#include "report/cache/traffic.h"
#include "report/dump/format.h"

static inline char row_op(const struct dump *dump, const struct memprof_access *access) {
  return "RWP"[access->write + 2 * dump->is_prefetch];
}

static inline const char *row_kind(const struct dump *dump, const struct memprof_batch *batch,
                                   size_t index) {
  static const char *const transfers[] = {"miss", "fill", "write-back"};
  if (dump->transfers)
    return transfers[dump->transfers[index].kind];
  return dump->is_prefetch ? "prefetch" : batch->accesses[index].write ? "write" : "read";
}

/* What it stored, or NULL. */
static inline const char *row_value(const struct memprof_batch *batch, size_t index) {
  return index + 1 == batch->count ? batch->value : NULL;
}

#endif
