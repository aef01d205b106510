/* Each level takes many requests at a time, which keeps its loop tight. */
#include "report/cache/hierarchy.h"

#include "report/cache/prefetcher.h"
#include "report/util/sparse.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { USER_BITS = 64 };

struct core {
  struct cache *levels[GEOMETRY_MAX_LEVELS];
  struct prefetcher *prefetcher;
};

/* Which cores have used a line since another wrote it. */
struct directory_entry {
  uint64_t users;  /* bit core % USER_BITS */
  uint32_t writer; /* 1 + the core that may hold it dirty, or 0 */
};

struct level {
  struct hierarchy *hierarchy;
  unsigned number, shift;
  struct cache *cache; /* the shared one, or the running core's */
  /* That it has yet to serve. In L1 they are the lines of a burst, of which some may be done. */
  struct cache_request requests[CACHE_MOST_REQUESTS];
  size_t served, count;
};

struct hierarchy {
  struct hierarchy_setup setup;
  struct level levels[GEOMETRY_MAX_LEVELS];
  uint32_t core;
  ARRAY(struct core) cores;
  struct sparse directory;
  /* L1's misses that have yet to be passed on. */
  struct cache_miss misses[2 * CACHE_MOST_REQUESTS];
  size_t miss_count;
  /* Instead of the observer. */
  miss_taker *take_miss;
  void *context;
  struct level_counts unread_counts[GEOMETRY_MAX_LEVELS];
};

static bool is_shown(const struct hierarchy_setup *setup, uint32_t site) {
  return site != setup->hidden_site;
}

static void pass_on(struct level *level, const struct cache_miss *misses, size_t count);

/* For any level but the first. */
static void serve(struct level *level) {
  struct cache_miss misses[CACHE_MOST_REQUESTS];
  const struct hierarchy_setup *setup = &level->hierarchy->setup;
  setup->counts[level->number].accesses += level->count;
  for (size_t i = 0; setup->hidden_site && i < level->count; i++)
    setup->counts[level->number].accesses -= !is_shown(setup, level->requests[i].site);
  cache_begin(level->cache, level->count);
  size_t count = cache_serve(level->cache, level->requests, level->count, misses);
  level->count = 0;
  for (size_t i = 0; i < count; i++)
    misses[i].wait = misses[i].request.wait;
  pass_on(level, misses, count);
}

static inline void enqueue(struct level *level, uint64_t address, uint32_t site, bool write,
                           uint8_t wait) {
  size_t count = level->count++;
  level->requests[count] =
      (struct cache_request){address, site, (uint8_t)count, {wait}, write, write};
  if (count + 1 == CACHE_MOST_REQUESTS)
    serve(level);
}

/* Asks the next level for a line of `level`. The address stays, for the blame, unless that level
 * has smaller lines. */
static inline void ask(struct level *level, uint64_t address, uint32_t site, bool write,
                       uint8_t wait) {
  if (level[1].shift >= level->shift) {
    enqueue(level + 1, address, site, write, wait);
    return;
  }
  uint64_t line = address >> level->shift;
  for (address = line << level->shift; address >> level->shift == line;
       address += UINT64_C(1) << level[1].shift)
    enqueue(level + 1, address, site, write, wait);
}

static bool is_last(const struct level *level) {
  return level->number + 1 == level->hierarchy->setup.levels.count;
}

static void pass_on(struct level *level, const struct cache_miss *misses, size_t count) {
  struct level_counts *counts = &level->hierarchy->setup.counts[level->number];
  const struct cache_miss *end = misses + count;
  const struct hierarchy_observer *observer = &level->hierarchy->setup.observer;
  uint64_t writes = 0, writebacks = 0;
  if (observer->take_misses)
    observer->take_misses(observer->context, level->number, misses, count);
  for (const struct cache_miss *miss = misses; miss < end; miss++) {
    bool counts_here = is_shown(&level->hierarchy->setup, miss->request.site);
    writes += miss->request.write & counts_here;
    writebacks += miss->writes_back & counts_here;
  }
  counts->write_misses += writes;
  counts->writebacks += writebacks;
  if (is_last(level))
    return;
  for (const struct cache_miss *miss = misses; miss < end; miss++) {
    ask(level, miss->request.address, miss->request.site, false, miss->wait);
    if (miss->writes_back)
      ask(level, miss->victim, miss->request.site, true, WAIT_NONE);
  }
}

/* A rehearsal has fewer levels, and tells nobody. */
static void take_setup(struct hierarchy *hierarchy, const struct hierarchy_setup *given) {
  struct hierarchy_setup *setup = &hierarchy->setup;
  *setup = *given;
  setup->levels.count = foresight_begin(setup->foresight, &given->levels);
  setup->private_levels = MIN(setup->private_levels, setup->levels.count);
  if (setup->foresight->is_rehearsing) {
    setup->counts = NULL;
    setup->by_site = NULL;
    setup->trace = NULL;
    setup->observer = (struct hierarchy_observer){0};
  }
  setup->counts = setup->counts ? setup->counts : hierarchy->unread_counts;
}

struct hierarchy *hierarchy_new(const struct hierarchy_setup *given, struct burst_rules *rules) {
  struct hierarchy *hierarchy = memory_zeroed(1, sizeof *hierarchy);
  const struct hierarchy_setup *setup = &hierarchy->setup;
  take_setup(hierarchy, given);
  for (unsigned number = 0; number < setup->levels.count; number++) {
    const struct geometry *geometry = &setup->levels.items[number];
    struct level *level = &hierarchy->levels[number];
    *level = (struct level){
        .hierarchy = hierarchy,
        .number = number,
        .shift = geometry_shift(geometry->line),
        .cache = number < setup->private_levels
                     ? NULL
                     : foresight_new_cache(setup->foresight, geometry, 0),
    };
  }
  sparse_init(&hierarchy->directory, sizeof(struct directory_entry));
  cache_ask_for_bursts(setup->levels.items, rules);
  rules->cut.pieces = setup->pieces;
  rules->one_thread = setup->private_levels;
  rules->apart_site = setup->private_levels ? setup->hidden_site : 0;
  rules->by_site = setup->by_site;
  return hierarchy;
}

unsigned hierarchy_private_levels(const struct cache_settings *settings,
                                  const struct reading *reading) {
  if (mp_trace_thread_count(reading->trace) < 2)
    return 0;
  return cache_private_levels(settings, memprof_trace_info(reading->trace)->format_version);
}

struct hierarchy *hierarchy_of_first_level(const struct cache_settings *settings,
                                           const struct reading *reading,
                                           struct foresight *foresight, struct burst_rules *rules,
                                           miss_taker *take_miss, void *context) {
  struct hierarchy_setup setup = {.private_levels =
                                      hierarchy_private_levels(settings, reading) != 0,
                                  .cores = settings->cores,
                                  .hidden_site = reading->hidden_site,
                                  .foresight = foresight};
  cache_choose_levels(settings, &setup.levels);
  setup.levels.count = 1;
  struct hierarchy *hierarchy = hierarchy_new(&setup, rules);
  hierarchy->take_miss = take_miss;
  hierarchy->context = context;
  return hierarchy;
}

void hierarchy_free(struct hierarchy *hierarchy) {
  const struct hierarchy_setup *setup = &hierarchy->setup;
  for (unsigned number = 0; number < setup->levels.count; number++) {
    if (number >= setup->private_levels)
      cache_free(hierarchy->levels[number].cache);
    for (size_t core = 0; core < hierarchy->cores.count; core++)
      cache_free(hierarchy->cores.items[core].levels[number]);
  }
  for (size_t core = 0; core < hierarchy->cores.count; core++)
    free(hierarchy->cores.items[core].prefetcher);
  free(hierarchy->cores.items);
  sparse_free(&hierarchy->directory);
  free(hierarchy);
}

/* Batch by batch. Those of the last batch wait for more, unless `all`. */
static void pass_on_first_level(struct hierarchy *hierarchy, bool all) {
  const struct cache_miss *first = hierarchy->misses, *end = first + hierarchy->miss_count;
  for (const struct cache_miss *next = first; first < end; first = next) {
    const struct cache_miss *limit = first + MIN(end - first, CACHE_MOST_REQUESTS);
    while (next < limit && next->request.batch == first->request.batch)
      next++;
    if (next == end && !all)
      break;
    pass_on(hierarchy->levels, first, (size_t)(next - first));
  }
  hierarchy->miss_count = (size_t)(end - first);
  memmove(hierarchy->misses, first, hierarchy->miss_count * sizeof *first);
}

/* Serves all that waits in so many levels. */
static void drain_levels(struct hierarchy *hierarchy, unsigned count) {
  pass_on_first_level(hierarchy, true);
  for (struct level *level = hierarchy->levels + 1; level < hierarchy->levels + count; level++)
    if (level->count)
      serve(level);
}

void hierarchy_flush(struct hierarchy *hierarchy) {
  drain_levels(hierarchy, hierarchy->setup.levels.count);
}

static void select_core(struct hierarchy *hierarchy, uint32_t core) {
  hierarchy->core = core;
  for (unsigned level = 0; level < hierarchy->setup.private_levels; level++) {
    struct cache **own = &ARRAY_AT(&hierarchy->cores, core)->levels[level];
    if (!*own)
      *own = foresight_new_cache(hierarchy->setup.foresight, &hierarchy->setup.levels.items[level],
                                 core);
    hierarchy->levels[level].cache = *own;
  }
}

static struct prefetcher *prefetcher_of(struct hierarchy *hierarchy, uint32_t core) {
  struct prefetcher **own = &ARRAY_AT(&hierarchy->cores, core)->prefetcher;
  return *own ? *own : (*own = memory_zeroed(1, sizeof **own));
}

static void judge_waits(struct hierarchy *hierarchy, struct cache_miss *misses, size_t count) {
  struct prefetcher *prefetcher = prefetcher_of(hierarchy, hierarchy->core);
  const memprof_trace *trace = hierarchy->setup.trace;
  for (struct cache_miss *miss = misses; miss < misses + count; miss++) {
    const struct cache_request *request = &miss->request;
    if (prefetcher_covers(prefetcher, request->address,
                          request->address >> hierarchy->levels->shift, request->site)) {
      miss->wait = WAIT_PREFETCHED;
      continue;
    }
    const struct memprof_site *site = memprof_trace_site(trace, request->site);
    miss->wait = site->chases || site->atomic ? WAIT_FULL : WAIT_OVERLAPPED;
  }
}

void hierarchy_prefetch(struct hierarchy *hierarchy, uint32_t thread, uint64_t address) {
  uint32_t core = hierarchy->setup.private_levels ? (uint32_t)(thread % hierarchy->setup.cores) : 0;
  prefetcher_request(prefetcher_of(hierarchy, core), address >> hierarchy->levels->shift);
}

/* Serves the lines of the burst that have passed the directory. */
static void run_lines(struct hierarchy *hierarchy) {
  struct level *level = hierarchy->levels;
  struct cache_miss *misses = hierarchy->misses + hierarchy->miss_count;
  if (level->served == level->count)
    return;
  size_t count = cache_serve(level->cache, level->requests + level->served,
                             level->count - level->served, misses);
  if (count && hierarchy->setup.trace)
    judge_waits(hierarchy, misses, count);
  else
    for (size_t i = 0; i < count; i++)
      misses[i].wait = WAIT_OVERLAPPED;
  hierarchy->miss_count += count;
  level->served = level->count;
}

/* The shared level must first see what the running core has done so far. */
static void write_back(struct hierarchy *hierarchy, uint64_t line, uint32_t site) {
  struct level *level = &hierarchy->levels[hierarchy->setup.private_levels - 1];
  const struct hierarchy_observer *observer = &hierarchy->setup.observer;
  hierarchy->setup.counts[level->number].writebacks += is_shown(&hierarchy->setup, site);
  if (is_last(level) && !observer->take_flush)
    return;
  run_lines(hierarchy);
  drain_levels(hierarchy, hierarchy->setup.private_levels);
  if (is_last(level))
    observer->take_flush(observer->context, line << level->shift, site);
  else
    ask(level, line << level->shift, site, true, WAIT_NONE);
}

/* Has another core give up a line that `access` writes, or only its right to write it. */
static void snoop(struct hierarchy *hierarchy, const struct core *core, uint64_t line,
                  const struct cache_request *access) {
  const struct hierarchy_setup *setup = &hierarchy->setup;
  bool dirty = false;
  for (unsigned level = 0; level < setup->private_levels && core->levels[level]; level++) {
    dirty |= cache_clean(core->levels[level], line);
    setup->counts[level].invalidations += access->dirties &&
                                          cache_invalidate(core->levels[level], line) &&
                                          is_shown(setup, access->site);
  }
  if (dirty)
    write_back(hierarchy, line, access->site);
}

static void invalidate_others(struct hierarchy *hierarchy, uint64_t line, uint64_t users,
                              const struct cache_request *access) {
  for (; users; users &= users - 1)
    for (size_t core = __builtin_ctzll(users); core < hierarchy->cores.count; core += USER_BITS)
      if (core != hierarchy->core)
        snoop(hierarchy, &hierarchy->cores.items[core], line, access);
}

static void keep_coherent(struct hierarchy *hierarchy, uint64_t line,
                          const struct cache_request *access) {
  struct directory_entry *entry = SPARSE_AT(&hierarchy->directory, struct directory_entry, line);
  if (entry->writer == hierarchy->core + 1)
    return;
  if (access->dirties) {
    invalidate_others(hierarchy, line, entry->users, access);
    entry->users = 0;
  } else if (entry->writer) {
    snoop(hierarchy, &hierarchy->cores.items[entry->writer - 1], line, access);
  }
  entry->writer = access->dirties ? hierarchy->core + 1 : 0;
  entry->users |= UINT64_C(1) << hierarchy->core % USER_BITS;
}

static void hand_out_misses(struct hierarchy *hierarchy, const struct burst *burst) {
  const struct burst_line *line = burst->lines;
  for (size_t i = 0; i < hierarchy->miss_count; i++) {
    while (line->rank != hierarchy->misses[i].request.rank)
      line++;
    if (is_shown(&hierarchy->setup, line->site))
      hierarchy->take_miss(hierarchy->context, &burst->accesses[line->access],
                           burst->call_paths[line->access]);
  }
  hierarchy->miss_count = 0;
}

/* The other cores stand still during a burst, so a line that it will write may as well be taken
 * from them at its first touch. */
void hierarchy_run(struct hierarchy *hierarchy, const struct burst *burst) {
  const struct hierarchy_setup *setup = &hierarchy->setup;
  struct level *level = hierarchy->levels;
  if (setup->private_levels)
    select_core(hierarchy, (uint32_t)(burst->threads[0] % setup->cores));
  cache_begin_burst(level->cache, burst, level->requests);
  for (level->served = level->count = 0; setup->private_levels && level->count < burst->line_count;
       level->count++)
    keep_coherent(hierarchy, level->requests[level->count].address >> level->shift,
                  &level->requests[level->count]);
  level->count = burst->line_count;
  run_lines(hierarchy);
  if (hierarchy->take_miss)
    hand_out_misses(hierarchy, burst);
  else if (setup->private_levels > 1)
    drain_levels(hierarchy, setup->private_levels);
  else
    pass_on_first_level(hierarchy, false);
}
