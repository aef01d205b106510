/* The life of the statistics, and the counting of plain accesses. */
#include "common/memory_limit.h"
#include "trace/base/bytes.h"
#include "trace/stats/nest_cache.h"
#include "trace/stats/run_cache.h"

#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

struct mp_shadow *mp_shadow_new(void) {
  struct mp_shadow *shadow = mp_pages_new(sizeof *shadow);
  if (!shadow)
    return NULL;
  mp_shadow_fill_uniform_pages(shadow);
  /* Running out is better than being killed, or getting the traced program killed. */
  struct sysinfo machine = {.totalram = INT64_MAX, .mem_unit = 1};
  syscall(SYS_sysinfo, &machine);
  atomic_init(&shadow->room,
              (int64_t)(mp_min(machine.totalram * machine.mem_unit, mp_memory_limit()) / 2));
  return shadow;
}

struct mp_tally *mp_tally_new(struct mp_shadow *shadow) {
  struct mp_tally *tally = mp_pages_new(sizeof *tally);
  if (!tally)
    return NULL;
  tally->handle.shadow = shadow;
  tally->older = atomic_load(&shadow->tallies);
  while (!atomic_compare_exchange_weak(&shadow->tallies, &tally->older, tally)) {
  }
  return tally;
}

void mp_shadow_free(struct mp_shadow *shadow) {
  if (!shadow)
    return;
  for (struct mp_tally *tally = atomic_load(&shadow->tallies), *older; tally; tally = older) {
    older = tally->older;
    mp_counters_free(&tally->counters);
    mp_pages_free(tally, sizeof *tally);
  }
  mp_arena_free(&shadow->arena);
  mp_pages_free(shadow, sizeof *shadow);
}

void mp_tally_run(struct mp_tally *tally, enum memprof_kind kind, struct mp_run run) {
  if (kind == MEMPROF_UNTRACED)
    tally->totals.untraced += run.count;
  if (kind > MEMPROF_WRITE || !run.size || !run.count)
    return;
  bool write = kind == MEMPROF_WRITE;
  tally->totals.accesses[write] += run.count;
  tally->totals.bytes[write] += run.count * run.size;
  uint64_t times = mp_run_normalise(&run);
  if (run.count == 1 && mp_access_is_settled(&tally->handle, run.address, run.size, write))
    return;
  mp_shadow_mark_run(&tally->handle, &run, write);
  if (!write)
    mp_counters_add(&tally->counters, &tally->handle, &run, times);
}

void mp_tally_batch(struct mp_tally *tally, const struct memprof_batch *batch) {
  tally->totals.instructions += batch->instructions;
  tally->totals.blocks += batch->basic_blocks;
  tally->totals.untraced += batch->event && batch->event->kind == MEMPROF_UNTRACED;
  for (size_t i = 0; i < batch->count; i++) {
    const struct memprof_access *access = &batch->accesses[i];
    mp_tally_run(tally, access->write ? MEMPROF_WRITE : MEMPROF_READ,
                 (struct mp_run){access->address, access->size, 0, 1});
  }
}

static void add_totals(struct memprof_summary *summary, const struct mp_share *totals) {
  summary->instructions += totals->instructions;
  summary->basic_blocks += totals->blocks;
  summary->reads += totals->accesses[false];
  summary->writes += totals->accesses[true];
  summary->bytes_read += totals->bytes[false];
  summary->bytes_written += totals->bytes[true];
  summary->untraced += totals->untraced;
}

static uint64_t bit_count(uint64_t bits) {
  return bits == UINT64_MAX ? 64 : bits ? (uint64_t)__builtin_popcountll(bits) : 0;
}

static void add_footprint(uint64_t address, const struct mp_page *page, void *context) {
  (void)address;
  struct memprof_summary *summary = context;
  for (size_t word = 0; word < MP_PAGE_WORDS; word++) {
    uint64_t read = page->bits[false][word], written = page->bits[true][word];
    summary->footprint_read += bit_count(read);
    summary->footprint_written += bit_count(written);
    summary->footprint_read_only += bit_count(read & ~written);
  }
}

bool mp_shadow_summarise(struct mp_shadow *shadow, struct memprof_summary *summary) {
  *summary = (struct memprof_summary){.threads = summary->threads, .lost = summary->lost};
  for (struct mp_tally *tally = atomic_load(&shadow->tallies); tally; tally = tally->older) {
    if (tally->counters.log)
      continue;
    mp_nest_cache_count(tally, NULL);
    mp_run_cache_count(tally);
    add_totals(summary, &tally->totals);
    summary->read_only_reads += mp_counters_total(&tally->counters, &tally->handle);
  }
  mp_shadow_visit(shadow, add_footprint, summary);
  summary->footprint_total = summary->footprint_written + summary->footprint_read_only;
  return !mp_shadow_failed(shadow);
}
