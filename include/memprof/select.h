/* libmemprof-trace: reading a part of a trace, naming its objects, and taking it as columns.
 * All that memprof/trace.h says of threads, strings and later versions holds here too. */
#ifndef MEMPROF_SELECT_H
#define MEMPROF_SELECT_H

#include <memprof/trace.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef void memprof_text_taker(void *context, const char *text);

/* Tells of the traces that memprof-report would read for `name`, such as those in a folder, in its
 * order. `take_warning`, which may be NULL, hears of the files that are left out. An error's
 * message has the file's name. */
bool memprof_find_traces(const char *name, memprof_text_taker *take_path,
                         memprof_text_taker *take_warning, void *context,
                         struct memprof_error *error);

/* A filter of memprof-report without its dashes, such as {"thread", "0,4-7"}, {"instructions",
 * "1e9+1e8"} or {"no-stack", NULL}. Frozen. */
struct memprof_filter {
  const char *name;
  const char *value;
};

/* What batches have beside their accesses; a set. */
enum memprof_extra { MEMPROF_WITH_OBJECTS = 1, MEMPROF_WITH_CALL_PATHS = 2 };

/* From now on, batches have only what passes the filters, and may be empty. Events other than
 * untraced operations and prefetches come whatever the filters. "object" and "within" drop accesses
 * as the others do. An access keeps its `instruction`.
 *
 * A merged trace goes back to its first batch, and forgets any earlier selection. Any other must
 * have just been opened, and has no objects and no "phase", "no-stack" or "object". A failure with
 * MEMPROF_INVALID or MEMPROF_UNSUPPORTED leaves the trace as it was. */
bool memprof_trace_select(memprof_trace *trace, const struct memprof_filter *filters, size_t count,
                          unsigned extras, struct memprof_error *error);

/* Goes to `count` instructions of each thread, from number `first` on, in place of any filter
 * "instructions". The rest of a selection stays. The chunks before are not decoded, unless the
 * selection needs their events or their calls. Not in a trace that is being read by thread. */
bool memprof_trace_seek(memprof_trace *trace, uint64_t first, uint64_t count,
                        struct memprof_error *error);

/* A stretch of one thread, to be read with the filter "thread" and a seek. Frozen. */
struct memprof_partition {
  uint64_t first;
  uint64_t count;
  uint32_t thread;
};

/* Cuts the selected threads and instructions of a merged trace into partitions of at most
 * `instructions`, at the ends of chunks where it can. They come by thread and then in order, and
 * hold each access once. Returns them and sets `count`, or returns NULL on failure. They last until
 * the next such call. The trace goes back to its first batch. */
const struct memprof_partition *memprof_trace_partition(memprof_trace *trace, uint64_t instructions,
                                                        size_t *count, struct memprof_error *error);

enum memprof_object_kind {
  MEMPROF_OBJECT_OTHER, /* object 0: what belongs to no other */
  MEMPROF_OBJECT_GLOBAL,
  MEMPROF_OBJECT_HEAP,
  MEMPROF_OBJECT_STACK,
  MEMPROF_OBJECT_NAMED,
  MEMPROF_OBJECT_THREAD_LOCAL
};

/* A row of `memprof-report objects`. */
struct memprof_object {
  const char *name;
  enum memprof_object_kind kind;
  /* Where it was defined, allocated or first named. */
  const char *function;
  const char *file;
  uint32_t line;
  /* Since the first batch. */
  uint64_t blocks;
  uint64_t bytes;
};

/* Objects are numbered from 0 as they are met, and keep their numbers until the trace is closed.
 * The look-up returns NULL past the last one. Its result lasts until the next, but for the strings.
 */
uint32_t memprof_trace_object_count(const memprof_trace *trace);
const struct memprof_object *memprof_trace_object(memprof_trace *trace, uint32_t object);

enum memprof_column {
  MEMPROF_COLUMN_ADDRESS,     /* uint64_t */
  MEMPROF_COLUMN_SIZE,        /* uint64_t */
  MEMPROF_COLUMN_WRITE,       /* bool */
  MEMPROF_COLUMN_SITE,        /* uint32_t */
  MEMPROF_COLUMN_THREAD,      /* uint32_t */
  MEMPROF_COLUMN_INSTRUCTION, /* uint64_t, counted from 0: one less than an access's */
  MEMPROF_COLUMN_TIME,        /* uint64_t: that of its batch */
  MEMPROF_COLUMN_OBJECT,      /* uint32_t, with MEMPROF_WITH_OBJECTS */
  MEMPROF_COLUMN_CALL_PATH    /* uint32_t, with MEMPROF_WITH_CALL_PATHS */
};

/* Instead of taking batches: copies the next `room` accesses into arrays, and returns their number.
 * `columns` has `count` arrays in the order above, of which any may be NULL. Fewer come only at the
 * end, with the status MEMPROF_OK, and on failure. */
size_t memprof_trace_read(memprof_trace *trace, void *const *columns, size_t count, size_t room,
                          struct memprof_error *error);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
