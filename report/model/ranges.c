/* A sorted list in leaves, which a tree finds. Among a million small blocks that search would miss
 * every cache, so each place that has been looked for leaves a hint. */
#include "report/model/ranges.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { LEAF_BYTES = 1024, LEAF_RANGES = 41, HINT_BYTES = 256, LEAVES_WITHOUT_HINTS = 4 };

/* A step to the next leaf misses the cache once, and a search some thirty times. */
enum { MOST_STEPS = 8 };

/* Values of `base`: NO_BLOCK, FIRST_LISTED plus a place in `bases`, or, for a range that is a whole
 * block, WHOLE_BLOCK plus the time of its allocation. */
enum { NO_BLOCK, FIRST_LISTED };
static const uint64_t WHOLE_BLOCK = UINT64_C(1) << 32;

/* The leaves divide all addresses among them. Each but the first begins with its first range. */
struct bounds {
  uint64_t first, last;
};

struct range_leaf {
  struct bounds bounds;
  struct range_leaf *previous, *next;
  size_t count;
  struct range ranges[LEAF_RANGES];
};

_Static_assert(sizeof(struct range_leaf) == LEAF_BYTES, "a range's address gives its leaf");

/* Just after the last range that starts at or before some address. */
struct position {
  struct range_leaf *leaf;
  size_t slot; /* 0 if there is no such range */
};

static int compare(const void *left, const void *right) {
  const struct bounds *a = left, *b = right;
  return (a->first > b->last) - (a->last < b->first);
}

static bool covers(const struct range_leaf *leaf, uint64_t address) {
  return address >= leaf->bounds.first && address <= leaf->bounds.last;
}

static struct range_leaf *new_leaf(struct ranges *ranges, struct bounds bounds) {
  struct range_leaf *leaf = ranges->unused;
  if (leaf)
    ranges->unused = leaf->next;
  else
    leaf = slabs_take_aligned(&ranges->slabs, LEAF_BYTES);
  leaf->bounds = bounds;
  if (!tsearch(leaf, &ranges->tree, compare))
    memory_exhausted();
  if (++ranges->leaf_count > LEAVES_WITHOUT_HINTS && !ranges->hints.table)
    sparse_init(&ranges->hints, sizeof(void *));
  return leaf;
}

static size_t count_up_to(const struct range_leaf *leaf, uint64_t address) {
  const struct range *first = leaf->ranges;
  for (size_t count = leaf->count; count > 1; count -= count / 2)
    first += first[count / 2].start <= address ? count / 2 : 0;
  return (size_t)(first - leaf->ranges) + (leaf->count && first->start <= address);
}

static struct position search(struct ranges *ranges, uint64_t address) {
  if (!ranges->recent)
    ranges->recent = new_leaf(ranges, (struct bounds){0, UINT64_MAX});
  if (!covers(ranges->recent, address))
    ranges->recent =
        *(struct range_leaf **)tfind(&(struct bounds){address, address}, &ranges->tree, compare);
  return (struct position){ranges->recent, count_up_to(ranges->recent, address)};
}

static struct range_leaf *leaf_of(const struct range *range) {
  return (struct range_leaf *)((uintptr_t)range & -(uintptr_t)LEAF_BYTES);
}

/* Returns no leaf if the hint is no longer of use. */
static struct position follow(const struct range *hint, uint64_t address) {
  struct range_leaf *leaf = leaf_of(hint);
  if (!hint)
    return (struct position){0};
  for (int steps = 0; !covers(leaf, address); steps++) {
    if (steps == MOST_STEPS || !leaf->count)
      return (struct position){0};
    leaf = address > leaf->bounds.last ? leaf->next : leaf->previous;
    hint = leaf->ranges;
  }
  size_t slot = MIN((size_t)(hint - leaf->ranges), leaf->count);
  while (slot < leaf->count && leaf->ranges[slot].start <= address)
    slot++;
  while (slot && leaf->ranges[slot - 1].start > address)
    slot--;
  return (struct position){leaf, slot};
}

/* For a place that has no hint yet: the nearest in its page of hints, or NULL. */
static const struct range *borrow_hint(const struct range *const *hint, uint64_t address) {
  ptrdiff_t place = (ptrdiff_t)(address / HINT_BYTES % SPARSE_PAGE_ENTRIES);
  for (ptrdiff_t away = 1; away < SPARSE_PAGE_ENTRIES; away++) {
    if (away <= place && hint[-away])
      return hint[-away];
    if (place + away < SPARSE_PAGE_ENTRIES && hint[away])
      return hint[away];
  }
  return NULL;
}

static struct position seek(struct ranges *ranges, uint64_t address) {
  if (!ranges->hints.table)
    return search(ranges, address);
  const struct range **hint = SPARSE_AT(&ranges->hints, const struct range *, address / HINT_BYTES);
  struct position at = follow(*hint ? *hint : borrow_hint(hint, address), address);
  if (!at.leaf)
    at = search(ranges, address);
  if (at.leaf != leaf_of(*hint))
    *hint = &at.leaf->ranges[at.slot - (at.slot != 0)];
  return at;
}

void ranges_prefetch(struct ranges *ranges, const uint64_t *addresses, size_t count) {
  for (size_t i = 0; ranges->hints.table && i < count; i++) {
    const struct range *hint =
        *SPARSE_AT(&ranges->hints, const struct range *, addresses[i] / HINT_BYTES);
    __builtin_prefetch(hint);
    __builtin_prefetch((const void *)((uintptr_t)hint + 64));
    __builtin_prefetch(leaf_of(hint));
  }
}

static struct range *before(struct position at) {
  return at.slot ? &at.leaf->ranges[at.slot - 1] : NULL;
}

static bool is_listed(const struct range *range) {
  return range->base >= FIRST_LISTED && range->base < WHOLE_BLOCK;
}

struct range_base ranges_base(const struct ranges *ranges, const struct range *range) {
  if (is_listed(range))
    return ranges->bases.items[range->base - FIRST_LISTED].base;
  if (range->base == NO_BLOCK)
    return (struct range_base){.origin = range->object ? range->start : 0};
  return (struct range_base){range->start, range->start, range->size, range->object,
                             range->base - WHOLE_BLOCK};
}

/* The pieces of one block, as between those that an allocator cuts from it, share their entry. */
static size_t list_base(struct ranges *ranges, struct range_base base) {
  size_t place = ranges->recent_base;
  if (place >= ranges->bases.count || !ranges->bases.items[place].users ||
      memcmp(&ranges->bases.items[place].base, &base, sizeof base) != 0) {
    place = ranges->unused_bases.count ? ranges->unused_bases.items[--ranges->unused_bases.count]
                                       : ranges->bases.count;
    ARRAY_AT(&ranges->bases, place)->base = base;
  }
  ranges->bases.items[place].users++;
  return ranges->recent_base = place;
}

/* A time that is too late for `base` is cut short there, so that block is listed too. */
static void keep_base(struct ranges *ranges, struct range *range, struct range_base base) {
  range->base = base.block_object ? WHOLE_BLOCK + base.block_born : NO_BLOCK;
  if (!is_listed(range)) {
    struct range_base told = ranges_base(ranges, range);
    if (!memcmp(&told, &base, sizeof base))
      return;
  }
  range->base = FIRST_LISTED + list_base(ranges, base);
}

static struct range_base take_base(struct ranges *ranges, const struct range *range) {
  if (is_listed(range)) {
    ranges->recent_base = range->base - FIRST_LISTED;
    if (!--ranges->bases.items[ranges->recent_base].users)
      *ARRAY_PUSH(&ranges->unused_bases) = (uint32_t)ranges->recent_base;
  }
  return ranges_base(ranges, range);
}

/* Appends the ranges from `from` on in `source` to `target`. */
static void move_tail(struct range_leaf *target, struct range_leaf *source, size_t from) {
  size_t count = source->count - from;
  memcpy(&target->ranges[target->count], &source->ranges[from], count * sizeof(struct range));
  memset(&source->ranges[from], 0, count * sizeof(struct range));
  source->count = from;
  target->count += count;
}

static void split(struct ranges *ranges, struct range_leaf *leaf, size_t slot) {
  struct bounds bounds = {leaf->ranges[slot].start, leaf->bounds.last};
  leaf->bounds.last = bounds.first - 1;
  struct range_leaf *upper = new_leaf(ranges, bounds);
  move_tail(upper, leaf, slot);
  upper->previous = leaf;
  upper->next = leaf->next;
  if (leaf->next)
    leaf->next->previous = upper;
  leaf->next = upper;
}

/* Blocks tend to come in rising or falling order, so a split at the newcomer leaves leaves full. */
static const struct range *insert(struct ranges *ranges, struct range range,
                                  struct range_base base) {
  struct position at = seek(ranges, range.start);
  struct range_leaf *leaf = at.leaf;
  keep_base(ranges, &range, base);
  memmove(&leaf->ranges[at.slot + 1], &leaf->ranges[at.slot],
          (leaf->count++ - at.slot) * sizeof range);
  leaf->ranges[at.slot] = range;
  const uint64_t last_start = ranges->last_start;
  ranges->last_start = range.start;
  ranges->falling = range.start < last_start ? ranges->falling + 1 : 0;
  if (leaf->count < LEAF_RANGES)
    return &leaf->ranges[at.slot];
  bool falls = at.slot < LEAF_RANGES / 2 && leaf->ranges[at.slot + 1].start == last_start;
  split(ranges, leaf, falls ? at.slot + 1 : MAX(at.slot, LEAF_RANGES / 2));
  /* In a long fall, the ranges below would take room in every leaf that follows. */
  if (falls && at.slot > 2 && ranges->falling > LEAF_RANGES)
    split(ranges, leaf, at.slot - 1);
  return at.slot < leaf->count ? &leaf->ranges[at.slot]
                               : &leaf->next->ranges[at.slot - leaf->count];
}

static void join_previous(struct ranges *ranges, struct range_leaf *leaf) {
  struct range_leaf *previous = leaf->previous;
  tdelete(leaf, &ranges->tree, compare);
  move_tail(previous, leaf, 0);
  previous->bounds.last = leaf->bounds.last;
  previous->next = leaf->next;
  if (leaf->next)
    leaf->next->previous = previous;
  *leaf = (struct range_leaf){.bounds = {1, 0}, .next = ranges->unused};
  ranges->unused = leaf;
  ranges->recent = previous;
  ranges->leaf_count--;
}

static void remove_before(struct ranges *ranges, struct position at) {
  struct range_leaf *leaf = at.leaf;
  memmove(before(at), &leaf->ranges[at.slot], (leaf->count - at.slot) * sizeof(struct range));
  leaf->ranges[--leaf->count] = (struct range){0};
  if (!leaf->previous)
    return;
  if (!leaf->count || (leaf->count < LEAF_RANGES / 4 &&
                       leaf->count + leaf->previous->count < LEAF_RANGES * 3 / 4)) {
    join_previous(ranges, leaf);
  } else if (at.slot == 1) {
    leaf->bounds.first = leaf->ranges->start;
    leaf->previous->bounds.last = leaf->bounds.first - 1;
  }
}

void ranges_clear(struct ranges *ranges, uint64_t start, uint64_t size) {
  ranges->gap.size = 0;
  for (uint64_t end = start + size; end > start;) {
    struct position at = seek(ranges, end - 1);
    struct range *range = before(at);
    if (!range || range->start + range->size <= start)
      return;
    const struct range old = *range;
    const struct range_base base = take_base(ranges, range);
    if (range->start < start) {
      range->size = start - range->start;
      keep_base(ranges, range, base);
    } else {
      remove_before(ranges, at);
    }
    if (old.start + old.size > end)
      insert(ranges, (struct range){end, old.start + old.size - end, old.object, 0}, base);
    uint64_t first = MAX(old.start, start), size_gone = MIN(old.start + old.size, end) - first;
    if (ranges->listener)
      ranges->listener(ranges->context, (struct range){first, size_gone, old.object, 0}, base);
    end = old.start;
  }
}

const struct range *ranges_set(struct ranges *ranges, struct range range, struct range_base base) {
  ranges_clear(ranges, range.start, range.size);
  return range.size ? insert(ranges, range, base) : NULL;
}

const struct range *ranges_find(struct ranges *ranges, uint64_t address) {
  struct position at = seek(ranges, address);
  const struct range *below = before(at);
  if (below && range_holds(below, address))
    return below;
  uint64_t end = at.slot < at.leaf->count ? at.leaf->ranges[at.slot].start
                                          : at.leaf->bounds.last + (at.leaf->next != NULL);
  ranges->gap.start = below ? below->start + below->size : 0;
  ranges->gap.size = end - ranges->gap.start;
  return &ranges->gap;
}

static void leave_to_slabs(void *leaf) {
  (void)leaf;
}

void ranges_free(struct ranges *ranges) {
  tdestroy(ranges->tree, leave_to_slabs);
  slabs_free(&ranges->slabs);
  sparse_free(&ranges->hints);
  free(ranges->bases.items);
  free(ranges->unused_bases.items);
}
