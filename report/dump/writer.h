/* The analysis that writes accesses: trace, then cache if any, then --last, then format. */
#ifndef MP_REPORT_DUMP_WRITER_H
#define MP_REPORT_DUMP_WRITER_H

#include "report/cache/geometry.h"
#include "report/dump/columns.h"
#include "report/dump/format.h"
#include "report/engine/analysis.h"

struct writer_settings {
  const struct format *format;
  uint64_t last; /* accesses of each thread; UINT64_MAX for all */
  struct geometry_levels levels;
  struct columns columns;
  bool prefetches;
  struct dump *dump; /* where to, with what carries over from trace to trace */
};

/* Entries of an option table, for settings that have a struct writer_settings at that offset. */
#define WRITER_OPTIONS_AT(offset)                                                                  \
  GEOMETRY_SEED_OPTION_AT((offset) + offsetof(struct writer_settings, levels)),                    \
      {"columns", "A,B...",                                                                        \
       "for csv, arrow and parquet, in your order: trace,\nthread, instruction, time, address, "   \
       "size, "                                                                                    \
       "write,\nsite, object, function, file, line, space, operand,\nnon_temporal; for csv also "  \
       "op, value and kind",                                                                       \
       columns_option, (offset) + offsetof(struct writer_settings, columns)},                      \
  {                                                                                                \
    "prefetches", NULL, "for text and csv: also the program's prefetches, as\nP", option_flag,     \
        (offset) + offsetof(struct writer_settings, prefetches)                                    \
  }

/* Rejects those of them that the other settings rule out. */
bool writer_settings_check(const struct writer_settings *settings, bool is_of_gpu);

extern const struct analysis writer_analysis;

#endif
