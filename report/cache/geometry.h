/* The shape of a cache: as the user types it, or as the host has it. */
#ifndef MP_REPORT_CACHE_GEOMETRY_H
#define MP_REPORT_CACHE_GEOMETRY_H

#include <stdbool.h>
#include <stdint.h>

enum policy { POLICY_LRU, POLICY_FIFO, POLICY_PLRU, POLICY_SRRIP, POLICY_RANDOM, POLICY_OPT };

/* Ends with NULL. */
extern const char *const geometry_policy_names[];

/* `line` is a power of two, and `size` a multiple of `ways` lines. */
struct geometry {
  uint64_t size;
  uint64_t ways;
  uint64_t line;
  enum policy policy;
  unsigned level; /* its place among those that were given, from 0 */
  uint64_t seed;  /* for POLICY_RANDOM */
};

enum { GEOMETRY_MAX_LEVELS = 8 };

struct geometry_levels {
  struct geometry items[GEOMETRY_MAX_LEVELS]; /* from L1 outwards */
  unsigned count;
  unsigned per_core; /* how many of them the host keeps for each core; 0 if they were given */
};

/* Returns what is wrong with its shape, or NULL. */
const char *geometry_fault(const struct geometry *geometry);

/* How many of the levels have that policy. */
unsigned geometry_count_policy(const struct geometry_levels *levels, enum policy policy);

/* Warns of a seed that nothing uses. */
void geometry_check_seed(const struct geometry_levels *levels);

/* The entry of an option table, for settings that have a struct geometry_levels at that offset. */
#define GEOMETRY_SEED_OPTION_AT(offset)                                                            \
  {"seed", "N", "for the policy random (default: 0)", geometry_seed_option, offset}

/* `parse` functions for an option_spec. The first takes SIZE:WAYS:LINE[:POLICY]. */
bool geometry_level_option(const char *name, const char *text, void *field); /* geometry_levels */
bool geometry_seed_option(const char *name, const char *text, void *field);  /* likewise */
bool geometry_line_option(const char *name, const char *text, void *field);  /* uint64_t */

/* The data caches of the first processor. Returns false, quietly, if the kernel does not say. */
bool geometry_of_host(struct geometry_levels *levels);

/* An address shifted right by this is the number of its line. */
static inline unsigned geometry_shift(uint64_t line) {
  return (unsigned)__builtin_ctzll(line);
}

#endif
