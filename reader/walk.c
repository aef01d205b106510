#include "reader/walk.h"

#include "reader/recover.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

static bool too_short(const struct mp_chunk *chunk, struct memprof_error *error) {
  return mp_fail_chunk(error, chunk->offset, "it is too short for its kind");
}

static bool read_header_chunk(struct mp_walk *walk, struct mp_chunk *chunk, uint32_t kind,
                              size_t size, struct memprof_error *error) {
  if (!mp_source_next(&walk->source, chunk, error))
    return !error->status &&
           mp_fail(error, MEMPROF_TRUNCATED, "the trace is truncated inside its header");
  if (chunk->kind != kind)
    return mp_fail_chunk(error, chunk->offset, "a trace does not begin with this kind");
  return chunk->size >= size || too_short(chunk, error);
}

static bool take_start(struct mp_walk *walk, const struct mp_chunk *chunk,
                       struct memprof_error *error) {
  memcpy(&walk->start, chunk->body, sizeof walk->start);
  size_t size = chunk->size - sizeof walk->start;
  char *names = mp_arena_take(&walk->catalog.arena, size + 2);
  if (!names)
    return mp_fail_memory(error);
  memcpy(names, chunk->body + sizeof walk->start, size);
  walk->info.program = names;
  walk->info.host = names + strlen(names) + 1;
  walk->info.format_version = walk->source.version;
  walk->info.pid = walk->start.pid;
  walk->info.rank = walk->start.rank;
  walk->info.run_start = walk->start.run_start;
  walk->info.warning = walk->warning;
  walk->info.bytes_total = walk->source.size;
  return true;
}

static bool read_header(struct mp_walk *walk, struct mp_chunk *chunk, struct memprof_error *error) {
  if (!read_header_chunk(walk, chunk, MP_CHUNK_LOSS, sizeof walk->info.lost, error))
    return false;
  memcpy(&walk->info.lost, chunk->body, sizeof walk->info.lost);
  return read_header_chunk(walk, chunk, MP_CHUNK_START, sizeof walk->start, error) &&
         take_start(walk, chunk, error);
}

bool mp_walk_open(struct mp_walk *walk, const char *path, bool seekable,
                  struct memprof_error *error) {
  if (!mp_source_open(&walk->source, path, seekable, error))
    return false;
  walk->seekable = seekable;
  walk->program = mp_program_new();
  if (!walk->program || !mp_catalog_add(&walk->catalog, &mp_builtin_module))
    return mp_fail_memory(error);
  if (strcmp(path, "-") != 0 && asprintf(&walk->side_path, "%s" MP_LIVE_SUFFIX, path) < 0) {
    walk->side_path = NULL;
    return mp_fail_memory(error);
  }
  struct mp_chunk chunk = {0};
  bool opened = read_header(walk, &chunk, error);
  free(chunk.body);
  return opened;
}

void mp_walk_close(struct mp_walk *walk) {
  mp_source_close(&walk->source);
  mp_source_close(&walk->recovered);
  free(walk->side_path);
  mp_program_free(walk->program);
  mp_call_tree_free(walk->call_tree);
  mp_catalog_free(&walk->catalog);
  mp_gpu_decoder_free(&walk->gpu);
}

struct mp_known_thread *mp_walk_thread(struct mp_walk *walk, uint32_t thread) {
  if (thread == MP_STRAY_THREAD)
    return &walk->strays;
  struct mp_known_thread **page = &walk->threads[thread / MP_THREAD_PAGE];
  if (!*page)
    *page = mp_arena_take(&walk->catalog.arena, MP_THREAD_PAGE * sizeof **page);
  return *page ? *page + thread % MP_THREAD_PAGE : NULL;
}

/* A few bytes can unpack to a large table, and all tables stay in memory. */
static bool admit_table(struct mp_walk *walk, const struct mp_chunk *chunk, size_t start,
                        struct memprof_error *error) {
  start = mp_min(start, chunk->size);
  walk->table_bytes += mp_min(ZSTD_getFrameContentSize(chunk->body + start, chunk->size - start),
                              MP_TABLE_BYTES_MAX);
  return walk->table_bytes <= MP_ALL_TABLES_BYTES_MAX ||
         mp_fail_chunk(error, chunk->offset, "the tables so far are past the limit");
}

static bool take_module(struct mp_walk *walk, const struct mp_chunk *chunk,
                        struct memprof_error *error) {
  struct mp_input in = {chunk->body, chunk->body + chunk->size, false};
  const struct mp_module_chunk *fixed = (const void *)mp_get_bytes(&in, sizeof *fixed);
  const void *addresses = fixed ? mp_get_bytes(&in, fixed->address_count * sizeof(uint64_t)) : NULL;
  if (!addresses)
    return too_short(chunk, error);
  struct mp_module_source source = {in.at,
                                    (size_t)(in.end - in.at),
                                    addresses,
                                    fixed->address_count,
                                    fixed->first_fragment,
                                    .keeps_listing = true};
  if (!admit_table(walk, chunk, (size_t)(in.at - chunk->body), error))
    return false;
  const struct mp_module *module = NULL;
  enum memprof_status status = mp_program_add(walk->program, &source, &module);
  if (status == MEMPROF_CORRUPT)
    return mp_fail_chunk(error, chunk->offset, "its table makes no sense or is past a limit");
  if (status != MEMPROF_OK || !mp_catalog_add(&walk->catalog, module))
    return mp_fail_memory(error);
  walk->info.has_values = walk->catalog.has_values;
  walk->info.has_call_paths = walk->catalog.has_call_paths;
  return true;
}

static bool keep_place(struct mp_walk *walk, struct mp_known_thread *thread,
                       const struct mp_chunk *chunk) {
  struct mp_chunk_place *place = mp_arena_take(&walk->catalog.arena, sizeof *place);
  if (!place)
    return false;
  *place = (struct mp_chunk_place){chunk->offset, chunk->size, mp_rows_of(chunk)->outline, NULL};
  if (thread->last) {
    thread->last->next = place;
  } else {
    thread->first = place;
    thread->older = walk->newest;
    walk->newest = thread;
  }
  thread->last = place;
  return true;
}

static bool take_rows(struct mp_walk *walk, const struct mp_chunk *chunk,
                      struct memprof_error *error) {
  const struct mp_rows_chunk *rows = mp_rows_of(chunk);
  if (chunk->size < sizeof *rows)
    return too_short(chunk, error);
  if (!mp_is_thread_number(rows->thread))
    return mp_fail_chunk(error, chunk->offset, "its thread's number is past the limit");
  struct mp_known_thread *thread = mp_walk_thread(walk, rows->thread);
  if (!thread)
    return mp_fail_memory(error);
  if (rows->sequence != thread->chunks)
    return mp_fail_chunk(error, chunk->offset, "it is out of its thread's sequence");
  walk->thread_count += !thread->chunks++ && rows->thread != MP_STRAY_THREAD;
  if (rows->ticks > walk->latest.ticks)
    walk->latest = *rows;
  thread->number = rows->thread;
  return !walk->seekable || keep_place(walk, thread, chunk) || mp_fail_memory(error);
}

static bool take_end(struct mp_walk *walk, const struct mp_chunk *chunk,
                     struct memprof_error *error) {
  const struct mp_end_chunk *end = (const void *)chunk->body;
  if (chunk->size < sizeof *end)
    return too_short(chunk, error);
  if (end->chunks != walk->chunks)
    return mp_fail_chunk(error, chunk->offset, "it ends a trace with another number of chunks");
  if (end->threads > MP_THREADS_MAX)
    return mp_fail_chunk(error, chunk->offset, "its number of threads is past the limit");
  walk->info.lost = mp_max(walk->info.lost, end->lost);
  walk->threads_at_end = end->threads;
  walk->info.partial = end->partial != 0;
  return true;
}

/* Kinds that a later version may add are skipped. */
static bool take(struct mp_walk *walk, const struct mp_chunk *chunk, struct memprof_error *error) {
  bool taken = true;
  if (chunk->kind == MP_CHUNK_MODULE)
    taken = take_module(walk, chunk, error);
  else if (chunk->kind == MP_CHUNK_ROWS)
    taken = take_rows(walk, chunk, error);
  else if (chunk->kind == MP_CHUNK_END)
    taken = take_end(walk, chunk, error);
  else if (chunk->kind == MP_CHUNK_GPU_SITES)
    taken = admit_table(walk, chunk, sizeof(struct mp_gpu_sites_chunk), error) &&
            mp_gpu_take(&walk->gpu, chunk, error);
  else if (chunk->kind == MP_CHUNK_GPU_REQUESTS)
    taken = mp_gpu_take(&walk->gpu, chunk, error);
  walk->ended = chunk->kind == MP_CHUNK_END;
  walk->chunks++;
  return taken;
}

static void conclude(struct mp_walk *walk) {
  struct memprof_info *info = &walk->info;
  walk->done = true;
  walk->thread_count = mp_max(walk->thread_count, walk->threads_at_end);
  info->complete = walk->ended && !info->lost;
  if (info->lost)
    snprintf(walk->warning, sizeof walk->warning,
             "the trace is incomplete: %" PRIu64 " or more accesses could not be recorded",
             info->lost);
  else if (!info->complete)
    snprintf(walk->warning, sizeof walk->warning, "the trace is incomplete: %s",
             walk->recovered.file ? "the program was killed or still runs; its last accesses were "
                                    "taken from the side file"
             : walk->source.cut   ? "it is cut short inside a chunk"
                                  : "it is cut short, or the program did not finish it");
}

static bool next_chunk(struct mp_walk *walk, struct mp_chunk *chunk, struct memprof_error *error) {
  if (!walk->recovered.file) {
    if (mp_source_next(&walk->source, chunk, error))
      return true;
    walk->ended &= !walk->source.cut;
    if (error->status || walk->ended || !walk->side_path || !mp_recover(walk, error))
      return false;
  }
  return mp_source_next(&walk->recovered, chunk, error);
}

bool mp_walk_next(struct mp_walk *walk, struct mp_chunk *chunk, struct memprof_error *error) {
  while (!walk->done && next_chunk(walk, chunk, error) && take(walk, chunk, error)) {
    walk->info.bytes_done = walk->source.offset;
    if (chunk->kind == (walk->gpu.use == MP_GPU_DELIVER ? MP_CHUNK_GPU_REQUESTS : MP_CHUNK_ROWS))
      return true;
  }
  if (!error->status)
    conclude(walk);
  return false;
}

bool mp_walk_at(struct mp_walk *walk, uint64_t offset, struct mp_chunk *chunk,
                struct memprof_error *error) {
  struct mp_source *source = offset & MP_RECOVERED ? &walk->recovered : &walk->source;
  return mp_source_at(source, offset, chunk, error) &&
         (chunk->size >= sizeof(struct mp_rows_chunk) || too_short(chunk, error));
}

uint64_t mp_walk_nanoseconds(const struct mp_walk *walk, uint64_t tick) {
  if (tick <= walk->start.start_tick)
    return 0;
  double rate =
      walk->latest.ticks ? (double)walk->latest.nanoseconds / (double)walk->latest.ticks : 1;
  double time = (double)(tick - walk->start.start_tick) * rate;
  return time < 0x1p63 ? (uint64_t)time : (uint64_t)1 << 63;
}
