#include "report/cache/future.h"

#include "report/util/sparse.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Follows the record of a line that is lost. No line has this number, as no access wraps. */
#define LOSS UINT64_MAX

static const char *temporary_folder(void) {
  const char *folder = secure_getenv("TMPDIR");
  return folder && *folder ? folder : "/tmp";
}

static void fail(struct future_file *file, const char *verb) {
  file->error.status = MEMPROF_UNREADABLE;
  snprintf(file->error.message, sizeof file->error.message,
           "cannot %s the temporary file that the policy opt needs in TMPDIR (%.100s): %s", verb,
           temporary_folder(), strerror(errno));
}

static void open_file(struct future_file *file) {
  char *path = memory_printf("%s/memprof-XXXXXX", temporary_folder());
  file->descriptor = mkostemp(path, O_CLOEXEC);
  file->is_open = file->descriptor >= 0;
  if (file->is_open)
    unlink(path);
  else
    fail(file, "create");
  free(path);
}

void future_file_close(struct future_file *file) {
  if (file->is_open)
    close(file->descriptor);
  *file = (struct future_file){0};
}

/* Moves `records` to or from one of the future's blocks. */
static bool move_block(struct future *future, size_t block, bool writes) {
  struct future_file *file = future->file;
  if (!file->is_open && !file->error.status)
    open_file(file);
  for (size_t done = 0; done < sizeof future->records && !file->error.status;) {
    char *bytes = (char *)future->records + done;
    size_t left = sizeof future->records - done;
    off_t at = (off_t)(future->blocks.items[block] * sizeof future->records + done);
    errno = EIO; /* for a file that ends early */
    ssize_t moved = writes ? pwrite(file->descriptor, bytes, left, at)
                           : pread(file->descriptor, bytes, left, at);
    if (moved > 0)
      done += (size_t)moved;
    else if (errno != EINTR)
      fail(file, writes ? "write" : "read");
  }
  return !file->error.status;
}

struct future *future_new(struct future_file *file) {
  struct future *future = memory_zeroed(1, sizeof *future);
  future->file = file;
  return future;
}

void future_free(struct future *future) {
  if (future)
    free(future->blocks.items);
  free(future);
}

static size_t add_block(struct future *future) {
  *ARRAY_PUSH(&future->blocks) = future->file->blocks++;
  return future->blocks.count - 1;
}

void future_note_request(struct future *future, uint64_t line) {
  if (future->at == FUTURE_BLOCK) {
    move_block(future, add_block(future), true);
    future->at = 0;
  }
  future->records[future->at++] = line;
}

void future_note_loss(struct future *future, uint64_t line) {
  future_note_request(future, line);
  future_note_request(future, LOSS);
}

/* What is known of the records that follow a block. */
struct later {
  struct sparse uses; /* by line: as a resolved record, or 0 for never */
  bool begins_with_loss;
};

static void resolve_block(uint64_t *records, size_t count, uint64_t first, struct later *later) {
  for (size_t i = count; i--;) {
    const uint64_t line = records[i];
    const bool is_lost = later->begins_with_loss;
    later->begins_with_loss = line == LOSS;
    records[i] = FUTURE_NO_REQUEST;
    if (line == LOSS)
      continue;
    uint64_t *use = SPARSE_AT(&later->uses, uint64_t, line);
    if (!is_lost)
      records[i] = *use ? *use : FUTURE_NEVER;
    *use = is_lost ? 0 : FUTURE_FIRST_PLACE + first + i;
  }
}

void future_resolve(struct future *future) {
  struct later later = {0};
  sparse_init(&later.uses, sizeof(uint64_t));
  size_t block = add_block(future), count = future->at;
  memset(future->records + count, 0, (FUTURE_BLOCK - count) * sizeof *future->records);
  for (;; block--, count = FUTURE_BLOCK) {
    resolve_block(future->records, count, (uint64_t)block * FUTURE_BLOCK, &later);
    if (!move_block(future, block, true) || !block || !move_block(future, block - 1, false))
      break;
  }
  sparse_free(&later.uses);
  future->is_known = true;
}

void future_rewind(struct future *future) {
  future->next_block = 0;
  future->at = FUTURE_BLOCK;
}

uint64_t future_next_use(struct future *future) {
  for (;; future->at = 0, future->next_block++) {
    while (future->at < FUTURE_BLOCK)
      if (future->records[future->at++] != FUTURE_NO_REQUEST)
        return future->records[future->at - 1];
    if (future->next_block == future->blocks.count ||
        !move_block(future, future->next_block, false))
      return FUTURE_NEVER;
  }
}
