/* What the installed library puts between the reader and its user. */
#ifndef MP_READER_API_LAYER_H
#define MP_READER_API_LAYER_H

#include <memprof/trace.h>

struct mp_layer {
  /* Stands in for memprof_trace_next, and takes its batches from mp_trace_next_into. */
  const struct memprof_batch *(*next)(struct mp_layer *layer, struct memprof_error *error);
  void (*restart)(struct mp_layer *layer); /* the trace has gone back to its first batch */
  bool (*add_call_paths)(struct mp_layer *layer, struct memprof_error *error);
  void (*free)(struct mp_layer *layer);
};

/* NULL until it is set. The trace then owns it. */
struct mp_layer *mp_trace_layer(const memprof_trace *trace);
void mp_trace_set_layer(memprof_trace *trace, struct mp_layer *layer);

bool mp_trace_is_merged(const memprof_trace *trace);
bool mp_trace_is_unread(const memprof_trace *trace);

/* Turn call paths on and off, before a first batch, without telling the layer. */
bool mp_trace_follow_calls(memprof_trace *trace, struct memprof_error *error);
void mp_trace_ignore_calls(memprof_trace *trace);

/* Every later call fails in this way. */
void mp_trace_fail(memprof_trace *trace, const struct memprof_error *error);

#endif
