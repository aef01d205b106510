/* Each way has a *key*, and the first way with the least key is replaced. So the policies differ in
 * the keys that they give; plru and random use them only to find the empty ways.
 *
 * A request for the line that its set was last asked for is left out of the future. It cannot miss,
 * and bursts fold some of these, but not the same ones in every pass. */
#include "report/cache/replacement.h"

#include "report/cache/future.h"

#include <stdlib.h>
#include <sys/param.h>

enum { MOST_SEARCHED_WAYS = 32 };

/* SRRIP's keys are the set's age plus these, which are 4 less the prediction. */
enum { EMPTY, SRRIP_DISTANT, SRRIP_FILLED, SRRIP_HIT = 4 };

void replacement_init(struct replacement *sets, const struct geometry *geometry, uint32_t core,
                      struct future *future) {
  const size_t lines = geometry->size / geometry->line, count = lines / geometry->ways;
  const uint32_t ways = (uint32_t)geometry->ways;
  const uint32_t leaves = ways > MOST_SEARCHED_WAYS ? 2U << (31 - __builtin_clz(ways - 1)) : 0;
  *sets = (struct replacement){
      .policy = geometry->policy,
      .count = (uint32_t)count,
      .ways = ways,
      .tags = slabs_table(lines, sizeof *sets->tags),
      .dirty = slabs_table(lines, sizeof *sets->dirty),
      .arrows = slabs_table(geometry->policy == POLICY_PLRU ? lines : 0, sizeof *sets->arrows),
      .keys = slabs_table(leaves ? 2 * count * leaves : lines, sizeof *sets->keys),
      .leaves = leaves,
      .by_set = slabs_table(count, sizeof *sets->by_set),
      .random = geometry->seed + ((uint64_t)geometry->level << 32) + ((uint64_t)core << 40),
      .future = future,
  };
  sparse_init(&sets->places, sizeof(uint32_t));
}

void replacement_free(struct replacement *sets) {
  free(sets->tags);
  free(sets->dirty);
  free(sets->arrows);
  free(sets->keys);
  free(sets->by_set);
  sparse_free(&sets->places);
}

static inline size_t set_of(const struct replacement *sets, uint64_t line) {
  return sets->count & (sets->count - 1) ? line % sets->count : line & (sets->count - 1);
}

/* Returns 1 + the line's way, or 0. The search has no branch to mispredict. */
static inline uint32_t find(const struct replacement *sets, size_t set, uint64_t line) {
  if (sets->leaves) {
    const uint32_t *place = sparse_peek(&sets->places, line);
    return place ? *place : 0;
  }
  const uint64_t *tags = sets->tags + set * sets->ways;
  uint32_t found = 0;
  for (uint32_t way = 0; way < sets->ways; way++)
    found = tags[way] == line + 1 ? way + 1 : found;
  return found;
}

/* The leaves past the last way stay EMPTY, and so must be passed over. */
static void set_leaf(struct replacement *sets, size_t set, uint32_t way, uint64_t key) {
  uint64_t *tree = sets->keys + 2 * set * sets->leaves;
  size_t last = sets->leaves + sets->ways - 1;
  for (size_t node = sets->leaves + way; node && tree[node] != key; node /= 2, last /= 2) {
    tree[node] = key;
    if (node > 1 && (node ^ 1) <= last)
      key = MIN(key, tree[node ^ 1]);
  }
}

static inline void set_key(struct replacement *sets, size_t set, uint32_t way, uint64_t key) {
  if (sets->leaves)
    set_leaf(sets, set, way, key);
  else
    sets->keys[set * sets->ways + way] = key;
}

struct least {
  uint64_t key;
  uint32_t way;
};

static inline struct least least_of(const struct replacement *sets, size_t set) {
  if (sets->leaves) {
    const uint64_t *tree = sets->keys + 2 * set * sets->leaves;
    uint32_t node = 1;
    while (node < sets->leaves)
      node = 2 * node + (tree[2 * (size_t)node] != tree[1]);
    return (struct least){tree[1], node - sets->leaves};
  }
  const uint64_t *keys = sets->keys + set * sets->ways;
  struct least least = {keys[0], 0};
  for (uint32_t way = 1; way < sets->ways; way++) {
    least.way = keys[way] < least.key ? way : least.way;
    least.key = MIN(keys[way], least.key);
  }
  return least;
}

/* Way W is node `ways` + W, which gives a tree for any number of ways. */
static inline void point_away(struct replacement *sets, size_t set, uint32_t way) {
  uint8_t *arrows = sets->arrows + set * sets->ways;
  for (uint32_t node = sets->ways + way; node > 1; node /= 2)
    arrows[node / 2] = ~node & 1;
}

static inline uint32_t follow_arrows(const struct replacement *sets, size_t set) {
  const uint8_t *arrows = sets->arrows + set * sets->ways;
  uint32_t node = 1;
  while (node < sets->ways)
    node = 2 * node + arrows[node];
  return node - sets->ways;
}

/* SplitMix64. */
static inline uint64_t next_random(uint64_t *state) {
  uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
  bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
  return bits ^ bits >> 31;
}

static inline uint32_t choose_victim(struct replacement *sets, size_t set) {
  const struct least least = least_of(sets, set);
  if (least.key == EMPTY)
    return least.way;
  if (sets->policy == POLICY_PLRU)
    return follow_arrows(sets, set);
  if (sets->policy == POLICY_RANDOM)
    return (uint32_t)(next_random(&sets->random) % sets->ways);
  if (sets->policy == POLICY_SRRIP)
    sets->by_set[set] = least.key - SRRIP_DISTANT;
  return least.way;
}

static inline uint32_t fill(struct replacement *sets, size_t set, uint64_t line, unsigned shift,
                            struct cache_miss *miss) {
  const uint32_t way = choose_victim(sets, set);
  const size_t slot = set * sets->ways + way;
  miss->writes_back = sets->dirty[slot];
  miss->victim = (sets->tags[slot] - 1) << shift;
  if (sets->leaves && sets->tags[slot])
    *SPARSE_AT(&sets->places, uint32_t, sets->tags[slot] - 1) = 0;
  if (sets->leaves)
    *SPARSE_AT(&sets->places, uint32_t, line) = way + 1;
  sets->tags[slot] = line + 1;
  sets->dirty[slot] = false;
  return way;
}

static inline bool is_news(struct replacement *sets, size_t set, uint64_t line) {
  const bool differs = sets->by_set[set] != line + 1;
  sets->by_set[set] = line + 1;
  return differs;
}

/* Lines without a next use have the lowest keys, in the order of their last one. */
static inline uint64_t key_by_future(struct replacement *sets) {
  const uint64_t next = future_next_use(sets->future);
  return next == FUTURE_NEVER ? ++sets->clock : ~next;
}

static inline void note_use(struct replacement *sets, size_t set, uint32_t way, uint64_t line,
                            bool missed, bool is_repeated) {
  if (sets->policy == POLICY_SRRIP) {
    set_key(sets, set, way,
            sets->by_set[set] + (missed && !is_repeated ? SRRIP_FILLED : SRRIP_HIT));
  } else if (sets->policy == POLICY_OPT) {
    if (is_news(sets, set, line))
      set_key(sets, set, way, key_by_future(sets));
  } else if (missed) {
    set_key(sets, set, way, ++sets->clock);
  }
  if (sets->policy == POLICY_PLRU)
    point_away(sets, set, way);
}

size_t replacement_serve(struct replacement *sets, const struct cache_request *requests,
                         size_t count, unsigned shift, const uint8_t *causes,
                         struct cache_miss *misses) {
  struct cache_miss *miss = misses;
  for (size_t i = 0; i < count; i++) {
    const uint64_t line = requests[i].address >> shift;
    const size_t set = set_of(sets, line);
    const uint32_t found = find(sets, set, line);
    if (!found)
      *miss = (struct cache_miss){.request = requests[i], .why = causes[i]};
    const uint32_t way = found ? found - 1 : fill(sets, set, line, shift, miss++);
    sets->dirty[set * sets->ways + way] |= requests[i].dirties;
    note_use(sets, set, way, line, !found, sets->is_repeated[requests[i].rank]);
  }
  return (size_t)(miss - misses);
}

bool replacement_is_rehearsing(const struct replacement *sets) {
  return sets->future && !sets->future->is_known;
}

void replacement_rehearse(struct replacement *sets, const struct cache_request *requests,
                          size_t count, unsigned shift) {
  for (size_t i = 0; i < count; i++) {
    const uint64_t line = requests[i].address >> shift;
    if (is_news(sets, set_of(sets, line), line))
      future_note_request(sets->future, line);
  }
}

bool replacement_clean(struct replacement *sets, uint64_t line) {
  const size_t set = set_of(sets, line);
  const uint32_t found = find(sets, set, line);
  const bool dirty = found && sets->dirty[set * sets->ways + found - 1];
  if (dirty)
    sets->dirty[set * sets->ways + found - 1] = false;
  return dirty;
}

bool replacement_invalidate(struct replacement *sets, uint64_t line) {
  const size_t set = set_of(sets, line);
  const uint32_t found = find(sets, set, line);
  if (sets->policy == POLICY_OPT && sets->by_set[set] == line + 1)
    sets->by_set[set] = 0;
  if (replacement_is_rehearsing(sets))
    future_note_loss(sets->future, line);
  if (!found)
    return false;
  sets->tags[set * sets->ways + found - 1] = 0;
  sets->dirty[set * sets->ways + found - 1] = false;
  set_key(sets, set, found - 1, EMPTY);
  if (sets->leaves)
    *SPARSE_AT(&sets->places, uint32_t, line) = 0;
  return true;
}
