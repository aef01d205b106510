/* The interface between `dump` and its formats. */
#ifndef MP_REPORT_DUMP_FORMAT_H
#define MP_REPORT_DUMP_FORMAT_H

#include "report/dump/buffer.h"
#include "report/input/request.h"
#include "report/util/map.h"
#include "report/util/memory.h"

#include <memprof/trace.h>

/* What lasts from one trace to the next, for a format that keeps a clock. */
struct dump_shared {
  bool keeps_prefetches; /* they are no accesses, so whatever chooses accesses leaves them out */
  bool packs_pages;
  struct map pages;
};

/* What a format may know and keep while it writes one trace. */
struct dump {
  struct buffer *buffer;
  struct dump_shared *shared;
  const memprof_trace *trace;
  size_t index; /* of the trace, among several */
  bool several;
  bool after_cache; /* accesses are whole lines: a miss as a read, then any write-back as a write */
  bool is_of_ranges;                /* ... and ranges have caused those of this batch */
  const struct transfer *transfers; /* ... and these tell more of each; else NULL */
  bool is_prefetch;                 /* the batch's one read stands for a prefetch */
  const struct columns *columns;
  struct owners *owners; /* if those have the object */

  ARRAY(char *) site_texts; /* by site; NULL until a format has made one */
  bool quote_names;
  struct map reached; /* by thread: `instruction` of its latest access */
  uint64_t clock;     /* the sum of those, and the time within ranges */
};

struct format {
  const char *name;
  void (*write)(struct dump *dump, const struct memprof_batch *batch);
  bool (*begin)(struct dump *dump, const char *name); /* optional; may refuse the trace */
  const char *header;                                 /* optional, as is the footer */
  const char *footer;
  bool tells_traces_apart;
  bool has_columns;  /* that --columns can pick */
  bool keeps_clock;  /* so a line depends on those before it */
  uint64_t max_size; /* that a record can give, or 0 */
  /* Instead of all those, for a format that reads the traces in a way of its own, and so has
   * neither --last nor --after-cache. The first is optional, and may refuse the filters. */
  bool (*accepts)(const struct request *request);
  bool (*write_all)(const struct request *request, FILE *out);
};

/* Frees what it keeps of a trace. */
void dump_forget_trace(struct dump *dump);

/* In sourced.c: the formats that say where an access is in the source, or what it stored. */
extern const struct format text_format, csv_format, values_format;

/* Also there: a name after `before`, made safe for a terminal; a comma, and a name as a field. */
void dump_safe_text(FILE *out, const char *before, const char *text);
void dump_csv_name(FILE *out, const char *name, bool quoted);

/* In arrow.c. */
extern const struct format arrow_format, parquet_format;

/* In plain.c: the formats of other tracers and of simulators. */
extern const struct format rw_format, tid_addr_format, pinatrace_format, lackey_format,
    dinero_format, ramulator_format, ramulator2_format, ramulator_cpu_format, dramsim3_format;

/* Each in a file of its name. */
extern const struct format champsim_format, gem5_format;

#endif
