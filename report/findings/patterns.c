#include "report/findings/patterns.h"

#include "report/output/result.h"

/* Of a longer walk, the clues forget a part. */
enum { REMEMBERED_ROWS = 8192 };

enum { LEAST_PASSES = 5 };

/* A walk along the rows misses once in so many elements at least. */
enum { PARTNER_PART = 32 };

static double stall_from(const struct inquiry *inquiry, const struct blame_pair *pair,
                         unsigned level) {
  return stall_of_misses(pair->waits[level], level, inquiry->cache->levels.count);
}

double pattern_avoidable_stall(const struct inquiry *inquiry, const struct blame_pair *pair) {
  double stall = 0;
  for (unsigned level = 0; level < inquiry->cache->levels.count; level++)
    stall += stall_from(inquiry, pair, level);
  return stall;
}

uint64_t pattern_avoidable_misses(const struct blame_pair *pair) {
  return pair->misses[0][CACHE_CAPACITY] + pair->misses[0][CACHE_CONFLICT];
}

static uint64_t if_usual(struct majority majority, const struct clue *clue) {
  return majority.lead * 4 >= clue->misses ? (uint64_t)majority.value : 0;
}

uint64_t pattern_step(const struct blame_pair *pair) {
  return if_usual(pair->clue->step, pair->clue);
}

uint64_t pattern_row(const struct inquiry *inquiry, const struct blame_pair *pair) {
  const uint64_t line = inquiry_line(inquiry), step = pattern_step(pair);
  uint64_t row = step > line ? step : if_usual(pair->clue->row, pair->clue);
  return row < pair->clue->block_size ? (row + line / 2) / line * line : 0;
}

static double rows_of_sweep(const struct clue *clue) {
  return result_ratio(clue->between_advances, clue->advances);
}

static bool is_mostly_prefetched(const struct blame_pair *pair) {
  return pair->waits[0][WAIT_PREFETCHED] * 2 > pattern_avoidable_misses(pair);
}

/* Several accesses of one source line, as in a stencil, hide each other's steps. Those of a loop
 * along a row that is wholly unrolled also step across rows, but together they make a stream. */
static uint64_t hidden_step(const struct blame_pair *pair) {
  return is_mostly_prefetched(pair) ? 0 : if_usual(pair->clue->site_step, pair->clue);
}

/* A tiled loop also comes back a few bytes further on, but only to the lines at its tiles' edges.
 */
static bool mostly_advances(const struct blame_pair *pair) {
  const struct clue *clue = pair->clue;
  const double part = result_ratio(clue->advances, clue->returns[0].misses) *
                      result_ratio(pattern_avoidable_misses(pair), clue->misses);
  return clue->advances && clue->advances * 2 >= clue->own_returns &&
         (part >= 0.25 || rows_of_sweep(clue) > REMEMBERED_ROWS);
}

/* Random accesses also return a few bytes further on, but keep neither a step nor an offset. */
static bool walks_across_rows(const struct inquiry *inquiry, const struct blame_pair *pair) {
  const struct clue *clue = pair->clue;
  const uint64_t step = pattern_step(pair), line = inquiry_line(inquiry);
  if (clue->own_returns * 8 < clue->returns[0].misses) /* too many rows to remember */
    return step >= 2 * line && pair->subject->outer_loop && !pair->subject->type &&
           step * 8 <= clue->block_size;
  return mostly_advances(pair) &&
         (step >= line || hidden_step(pair) > line || clue->across * 2 >= clue->misses);
}

static bool share_loop(const struct blame_pair *a, const struct blame_pair *b) {
  return b->subject && a->subject->loop ? a->subject->loop == b->subject->loop
                                        : a->place == b->place;
}

/* Whether `other` goes along a new row for each of the walker's columns. */
static bool is_partner(const struct inquiry *inquiry, const struct blame_pair *walker,
                       const struct blame_pair *other) {
  const struct clue *clue = other->clue;
  if (other == walker || !share_loop(walker, other) ||
      clue->misses * PARTNER_PART < walker->clue->misses || !pattern_step(other) ||
      pattern_step(other) > inquiry_line(inquiry))
    return false;
  return clue->own_returns * 2 <= clue->returns[0].misses ||
         result_ratio(clue->own_between, clue->own_returns) > 2 * rows_of_sweep(walker->clue);
}

/* It is its own if both arrays are one object, as when a matrix is transposed in place. */
static bool has_partner(const struct inquiry *inquiry, const struct blame_pair *walker) {
  if (walker->clue->along * PARTNER_PART > walker->clue->returns[0].misses)
    return true;
  for (size_t i = 0; i < inquiry->cache->blame.pairs.count; i++)
    if (is_partner(inquiry, walker, inquiry_pair(inquiry, i)))
      return true;
  return false;
}

static bool conflicts(const struct blame_pair *pair) {
  return pair->misses[0][CACHE_CONFLICT] * 5 > pattern_avoidable_misses(pair) * 3;
}

static uint64_t lines_of_object(const struct inquiry *inquiry, uint32_t object, unsigned level) {
  uint64_t lines = 0;
  for (size_t i = 0; i < inquiry->cache->blame.pairs.count; i++)
    if (inquiry_pair(inquiry, i)->object == object)
      lines += inquiry_pair(inquiry, i)->misses[level][CACHE_COLD];
  return lines;
}

/* A few passes over an array are no reuse to speak of, and what the prefetchers bring from memory
 * into a third level is a stream like any other. */
static bool returns_often(const struct inquiry *inquiry, const struct blame_pair *pair,
                          unsigned level) {
  const struct returns *returns = &pair->clue->returns[level];
  const uint64_t misses = pair->misses[level][CACHE_CAPACITY] + pair->misses[level][CACHE_CONFLICT];
  if (level >= 2 && level + 1 == inquiry->cache->levels.count &&
      pair->waits[level][WAIT_PREFETCHED] * 2 > misses)
    return false;
  return returns->near && returns->near * 2 >= returns->misses &&
         misses >= LEAST_PASSES * (returns->lines / returns->near) &&
         misses >= LEAST_PASSES * lines_of_object(inquiry, pair->object, level);
}

/* Only a loop that goes through its data in order can be cut into blocks. */
static bool is_orderly(const struct blame_pair *pair) {
  return pattern_step(pair) || hidden_step(pair) || is_mostly_prefetched(pair);
}

unsigned pattern_tight_level(const struct inquiry *inquiry, const struct blame_pair *pair,
                             double *stall) {
  unsigned tight = 0;
  *stall = 0;
  for (unsigned level = 0; level < inquiry->cache->levels.count; level++) {
    double own = stall_from(inquiry, pair, level);
    if (own > *stall && returns_often(inquiry, pair, level)) {
      *stall = own;
      tight = level;
    }
  }
  return tight;
}

/* A policy other than LRU may keep a few lines for very long, and so spoil the mean. */
static bool is_tile(const struct inquiry *inquiry, const struct clue *clue) {
  if (inquiry->cache->levels.items->policy != POLICY_LRU)
    return clue->advances_in_tile * 2 > clue->advances;
  return clue->advances && rows_of_sweep(clue) <= CLUES_TILE_ROWS + 1;
}

enum pattern pattern_of(const struct inquiry *inquiry, const struct blame_pair *pair) {
  if (walks_across_rows(inquiry, pair)) {
    bool transposes = has_partner(inquiry, pair);
    if (conflicts(pair) && (transposes || is_tile(inquiry, pair->clue)))
      return PATTERN_CONFLICTS;
    return transposes ? PATTERN_TRANSPOSES : PATTERN_COLUMNS;
  }
  if (conflicts(pair))
    return PATTERN_CONFLICTS;
  if (pair->waits[0][WAIT_FULL] * 4 > pattern_avoidable_misses(pair) && pair->subject->chases)
    return PATTERN_CHASES;
  double stall = 0;
  pattern_tight_level(inquiry, pair, &stall);
  return stall > 0 && is_orderly(pair) ? PATTERN_RETURNS : PATTERN_NONE;
}
