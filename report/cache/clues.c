#include "report/cache/clues.h"

#include "report/util/memory.h"

#include <stdlib.h>

enum { PLACE_BITS = 14, PLACES = 1 << PLACE_BITS, LEAST_SPARSENESS = 4, SITES = 256 };

struct last_miss {
  uint64_t address;
  const struct clue *clue;
  uint32_t time, own_time; /* in misses of the level, and of the clue */
};

struct watched_level {
  unsigned shift;
  uint64_t lines;
  uint64_t unwatched; /* bits of a line's hash that must be 0 */
  uint32_t time;
  struct last_miss last[PLACES];
};

struct clues {
  struct {
    uint64_t address, origin;
  } recent[2];             /* misses of L1, the last first */
  uint64_t by_site[SITES]; /* the address of its last miss of L1 */
  struct watched_level levels[];
};

struct clues *clues_new(const struct geometry_levels *levels) {
  struct clues *clues =
      memory_zeroed(1, sizeof *clues + levels->count * sizeof(struct watched_level));
  for (unsigned i = 0; i < levels->count; i++) {
    struct watched_level *level = &clues->levels[i];
    level->shift = geometry_shift(levels->items[i].line);
    level->lines = levels->items[i].size >> level->shift;
    uint64_t sparseness = LEAST_SPARSENESS;
    while (sparseness * PLACES < level->lines * 4 * CLUES_NEAR)
      sparseness *= 2;
    level->unwatched = sparseness - 1;
  }
  return clues;
}

void clues_free(struct clues *clues) {
  free(clues);
}

static inline void vote(struct majority *majority, int64_t value) {
  majority->value = majority->lead ? majority->value : value;
  majority->lead += majority->value == value ? 1 : -1;
}

static inline uint64_t distance(uint64_t a, uint64_t b) {
  return a > b ? a - b : b - a;
}

static void follow_order(struct clues *clues, struct clue *clue, struct cache_request miss,
                         uint64_t origin, uint64_t block_size) {
  clue->misses++;
  vote(&clue->site, miss.site);
  if (clue->site.value == miss.site) {
    clue->offset = miss.address - origin;
    clue->block_size = block_size;
  }
  vote(&clue->step, (int64_t)distance(miss.address, clue->last_address));
  uint64_t gap = distance(miss.address, clues->recent->address);
  if (origin != clues->recent->origin)
    clue->across += miss.address - origin == clues->recent[0].address - clues->recent[0].origin ||
                    miss.address - origin == clues->recent[1].address - clues->recent[1].origin;
  else if (gap >> clues->levels->shift > 1)
    vote(&clue->row, (int64_t)gap);
  clues->recent[1] = clues->recent[0];
  clues->recent->address = clue->last_address = miss.address;
  clues->recent->origin = origin;
}

/* Returns how far the site has moved since its last miss. */
static uint64_t follow_site(struct clues *clues, struct clue *clue, struct cache_request miss) {
  uint64_t *last = &clues->by_site[miss.site % SITES];
  const uint64_t step = distance(miss.address, *last);
  vote(&clue->site_step, (int64_t)step);
  *last = miss.address;
  return step;
}

static void follow_own_return(struct clue *clue, uint64_t address, const struct last_miss *last,
                              bool is_same_block) {
  uint64_t advance = distance(address, last->address);
  uint32_t between = (uint32_t)clue->misses - last->own_time;
  clue->own_returns++;
  clue->own_between += between;
  if (is_same_block && advance && advance <= CLUES_LONGEST_ADVANCE) {
    clue->advances++;
    clue->between_advances += between;
    clue->advances_in_tile += between <= CLUES_TILE_ROWS + 1;
  }
}

static inline uint64_t hash_of(uint64_t line) {
  line *= UINT64_C(0x9e3779b97f4a7c15);
  return (line ^ line >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 24;
}

void clues_take(struct clues *clues, struct clue *clue, unsigned number,
                const struct cache_miss *miss, uint64_t origin, uint64_t block_size) {
  struct watched_level *level = &clues->levels[number];
  const uint64_t address = miss->request.address, hash = hash_of(address >> level->shift);
  const uint64_t step = number ? 0 : follow_site(clues, clue, miss->request);
  if (!number)
    follow_order(clues, clue, miss->request, origin, block_size);
  level->time++;
  if (hash >> PLACE_BITS & level->unwatched)
    return;
  struct last_miss *last = &level->last[hash % PLACES];
  struct returns *returns = &clue->returns[number];
  returns->misses += miss->why != CACHE_COLD;
  const bool is_return = last->clue && (last->address ^ address) >> level->shift == 0;
  if (is_return) {
    uint32_t between = level->time - last->time;
    bool is_near = between <= CLUES_NEAR * level->lines;
    returns->near += is_near;
    returns->lines += is_near ? between : 0;
  }
  if (!number && is_return && last->clue == clue)
    follow_own_return(clue, address, last, last->address - origin < block_size);
  else
    clue->along += step && step <= UINT64_C(1) << level->shift;
  *last = (struct last_miss){address, clue, level->time, (uint32_t)clue->misses};
}
