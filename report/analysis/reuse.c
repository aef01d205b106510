#include "report/analysis/reuse.h"

#include "report/cache/traffic.h"
#include "report/engine/pipeline.h"

#include <stdlib.h>
#include <sys/param.h>

enum { DEFAULT_LINE = 64, CURVE_PRECISION = 2 };

struct measuring {
  struct reuse_result result;
  const struct reuse_settings *settings;
  /* Of the trace being read. */
  uint32_t hidden_site;
  struct foresight foresight;
  struct cache *cache;   /* the first level, or NULL */
  struct traffic *outer; /* the others, or NULL */
  struct distances *distances;
  struct repeats *repeats[PIPELINE_MOST_TRAYS];
};

uint64_t reuse_line(const struct reuse_settings *settings) {
  if (settings->after_cache.count)
    return settings->after_cache.items[settings->after_cache.count - 1].line;
  return settings->line ? settings->line : DEFAULT_LINE;
}

static void *create(const void *settings) {
  struct measuring *m = memory_zeroed(1, sizeof *m);
  m->settings = settings;
  unsigned precision = MAX(geometry_shift(m->settings->steps), CURVE_PRECISION);
  m->result.counts.reuse = histogram_new(precision);
  m->result.counts.access = histogram_new(precision);
  return m;
}

static void destroy(void *self) {
  struct measuring *m = self;
  free(m->result.counts.reuse.counts);
  free(m->result.counts.access.counts);
  foresight_forget(&m->foresight);
  free(m);
}

static bool begin(void *self, const struct reading *reading, struct burst_rules *rules) {
  struct measuring *m = self;
  const struct geometry_levels *levels = &m->settings->after_cache;
  rules->cut = (struct cut){reuse_line(m->settings), m->settings->pieces};
  rules->apart_site = m->hidden_site = reading->hidden_site;
  m->distances = distances_new(&m->result.counts, geometry_shift(rules->cut.line));
  const unsigned count = foresight_begin(&m->foresight, levels);
  m->cache = count ? foresight_new_cache(&m->foresight, levels->items, 0) : NULL;
  m->outer = count ? traffic_new(levels->items + 1, count - 1, &m->foresight) : NULL;
  if (m->cache)
    cache_ask_for_bursts(levels->items, rules);
  else
    rules->details = BURST_BACK;
  return true;
}

static void prepare_burst(void *self, const struct burst *burst, unsigned tray) {
  struct measuring *m = self;
  if (m->cache || burst->lines->site == m->hidden_site)
    return;
  if (!m->repeats[tray])
    m->repeats[tray] = repeats_new();
  repeats_take(m->repeats[tray], burst);
}

/* Misses of distinct lines are a burst too. */
static void measure_misses(struct measuring *m, const struct cache_miss *misses, uint32_t count,
                           bool is_shown) {
  struct burst_line lines[BURST_MOST_LINES];
  for (uint32_t i = 0; i < count; i++)
    lines[i] = (struct burst_line){
        .address = misses[i].request.address, .first = i, .last = i, .rank = (uint8_t)i};
  distances_take(m->distances,
                 &(struct burst){.lines = lines, .line_count = count, .touch_count = count},
                 is_shown);
}

/* Hands one line to the outer levels, and measures what the last of them misses. */
static void pass_outwards(struct measuring *m, uint64_t address, bool write, bool is_shown) {
  const uint64_t line = m->settings->after_cache.items[0].line, before = traffic_requests(m->outer);
  const struct memprof_access access = {.address = address & -line, .size = line, .write = write};
  traffic_feed(m->outer, &(struct memprof_batch){.count = 1, .accesses = &access});
  for (const struct memprof_batch *behind; (behind = traffic_take(m->outer));)
    for (const struct memprof_access *a = behind->accesses; a < behind->accesses + behind->count;
         a++)
      if (!a->write)
        measure_misses(m, &(struct cache_miss){.request.address = a->address}, 1, is_shown);
  m->result.cache_accesses += is_shown ? traffic_requests(m->outer) - before : 0;
}

static void take_misses(struct measuring *m, const struct burst *burst, bool is_shown) {
  struct cache_miss misses[BURST_MOST_LINES];
  struct cache_request requests[BURST_MOST_LINES];
  cache_begin_burst(m->cache, burst, requests);
  uint32_t count = (uint32_t)cache_serve(m->cache, requests, burst->line_count, misses);
  if (!m->outer) {
    m->result.cache_accesses += is_shown ? burst->touch_count : 0;
    /* Only under LRU does no line miss twice in a burst. */
    const uint32_t step = m->settings->after_cache.items->policy == POLICY_LRU ? count : 1;
    for (uint32_t i = 0; i < count; i += step)
      measure_misses(m, misses + i, step, is_shown);
    return;
  }
  for (const struct cache_miss *miss = misses; miss < misses + count; miss++) {
    pass_outwards(m, miss->request.address, false, is_shown);
    if (miss->writes_back)
      pass_outwards(m, miss->victim, true, is_shown);
  }
}

static void take_burst(void *self, const struct burst *burst) {
  struct measuring *m = self;
  bool is_shown = burst->lines->site != m->hidden_site && !m->foresight.is_rehearsing;
  if (m->cache)
    take_misses(m, burst, is_shown);
  else
    distances_take(m->distances, burst, is_shown);
}

static void end(void *self) {
  struct measuring *m = self;
  for (size_t tray = 0; tray < PIPELINE_MOST_TRAYS; tray++) {
    if (m->repeats[tray])
      repeats_free(m->repeats[tray], &m->result.counts);
    m->repeats[tray] = NULL;
  }
  distances_free(m->distances);
  cache_free(m->cache);
  traffic_free(m->outer);
}

static bool repeats(void *self, struct memprof_error *error) {
  return foresight_repeats(&((struct measuring *)self)->foresight, error);
}

const struct analysis reuse_analysis = {
    .create = create,
    .destroy = destroy,
    .passes = {{.sees_hidden = true,
                .begin = begin,
                .prepare_burst = prepare_burst,
                .take_burst = take_burst,
                .end = end,
                .repeats = repeats}},
};
