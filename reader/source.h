/* A file or a pipe, as a sequence of chunks whose checksums hold. */
#ifndef MP_READER_SOURCE_H
#define MP_READER_SOURCE_H

#include "reader/error.h"
#include "trace/format/chunk.h"

#include <stdio.h>

struct mp_source {
  FILE *file;
  uint64_t offset;  /* of the next chunk */
  uint64_t size;    /* 0 if unknown */
  uint64_t origin;  /* where the trace begins in the file */
  uint32_t version; /* of the format */
  bool skims; /* of rows in a regular file, mp_source_next reads only a fixed part that holds */
  bool cut;   /* it ended inside a chunk */
};

/* Zeroed at first; `body` is to be freed. Whatever the trace's version, the body begins with this
 * reader's structure for its kind, unless `size` is too small for that. */
struct mp_chunk {
  uint64_t offset;
  uint32_t kind;
  uint32_t size;
  uint8_t *body;
  size_t capacity;
  bool is_skimmed; /* so `size` bytes are in the file, but not in `body` */
};

/* Opens `path`, or standard input for "-", and checks the file's header. To make a pipe seekable,
 * copies it to a temporary file. */
bool mp_source_open(struct mp_source *source, const char *path, bool seekable,
                    struct memprof_error *error);
void mp_source_close(struct mp_source *source);

/* Returns false at the end too, with no error. */
bool mp_source_next(struct mp_source *source, struct mp_chunk *chunk, struct memprof_error *error);

/* Reads a chunk again, whole. */
bool mp_source_at(struct mp_source *source, uint64_t offset, struct mp_chunk *chunk,
                  struct memprof_error *error);

/* Opens a file in TMPDIR that vanishes when it is closed. Returns -1 on failure. */
int mp_temporary_file(struct memprof_error *error);

#endif
