/* Feeds memprof/cache.h with batches that come from no trace, and misuses it. */
#include <memprof/cache.h>
#include <stdio.h>

enum { MANY = 40000 };

static struct memprof_error error;
static struct memprof_access accesses[MANY];

static memprof_cache *make(uint64_t ways, enum memprof_policy policy) {
  return memprof_cache_new(&(struct memprof_cache_level){128, ways, 64, policy}, 1, NULL, &error);
}

static const uint8_t *feed(memprof_cache *cache, size_t first, size_t count) {
  return memprof_cache_feed(
      cache, &(struct memprof_batch){.count = count, .accesses = accesses + first}, &error);
}

static void report(const char *name, bool succeeded) {
  printf("%s: %s\n", name,
         succeeded                         ? "done"
         : error.status == MEMPROF_INVALID ? error.message
                                           : "another status");
}

/* Three lines in turn, in two ways: after the first three, opt misses every other. */
static void feed_a_long_batch(void) {
  memprof_cache *cache = make(2, MEMPROF_OPT);
  for (size_t first = 0; first < MANY; first += 100)
    feed(cache, first, 100);
  memprof_cache_end_rehearsal(cache, &error);
  const uint8_t *served = feed(cache, 0, MANY);
  size_t wrong = 0;
  for (size_t i = 0; i < MANY; i++)
    wrong += served[i] != (i < 3 || i % 2 == 0);
  printf("wrong: %zu\n", wrong);
  report("empty", feed(cache, 0, 0));
  report("more", feed(cache, 0, 1));
  report("afterwards", feed(cache, 0, 0));
  memprof_cache_free(cache);
}

static void misuse(void) {
  memprof_cache *cache = make(2, MEMPROF_OPT);
  feed(cache, 0, 10);
  memprof_cache_end_rehearsal(cache, &error);
  report("others", feed(cache, 1, 10));
  memprof_cache_free(cache);
  report("no rehearsal", memprof_cache_end_rehearsal(cache = make(2, MEMPROF_LRU), &error));
  memprof_cache_free(cache);
  accesses[1].size = 0;
  report("size", feed(cache = make(2, MEMPROF_LRU), 0, 2));
  memprof_cache_free(cache);
  report("ways", make(3, MEMPROF_LRU));
  report("policy", make(2, (enum memprof_policy)17));
}

int main(void) {
  for (size_t i = 0; i < MANY; i++)
    accesses[i] = (struct memprof_access){.address = 64 * (i % 3), .size = 8};
  feed_a_long_batch();
  misuse();
  return 0;
}
