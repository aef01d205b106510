/* Caches behind one another. A level receives the misses of the one before it, each followed by
 * the write-back that it caused, if any. No level is inclusive or exclusive.
 *
 * The first levels may be private, one copy for each core. Then a write invalidates the line in
 * the other cores, and a read makes the core that holds it dirty write it back. */
#ifndef MP_REPORT_CACHE_HIERARCHY_H
#define MP_REPORT_CACHE_HIERARCHY_H

#include "report/cache/foresight.h"
#include "report/cache/settings.h"
#include "report/cache/stall.h"
#include "report/engine/analysis.h"

struct level_counts {
  uint64_t accesses;
  uint64_t write_misses;
  uint64_t writebacks;
  uint64_t invalidations;
};

/* Is told what happens, at each level in order, but some time later. */
struct hierarchy_observer {
  void *context;
  /* At most CACHE_MOST_REQUESTS. Their `wait` is WAIT_NONE only if a write-back led to them. */
  void (*take_misses)(void *context, unsigned level, const struct cache_miss *misses, size_t count);
  /* Optional: the last level is private, and writes a line back as another core wants it. */
  void (*take_flush)(void *context, uint64_t address, uint32_t site);
};

struct hierarchy_setup {
  struct geometry_levels levels;
  unsigned private_levels;     /* these must have one line size */
  uint64_t cores;              /* thread T has the private levels of core T modulo this */
  bool pieces;                 /* L1 counts them instead of lines */
  uint32_t hidden_site;        /* whose accesses are simulated, but not counted */
  struct foresight *foresight; /* if it needs a rehearsal, the rest is not used */
  struct level_counts *counts; /* one for each level, to add to; but for L1's accesses */
  uint64_t *by_site;           /* or NULL: gets those, when the pass ends */
  const memprof_trace *trace;  /* or NULL: for telling how long the program waits for a miss */
  struct hierarchy_observer observer;
};

struct hierarchy;

/* Those that need simulating as such: with one thread, none do. */
unsigned hierarchy_private_levels(const struct cache_settings *settings,
                                  const struct reading *reading);

/* Begins a run of the foresight, and fills in the rules for the bursts that it takes. */
struct hierarchy *hierarchy_new(const struct hierarchy_setup *setup, struct burst_rules *rules);

/* An access that touches several lines is handed over for each that misses. */
typedef void miss_taker(void *context, const struct memprof_access *access, uint32_t call_path);

/* L1 alone, without counts or an observer. No later level would change its misses. */
struct hierarchy *hierarchy_of_first_level(const struct cache_settings *settings,
                                           const struct reading *reading,
                                           struct foresight *foresight, struct burst_rules *rules,
                                           miss_taker *take_miss, void *context);

void hierarchy_free(struct hierarchy *hierarchy);

void hierarchy_run(struct hierarchy *hierarchy, const struct burst *burst);

/* Notes that the program prefetches an address. That shortens the wait for its miss. */
void hierarchy_prefetch(struct hierarchy *hierarchy, uint32_t thread, uint64_t address);

/* Brings the counts, the observer and the foresight up to date. L1 alone never lags. */
void hierarchy_flush(struct hierarchy *hierarchy);

#endif
