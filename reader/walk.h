/* One pass over a trace: takes in all that describes the process, checks that nothing is missing,
 * and hands on the chunks of rows, those of a killed run's side file last. */
#ifndef MP_READER_WALK_H
#define MP_READER_WALK_H

#include "reader/catalog.h"
#include "reader/gpu_decode.h"
#include "reader/seek.h"
#include "reader/source.h"

enum {
  MP_THREADS_MAX = 1 << 24,
  MP_THREAD_PAGE = 1 << 10,
  MP_ALL_TABLES_BYTES_MAX = 512 << 20 /* before compression */
};

/* Where a chunk of rows is. Those of a thread form a list. */
struct mp_chunk_place {
  uint64_t offset;
  uint32_t size;
  struct mp_outline outline;
  const struct mp_chunk_place *next;
};

struct mp_known_thread {
  uint32_t number;
  uint32_t chunks;
  struct mp_progress progress;
  /* Only in a walk that is seekable. */
  struct mp_chunk_place *first;
  struct mp_chunk_place *last;
  const struct mp_known_thread *older; /* whose first chunk came before */
};

static inline bool mp_is_thread_number(uint64_t number) {
  return number < MP_THREADS_MAX || number == MP_STRAY_THREAD;
}

/* Zeroed at first. */
struct mp_walk {
  struct memprof_info info;
  struct mp_source source;
  struct mp_source recovered;
  char *side_path; /* or NULL */
  struct mp_program *program;
  struct mp_catalog catalog;
  struct mp_call_tree *call_tree; /* NULL unless calls are followed */
  struct mp_gpu_decoder gpu;
  struct mp_start_chunk start;
  struct mp_rows_chunk latest; /* gives the clock's rate */
  uint64_t chunks;
  uint64_t table_bytes;
  uint64_t thread_count;
  uint64_t threads_at_end; /* also those that a limit or a stop left without rows */
  bool ended;              /* the last chunk so far was an end */
  bool done;
  bool seekable;
  const struct mp_known_thread *newest; /* if so */
  struct mp_narrowing narrowing;
  char warning[160];
  struct mp_known_thread *threads[MP_THREADS_MAX / MP_THREAD_PAGE];
  struct mp_known_thread strays;
};

struct mp_walk *mp_trace_walk(memprof_trace *trace);

/* The walk must be closed even if this fails. */
bool mp_walk_open(struct mp_walk *walk, const char *path, bool seekable,
                  struct memprof_error *error);
void mp_walk_close(struct mp_walk *walk);

/* Gives the next chunk of rows or, under MP_GPU_DELIVER, of GPU requests. Returns false at the end
 * too, with no error. */
bool mp_walk_next(struct mp_walk *walk, struct mp_chunk *chunk, struct memprof_error *error);

/* Once the walk is over, gives one of them again. */
bool mp_walk_at(struct mp_walk *walk, uint64_t offset, struct mp_chunk *chunk,
                struct memprof_error *error);

/* Returns NULL if there is no memory, which cannot be for a thread that has had a chunk. */
struct mp_known_thread *mp_walk_thread(struct mp_walk *walk, uint32_t thread);

uint64_t mp_walk_nanoseconds(const struct mp_walk *walk, uint64_t tick);

static inline const struct mp_rows_chunk *mp_rows_of(const struct mp_chunk *chunk) {
  return (const struct mp_rows_chunk *)chunk->body;
}

#endif
