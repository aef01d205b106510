/* The layer that applies a selection to a trace's batches. */
#ifndef MP_LIBRARY_SELECTOR_H
#define MP_LIBRARY_SELECTOR_H

#include "reader/api/layer.h"
#include "reader/api/reading.h"
#include "report/engine/focus.h"
#include "report/input/selection.h"
#include "report/model/owners.h"

#include <memprof/select.h>

/* A filter, with the texts that it points at. */
struct choice {
  struct filter filter;
  ARRAY(char *) texts;
  unsigned extras;
};

struct selector {
  struct mp_layer layer;
  memprof_trace *trace;
  struct choice choice;
  struct objects objects; /* empty until they are first asked for */
  struct memprof_object object;
  ARRAY(struct memprof_partition) partitions;
  /* Of the reading under way, from its first batch on. */
  bool has_begun;
  struct selection *selection;
  struct focus *focus;
  struct owners owners;
  struct memprof_batch batch;
  size_t taken;                  /* of its accesses, by memprof_trace_read */
  uint64_t spare[MP_BATCH_ROOM]; /* for the columns that it is not asked for */
  uint32_t call_paths[MP_BATCH_ROOM], object_numbers[MP_BATCH_ROOM];
  _Alignas(32) struct memprof_access accesses[MP_BATCH_ROOM];
};

/* That of the trace. A new one selects everything. Returns NULL if there is no memory. */
struct selector *selector_of(memprof_trace *trace, struct memprof_error *error);

/* Goes to the first batch of what the choice selects. */
bool selector_apply(struct selector *selector, struct memprof_error *error);

void choice_free(struct choice *choice);

#endif
