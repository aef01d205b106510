#include "report/dump/champsim_window.h"

#include <string.h>

/* The registers by which ChampSim tells each kind of branch. The rest are for values. */
static const struct {
  uint8_t destinations[CHAMPSIM_DESTINATIONS];
  uint8_t sources[CHAMPSIM_SOURCES];
  uint8_t destination_count, source_count;
  uint8_t stand_in; /* for a value that the kind needs to read, if none is near */
} patterns[] = {
    [MP_BRANCH_JUMP] = {{CHAMPSIM_INSTRUCTION_POINTER}, {0}, 1, CHAMPSIM_SOURCES, 0},
    [MP_BRANCH_CONDITIONAL] =
        {{CHAMPSIM_INSTRUCTION_POINTER}, {CHAMPSIM_INSTRUCTION_POINTER}, 1, 1, CHAMPSIM_FLAGS},
    [MP_BRANCH_INDIRECT_JUMP] = {{CHAMPSIM_INSTRUCTION_POINTER}, {0}, 1, 0, CHAMPSIM_CONSTANT},
    [MP_BRANCH_CALL] = {{CHAMPSIM_STACK_POINTER, CHAMPSIM_INSTRUCTION_POINTER},
                        {CHAMPSIM_STACK_POINTER, CHAMPSIM_INSTRUCTION_POINTER},
                        2,
                        CHAMPSIM_SOURCES,
                        0},
    [MP_BRANCH_INDIRECT_CALL] = {{CHAMPSIM_STACK_POINTER, CHAMPSIM_INSTRUCTION_POINTER},
                                 {CHAMPSIM_STACK_POINTER, CHAMPSIM_INSTRUCTION_POINTER},
                                 2,
                                 2,
                                 CHAMPSIM_CONSTANT},
    [MP_BRANCH_RETURN] = {{CHAMPSIM_STACK_POINTER, CHAMPSIM_INSTRUCTION_POINTER},
                          {CHAMPSIM_STACK_POINTER},
                          2,
                          CHAMPSIM_SOURCES,
                          0},
};

/* The oldest result is the likeliest to be ready, so its readers lose least by not waiting. */
static unsigned evict_oldest(struct champsim_window *window) {
  unsigned oldest = 0;
  for (unsigned i = 1; i < CHAMPSIM_NAMES; i++)
    if (window->owners[i] < window->owners[oldest])
      oldest = i;
  window_links(window, window->owners[oldest])->name = 0;
  return oldest;
}

/* The lowest that is free, so that a trace uses no more names than it must. */
static uint8_t name_result(struct champsim_window *window, uint64_t record) {
  unsigned index = (unsigned)__builtin_ctzll(~window->taken_names);
  if (index == CHAMPSIM_NAMES)
    index = evict_oldest(window);
  window->taken_names |= (uint64_t)1 << index;
  window->owners[index] = record;
  return window_links(window, record)->name = (uint8_t)(CHAMPSIM_FIRST_NAME + index);
}

/* Returns 0 if the result has lost its name, or if this reader has named it as its last. */
static uint8_t read_result(struct champsim_window *window, uint64_t reader, uint16_t distance) {
  struct champsim_links *producer = window_links(window, reader - distance);
  uint8_t name = producer->name;
  if (name && producer->last_reader == distance) {
    window->taken_names &= ~((uint64_t)1 << (name - CHAMPSIM_FIRST_NAME));
    producer->name = 0;
  }
  return name;
}

static void name_registers(struct champsim_window *window, uint64_t number) {
  struct champsim_record *record = &window->records[number % WINDOW_RECORDS];
  const struct champsim_links *links = window_links(window, number);
  const __typeof__(*patterns) *pattern = &patterns[links->branch];
  size_t sources = pattern->source_count;
  memcpy(record->destinations, pattern->destinations, sizeof record->destinations);
  memcpy(record->sources, pattern->sources, sizeof record->sources);
  if (pattern->stand_in)
    record->sources[sources] = pattern->stand_in;
  for (size_t i = 0; i < CHAMPSIM_SOURCES && links->producers[i]; i++) {
    uint8_t name = read_result(window, number, links->producers[i]);
    if (name && sources < CHAMPSIM_SOURCES)
      record->sources[sources++] = name;
  }
  if (links->last_reader && pattern->destination_count < CHAMPSIM_DESTINATIONS)
    record->destinations[pattern->destination_count] = name_result(window, number);
}

void window_write_some(struct champsim_window *window) {
  uint64_t first = window->written, left = window->added - first;
  size_t count = left < WINDOW_STRIDE ? left : WINDOW_STRIDE;
  for (size_t i = 0; i < count; i++)
    name_registers(window, first + i);
  window->written += count;
  window->failed |= fwrite(&window->records[first % WINDOW_RECORDS], sizeof *window->records, count,
                           window->out) != count;
}
