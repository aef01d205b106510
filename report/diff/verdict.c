#include "report/diff/verdict.h"

#include "report/cache/stall.h"
#include "report/output/result.h"
#include "report/util/memory.h"
#include "report/util/text.h"

#include <math.h>
#include <stdlib.h>

/* Another placement of the same data can change the estimate by nearly as much. */
static const double LEAST_CHANGE = 0.02;

enum part { INSTRUCTIONS, MISSES, SHARING, ALLOCATION, PARTS };

static uint64_t cycles_of(const struct verdict_run *run, enum part part) {
  const uint64_t cycles[PARTS] = {run->cycles - run->stall, run->stall,
                                  run->invalidations * STALL_OF_INVALIDATION,
                                  run->heap_blocks * STALL_OF_BLOCK};
  return cycles[part];
}

uint64_t verdict_cycles(const struct verdict_run *run) {
  uint64_t cycles = 0;
  for (enum part part = 0; part < PARTS; part++)
    cycles += cycles_of(run, part);
  return cycles;
}

/* The part that has grown most from the quicker run to the slower. */
static const char *main_cause(const struct verdict_run *quick, const struct verdict_run *slow) {
  static const char *const causes[PARTS] = {"executing instructions", "waiting for cache misses",
                                            "contending for cache lines", "allocating blocks"};
  enum part largest = 0;
  for (enum part part = 1; part < PARTS; part++)
    if (cycles_of(slow, part) + cycles_of(quick, largest) >
        cycles_of(slow, largest) + cycles_of(quick, part))
      largest = part;
  return causes[largest];
}

static bool is_whole(const struct verdict_run *run) {
  return !run->is_cut_short && !run->is_partial;
}

/* Takes `sentence` over. */
static void set(json_object *result, const char *verdict, char *sentence) {
  result_add_text(result, "verdict", verdict);
  result_add_text(result, "verdict_text", sentence);
  free(sentence);
}

static void refuse(const struct verdict_run *lacking, json_object *result) {
  set(result, "incomparable",
      memory_printf("The runs are incomparable: only %s %s. Record both in the same way.",
                    lacking->name,
                    lacking->is_cut_short
                        ? "is cut short or has lost accesses"
                        : "was limited to a part of its run, by a skip, a limit or a stop"));
}

static void judge(const struct verdict_run *before, const struct verdict_run *after,
                  json_object *result) {
  double earlier = (double)verdict_cycles(before), later = (double)verdict_cycles(after);
  double change = (later - earlier) / fmax(earlier, 1);
  const char *caveat = is_whole(after) ? "" : " Both traces hold only a part of their runs.";
  if (fabs(change) < LEAST_CHANGE) {
    set(result, "same",
        memory_printf("%s takes about the same time as %s, by estimate.%s", after->name,
                      before->name, caveat));
    return;
  }
  const char *verdict = change < 0 ? "faster" : "slower";
  set(result, verdict,
      memory_printf("%s is %s than %s: an estimated %s %s time, mostly in %s.%s", after->name,
                    verdict, before->name, text_percent(fabs(change)).text,
                    change < 0 ? "less" : "more",
                    change < 0 ? main_cause(after, before) : main_cause(before, after), caveat));
}

void verdict_describe(const struct verdict_run *before, const struct verdict_run *after,
                      json_object *result) {
  if (before->is_cut_short != after->is_cut_short)
    refuse(before->is_cut_short ? before : after, result);
  else if (before->is_partial != after->is_partial)
    refuse(before->is_partial ? before : after, result);
  else if (!before->cycles != !after->cycles)
    set(result, "incomparable",
        memory_printf("The runs are incomparable: nothing of %s is selected.",
                      (before->cycles ? after : before)->name));
  else
    judge(before, after, result);
}
