/* The survey counts the accesses by rows. Only misses take a pass. */
#include "report/analysis/calls.h"

#include "report/cache/hierarchy.h"

#include <stdlib.h>

/* The last answer for a site. */
struct recent {
  uint32_t call_path;
  uint32_t node; /* or 0 */
  bool write;
};

struct calls {
  struct call_tree tree;
  const struct calls_settings *settings;
  /* Of the trace being read. */
  const memprof_trace *trace;
  ARRAY(struct recent) by_site;
  struct foresight foresight;
  struct hierarchy *cache;
};

static void *create(const void *settings) {
  struct calls *calls = memory_zeroed(1, sizeof *calls);
  calls->settings = settings;
  call_tree_init(&calls->tree, calls->settings->user_code);
  return calls;
}

static void destroy(void *self) {
  struct calls *calls = self;
  call_tree_free(&calls->tree);
  free(calls->by_site.items);
  foresight_forget(&calls->foresight);
  free(calls);
}

static const struct recent *find(struct calls *calls, uint32_t call_path, uint32_t site) {
  struct recent *recent = ARRAY_AT(&calls->by_site, site);
  if (!recent->node || recent->call_path != call_path)
    *recent =
        (struct recent){call_path, call_tree_find(&calls->tree, calls->trace, call_path, site),
                        memprof_trace_site(calls->trace, site)->kind == MEMPROF_WRITE};
  return recent;
}

static void take_path_count(void *self, const struct reading *reading, struct mp_path_count count) {
  struct calls *calls = self;
  calls->trace = reading->trace;
  const struct recent *found = find(calls, count.call_path, count.site);
  struct call_counts *own = &calls->tree.nodes.items[found->node].own;
  own->accesses[found->write] += count.accesses;
  own->bytes[found->write] += count.bytes;
}

static void take_miss(void *self, const struct memprof_access *access, uint32_t call_path) {
  struct calls *calls = self;
  uint32_t node = find(calls, call_path, access->site)->node;
  calls->tree.nodes.items[node].own.misses[access->write]++;
}

static bool begin(void *self, const struct reading *reading, struct burst_rules *rules) {
  struct calls *calls = self;
  if (!calls->settings->has_misses || memprof_trace_info(reading->trace)->format_version == 1)
    return false;
  calls->trace = reading->trace;
  calls->cache = hierarchy_of_first_level(&calls->settings->cache, reading, &calls->foresight,
                                          rules, take_miss, calls);
  return true;
}

static void take_burst(void *self, const struct burst *burst) {
  hierarchy_run(((struct calls *)self)->cache, burst);
}

static void end(void *self) {
  hierarchy_free(((struct calls *)self)->cache);
}

static bool repeats(void *self, struct memprof_error *error) {
  return foresight_repeats(&((struct calls *)self)->foresight, error);
}

static void end_trace(void *self, const struct reading *reading) {
  (void)reading;
  struct calls *calls = self;
  calls->by_site.count = 0;
  call_tree_end_trace(&calls->tree);
}

static unsigned needs(const void *self) {
  const struct calls_settings *settings = ((const struct calls *)self)->settings;
  return NEEDS_PATH_COUNTS | (settings->has_misses ? NEEDS_CALL_PATHS : 0) |
         (settings->is_optional ? 0 : NEEDS_LATER_FORMAT);
}

const struct analysis calls_analysis = {
    .create = create,
    .destroy = destroy,
    .needs = needs,
    .take_path_count = take_path_count,
    .passes = {{.sees_hidden = true,
                .begin = begin,
                .take_burst = take_burst,
                .end = end,
                .repeats = repeats}},
    .end_trace = end_trace,
};
