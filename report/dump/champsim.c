/* ChampSim's traces: a record for each instruction of one thread. */
#include "report/dump/champsim_window.h"
#include "report/dump/format.h"
#include "report/dump/lines.h"
#include "report/input/stepping.h"
#include "report/util/diag.h"

#include <inttypes.h>
#include <stdlib.h>

/* Instructions have no machine address, so they lie like the code of a small executable. */
enum { FIRST_IP = 0x400000, INSTRUCTION_BYTES = 4, RESULTS_KEPT = 2 * MP_PRODUCER_HORIZON };

struct champsim {
  uint64_t instructions;
  uint64_t prefetches;
  uint64_t results[RESULTS_KEPT]; /* by instruction: its last record, which makes its result */
  struct champsim_window window;
};

/* The records of one instruction, as they are filled. */
struct filling {
  const struct mp_executed *executed;
  struct champsim_record *record;
  size_t loads, stores; /* of that record */
  bool is_closed;       /* it has a line of a range, and takes no more */
  /* The latest records that load, in a ring. */
  uint64_t loaders[CHAMPSIM_SOURCES];
  size_t loader_count;
};

static uint64_t ip_of(const struct mp_executed *executed) {
  return FIRST_IP + INSTRUCTION_BYTES * (uint64_t)executed->number;
}

/* Returns how many sources that has taken. */
static inline size_t link_producers(struct champsim *c, const struct mp_executed *executed,
                                    size_t sources) {
  for (size_t i = 0; i < MP_PRODUCERS && executed->producers[i] && sources < CHAMPSIM_SOURCES; i++)
    sources += window_link(&c->window, sources,
                           c->results[(c->instructions - executed->producers[i]) % RESULTS_KEPT]);
  return sources;
}

/* A store waits for what its instruction has loaded last, as in a copy. */
static void begin_record(struct champsim *c, struct filling *f, bool stores) {
  f->record = window_add(&c->window, ip_of(f->executed));
  f->loads = f->stores = 0;
  bool waits = stores && f->loader_count &&
               window_link(&c->window, 0, f->loaders[(f->loader_count - 1) % CHAMPSIM_SOURCES]);
  link_producers(c, f->executed, waits);
}

/* ChampSim makes a record's loads before its stores, so a load cannot join one that stores. */
static void add_touch(struct champsim *c, struct filling *f, const struct memprof_access *touch,
                      bool is_of_range) {
  bool is_full =
      touch->write ? f->stores == CHAMPSIM_STORES : f->loads == CHAMPSIM_LOADS || f->stores;
  if (!f->record || is_full || f->is_closed || is_of_range)
    begin_record(c, f, touch->write);
  f->is_closed = is_of_range;
  if (touch->write) {
    f->record->stores[f->stores++] = touch->address;
    return;
  }
  if (!f->loads)
    f->loaders[f->loader_count++ % CHAMPSIM_SOURCES] = c->window.added - 1;
  f->record->loads[f->loads++] = touch->address;
}

/* The lanes of a gather load side by side, and its result needs them all. */
static void join_loads(struct champsim *c, struct filling *f) {
  f->record = window_add(&c->window, ip_of(f->executed));
  for (size_t i = 0, sources = 0; i < f->loader_count && i < CHAMPSIM_SOURCES; i++)
    sources += window_link(&c->window, sources, f->loaders[i]);
}

static struct champsim_record *add_records(struct champsim *c, const struct mp_executed *executed,
                                           const struct memprof_access *access) {
  struct filling f = {.executed = executed};
  bool has_range = false;
  for (const struct memprof_access *end = access + executed->access_count; access < end;) {
    struct line_cutter cutter = lines_of(access, end);
    has_range |= access_is_range(access);
    do {
      struct memprof_access touch = lines_take(&cutter);
      add_touch(c, &f, &touch, access_is_range(access));
    } while (lines_remain(&cutter) && !c->window.failed);
    access = lines_end(&cutter);
  }
  if (f.loader_count > 1 && executed->has_result && !has_range)
    join_loads(c, &f);
  return f.record;
}

/* Nearly every instruction has no access, or one within a line. */
static inline void add_instruction(struct champsim *c, const struct mp_executed *executed,
                                   const struct memprof_access *access) {
  struct champsim_record *record;
  if (executed->access_count > 1 ||
      (executed->access_count && pieces_in_block(access->address, access->size) < access->size)) {
    record = add_records(c, executed, access);
  } else {
    record = window_add(&c->window, ip_of(executed));
    link_producers(c, executed, 0);
    if (executed->access_count)
      *(access->write ? record->stores : record->loads) = access->address;
  }
  record->is_branch = executed->branch != MP_BRANCH_NONE;
  record->is_taken =
      executed->branch == MP_BRANCH_CONDITIONAL ? executed->is_taken : record->is_branch;
  window_links(&c->window, c->window.added - 1)->branch = executed->branch;
  c->results[c->instructions++ % RESULTS_KEPT] = c->window.added - 1;
}

static bool take_execution(void *context, const struct mp_execution *execution) {
  struct champsim *c = context;
  const struct memprof_access *access = execution->accesses;
  for (size_t i = 0; i < execution->count; access += execution->instructions[i++].access_count)
    add_instruction(c, &execution->instructions[i], access);
  c->prefetches += execution->prefetches;
  return !c->window.failed;
}

static bool write_thread(struct stepping *stepping, FILE *out) {
  struct champsim *c = memory_zeroed(1, sizeof *c);
  c->window.out = out;
  bool written =
      mp_steps_execute(stepping->steps, stepping->parts.items, take_execution, c, &stepping->error);
  while (written && c->window.written < c->window.added)
    window_write_some(&c->window);
  if (written && c->prefetches)
    diag_warn("%s: ChampSim's records cannot prefetch, so %" PRIu64 " prefetches have no address",
              stepping->name, c->prefetches);
  stepping->has_instructions = c->instructions;
  written &= !c->window.failed;
  free(c);
  return written;
}

static bool is_fit(const struct stepping *stepping) {
  const struct mp_thread_part *parts = stepping->parts.items;
  size_t count = stepping->parts.count;
  if (count && !mp_steps_have_listing(stepping->steps))
    return diag_fail("%s: it does not describe its instructions; compile again with "
                     "MEMPROF_INSTRUCTIONS=1, or memprof-cc --memprof-instructions",
                     stepping->name);
  return count < 2 ||
         diag_usage("%s: a champsim trace is of one thread, but there are %zu, from %" PRIu32
                    " to %" PRIu32 "; choose one with --thread",
                    stepping->name, count, parts[0].thread, parts[count - 1].thread);
}

static bool write_champsim(const struct request *request, FILE *out) {
  if (request->sources->count > 1)
    return diag_usage("a champsim trace is of one thread, but there are %zu traces; name one, and "
                      "choose its thread with --thread",
                      request->sources->count);
  struct stepping stepping;
  bool written = stepping_open(&stepping, request, 0) && is_fit(&stepping) &&
                 (!stepping.parts.count || write_thread(&stepping, out));
  return stepping_close(&stepping) && written;
}

static bool accepts(const struct request *request) {
  const char *foreign = stepping_foreign_filter(request->filter);
  return !foreign ||
         diag_usage("champsim gives whole instructions, and %s chooses accesses; --thread, --phase "
                    "and --instructions choose instructions",
                    foreign);
}

const struct format champsim_format = {
    .name = "champsim", .accepts = accepts, .write_all = write_champsim};
