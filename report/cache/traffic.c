#include "report/cache/traffic.h"

#include "report/engine/copies.h"
#include "report/util/memory.h"

#include <stdlib.h>

/* The last level, which takes what the one before it gives. */
struct traffic {
  struct traffic *inner; /* or NULL */
  struct cache *cache;
  unsigned shift;
  const struct memprof_access *next, *end;
  struct copy_progress progress; /* in `next`, as one range may fill many batches */
  bool is_of_ranges;
  uint64_t requests;
  struct memprof_batch batch;
  struct memprof_access accesses[2 * CACHE_MOST_REQUESTS];
  struct transfer transfers[2 * CACHE_MOST_REQUESTS];
};

struct traffic *traffic_new(const struct geometry *levels, unsigned count,
                            struct foresight *foresight) {
  if (!count)
    return NULL;
  struct traffic *traffic = memory_zeroed(1, sizeof *traffic);
  traffic->inner = traffic_new(levels, count - 1, foresight);
  traffic->cache = foresight_new_cache(foresight, &levels[count - 1], 0);
  traffic->shift = geometry_shift(levels[count - 1].line);
  traffic->batch.accesses = traffic->accesses;
  return traffic;
}

void traffic_free(struct traffic *traffic) {
  if (!traffic)
    return;
  traffic_free(traffic->inner);
  cache_free(traffic->cache);
  free(traffic);
}

static void begin_batch(struct traffic *traffic, const struct memprof_batch *batch) {
  traffic->batch.thread = batch->thread;
  traffic->next = batch->accesses;
  traffic->end = batch->accesses + batch->count;
}

void traffic_feed(struct traffic *traffic, const struct memprof_batch *batch) {
  while (traffic->inner)
    traffic = traffic->inner;
  begin_batch(traffic, batch);
}

static bool has_accesses(struct traffic *traffic) {
  if (traffic->next == traffic->end && traffic->inner) {
    const struct memprof_batch *batch = traffic_take(traffic->inner);
    if (batch)
      begin_batch(traffic, batch);
  }
  return traffic->next < traffic->end;
}

static void add_transfer(struct traffic *traffic, const struct memprof_access *cause,
                         struct transfer transfer) {
  struct memprof_access *access = &traffic->accesses[traffic->batch.count];
  traffic->transfers[traffic->batch.count++] = transfer;
  *access = *cause;
  access->size = UINT64_C(1) << traffic->shift;
  access->address = transfer.wanted & -access->size;
  access->write = transfer.kind == TRANSFER_WRITE_BACK;
}

/* Only what fetches for a read at every level is a read miss. */
static struct transfer fetch_for(const struct traffic *traffic, const struct memprof_access *cause,
                                 uint64_t address) {
  if (!traffic->inner)
    return (struct transfer){cause->write ? TRANSFER_FILL : TRANSFER_MISS, address};
  const struct transfer inner = traffic->inner->transfers[cause - traffic->inner->accesses];
  return (struct transfer){inner.kind == TRANSFER_MISS ? TRANSFER_MISS : TRANSFER_FILL,
                           (inner.wanted ^ address) >> traffic->shift ? address : inner.wanted};
}

/* Returns the access whose line is next, and the first byte that it has there. */
static const struct memprof_access *next_line(struct traffic *traffic, uint64_t *address) {
  const struct memprof_access *first = traffic->next;
  const uint64_t line = UINT64_C(1) << traffic->shift;
  bool is_copy = !traffic->inner && copy_begins(first, traffic->end);
  size_t side = is_copy ? copy_side(first, traffic->progress, line) : 0;
  uint64_t *done = &traffic->progress.done[side];
  struct part part =
      part_at((struct cut){.line = line}, first[side].address + *done, first[side].size - *done);
  *address = part.address;
  *done += part.size;
  if (is_copy ? copy_is_done(first, traffic->progress) : !part.rest) {
    traffic->next += 1 + is_copy;
    traffic->progress = (struct copy_progress){0};
  }
  return first + side;
}

static bool next_is_of_range(const struct traffic *traffic) {
  return traffic->inner ? traffic->inner->is_of_ranges : access_is_range(traffic->next);
}

/* A request's `site` is the place of its access after the first. Returns their number. */
static size_t make_requests(struct traffic *traffic, struct cache_request *requests) {
  const struct memprof_access *first = traffic->next;
  size_t count = 0;
  traffic->is_of_ranges = next_is_of_range(traffic);
  for (; traffic->next < traffic->end && count < CACHE_MOST_REQUESTS &&
         next_is_of_range(traffic) == traffic->is_of_ranges;
       count++) {
    uint64_t address;
    const struct memprof_access *access = next_line(traffic, &address);
    requests[count] = (struct cache_request){.address = address,
                                             .site = (uint32_t)(access - first),
                                             .rank = (uint8_t)count,
                                             .dirties = access->write};
  }
  traffic->requests += count;
  return count;
}

const struct memprof_batch *traffic_take(struct traffic *traffic) {
  struct cache_request requests[CACHE_MOST_REQUESTS];
  struct cache_miss misses[CACHE_MOST_REQUESTS];
  for (traffic->batch.count = 0; !traffic->batch.count && has_accesses(traffic);) {
    const struct memprof_access *first = traffic->next;
    size_t count = make_requests(traffic, requests);
    cache_begin(traffic->cache, count);
    count = cache_serve(traffic->cache, requests, count, misses);
    for (const struct cache_miss *miss = misses; miss < misses + count; miss++) {
      const struct memprof_access *cause = first + miss->request.site;
      add_transfer(traffic, cause, fetch_for(traffic, cause, miss->request.address));
      if (miss->writes_back)
        add_transfer(traffic, cause, (struct transfer){TRANSFER_WRITE_BACK, miss->victim});
    }
  }
  return traffic->batch.count ? &traffic->batch : NULL;
}

const struct transfer *traffic_transfers(const struct traffic *traffic) {
  return traffic->transfers;
}

bool traffic_is_of_ranges(const struct traffic *traffic) {
  return traffic->is_of_ranges;
}

uint64_t traffic_requests(const struct traffic *traffic) {
  return traffic->requests;
}
