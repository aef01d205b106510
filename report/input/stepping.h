/* One open trace, read instruction by instruction, with the filters that choose instructions:
 * --thread, --phase and --instructions. */
#ifndef MP_REPORT_INPUT_STEPPING_H
#define MP_REPORT_INPUT_STEPPING_H

#include "reader/api/steps.h"
#include "report/input/input.h"

struct stepping {
  const char *name;
  struct mp_steps *steps;
  /* For each thread that the filters leave, in rising order. */
  ARRAY(struct mp_thread_part) parts;
  struct memprof_error error; /* for the calls of the reader; closing reports it */
  bool has_instructions;      /* the caller sets it, or else closing warns */
  /* Private. */
  struct input *input;
  struct filter filter;
};

/* An option of the filter that chooses among accesses and not among instructions, or NULL. */
const char *stepping_foreign_filter(const struct filter *filter);

/* Opens request->sources->items[index]. It must be closed even if this fails. */
bool stepping_open(struct stepping *stepping, const struct request *request, size_t index);

/* Returns false if reading failed. */
bool stepping_close(struct stepping *stepping);

#endif
