/* The part of a trace that the user asked for. A filter with nothing but `depth` selects
 * everything. An access must pass every kind of filter, and any one of the values given for a kind.
 */
#ifndef MP_REPORT_INPUT_FILTER_H
#define MP_REPORT_INPUT_FILTER_H

#include "reader/api/narrowing.h"
#include "report/util/memory.h"
#include "report/util/option.h"

#include <stdint.h>

struct filter_range {
  uint64_t first, last; /* both included */
};

struct filter_ranges {
  struct filter_range *items;
  size_t count, capacity;
};

struct filter_names {
  const char **items;
  size_t count, capacity;
};

struct filter {
  struct filter_ranges threads;
  struct filter_ranges addresses;
  struct mp_stretch instructions; /* of each thread; the reader applies it */
  struct filter_names phases;
  struct filter_names functions;
  bool no_stack;
  bool no_libc;
  /* The *focus* narrows only what is shown. The engine applies it. */
  struct filter_names objects;
  struct filter_names within;
  /* How heap blocks become objects, for the focus and for the views. */
  uint64_t depth;
  /* Otherwise an access's `instruction` leaves out those of other phases, and before the stretch.
   */
  bool keeps_instructions;
};

/* What the phase before the first mark is called. */
#define FILTER_FIRST_PHASE "(start)"

/* The options that fill in a filter. */
extern const struct option_spec filter_options[];

enum { FILTER_USUAL_DEPTH = 1 };

bool filter_ranges_overlap(const struct filter_ranges *ranges, uint64_t first, uint64_t last);

/* Whether it depends on events of other threads than the one that makes an access. */
bool filter_needs_merging(const struct filter *filter);

/* Whether it takes accesses out of the run; whether it has a focus; whether neither. */
bool filter_selects(const struct filter *filter);
bool filter_has_focus(const struct filter *filter);
bool filter_is_empty(const struct filter *filter);

/* For reading only its stretch, and of that only its threads. The filter must outlive the result.
 */
struct mp_narrowing filter_narrowing(const struct filter *filter, enum mp_keeping keeps);

void filter_free(struct filter *filter);

#endif
