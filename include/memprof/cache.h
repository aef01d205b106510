/* libmemprof-trace: the caches of `memprof-report cache`, for an analysis of your own.
 *
 * Make a cache, feed it the batches of one merged trace, and free it. One thread at a time may use
 * it. All that memprof/trace.h says of later versions holds here too. */
#ifndef MEMPROF_CACHE_H
#define MEMPROF_CACHE_H

#include <memprof/trace.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

enum memprof_policy {
  MEMPROF_LRU,
  MEMPROF_FIFO,
  MEMPROF_PLRU,
  MEMPROF_SRRIP,
  MEMPROF_RANDOM,
  MEMPROF_OPT /* needs a rehearsal */
};

/* Frozen. Sizes are in bytes. */
struct memprof_cache_level {
  uint64_t size;
  uint64_t ways;
  uint64_t line;
  enum memprof_policy policy;
};

/* Takes what --level does, such as "32K:8:64" or "1M:full:64:opt". */
bool memprof_cache_parse_level(const char *text, struct memprof_cache_level *level,
                               struct memprof_error *error);

/* Frozen. As --private, --cores and --seed; with `cores` 0, there are 256. */
struct memprof_cache_options {
  uint32_t private_levels;
  uint32_t cores;
  uint64_t seed;
};

typedef struct memprof_cache memprof_cache;

/* Up to eight levels, from L1 outwards; with none, the host's. With `options` NULL, given levels
 * are all shared, and the host's are private as they are on the host. Returns NULL on failure. */
memprof_cache *memprof_cache_new(const struct memprof_cache_level *levels, size_t count,
                                 const struct memprof_cache_options *options,
                                 struct memprof_error *error);
void memprof_cache_free(memprof_cache *cache);

/* Runs the batch's accesses, of which there may be any number; nothing else of it but `thread` is
 * read. Returns a number for each, which lasts until the next batch: the level that served it, from
 * 0, or the number of levels if all missed. Of an access to several lines, the farthest counts.
 *
 * Returns NULL on failure. The cache can then only be freed. */
const uint8_t *memprof_cache_feed(memprof_cache *cache, const struct memprof_batch *batch,
                                  struct memprof_error *error);

/* A level with MEMPROF_OPT must first learn the future, which it keeps in a file in TMPDIR. While
 * the cache is rehearsing, feed it all the accesses and then end the rehearsal: once for each such
 * level. Nothing is counted or told meanwhile. Other accesses in a later round are an error. */
bool memprof_cache_is_rehearsing(const memprof_cache *cache);
bool memprof_cache_end_rehearsal(memprof_cache *cache, struct memprof_error *error);

/* Does all that, if need be, with a merged trace that is at its first batch, and leaves it there.
 */
bool memprof_cache_rehearse(memprof_cache *cache, memprof_trace *trace,
                            struct memprof_error *error);

enum memprof_miss_class { MEMPROF_COLD, MEMPROF_COHERENCE, MEMPROF_CAPACITY, MEMPROF_CONFLICT };

struct memprof_miss {
  size_t access;    /* that led to it: its index in the batch */
  uint64_t address; /* that the level was asked for */
  uint32_t level;
  enum memprof_miss_class why;
  bool of_write_back; /* an inner level's, which the access does not wait for */
};

enum memprof_transfer_kind {
  MEMPROF_READ_MISS, /* a line is fetched, as the program reads it */
  MEMPROF_FILL,      /* ... as the program writes it, or an inner level writes it back */
  MEMPROF_WRITE_BACK
};

/* A line of the last level, on its way from or to memory. */
struct memprof_transfer {
  size_t access; /* as for a miss */
  uint64_t address;
  enum memprof_transfer_kind kind;
};

/* Has memprof_cache_feed tell of every miss, and of all traffic behind the last level. Either
 * function may be NULL; neither may use the cache. The traffic comes in order, and so do the misses
 * of any one level. */
void memprof_cache_watch(
    memprof_cache *cache, void (*on_miss)(void *context, const struct memprof_miss *miss),
    void (*on_transfer)(void *context, const struct memprof_transfer *transfer), void *context);

/* The keys of `cache --json`. They count an access once for each line that it touches. */
struct memprof_cache_counts {
  struct memprof_cache_level level;
  bool is_private;
  uint64_t accesses, hits, misses;
  uint64_t cold, coherence, capacity, conflict;
  uint64_t read_misses, write_misses;
  uint64_t writebacks, invalidations;
};

/* So far, of a level from 0; NULL past the last. It lasts until the next such call. */
const struct memprof_cache_counts *memprof_cache_counts(memprof_cache *cache, uint32_t level);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
