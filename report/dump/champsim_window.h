/* ChampSim's records, held back until it is known which results are read, and for how long.
 *
 * ChampSim renames registers, but each name that a trace has ever used keeps one of its physical
 * registers, 128 by default. So names must be few, and yet none may be given again while its value
 * is still to be read. */
#ifndef MP_REPORT_DUMP_CHAMPSIM_WINDOW_H
#define MP_REPORT_DUMP_CHAMPSIM_WINDOW_H

#include "reader/api/steps.h"

#include <stdio.h>

enum { CHAMPSIM_LOADS = 4, CHAMPSIM_STORES = 2, CHAMPSIM_SOURCES = 4, CHAMPSIM_DESTINATIONS = 2 };

/* Zeros stand for none. */
struct champsim_record {
  uint64_t ip;
  uint8_t is_branch;
  uint8_t is_taken;
  uint8_t destinations[CHAMPSIM_DESTINATIONS];
  uint8_t sources[CHAMPSIM_SOURCES];
  uint64_t stores[CHAMPSIM_STORES];
  uint64_t loads[CHAMPSIM_LOADS];
};

_Static_assert(sizeof(struct champsim_record) == 64, "as ChampSim's input_instr");

enum champsim_register {
  CHAMPSIM_CONSTANT = 1, /* ours: nothing writes it, so nothing waits for it */
  CHAMPSIM_STACK_POINTER = 6,
  CHAMPSIM_FLAGS = 25,
  CHAMPSIM_INSTRUCTION_POINTER = 26,
  CHAMPSIM_FIRST_NAME = 32,
  CHAMPSIM_NAMES = 48
};

enum {
  WINDOW_HORIZON = MP_PRODUCER_HORIZON, /* in records */
  WINDOW_STRIDE = 1024,                 /* are written at once */
  WINDOW_RECORDS = 2 * WINDOW_HORIZON
};

/* What a record's registers are made from. */
struct champsim_links {
  uint16_t producers[CHAMPSIM_SOURCES]; /* how many records back, then zeros */
  uint16_t last_reader;                 /* how many records on, or 0 */
  uint8_t branch;                       /* enum mp_branch */
  uint8_t name;                         /* of its result, once it has left the window */
};

/* Zeroed at first. */
struct champsim_window {
  FILE *out;
  bool failed;
  uint64_t added, written;
  uint64_t taken_names;            /* a bit for each */
  uint64_t owners[CHAMPSIM_NAMES]; /* the record whose result each holds */
  struct champsim_links links[2 * WINDOW_RECORDS];
  struct champsim_record records[WINDOW_RECORDS];
};

/* Writes the oldest records, up to a stride of them. */
void window_write_some(struct champsim_window *window);

static inline struct champsim_links *window_links(struct champsim_window *window, uint64_t record) {
  return &window->links[record % (2 * (uint64_t)WINDOW_RECORDS)];
}

/* Returns a record that has only its ip, and is not a branch. The caller fills in its memory. */
static inline struct champsim_record *window_add(struct champsim_window *window, uint64_t ip) {
  if (window->added - window->written == WINDOW_HORIZON + WINDOW_STRIDE)
    window_write_some(window);
  *window_links(window, window->added) = (struct champsim_links){0};
  struct champsim_record *record = &window->records[window->added++ % WINDOW_RECORDS];
  *record = (struct champsim_record){.ip = ip};
  return record;
}

/* The latest record reads an earlier one's result, as its source of that index. Returns whether
 * that is near enough to matter, and so has taken the place. */
static inline bool window_link(struct champsim_window *window, size_t source, uint64_t producer) {
  uint64_t distance = window->added - 1 - producer;
  if (distance > WINDOW_HORIZON)
    return false;
  window_links(window, window->added - 1)->producers[source] = (uint16_t)distance;
  window_links(window, producer)->last_reader = (uint16_t)distance;
  return true;
}

#endif
