/* What the order of its misses tells about one source line on one object, for `findings`. */
#ifndef MP_REPORT_CACHE_CLUES_H
#define MP_REPORT_CACHE_CLUES_H

#include "report/cache/cache.h"

/* Finds the value that more than half of the votes are for, if there is one. It has then got at
 * least `lead` of them. */
struct majority {
  int64_t value;
  uint64_t lead;
};

/* A *return* is a miss of a line whose miss before is still remembered. Only some lines are. */
struct returns {
  uint64_t misses; /* of those lines, but for cold ones */
  uint64_t near;   /* returns after at most CLUES_NEAR times the level's lines have missed */
  uint64_t lines;  /* that have missed in between, summed over the near ones */
};

enum { CLUES_NEAR = 8, CLUES_LONGEST_ADVANCE = 32 };

/* A walk across so few rows is a tile already, and fits if the rows do not compete. */
enum { CLUES_TILE_ROWS = 64 };

/* All but `returns` is about L1. */
struct clue {
  uint64_t misses;
  struct majority site;
  uint64_t offset, block_size; /* in the block of a miss of that site */
  uint64_t last_address;
  struct majority step;      /* from each of its misses to the next */
  struct majority site_step; /* likewise, but for each site on its own */
  struct majority row; /* from any miss to one of its own that is lines away in the same block */
  uint64_t across;     /* misses at the offset of one of the last two, but in another block */
  /* Returns to a line that it was the last to miss; those of them a few bytes further on in the
   * same block; and its own misses between, summed over each of the two. */
  uint64_t own_returns, advances, own_between, between_advances;
  uint64_t advances_in_tile; /* after at most CLUES_TILE_ROWS other rows */
  uint64_t along; /* misses of remembered lines that are no such returns, and follow a row */
  struct returns returns[GEOMETRY_MAX_LEVELS];
};

struct clues;

struct clues *clues_new(const struct geometry_levels *levels);
void clues_free(struct clues *clues);

/* Takes each level's misses in order. `origin` and `block_size` are those of the miss's block. */
void clues_take(struct clues *clues, struct clue *clue, unsigned level,
                const struct cache_miss *miss, uint64_t origin, uint64_t block_size);

#endif
