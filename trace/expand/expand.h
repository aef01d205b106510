/* Turns the rows of one thread back into accesses and events, a batch at a time. */
#ifndef MP_TRACE_EXPAND_EXPAND_H
#define MP_TRACE_EXPAND_EXPAND_H

#include "trace/calls/follow.h"
#include "trace/codec/row_group.h"
#include "trace/expand/clip.h"
#include "trace/expand/plan.h"
#include "trace/stats/stats.h"
#include "trace/text/value.h"

enum { MP_BATCH_ACCESSES = 512 };

/* Consecutive accesses of a batch, at least one, that have the same call path. */
struct mp_call_run {
  uint32_t first;
  uint32_t call_path;
};

/* A batch and what it points at. Its `thread` and `time` are left to the caller. */
struct mp_batch_store {
  struct memprof_batch batch;
  struct memprof_event event;
  struct memprof_access *accesses; /* `lent`, or else `own` */
  struct memprof_access *lent;     /* room that is as large, or NULL */
  _Alignas(32) struct memprof_access own[MP_BATCH_ACCESSES + MP_PLAN_BLOCK];
  char text[MP_VALUE_TEXT_MAX];
  /* Only from an expander that has a tree. Each run ends at the `first` of the next, and one more
   * after the last says where that ends. Neighbours may have the same call path. */
  uint32_t run_count;
  struct mp_call_run runs[MP_BATCH_ACCESSES + 1];
};

/* Of a thread whose earlier rows a seek has passed over. */
struct mp_lost_calls {
  bool are_lost;
  bool is_caught_up;    /* they were needed after all, so no more rows are passed over */
  bool knows_innermost; /* where the innermost function stands */
  uint32_t depth;       /* of the calls since, at least */
};

/* What carries over from one row group of a thread to the next. */
struct mp_progress {
  uint64_t instruction; /* counted so far */
  uint64_t tick;        /* never goes back */
  struct mp_call_stack calls;
  struct mp_lost_calls lost;
  bool is_past; /* a clip has had all that it holds */
};

/* How far the row at hand has been expanded. A node that is in no loop is a loop of its own. */
struct mp_row_progress {
  const struct mp_code *code; /* NULL between rows */
  const uint64_t *row;
  uint64_t bits;
  const struct mp_node *loop;
  const struct mp_op *loop_ops;
  uint64_t steps_left;
  uint64_t turn;
  uint32_t phase;
  const struct mp_op *op;      /* the next one, if a node has been entered; else NULL */
  const struct mp_op *ops_end; /* of that node, or of the one before */
  uint64_t node_start;         /* the instructions before that node */
};

struct mp_expander {
  const struct mp_index *index;
  const struct mp_plans *plans; /* may be NULL if there is a tally */
  struct mp_tally *tally;       /* if set, is given the accesses, and there are no batches */
  /* If set, the expander adds to it, gives runs and gives events their call paths. */
  struct mp_call_tree *call_tree;
  const struct mp_moves *moves; /* needed with a tree */
  uint32_t call_path;           /* of the row at hand */
  struct mp_progress progress;
  struct mp_window window; /* what is left of it */
  struct mp_clip clip;     /* needs to be set only for a row group that it does not cover */
  uint32_t next_row;
  struct mp_row_progress at;
  /* Time passes in step with instructions, from one stamp up to the next. */
  struct mp_progress stamp;
  uint64_t next_tick;
  double ticks_per_instruction;
  uint32_t payload_size;
  char payload[MP_PAYLOAD_BYTES_MAX + 1];
};

/* Begins the row group that is in the index. `index`, `plans`, `tally` and `progress` are set. */
void mp_expander_begin(struct mp_expander *expander, const struct mp_window *window);

/* Moves past any stamps. Returns whether there are rows left; if so `progress.tick` is the time of
 * the next batch. */
bool mp_expander_ready(struct mp_expander *expander);

/* Once ready. The batch ends before the next stamp, and may be empty. */
void mp_expander_fill(struct mp_expander *expander, struct mp_batch_store *store);

/* A part of that: adds rows while they have a plan and fit the batch. Returns true if the next is
 * left for another batch, which it will fit. */
bool mp_expander_run_planned(struct mp_expander *expander, struct mp_batch_store *store);

/* Those of a row that is not a stamp, if none of it is done. */
uint64_t mp_expander_instructions_at(const struct mp_expander *expander, uint32_t row);

/* Works out the moves of the shapes that are new in the index, once they have their plans. */
void mp_moves_update(struct mp_moves *moves, const struct mp_index *index,
                     const struct mp_plans *plans);

/* The parts of a fill that need a tree. One row is followed once it is at hand. Of several, all but
 * the last must have a digest, and their accesses begin at `first` in the batch. */
void mp_expander_open_runs(struct mp_expander *expander, struct mp_batch_store *store);
void mp_expander_follow_row(struct mp_expander *expander, struct mp_batch_store *store,
                            mp_entry entry);
void mp_expander_follow_rows(struct mp_expander *expander, struct mp_batch_store *store,
                             const mp_entry *entry, const mp_entry *end, uint32_t first);
void mp_expander_close_runs(struct mp_batch_store *store);

/* Follows the calls of rows that give no access and no event. */
void mp_expander_pass_calls(struct mp_expander *expander, const mp_entry *entry,
                            const mp_entry *end);

/* Counts a row group that is not whole. */
void mp_tally_window(struct mp_tally *tally, const struct mp_index *index,
                     const struct mp_window *window, struct mp_batch_store *store);

#endif
