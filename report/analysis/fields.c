/* Outside globals, a site and a size decide which members an access covers, so such accesses are
 * only counted until the site's size changes. */
#include "report/analysis/fields.h"

#include "report/cache/hierarchy.h"
#include "report/model/members.h"
#include "report/model/owners.h"

#include <stdlib.h>

/* What a site has done at one size. */
struct site_tally {
  const struct memprof_site *site;
  uint64_t size;
  uint64_t accesses, misses;
  bool has_type;
};

/* Accesses that know of no type count as unattributed if others show the object to hold structs. */
struct object_tally {
  uint64_t untyped;
  bool holds_structs;
};

struct fields {
  struct fields_result result;
  const struct cache_settings *settings;
  struct keys type_keys;
  struct objects objects;
  ARRAY(struct object_tally) by_object;
  ARRAY(const struct memprof_member *) covered;
  /* Of the trace being read. */
  const struct reading *reading;
  struct site_tally *by_site;
  ARRAY(struct field_type *) by_type;
  struct typed_globals globals;
  struct owners owners;
  struct foresight foresight;
  struct hierarchy *cache;
};

static void *create(const void *settings) {
  struct fields *fields = memory_zeroed(1, sizeof *fields);
  fields->settings = settings;
  objects_init(&fields->objects);
  ARRAY_EXTEND(&fields->covered, 1);
  return fields;
}

static void free_type(struct field_type *type) {
  for (size_t i = 0; i < type->fields.count; i++)
    free(type->fields.items[i].name);
  free(type->fields.items);
  free(type->name);
  free(type->file);
  free(type);
}

static void destroy(void *self) {
  struct fields *fields = self;
  for (size_t i = 0; i < fields->result.types.count; i++)
    free_type(fields->result.types.items[i]);
  free((void *)fields->result.types.items);
  free((void *)fields->by_type.items);
  free((void *)fields->covered.items);
  free(fields->by_object.items);
  keys_free(&fields->type_keys);
  objects_free(&fields->objects);
  foresight_forget(&fields->foresight);
  free(fields);
}

static struct field_type *copy_type(const struct memprof_type *type) {
  struct field_type *copy = memory_zeroed(1, sizeof *copy);
  *copy = (struct field_type){.name = memory_printf("%s", type->name),
                              .file = memory_printf("%s", type->file),
                              .line = type->line,
                              .size = type->size};
  const struct memprof_member *member = NULL;
  for (uint32_t i = 0; (member = memprof_type_member(type, i)); i++)
    *ARRAY_PUSH(&copy->fields) = (struct field){.name = memory_printf("%s", member->name),
                                                .offset = member->offset,
                                                .size = member->size,
                                                .bit_offset = member->bit_offset,
                                                .bit_size = member->bit_size};
  return copy;
}

/* Traces share a type if it has the same name, place and layout. */
static struct field_type *type_of(struct fields *fields, const struct memprof_type *type) {
  struct field_type **known = ARRAY_AT(&fields->by_type, type->number);
  if (*known)
    return *known;
  uint64_t layout = type->size;
  const struct memprof_member *member = NULL;
  for (uint32_t i = 0; (member = memprof_type_member(type, i)); i++)
    layout = layout * 31 + member->offset;
  uint32_t number =
      keys_number(&fields->type_keys,
                  memory_printf("%u %u %jx %s" KEYS_AND "%s", type->line, type->member_count,
                                (uintmax_t)layout, type->name, type->file));
  if (number == fields->result.types.count)
    *ARRAY_PUSH(&fields->result.types) = copy_type(type);
  return *known = fields->result.types.items[number];
}

static size_t find_covered(struct fields *fields, const struct site_tally *tally,
                           const struct memprof_global *global, uint64_t address) {
  for (;; ARRAY_EXTEND(&fields->covered, 2 * fields->covered.count)) {
    size_t count = memprof_members_covered(tally->site, global, address, tally->size,
                                           fields->covered.items, fields->covered.count);
    if (count < fields->covered.count)
      return count;
  }
}

static void charge(struct fields *fields, const struct site_tally *tally,
                   const struct memprof_global *global, uint64_t address) {
  size_t count = find_covered(fields, tally, global, address);
  const struct memprof_member *const *members = fields->covered.items;
  fields->result.unattributed += count ? 0 : tally->accesses;
  for (size_t i = 0; i < count; i++) {
    struct field_type *type = type_of(fields, members[i]->type);
    struct field *field = &type->fields.items[members[i]->index];
    field->accesses[tally->site->kind == MEMPROF_WRITE] += tally->accesses;
    field->misses += tally->misses;
    if (!i || members[i]->type != members[i - 1]->type) {
      type->accesses += tally->accesses;
      type->misses += tally->misses;
    }
  }
}

static void settle(struct fields *fields, struct site_tally *tally) {
  if (tally->accesses || tally->misses)
    charge(fields, tally, NULL, 0);
  tally->accesses = tally->misses = 0;
}

enum outcome { IN_GLOBAL, TYPED, UNTYPED };

static inline enum outcome count(struct fields *fields, const struct memprof_access *access,
                                 bool is_miss) {
  struct site_tally *tally = &fields->by_site[access->site];
  const struct memprof_global *global = typed_globals_find(&fields->globals, access->address);
  if (global) {
    charge(fields, &(struct site_tally){tally->site, access->size, !is_miss, is_miss, true}, global,
           access->address);
    return IN_GLOBAL;
  }
  if (!tally->has_type)
    return UNTYPED;
  if (tally->size != access->size)
    settle(fields, tally);
  tally->size = access->size;
  tally->accesses += !is_miss;
  tally->misses += is_miss;
  return TYPED;
}

static void take_miss(void *self, const struct memprof_access *access, uint32_t call_path) {
  (void)call_path;
  count(self, access, true);
}

static void take_access(struct fields *fields, const struct memprof_access *access) {
  enum outcome outcome = count(fields, access, false);
  if (outcome == IN_GLOBAL)
    return;
  uint32_t object = owners_find(&fields->owners, access->site, access->address)->object;
  struct object_tally *tally = ARRAY_AT(&fields->by_object, object);
  tally->holds_structs |= outcome == TYPED;
  tally->untyped += outcome == UNTYPED;
}

static bool take_parcel(void *self, const struct parcel *parcel) {
  struct fields *fields = self;
  if (fields->foresight.is_rehearsing)
    return true;
  for (const struct memprof_batch *batch = parcel->batches;
       batch < parcel->batches + parcel->batch_count; batch++) {
    for (size_t i = 0; i < batch->count; i++)
      if (batch->accesses[i].site != fields->reading->hidden_site)
        take_access(fields, &batch->accesses[i]);
    if (batch->event && owners_depend_on(batch->event->kind))
      owners_follow(&fields->owners, batch);
  }
  return true;
}

static void take_burst(void *self, const struct burst *burst) {
  hierarchy_run(((struct fields *)self)->cache, burst);
}

static bool begin(void *self, const struct reading *reading, struct burst_rules *rules) {
  struct fields *fields = self;
  const struct memprof_site *site = NULL;
  fields->reading = reading;
  fields->by_site = memory_zeroed(reading->site_limit, sizeof *fields->by_site);
  for (uint32_t i = 0; (site = memprof_trace_site(reading->trace, i)); i++) {
    fields->by_site[i] = (struct site_tally){.site = site, .has_type = site->position};
    fields->result.has_lines |= site->location->line != 0;
  }
  typed_globals_init(&fields->globals, reading->trace);
  owners_init(&fields->owners, &fields->objects, reading->trace, reading->filter->depth);
  fields->cache = hierarchy_of_first_level(fields->settings, reading, &fields->foresight, rules,
                                           take_miss, fields);
  return true;
}

/* A stack, and what belongs to no object, hold all kinds of things. */
static void end(void *self) {
  struct fields *fields = self;
  for (uint32_t site = 0; site < memprof_trace_site_count(fields->reading->trace); site++)
    settle(fields, &fields->by_site[site]);
  for (size_t i = 0; i < fields->by_object.count; i++) {
    enum object_kind kind = fields->objects.list.items[i].kind;
    if (fields->by_object.items[i].holds_structs && kind != OBJECT_STACK && kind != OBJECT_OTHER)
      fields->result.unattributed += fields->by_object.items[i].untyped;
  }
  fields->by_object.count = fields->by_type.count = 0;
  free(fields->by_site);
  typed_globals_free(&fields->globals);
  owners_free(&fields->owners);
  hierarchy_free(fields->cache);
}

static bool repeats(void *self, struct memprof_error *error) {
  return foresight_repeats(&((struct fields *)self)->foresight, error);
}

static unsigned needs(const void *self) {
  (void)self;
  return NEEDS_OWNERS | NEEDS_LATER_FORMAT;
}

const struct analysis fields_analysis = {
    .create = create,
    .destroy = destroy,
    .needs = needs,
    .passes = {{.sees_hidden = true,
                .begin = begin,
                .take_burst = take_burst,
                .take_parcel = take_parcel,
                .end = end,
                .repeats = repeats}},
};
