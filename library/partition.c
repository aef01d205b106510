/* Cuts a trace into stretches that can be read apart. */
#include "library/guard.h"
#include "library/selector.h"

#include <stdlib.h>
#include <sys/param.h>

/* The end of a chunk, in the instructions of its thread. */
struct edge {
  uint32_t thread;
  bool is_last_known; /* the thread goes on, in a chunk that does not count its instructions */
  uint64_t instructions;
};

struct cutting {
  struct selector *selector;
  uint64_t most;
  struct memprof_error *error;
  ARRAY(struct edge) edges;
};

static void add_edge(void *context, struct mp_extent extent) {
  struct cutting *cutting = context;
  const struct filter_ranges *threads = &cutting->selector->choice.filter.threads;
  struct edge last =
      cutting->edges.count ? cutting->edges.items[cutting->edges.count - 1] : (struct edge){0};
  if (last.thread != extent.thread)
    last = (struct edge){0};
  if (!last.is_last_known &&
      (!threads->count || filter_ranges_overlap(threads, extent.thread, extent.thread)))
    *ARRAY_PUSH(&cutting->edges) =
        (struct edge){extent.thread, !extent.is_counted, last.instructions + extent.instructions};
}

static int compare_edges(const void *left, const void *right) {
  const struct edge *a = left, *b = right;
  if (a->thread != b->thread)
    return a->thread < b->thread ? -1 : 1;
  return (a->instructions > b->instructions) - (a->instructions < b->instructions);
}

static bool is_thread_of(const void *edge, uint32_t thread) {
  return ((const struct edge *)edge)->thread == thread;
}

/* Moves an edge on to its thread's end, by reading what lies between. */
static void count_rest(struct cutting *cutting, struct edge *edge) {
  struct selector *s = cutting->selector;
  mp_trace_narrow(s->trace,
                  &(struct mp_narrowing){
                      {edge->instructions, UINT64_MAX}, MP_KEEPS_NOTHING, is_thread_of, edge});
  if (!mp_trace_merge(s->trace, cutting->error))
    return;
  for (const struct memprof_batch *batch;
       (batch = mp_trace_next_into(s->trace, s->accesses, NULL, cutting->error));)
    edge->instructions += batch->instructions;
}

/* In equal parts, if it is too long for one. */
static void add_stretch(struct cutting *cutting, uint32_t thread, uint64_t first, uint64_t end) {
  while (first < end) {
    uint64_t parts = (end - first - 1) / cutting->most + 1, count = (end - first - 1) / parts + 1;
    *ARRAY_PUSH(&cutting->selector->partitions) = (struct memprof_partition){first, count, thread};
    first += count;
  }
}

/* Returns the first edge of the next thread. */
static const struct edge *cut_thread(struct cutting *cutting, const struct edge *edge,
                                     const struct edge *end) {
  struct mp_stretch wanted = cutting->selector->choice.filter.instructions;
  uint32_t thread = edge->thread;
  uint64_t first = wanted.first, reached = first;
  for (; edge < end && edge->thread == thread; edge++) {
    uint64_t next = MAX(MIN(edge->instructions, wanted.end ? wanted.end : UINT64_MAX), first);
    if (next - first > cutting->most) {
      add_stretch(cutting, thread, first, reached);
      first = reached;
    }
    reached = next;
  }
  add_stretch(cutting, thread, first, reached);
  return edge;
}

static void cut(void *context) {
  struct cutting *cutting = context;
  cutting->selector->partitions.count = 0;
  ARRAY_EXTEND(&cutting->selector->partitions, 0);
  ARRAY_EXTEND(&cutting->edges, 0);
  mp_trace_visit_extents(cutting->selector->trace, add_edge, cutting);
  struct edge *edges = cutting->edges.items, *end = edges + cutting->edges.count;
  for (struct edge *edge = edges; edge < end && !cutting->error->status; edge++)
    if (edge->is_last_known)
      count_rest(cutting, edge);
  qsort(edges, cutting->edges.count, sizeof *edges, compare_edges);
  for (const struct edge *edge = edges; edge < end;)
    edge = cut_thread(cutting, edge, end);
}

const struct memprof_partition *memprof_trace_partition(memprof_trace *trace, uint64_t instructions,
                                                        size_t *count,
                                                        struct memprof_error *error) {
  *count = 0;
  if (!instructions)
    guard_refuse(error, MEMPROF_INVALID, "a partition must hold at least one instruction");
  else if (!mp_trace_is_merged(trace))
    guard_refuse(error, MEMPROF_UNSUPPORTED, "only a merged trace can be cut into partitions");
  if (!instructions || !mp_trace_is_merged(trace))
    return NULL;
  struct cutting cutting = {
      .selector = selector_of(trace, error), .most = instructions, .error = error};
  if (!cutting.selector)
    return NULL;
  bool is_cut = guard_run(cut, &cutting, error);
  free(cutting.edges.items);
  struct memprof_error ignored;
  if (!selector_apply(cutting.selector, is_cut ? error : &ignored) || !is_cut)
    return NULL;
  *count = cutting.selector->partitions.count;
  return cutting.selector->partitions.items;
}
