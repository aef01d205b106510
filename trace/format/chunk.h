/* The file's framing, and the fixed part of each kind of chunk. See docs/format.md.
 *
 * A fixed part grows at its end. The reader takes 0 for a field that a trace lacks, so 0 must mean
 * what the chunk meant without it. */
#ifndef MP_TRACE_FORMAT_CHUNK_H
#define MP_TRACE_FORMAT_CHUNK_H

#include "trace/format/writer.h"

#define MP_MAGIC "\x89MPROF\r\n"

enum { MP_FORMAT_VERSION = 2, MP_CHUNK_BYTES_MAX = 16 << 20, MP_MODULE_BYTES_MAX = 256 << 20 };

struct mp_file_header {
  char magic[8];
  uint32_t version;
};

enum mp_chunk_kind {
  MP_CHUNK_LOSS = 1,
  MP_CHUNK_START,
  MP_CHUNK_MODULE,
  MP_CHUNK_ROWS,
  MP_CHUNK_END,
  MP_CHUNK_GPU_SITES,
  MP_CHUNK_GPU_REQUESTS
};

/* The header has a checksum of its own, or a damaged size would look like a cut file. */
struct mp_chunk_header {
  uint16_t kind;
  uint16_t fixed_size; /* of the fields that the body begins with */
  uint32_t size;       /* of the body */
  uint32_t body_checksum;
  uint32_t header_checksum;
};

/* Then the program's name and the host's, each with a terminating zero. */
struct mp_start_chunk {
  uint64_t run;
  uint64_t start_tick;
  uint32_t pid;
  int32_t rank;
  uint64_t run_start;
};

/* Then the addresses, then the table's image. */
struct mp_module_chunk {
  uint32_t first_fragment;
  uint32_t address_count;
};

/* The number that all threads share while they have run no instrumented code. It is not counted. */
#define MP_STRAY_THREAD UINT32_MAX

enum mp_outline_flag {
  MP_OUTLINE_KNOWN = 1, /* otherwise the rest means nothing */
  /* Some rows may have an event that is not passing: */
  MP_OUTLINE_NAMES = 2, /* one that names memory or a phase, or ends a block */
  MP_OUTLINE_ORDER = 4  /* one that orders threads */
};

/* What a reader must know of some rows to pass over them. */
struct mp_outline {
  uint64_t instructions;
  uint64_t latest_stamp;
  uint32_t flags;
  uint32_t checksum; /* in a chunk: of all the body before it, so that the rest need not be read */
};

/* Then row groups (row_group.h), compressed together. */
struct mp_rows_chunk {
  uint32_t thread;
  uint32_t sequence; /* counts the thread's chunks from 0 */
  uint64_t ticks;    /* since the start, when the chunk was written */
  uint64_t nanoseconds;
  struct mp_outline outline;
};

struct mp_end_chunk {
  uint64_t chunks; /* between the start and this one */
  uint64_t lost;
  uint64_t threads;
  uint64_t partial; /* 1 if a skip, a limit or a stop took effect */
};

/* Then the image of a table, each of whose operations is a site. */
struct mp_gpu_sites_chunk {
  uint32_t first_site;
};

/* Then records (trace/gpu/format.h), compressed together. */
struct mp_gpu_requests_chunk {
  uint32_t sequence; /* counts these chunks from 0 */
};

uint32_t mp_checksum(const void *bytes, size_t size);

static inline uint32_t mp_outline_checksum(const struct mp_rows_chunk *rows) {
  return mp_checksum(rows, offsetof(struct mp_rows_chunk, outline.checksum));
}

/* That of the structure above, or 0 for a kind that is not known. */
uint16_t mp_fixed_size(uint32_t kind);

struct mp_chunk_type {
  uint16_t kind;
  uint16_t fixed_size;
};

/* What a header says in a trace of that version. A kind that version 1 did not have becomes 0. */
struct mp_chunk_type mp_chunk_type(const struct mp_chunk_header *header, uint32_t version);

struct mp_chunk_header mp_chunk_header(struct mp_chunk_type type, const void *body, size_t size);

/* The body begins with the structure of its kind. */
bool mp_write_chunk(struct mp_sink *sink, uint32_t kind, const void *body, size_t size);

#endif
