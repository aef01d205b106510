#include "reader/source.h"

#include "trace/base/bytes.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_BYTES = 1 << 16 };

int mp_temporary_file(struct memprof_error *error) {
  const char *folder = secure_getenv("TMPDIR");
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/memprof-XXXXXX", folder && *folder ? folder : "/tmp");
  int fd = mkostemp(path, O_CLOEXEC);
  if (fd < 0)
    mp_fail_system(error, "create a temporary file in TMPDIR");
  else
    unlink(path);
  return fd;
}

static bool check_header(const struct mp_file_header *header, size_t size,
                         struct memprof_error *error) {
  if (!size)
    return mp_fail(error, MEMPROF_UNREADABLE, "the file is empty");
  if (memcmp(header->magic, MP_MAGIC, mp_min(size, sizeof header->magic)) != 0)
    return mp_fail(error, MEMPROF_UNREADABLE, "not a MemProf trace, or corrupt at offset 0");
  if (size < sizeof *header)
    return mp_fail(error, MEMPROF_TRUNCATED, "the trace is truncated inside its header");
  if (header->version > MP_FORMAT_VERSION)
    return mp_fail(error, MEMPROF_UNSUPPORTED,
                   "format version %u is newer than this MemProf reads (%d): upgrade it, unless "
                   "the header at offset 0 is corrupt",
                   header->version, MP_FORMAT_VERSION);
  return header->version ||
         mp_fail(error, MEMPROF_CORRUPT, "corrupt header at offset 0: there is no version 0");
}

/* The header has been read already. */
static bool spool(struct mp_source *source, const struct mp_file_header *header,
                  struct memprof_error *error) {
  int fd = mp_temporary_file(error);
  if (fd < 0)
    return false;
  FILE *pipe = source->file;
  source->file = fdopen(fd, "w+");
  bool copied = source->file && fwrite(header, sizeof *header, 1, source->file);
  char piece[PIECE_BYTES];
  source->size = source->offset;
  while (copied && !feof(pipe) && !ferror(pipe)) {
    size_t size = fread(piece, 1, sizeof piece, pipe);
    copied = fwrite(piece, 1, size, source->file) == size;
    source->size += size;
  }
  copied = copied && !ferror(pipe) && !fseeko(source->file, (off_t)source->offset, SEEK_SET);
  if (!copied)
    mp_fail_system(error, "copy the trace to a temporary file");
  fclose(pipe);
  return copied;
}

bool mp_source_open(struct mp_source *source, const char *path, bool seekable,
                    struct memprof_error *error) {
  source->file =
      strcmp(path, "-") ? fopen(path, "re") : fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "r");
  struct stat status;
  if (!source->file || fstat(fileno(source->file), &status))
    return mp_fail_system(error, "open");
  if (S_ISREG(status.st_mode)) {
    source->origin = (uint64_t)ftello(source->file);
    source->size = (uint64_t)status.st_size - source->origin;
  }
  struct mp_file_header header = {0};
  source->offset = fread(&header, 1, sizeof header, source->file);
  if (ferror(source->file))
    return mp_fail_system(error, "read");
  source->version = header.version;
  return check_header(&header, source->offset, error) &&
         (!seekable || S_ISREG(status.st_mode) || spool(source, &header, error));
}

void mp_source_close(struct mp_source *source) {
  if (source->file)
    fclose(source->file);
}

static bool ends_early(struct mp_source *source, bool cut, struct memprof_error *error) {
  source->cut = cut;
  return ferror(source->file) && mp_fail_system(error, "read");
}

static bool make_room(struct mp_chunk *chunk, size_t capacity, struct memprof_error *error) {
  uint8_t *body = realloc(chunk->body, capacity);
  if (!body)
    return mp_fail_memory(error);
  chunk->body = body;
  chunk->capacity = capacity;
  return true;
}

/* The buffer grows only as bytes arrive, so a false size cannot cause a large allocation. */
static bool read_body(struct mp_source *source, struct mp_chunk *chunk,
                      struct memprof_error *error) {
  for (size_t done = 0; done < chunk->size || !chunk->body;) {
    if (done == chunk->capacity && !make_room(chunk, mp_max(2 * done, PIECE_BYTES), error))
      return false;
    size_t wanted = mp_min(chunk->size, chunk->capacity) - done;
    if (fread(chunk->body + done, 1, wanted, source->file) < wanted)
      return ends_early(source, true, error);
    done += wanted;
  }
  return true;
}

/* Drops the fields of the fixed part that this reader does not know, and adds those that the chunk
 * lacks, as 0. */
static bool fit_fixed_part(struct mp_chunk *chunk, size_t stated, struct memprof_error *error) {
  size_t known = mp_fixed_size(chunk->kind);
  if (!known || stated == known)
    return true;
  if (!stated || stated > chunk->size)
    return mp_fail_chunk(error, chunk->offset, "its fixed part is empty or longer than its body");
  size_t rest = chunk->size - stated;
  if (known + rest > chunk->capacity && !make_room(chunk, known + rest, error))
    return false;
  memmove(chunk->body + known, chunk->body + stated, rest);
  if (stated < known)
    memset(chunk->body + stated, 0, known - stated);
  chunk->size = (uint32_t)(known + rest);
  return true;
}

static bool skim(struct mp_source *source, struct mp_chunk *chunk, size_t fixed_size) {
  struct mp_rows_chunk *rows = (struct mp_rows_chunk *)chunk->body;
  uint64_t start = source->offset + sizeof(struct mp_chunk_header), end = start + chunk->size;
  if (chunk->kind != MP_CHUNK_ROWS || fixed_size < sizeof *rows || fixed_size > chunk->size ||
      chunk->capacity < sizeof *rows || end > source->size ||
      pread(fileno(source->file), rows, sizeof *rows, (off_t)(source->origin + start)) !=
          sizeof *rows ||
      rows->outline.checksum != mp_outline_checksum(rows) ||
      fseeko(source->file, (off_t)(source->origin + end), SEEK_SET))
    return false;
  source->offset = end;
  return true;
}

static bool read_chunk(struct mp_source *source, struct mp_chunk *chunk, bool skims,
                       struct memprof_error *error) {
  struct mp_chunk_header header;
  size_t size = fread(&header, 1, sizeof header, source->file);
  if (size < sizeof header)
    return ends_early(source, size != 0, error);
  struct mp_chunk_type type = mp_chunk_type(&header, source->version);
  chunk->offset = source->offset;
  chunk->kind = type.kind;
  chunk->size = header.size;
  if (header.header_checksum !=
      mp_checksum(&header, offsetof(struct mp_chunk_header, header_checksum)))
    return mp_fail_chunk(error, chunk->offset, "its header does not match its checksum");
  if (header.size > (type.kind == MP_CHUNK_MODULE ? MP_MODULE_BYTES_MAX : MP_CHUNK_BYTES_MAX))
    return mp_fail_chunk(error, chunk->offset, "it is larger than the format's limit");
  if ((chunk->is_skimmed = skims && skim(source, chunk, type.fixed_size)))
    return true;
  if (!read_body(source, chunk, error))
    return false;
  source->offset += sizeof header + header.size;
  if (header.body_checksum != mp_checksum(chunk->body, chunk->size))
    return mp_fail_chunk(error, chunk->offset, "its body does not match its checksum");
  return fit_fixed_part(chunk, type.fixed_size, error);
}

bool mp_source_next(struct mp_source *source, struct mp_chunk *chunk, struct memprof_error *error) {
  return read_chunk(source, chunk, source->skims, error);
}

bool mp_source_at(struct mp_source *source, uint64_t offset, struct mp_chunk *chunk,
                  struct memprof_error *error) {
  source->offset = offset;
  if (fseeko(source->file, (off_t)(source->origin + (offset & ~MP_RECOVERED)), SEEK_SET))
    return mp_fail_system(error, "seek");
  return read_chunk(source, chunk, false, error) ||
         (!error->status && mp_fail_chunk(error, offset, "it vanished while the trace was read"));
}
