/* Random rows go through recorders into a file, and come back from the reader as the accesses and
 * statistics that the model worked out: whole, under a skip and a limit, with rows taken while they
 * are open, with more threads than the reader keeps in memory, and from a killed run's side file.
 *
 * Usage: round-trip FILE FIRST_SEED COUNT */
#include "model.h"

#include "trace/record/encoder_pool.h"
#include "trace/record/recorder.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { THREADS_MAX = 24, BUILTIN_SITES = 2 };

struct run {
  struct mp_sink sink;
  int file;
  struct mp_recording recording;
  uint32_t first_fragment;
  uint32_t thread_count;
  uint64_t tick;
  struct mp_slot *slots;
  struct mp_recorder *recorders[THREADS_MAX];
  uint64_t *cursors[THREADS_MAX];
  struct model_thread threads[THREADS_MAX];
};

static bool write_parts(struct mp_sink *sink, const struct iovec *parts, int count) {
  return writev(((struct run *)sink)->file, parts, count) > 0;
}

static struct mp_moment now(void) {
  return (struct mp_moment){1, 1};
}

static size_t side_size(const struct run *run) {
  return MP_LIVE_BYTES + (size_t)run->thread_count * MP_SLOT_BYTES;
}

static void begin(struct run *run, const char *path, const char *side_path, uint64_t seed) {
  size_t image_size;
  void *image = model_begin(seed, &image_size);
  run->thread_count = seed % 7 == 6 ? THREADS_MAX : 1 + seed % 3;
  run->sink.write = write_parts;
  run->file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  int side = open(side_path, O_RDWR | O_CREAT | O_TRUNC, 0600);
  CHECK(run->file >= 0 && side >= 0 && !ftruncate(side, (off_t)side_size(run)));
  struct mp_live *live = mmap(NULL, side_size(run), PROT_READ | PROT_WRITE, MAP_SHARED, side, 0);
  CHECK(live != MAP_FAILED && !close(side));
  mp_live_label(live, seed);
  live->end = UINT64_MAX;
  run->slots = (struct mp_slot *)((char *)live + MP_LIVE_BYTES);
  run->recording = (struct mp_recording){mp_program_new(), live, mp_shadow_new(),
                                         &run->sink,       now,  .encoders.plenty = 1 + seed % 4};
  const struct mp_module *module;
  struct mp_module_source source = {image, image_size, &(uint64_t){MODEL_BASE}, .address_count = 1};
  CHECK(mp_program_add(run->recording.program, &source, &module) == MEMPROF_OK);
  CHECK(mp_write_start(&run->sink, &(struct mp_process){"model", "host", seed, 0, 1, -1, 0}));
  CHECK(mp_write_module(&run->sink, module));
  free(image);
  run->first_fragment = module->first_fragment;
  for (uint32_t t = 0; t < run->thread_count; t++) {
    run->recorders[t] = mp_recorder_new(&run->recording, &run->slots[t]);
    mp_recorder_begin(run->recorders[t], t);
    run->cursors[t] = run->slots[t].rows;
  }
}

static uint64_t *room_for_row(struct run *run, uint32_t t) {
  if (run->cursors[t] > run->slots[t].rows + MP_BUFFER_WORDS - MP_ROW_WORDS_MAX) {
    mp_recorder_take(run->recorders[t], run->cursors[t], false);
    mp_recorder_restart(run->recorders[t], run->cursors[t]);
    run->cursors[t] = run->slots[t].rows;
  }
  return run->cursors[t];
}

static void stamp(struct run *run, uint32_t t, enum mp_builtin kind) {
  uint64_t *row = room_for_row(run, t);
  row[0] = mp_row_header(kind, 2);
  row[1] = run->tick += 1000;
  run->cursors[t] += 2;
}

static void add_row(struct run *run, uint32_t t) {
  uint64_t *row = room_for_row(run, t);
  run->cursors[t] += model_row(row, run->first_fragment, &run->threads[t]);
  if (model_random(2000))
    return;
  uint64_t header = *row;
  *row &= UINT64_MAX >> model_random(33);
  mp_recorder_take(run->recorders[t], run->cursors[t], true);
  *row = header;
  if (!model_random(2))
    mp_recorder_flush(run->recorders[t]);
}

/* The threads take turns, so the merged order is known: `turns` gets each access's thread. */
static size_t play(struct run *run, uint8_t *turns) {
  size_t total = 0;
  for (uint32_t turn = 0, count = 30 + (uint32_t)model_random(200); turn < count; turn++) {
    uint32_t t = turn < run->thread_count ? turn : (uint32_t)model_random(run->thread_count);
    size_t before = run->threads[t].count;
    model_pick();
    stamp(run, t, MP_BUILTIN_OPEN);
    for (uint64_t rows = model_random(model_random(3) ? 12 : 600); rows; rows--)
      add_row(run, t);
    stamp(run, t, MP_BUILTIN_CLOSE);
    memset(turns + total, (int)t, run->threads[t].count - before);
    total += run->threads[t].count - before;
  }
  return total;
}

static void finish(struct run *run) {
  for (uint32_t t = 0; t < run->thread_count; t++) {
    mp_recorder_take(run->recorders[t], run->cursors[t], false);
    mp_recorder_flush(run->recorders[t]);
  }
  CHECK(mp_write_end(&run->sink, run->thread_count, 0, false));
}

static void check_accesses(const struct run *run, const char *path, const uint8_t *turns,
                           enum memprof_order order) {
  struct memprof_error error;
  memprof_trace *trace = memprof_trace_open(path, order, &error);
  CHECK(trace);
  size_t seen[THREADS_MAX] = {0};
  for (const struct memprof_batch *batch; (batch = memprof_trace_next(trace, &error));) {
    const struct model_thread *thread = &run->threads[batch->thread];
    for (const struct memprof_access *a = batch->accesses; a < batch->accesses + batch->count;
         a++) {
      CHECK(seen[batch->thread] < thread->count);
      struct model_access m = thread->accesses[seen[batch->thread]++];
      CHECK(a->address == m.address && a->size == m.size && a->write == m.write);
      CHECK(a->site == BUILTIN_SITES + m.op);
      CHECK(order != MEMPROF_MERGED || *turns++ == batch->thread);
    }
  }
  CHECK(error.status == MEMPROF_OK);
  for (uint32_t t = 0; t < run->thread_count; t++)
    CHECK(seen[t] == run->threads[t].count);
  memprof_trace_close(trace);
}

static void check_statistics(const struct run *run, const char *path, bool killed, bool cut) {
  struct memprof_error error;
  struct memprof_summary read;
  memprof_trace *trace = memprof_trace_open(path, MEMPROF_BY_THREAD, &error);
  CHECK(trace && memprof_trace_summarise(trace, &read, &error));
  CHECK(memprof_trace_info(trace)->complete == !killed);
  memprof_trace_close(trace);
  struct memprof_summary expected = model_summary(run->threads, run->thread_count);
  if (cut) { /* the model does not cut its instructions */
    CHECK(read.instructions < expected.instructions && read.basic_blocks < expected.basic_blocks);
    expected.instructions = read.instructions;
    expected.basic_blocks = read.basic_blocks;
  }
  CHECK(!memcmp(&read, &expected, sizeof read));
  struct memprof_summary live = {.threads = run->thread_count};
  CHECK(mp_shadow_summarise(run->recording.shadow, &live));
  CHECK(killed || !memcmp(&live, &expected, sizeof live));
}

static void end(struct run *run) {
  for (uint32_t t = 0; t < run->thread_count; t++) {
    mp_recorder_free(run->recorders[t]);
    free(run->threads[t].accesses);
  }
  mp_encoder_pool_free(&run->recording.encoders);
  mp_shadow_free(run->recording.shadow);
  mp_program_free(run->recording.program);
  CHECK(!munmap(run->recording.live, side_size(run)) && !close(run->file));
}

static void keep_window(struct model_thread *thread, const struct mp_live *live) {
  CHECK(live->end < thread->count);
  thread->count = live->end - live->first;
  memmove(thread->accesses, thread->accesses + live->first,
          thread->count * sizeof *thread->accesses);
}

static void try_seed(const char *path, const char *side_path, uint64_t seed) {
  static uint8_t turns[1 << 22];
  struct run run = {0};
  begin(&run, path, side_path, seed);
  struct mp_live *live = run.recording.live;
  bool cut = run.thread_count == 1 && seed % 2;
  bool killed = seed % 5 == 4;
  if (cut) {
    live->first = model_random(3) * model_random(60000);
    live->end = live->first + 1 + model_random(60000);
  }
  for (size_t total = 0; total < (cut ? live->end + 1000 : 1);)
    total += play(&run, turns + total);
  if (!killed)
    finish(&run);
  if (cut)
    keep_window(&run.threads[0], live);
  check_accesses(&run, path, turns, MEMPROF_MERGED);
  check_accesses(&run, path, turns, MEMPROF_BY_THREAD);
  check_statistics(&run, path, killed, cut);
  end(&run);
}

int main(int argc, char **argv) {
  CHECK(argc == 4);
  char side_path[4096];
  snprintf(side_path, sizeof side_path, "%s" MP_LIVE_SUFFIX, argv[1]);
  uint64_t first = strtoull(argv[2], NULL, 10);
  for (uint64_t seed = first; seed < first + strtoull(argv[3], NULL, 10); seed++) {
    fprintf(stderr, "seed %llu\n", (unsigned long long)seed);
    try_seed(argv[1], side_path, seed);
  }
  return unlink(argv[1]) || unlink(side_path);
}
