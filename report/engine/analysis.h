/* The interface between the engine and an analysis.
 *
 * The engine opens each trace once, and reads it in up to three stages. Each stage is shared by all
 * the analyses of a run, and is left out if none needs it.
 *
 *  1. The *survey* counts rows, on all cores and in no useful order.
 *  2. The first *pass* goes through the accesses in merged order, and can use the survey.
 *  3. The second pass does so again, for an analysis that needs its own result of the first.
 *
 * An analysis may have a pass repeated, as a cache that needs to know the future does.
 *
 * An analysis is told of one trace after another, and its result covers them all. Every function
 * but `create` and `destroy` is optional. They are called one at a time, in order, though not
 * always by the same thread. The exception is `prepare_*`, which may run beside all else and in any
 * order: it may read what `begin` has set up, and change only what it keeps for its own tray.
 *
 * A result must not depend on the number of trays, or on which other analyses run. */
#ifndef MP_REPORT_ENGINE_ANALYSIS_H
#define MP_REPORT_ENGINE_ANALYSIS_H

#include "report/engine/burst.h"
#include "report/engine/parcel.h"
#include "report/util/keys.h"

/* What the survey has found, in what the filters select. */
struct survey {
  /* With NEEDS_STATISTICS. */
  struct memprof_summary summary;
  struct mp_shadow *statistics;
  /* With NEEDS_MARKS: how often each phase is entered by a mark. */
  struct keys phases;
  ARRAY(uint64_t) marks;
};

/* The trace at hand. It lasts until `end_trace`. */
struct reading {
  const memprof_trace *trace;
  const struct source *source;
  size_t index, trace_count;
  unsigned jobs;
  unsigned trays; /* are numbered below this */
  const struct filter *filter;
  struct survey *survey;
  /* During passes. Sites may be added up to `site_limit`. */
  uint32_t site_limit;
  uint32_t hidden_site; /* of all accesses that are out of focus, or 0 */
  /* Once a pass has ended. */
  uint64_t last_time; /* of the last batch */
  uint64_t accesses;  /* also those out of focus */
};

struct pass {
  /* It simulates the whole run, so it also gets what is out of focus, and must count none of it. */
  bool sees_hidden;

  /* Returns whether to take part. For bursts, it fills in the rules, which start zeroed. */
  bool (*begin)(void *self, const struct reading *reading, struct burst_rules *rules);

  /* Line by line: the fast way. Events come between the bursts, without untraced operations. */
  void (*prepare_burst)(void *self, const struct burst *burst, unsigned tray);
  void (*take_burst)(void *self, const struct burst *burst);
  void (*take_event)(void *self, const struct memprof_batch *batch);

  /* Access by access. A parcel comes before its bursts. Returning false ends the pass for all. */
  void (*prepare_parcel)(void *self, const struct parcel *parcel);
  bool (*take_parcel)(void *self, const struct parcel *parcel);

  /* Follows a `begin` that took part, also if the trace turned out to be damaged. */
  void (*end)(void *self);

  /* Follows `end`, and returns whether to have the pass again. Setting `error` fails the trace. */
  bool (*repeats)(void *self, struct memprof_error *error);
};

enum { ANALYSIS_PASSES = 2 };

enum need {
  NEEDS_STATISTICS = 1,
  NEEDS_MARKS = 2,
  NEEDS_OWNERS = 4,          /* so events have their call paths, if the trace has any */
  NEEDS_USER_LINES = 8,      /* so in passes, library code has a site for each line that calls it */
  NEEDS_CALL_PATHS = 16,     /* so in passes, accesses have theirs, if the trace has any */
  NEEDS_PATH_COUNTS = 32,    /* of all code, if the trace has call paths */
  NEEDS_LIBRARY_COUNTS = 64, /* path counts that are whole only for library code */
  NEEDS_LATER_FORMAT = 128,  /* than the first, which has neither call paths nor types */
  NEEDS_ORDER = 256          /* the events that order threads, also those outside a slice */
};

struct analysis {
  /* Returns its state, which begins with its typed result. `settings` outlive it. */
  void *(*create)(const void *settings);
  void (*destroy)(void *self);

  unsigned (*needs)(const void *self); /* of enum need */

  /* A part of the survey, in the order that reader/api/counting.h gives. Sites become known as they
   * are needed. With filters, each run is one access. */
  void (*take_runs)(void *self, const struct reading *reading, const struct mp_site_runs *runs);
  void (*take_path_count)(void *self, const struct reading *reading, struct mp_path_count count);

  struct pass passes[ANALYSIS_PASSES];

  /* For a trace that has been read whole. */
  void (*end_trace)(void *self, const struct reading *reading);

  /* Asked after each trace. If so, no more are read, and the run has failed. */
  bool (*gives_up)(const void *self);

  /* Adds the result for a later trace, of which `other` alone was told. If all analyses can, then
   * traces are read side by side, and a damaged one does not keep the others from being read. */
  void (*merge)(void *self, void *other);
};

/* An analysis at work. */
struct task {
  const struct analysis *analysis;
  const void *settings;
  void *state; /* the engine sets it */
};

/* All that these need. */
static inline unsigned tasks_need(const struct task *tasks, size_t count) {
  unsigned needs = 0;
  for (const struct task *task = tasks; task < tasks + count; task++)
    needs |= task->analysis->needs ? task->analysis->needs(task->state) : 0;
  return needs;
}

#endif
