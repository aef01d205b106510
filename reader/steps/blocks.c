/* Basic-block vectors. Each interval is a stretch of its own, so the stepper cuts at its edges. */
#include "reader/steps/stepper.h"

#include <stdlib.h>

struct block_counter {
  struct mp_stepper stepper;
  const struct mp_stretch *next, *end; /* of the part */
  uint64_t length;
  struct mp_interval interval;
  bool (*take)(void *context, struct mp_interval *);
  void *context;
};

static void add_to_block(struct mp_stepper *stepper, uint32_t block, uint64_t instructions) {
  struct mp_interval *interval = &((struct block_counter *)stepper)->interval;
  uint64_t *sum = &stepper->steps->block_sums[block];
  /* The bound holds for all but a damaged trace, whose sums may wrap around to 0. */
  if (!*sum && instructions && interval->count <= stepper->steps->block_count)
    interval->blocks[interval->count++].block = block;
  *sum += instructions;
  interval->instructions += instructions;
}

static void count_step(struct mp_stepper *stepper, const struct mp_step *step) {
  uint32_t block = mp_block_of(step->module, step->node);
  add_to_block(stepper, block, (uint64_t)(step->to - step->from));
}

static int compare_blocks(const void *a, const void *b) {
  uint32_t first = ((const struct mp_block_count *)a)->block;
  uint32_t second = ((const struct mp_block_count *)b)->block;
  return (first > second) - (first < second);
}

static bool end_interval(struct block_counter *counter) {
  struct mp_interval *interval = &counter->interval;
  uint64_t *sums = counter->stepper.steps->block_sums;
  qsort(interval->blocks, interval->count, sizeof *interval->blocks, compare_blocks);
  for (size_t i = 0; i < interval->count; i++) {
    interval->blocks[i].instructions = sums[interval->blocks[i].block];
    sums[interval->blocks[i].block] = 0;
  }
  bool goes_on = !interval->count || counter->take(counter->context, interval);
  *interval = (struct mp_interval){.blocks = interval->blocks};
  return goes_on;
}

static bool next_piece(struct mp_stepper *stepper) {
  struct block_counter *counter = (struct block_counter *)stepper;
  struct mp_interval *interval = &counter->interval;
  if (interval->instructions >= counter->length && !end_interval(counter))
    return false;
  counter->next += counter->next < counter->end && counter->next->end == stepper->stretch.end;
  if (counter->next == counter->end)
    return false;
  uint64_t first = mp_max(counter->next->first, stepper->stretch.end);
  uint64_t length = mp_min(counter->next->end - first, counter->length - interval->instructions);
  stepper->stretch = (struct mp_stretch){first, first + length};
  if (!interval->instructions)
    interval->first = first;
  return true;
}

static bool make_room(struct mp_steps *steps) {
  size_t count = (size_t)steps->block_count + 1;
  if (!steps->block_sums)
    steps->block_sums = mp_arena_take(&steps->arena, count * sizeof *steps->block_sums);
  if (!steps->block_counts)
    steps->block_counts = mp_arena_take(&steps->arena, count * sizeof *steps->block_counts);
  return steps->block_sums && steps->block_counts;
}

bool mp_steps_count_blocks(struct mp_steps *steps, const struct mp_thread_part *part,
                           uint64_t length, bool (*take)(void *context, struct mp_interval *),
                           void *context, struct memprof_error *error) {
  static const struct mp_step_taker taker = {next_piece, count_step};
  if (!make_room(steps))
    return mp_fail_memory(error);
  struct block_counter counter = {.stepper = {steps, &taker, add_to_block},
                                  .next = part->stretches,
                                  .end = part->stretches + part->count,
                                  .length = length,
                                  .interval = {.blocks = steps->block_counts},
                                  .take = take,
                                  .context = context};
  if (!mp_stepper_run(&counter.stepper, part->thread, error))
    return false;
  end_interval(&counter);
  return true;
}
