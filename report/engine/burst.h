/* A *burst* is a stretch of the merged order, told line by line: each cache line that it touches is
 * listed once, however often it is touched. A *touch* is the part of an access in one line, or one
 * piece. Nine touches in ten repeat a line, so analyses that take bursts do a tenth of the work.
 *
 * Where bursts end depends on all the analyses of a pass, so no result may depend on it. */
#ifndef MP_REPORT_ENGINE_BURST_H
#define MP_REPORT_ENGINE_BURST_H

#include "report/engine/parts.h"

enum {
  BURST_MOST_LINES = 256,
  BURST_MOST_TOUCHES = 4095,
  BURST_MOST_THREADS = 4,
  BURST_FIRST_TOUCH = 0x4000, /* or more, in `back`: the burst has not had the line before */
  BURST_WIDEST_LINE = 64      /* that traffic and bytes can be had for */
};

/* Each costs time for every touch, so it is there only if some analysis has asked for it. */
enum burst_detail {
  BURST_USERS = 1,
  BURST_TRAFFIC = 2,
  BURST_BYTES = 4, /* a line's `used`, and `shapes` */
  BURST_BACK = 8
};

/* What an analysis needs of its bursts. All but `cut` may stay 0. */
struct burst_rules {
  struct cut cut;
  unsigned details;
  bool one_thread;
  uint32_t apart_site; /* a burst that has this site has no other */
  /* No burst has more than `ways` lines that are equal modulo `sets`. In an LRU cache of that
   * shape, only the first touch of each line can then miss. */
  uint32_t sets, ways;
  /* A line is listed anew if another of its set has been touched since. Then only the first touch
   * of a listing can miss under any policy. No other analysis shares such bursts. */
  bool relists;
  /* Gives the first number above `access` at which a burst must begin. Any thread may call it. */
  uint64_t (*next_start)(const void *context, uint64_t access);
  const void *context;
  /* The touches of each site are added to this when the pass ends. */
  uint64_t *by_site;
};

struct burst_traffic {
  uint32_t accesses : 12; /* that begin in the line */
  uint32_t bytes : 20;
};

struct burst_line {
  /* Of its first touch. */
  uint64_t address;
  uint32_t site;
  uint16_t access; /* its place in the burst's `accesses` */
  bool write;
  uint8_t users; /* of all its touches: bit 2N if the burst's Nth thread reads; 2N + 1, writes */
  /* Touches are numbered from 0. */
  uint16_t first, last;
  uint8_t rank;                    /* its place among the lines, by their last touches */
  uint8_t batch;                   /* the low bits of the number in the pass of its first one's */
  uint16_t continued;              /* touches that are not the first of their access */
  struct burst_traffic traffic[2]; /* reads, writes */
  uint64_t used;                   /* a bit for each byte */
};

enum { BURST_WRITERS = 0xaa };

/* The fields of a touch's shape: its offset in the line, its size, and two flags. */
enum { SHAPE_SIZE_SHIFT = 6, SHAPE_WRITE = 1 << 13, SHAPE_CONTINUED = 1 << 14 };

struct burst {
  const struct burst_line *lines; /* in the order of their first touches */
  uint32_t line_count;            /* at least 1 */
  uint32_t touch_count;
  /* By touch. Up to 64 more can be read. */
  const uint16_t *back; /* how many touches ago its line had the one before */
  const uint16_t *shapes;
  const uint32_t *threads;
  uint32_t thread_count;
  uint64_t first_access; /* its number in the pass */
  uint64_t time;         /* of that access's batch */
  /* Those of its parcel. */
  const struct memprof_access *accesses;
  const uint32_t *call_paths;
  /* A copy with whose write a burst should begin. It has bursts of its own instead, which point at
   * its read. Else NULL. */
  const struct memprof_access *split_copy;
};

#endif
