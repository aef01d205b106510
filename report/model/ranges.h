/* Address ranges that do not overlap: a new one replaces whatever it covers. Zeroed, it is empty.
 */
#ifndef MP_REPORT_MODEL_RANGES_H
#define MP_REPORT_MODEL_RANGES_H

#include "report/util/sparse.h"

#include <stdbool.h>
#include <stdint.h>

enum { RANGE_OBJECT_BITS = 26 };

/* The place of a range lasts until ranges_free, and holds a current range or an empty one. So a
 * pointer never goes stale: if its range holds an address, it is the right answer for that address.
 */
struct range {
  uint64_t start;
  uint64_t size;                          /* start + size does not wrap */
  uint64_t object : RANGE_OBJECT_BITS;    /* the user's; 0 in a gap, and only there */
  uint64_t base : 64 - RANGE_OBJECT_BITS; /* private */
};

/* What a range keeps when it is cut. It is all 0 for a gap. */
struct range_base {
  uint64_t origin;                  /* where offsets count from */
  uint64_t block_start, block_size; /* the heap block that the range lies in */
  uint64_t block_object;
  uint64_t block_born; /* the time of its allocation */
};

struct listed_base {
  struct range_base base;
  size_t users;
};

/* Is told of each part that is cleared or replaced. */
typedef void ranges_listener(void *context, struct range part, struct range_base base);

struct ranges {
  ranges_listener *listener; /* or NULL */
  void *context;
  void *tree; /* of leaves */
  size_t leaf_count;
  struct range_leaf *recent, *unused;
  struct slabs slabs;
  ARRAY(struct listed_base) bases; /* of the few ranges that do not tell their own */
  ARRAY(uint32_t) unused_bases;
  size_t recent_base;
  uint64_t last_start; /* of the range that was inserted last */
  uint64_t falling;    /* how many in a row were each below the one before */
  struct range gap;
  struct sparse hints; /* for a few lines each, a place near their ranges */
};

/* Returns where it is now, or NULL if it is empty. */
const struct range *ranges_set(struct ranges *ranges, struct range range, struct range_base base);
void ranges_clear(struct ranges *ranges, uint64_t start, uint64_t size);

/* The range, or else the gap between ranges, that holds `address`, which is not all ones. */
const struct range *ranges_find(struct ranges *ranges, uint64_t address);

struct range_base ranges_base(const struct ranges *ranges, const struct range *range);

/* Makes the memory that ranges_find will need for these come in side by side. */
void ranges_prefetch(struct ranges *ranges, const uint64_t *addresses, size_t count);

void ranges_free(struct ranges *ranges);

static inline bool range_holds(const struct range *range, uint64_t address) {
  return address - range->start < range->size;
}

#endif
