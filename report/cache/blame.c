#include "report/cache/blame.h"

#include "report/output/ranking.h"

#include <math.h>
#include <stdlib.h>

/* A pair with less than this part of the stall time is in no finding. */
enum { SUBJECT_PART = 1000 };

/* The misses of a line or an object at one level. */
struct account {
  uint64_t misses[CACHE_MISS_CLASSES];
  const struct blame_pair *largest; /* the pair that gave the most */
  double stall;
};

void blame_init(struct blame *blame, const struct geometry_levels *levels, bool wants_clues) {
  *blame = (struct blame){.levels = *levels, .wants_clues = wants_clues};
  objects_init(&blame->objects);
}

void blame_free(struct blame *blame) {
  for (size_t i = 0; i < blame->pairs.count; i++) {
    subject_free(blame->pairs.items[i]->subject);
    free(blame->pairs.items[i]->clue);
    free(blame->pairs.items[i]);
  }
  free((void *)blame->pairs.items);
  free(blame->accesses.items);
  map_free(&blame->pair_numbers);
  places_free(&blame->places);
  objects_free(&blame->objects);
}

void blame_begin_trace(struct blame *blame, const struct reading *reading) {
  owners_init(&blame->owners, &blame->objects, reading->trace, reading->filter->depth);
  blame->clues = blame->wants_clues ? clues_new(&blame->levels) : NULL;
  blame->site_limit = reading->site_limit;
  blame->hidden_site = reading->hidden_site;
  blame->recent = (struct blame_pair **)memory_zeroed(reading->site_limit, sizeof(void *));
}

void blame_end_trace(struct blame *blame) {
  clues_free(blame->clues);
  free((void *)blame->recent);
  owners_free(&blame->owners);
}

static double stall_at(const struct blame *blame, const struct blame_pair *pair, unsigned level) {
  return stall_of_misses(pair->waits[level], level, blame->levels.count) +
         stall_of_misses(pair->fixed_waits[level], level, blame->levels.count);
}

double blame_pair_stall(const struct blame *blame, const struct blame_pair *pair) {
  double stall = 0;
  for (unsigned level = 0; level < blame->levels.count; level++)
    stall += stall_at(blame, pair, level);
  return stall;
}

double blame_stall(const struct blame *blame) {
  double stall = 0;
  for (size_t i = 0; i < blame->pairs.count; i++)
    stall += blame_pair_stall(blame, blame->pairs.items[i]);
  return stall;
}

/* A clue's site is one of this trace's, so its vote begins again. */
static void name_subjects(struct blame *blame, const uint64_t *by_site) {
  const double least = blame_stall(blame) / SUBJECT_PART;
  for (size_t i = 0; i < blame->pairs.count; i++) {
    struct blame_pair *pair = blame->pairs.items[i];
    if (!pair->subject && pair->clue->site.value >= 0 && blame_pair_stall(blame, pair) >= least)
      pair->subject = subject_new(blame->owners.trace, (uint32_t)pair->clue->site.value, by_site,
                                  &blame->places);
    pair->clue->site = (struct majority){-1, 0};
  }
}

uint64_t blame_accesses(struct blame *blame, const uint64_t *by_site) {
  const memprof_trace *trace = blame->owners.trace;
  uint64_t all = 0;
  for (uint32_t site = 0; site < memprof_trace_site_count(trace); site++) {
    if (!by_site[site] || site == blame->hidden_site)
      continue;
    uint32_t place = places_of_site(&blame->places, trace, site);
    *ARRAY_AT(&blame->accesses, place) += by_site[site];
    all += by_site[site];
  }
  if (blame->clues)
    name_subjects(blame, by_site);
  return all;
}

static struct blame_pair *find_pair(struct blame *blame, uint32_t site, uint32_t object) {
  const struct blame_pair *recent = blame->recent[site];
  uint32_t place =
      recent ? recent->place : places_of_site(&blame->places, blame->owners.trace, site);
  uint64_t *number = map_at(&blame->pair_numbers, (uint64_t)place << 32 | object);
  if (!*number) {
    struct blame_pair *pair = memory_zeroed(1, sizeof *pair);
    pair->place = place;
    pair->object = object;
    if (blame->clues) {
      pair->clue = memory_zeroed(1, sizeof *pair->clue);
      pair->clue->site.value = -1;
    }
    *ARRAY_PUSH(&blame->pairs) = pair;
    *number = blame->pairs.count;
  }
  return blame->pairs.items[*number - 1];
}

/* What clues_take needs of a miss, as misses are blamed out of order. */
struct blamed {
  struct clue *clue;
  uint64_t origin, block_size;
};

static inline void add_miss(struct blame *blame, unsigned level, const struct cache_miss *miss,
                            struct blamed *blamed) {
  const struct range *range =
      owners_find(&blame->owners, miss->request.site, miss->request.address);
  struct blame_pair **pair = &blame->recent[miss->request.site];
  if (!*pair || (*pair)->object != range->object)
    *pair = find_pair(blame, miss->request.site, range->object);
  (*pair)->misses[level][miss->why]++;
  (miss->why <= CACHE_COHERENCE ? (*pair)->fixed_waits : (*pair)->waits)[level][miss->wait]++;
  if (blame->clues)
    *blamed = (struct blamed){(*pair)->clue, range->start, range->size};
}

/* Those whose object takes a search are put off, and searched for together. */
void blame_misses(struct blame *blame, unsigned level, const struct cache_miss *misses,
                  size_t count) {
  struct blamed blamed[CACHE_MOST_REQUESTS];
  size_t later[CACHE_MOST_REQUESTS], left = 0;
  uint64_t addresses[CACHE_MOST_REQUESTS];
  for (size_t i = 0; i < count; i++) {
    const struct cache_request *request = &misses[i].request;
    blamed[i].clue = NULL;
    if (request->site == blame->hidden_site)
      continue;
    if (owners_know(&blame->owners, request->site, request->address)) {
      add_miss(blame, level, &misses[i], &blamed[i]);
    } else {
      addresses[left] = request->address;
      later[left++] = i;
    }
  }
  if (left)
    ranges_prefetch(&blame->owners.ranges, addresses, left);
  for (size_t i = 0; i < left; i++)
    add_miss(blame, level, &misses[later[i]], &blamed[later[i]]);
  for (size_t i = 0; blame->clues && i < count; i++)
    if (blamed[i].clue && misses[i].wait != WAIT_NONE)
      clues_take(blame->clues, blamed[i].clue, level, &misses[i], blamed[i].origin,
                 blamed[i].block_size);
}

static uint64_t sum(const uint64_t misses[CACHE_MISS_CLASSES]) {
  uint64_t all = 0;
  for (int why = 0; why < CACHE_MISS_CLASSES; why++)
    all += misses[why];
  return all;
}

static void charge(struct account *account, const struct blame_pair *pair, unsigned level,
                   double stall) {
  account->stall += stall;
  for (int why = 0; why < CACHE_MISS_CLASSES; why++)
    account->misses[why] += pair->misses[level][why];
  if (sum(pair->misses[level]) > (account->largest ? sum(account->largest->misses[level]) : 0))
    account->largest = pair;
}

static void add_misses(const struct account *account, bool has_stall, json_object *row) {
  static const char *const classes[] = {"cold", "coherence", "capacity", "conflict"};
  result_add_count(row, "misses", sum(account->misses));
  for (int why = 0; why < CACHE_MISS_CLASSES; why++)
    result_add_count(row, classes[why], account->misses[why]);
  if (has_stall)
    result_add_count(row, "stall", (uint64_t)llround(account->stall));
}

static void add_site(const struct blame *blame, const struct account *account, unsigned level,
                     bool has_stall, json_object *row) {
  uint32_t place = account->largest->place;
  place_describe(&blame->places.list.items[place], row);
  objects_add_name(&blame->objects, account->largest->object, "object", row);
  add_misses(account, has_stall, row);
  if (level)
    return;
  result_add_count(row, "accesses", blame->accesses.items[place]);
  result_add_real(row, "miss_ratio",
                  result_ratio(sum(account->misses), blame->accesses.items[place]));
}

void blame_describe(const struct blame *blame, unsigned level, bool has_stall,
                    json_object *result) {
  struct account total = {0};
  struct account *places = memory_zeroed(blame->places.list.count, sizeof *places);
  struct account *objects = memory_zeroed(blame->objects.list.count, sizeof *objects);
  for (size_t i = 0; i < blame->pairs.count; i++) {
    const struct blame_pair *pair = blame->pairs.items[i];
    double stall = blame_pair_stall(blame, pair);
    charge(&total, pair, level, stall_at(blame, pair, level));
    charge(&places[pair->place], pair, level, stall);
    charge(&objects[pair->object], pair, level, stall);
  }
  add_misses(&total, has_stall, result);
  json_object *rows = result_add_array(result, "sites");
  for (size_t i = 0; i < blame->places.list.count; i++)
    if (places[i].largest)
      add_site(blame, &places[i], level, has_stall, result_add_object(rows, NULL));
  rows = result_add_array(result, "objects");
  for (uint32_t i = 0; i < blame->objects.list.count; i++) {
    if (!objects[i].largest)
      continue;
    json_object *row = result_add_object(rows, NULL);
    objects_describe(&blame->objects, i, "name", row);
    add_misses(&objects[i], has_stall, row);
  }
  free(places);
  free(objects);
}
