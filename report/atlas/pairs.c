#include "report/atlas/pairs.h"

#include "report/output/ranking.h"

#include <stdlib.h>

uint32_t pairs_number(struct pairs *pairs, const memprof_trace *trace, uint32_t site,
                      uint32_t object) {
  uint32_t *last = ARRAY_AT(&pairs->by_site, site);
  if (*last && pairs->list.items[*last - 1].object == object)
    return *last - 1;
  uint32_t place =
      *last ? pairs->list.items[*last - 1].place : places_of_site(&pairs->places, trace, site);
  uint64_t *number = map_at(&pairs->numbers, (uint64_t)place << 32 | object);
  if (!*number) {
    *ARRAY_PUSH(&pairs->list) = (struct pair){.place = place, .object = object};
    *number = pairs->list.count;
  }
  *last = (uint32_t)*number;
  return *last - 1;
}

void pairs_end_trace(struct pairs *pairs) {
  pairs->by_site.count = 0;
}

void pairs_free(struct pairs *pairs) {
  free(pairs->list.items);
  free(pairs->by_site.items);
  places_free(&pairs->places);
  map_free(&pairs->numbers);
}

static void add_pair(const struct pairs *pairs, const struct objects *objects, size_t number,
                     json_object *row) {
  const struct pair *pair = &pairs->list.items[number];
  result_add_count(row, "id", number);
  place_describe(&pairs->places.list.items[pair->place], row);
  objects_add_name(objects, pair->object, "object", row);
  result_add_count(row, "reads", pair->accesses[0]);
  result_add_count(row, "writes", pair->accesses[1]);
}

void pairs_describe(const struct pairs *pairs, const struct objects *objects, size_t limit,
                    json_object *result) {
  json_object *rows = result_add_array(result, "pairs");
  size_t count = pairs->list.count;
  uint64_t *accesses = memory_zeroed(count, sizeof *accesses);
  for (size_t i = 0; i < count; i++)
    accesses[i] = pairs->list.items[i].accesses[0] + pairs->list.items[i].accesses[1];
  size_t *order = ranking_largest(accesses, &count, limit);
  for (size_t i = 0; i < count; i++)
    add_pair(pairs, objects, order[i], result_add_object(rows, NULL));
  ranking_set_omitted(result, "pairs", pairs->list.count - count);
  free(order);
  free(accesses);
}
