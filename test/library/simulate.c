/* simulate TRACE WHAT PRIVATE SEED LEVEL...: a client of memprof/cache.h. It prints each level's
 * counts as JSON; with WHAT "all", also what served each access, and the misses and the traffic.
 * PRIVATE "-" gives no options. */
#include <inttypes.h>
#include <memprof/cache.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct memprof_error error;
static uint64_t accesses_before;

static void require(bool holds) {
  if (holds)
    return;
  printf("error %d: %s\n", error.status, error.message);
  exit(1);
}

static void on_miss(void *out, const struct memprof_miss *miss) {
  fprintf(out, "[\"miss\", %" PRIu64 ", %u, %d, %d]\n", accesses_before + miss->access, miss->level,
          miss->why, miss->of_write_back);
}

static void on_transfer(void *out, const struct memprof_transfer *transfer) {
  static const char *const kinds[] = {"miss", "fill", "write-back"};
  fprintf(out, "[\"transfer\", \"%s\", %" PRIu64 "]\n", kinds[transfer->kind], transfer->address);
}

#define COUNT(name) printf("\"" #name "\": %" PRIu64 ", ", counts->name)

static void print_counts(const struct memprof_cache_counts *counts) {
  printf("[\"level\", {");
  COUNT(accesses), COUNT(hits), COUNT(misses), COUNT(cold), COUNT(coherence), COUNT(capacity);
  COUNT(conflict), COUNT(read_misses), COUNT(write_misses), COUNT(writebacks), COUNT(invalidations);
  printf("\"size\": %" PRIu64 ", \"private\": %s}]\n", counts->level.size,
         counts->is_private ? "true" : "false");
}

static memprof_cache *make_cache(int count, char **words) {
  struct memprof_cache_level levels[16];
  const struct memprof_cache_options options = {.private_levels = (uint32_t)atoi(words[0]),
                                                .seed = strtoull(words[1], NULL, 10)};
  for (int i = 2; i < count; i++)
    require(memprof_cache_parse_level(words[i], &levels[i - 2], &error));
  memprof_cache *cache =
      memprof_cache_new(levels, (size_t)count - 2, *words[0] == '-' ? NULL : &options, &error);
  require(cache);
  return cache;
}

int main(int argc, char **argv) {
  const bool tells_all = !strcmp(argv[2], "all");
  memprof_cache *cache = make_cache(argc - 3, argv + 3);
  memprof_trace *trace = memprof_trace_open(argv[1], MEMPROF_MERGED, &error);
  if (tells_all)
    memprof_cache_watch(cache, on_miss, on_transfer, stdout);
  require(trace && memprof_cache_rehearse(cache, trace, &error));
  for (const struct memprof_batch *batch; (batch = memprof_trace_next(trace, &error));) {
    const uint8_t *served = memprof_cache_feed(cache, batch, &error);
    require(served);
    for (size_t i = 0; tells_all && i < batch->count; i++)
      printf("[\"served\", %d]\n", served[i]);
    accesses_before += batch->count;
  }
  require(!error.status);
  const struct memprof_cache_counts *counts;
  for (uint32_t level = 0; (counts = memprof_cache_counts(cache, level)); level++)
    print_counts(counts);
  memprof_cache_free(cache);
  memprof_trace_close(trace);
  return 0;
}
