#include "reader/catalog.h"

#include "trace/calls/move.h"

#include <string.h>

static bool append(struct mp_arena *arena, struct mp_list *list, const void *item) {
  if (list->count == list->capacity) {
    uint32_t capacity = 2 * list->capacity + 64;
    const void **items = (const void **)mp_arena_take(arena, capacity * sizeof *items);
    if (!items)
      return false;
    if (list->count)
      memcpy((void *)items, (const void *)list->items, list->count * sizeof *items);
    list->items = items;
    list->capacity = capacity;
  }
  list->items[list->count] = item;
  list->count++;
  return true;
}

static const struct memprof_location *make_locations(struct mp_catalog *catalog,
                                                     const struct mp_table *table) {
  struct memprof_location *locations =
      mp_arena_take(&catalog->arena, table->location_count * sizeof *locations);
  for (uint32_t i = 0; locations && i < table->location_count; i++) {
    const struct mp_location *from = &table->locations[i];
    locations[i] =
        (struct memprof_location){table->strings + from->function,
                                  table->strings + from->file,
                                  from->line,
                                  from->column,
                                  from->inlined_at ? &locations[from->inlined_at - 1] : NULL,
                                  .unit = table->strings + from->unit,
                                  .module = catalog->modules,
                                  .wrapper = from->flags & MP_LOCATION_WRAPPER,
                                  .system = from->flags & MP_LOCATION_SYSTEM};
  }
  return locations;
}

static const struct memprof_position *position(const struct mp_catalog *catalog, uint32_t number) {
  return number ? &catalog->positions[number - 1] : NULL;
}

static bool is_all_system(const struct memprof_location *location) {
  while (location && location->system)
    location = location->inlined_at;
  return !location;
}

static bool add_sites(struct mp_catalog *catalog, const struct mp_table *table,
                      const struct memprof_location *locations) {
  struct memprof_site *sites = mp_arena_take(&catalog->arena, table->op_count * sizeof *sites);
  bool added = locations && sites;
  for (uint32_t i = 0; added && i < table->op_count; i++) {
    const struct mp_op *op = &table->ops[i];
    sites[i] =
        (struct memprof_site){.location = &locations[op->location],
                              .detail = table->strings + op->detail,
                              .kind = op->kind,
                              .operand = op->operand,
                              .space = op->space,
                              .libc = op->flags & MP_OP_LIBC,
                              .atomic = op->flags & MP_OP_ATOMIC,
                              .non_temporal = op->flags & MP_OP_NON_TEMPORAL,
                              .has_values = op->flags & MP_OP_VALUES,
                              .position = position(catalog, op->position),
                              .size = op->size.column ? 0 : (uint32_t)op->size.constant,
                              .chases = op->flags & MP_OP_CHASE,
                              .loop = op->loop ? &locations[op->loop - 1] : NULL,
                              .outer_loop = op->outer_loop ? &locations[op->outer_loop - 1] : NULL};
    catalog->has_library_code |= is_all_system(sites[i].location);
    catalog->has_values |= sites[i].has_values;
    added = append(&catalog->arena, &catalog->sites, &sites[i]);
  }
  return added;
}

static bool add_globals(struct mp_catalog *catalog, const struct mp_module *module) {
  const struct mp_table *table = &module->table;
  struct memprof_global *globals =
      mp_arena_take(&catalog->arena, table->global_count * sizeof *globals);
  bool added = globals;
  for (uint32_t i = 0; added && i < table->global_count; i++) {
    const struct mp_global *from = &table->globals[i];
    globals[i] = (struct memprof_global){
        table->strings + from->name,
        table->strings + from->file,
        from->line,
        module->addresses[i],
        (uint64_t)from->size_high << 32 | from->size_low,
        .unit = table->strings + from->unit,
        .module = catalog->modules,
        .variable = table->strings + (from->variable ? from->variable : from->name),
        .position = position(catalog, from->position),
        .array = from->position && position(catalog, from->position)->repeats};
    bool is_shown = globals[i].size && globals[i].address; /* 0 if the linker has dropped it */
    added = !is_shown || append(&catalog->arena, &catalog->globals, &globals[i]);
  }
  return added;
}

static bool add_callers(struct mp_catalog *catalog, const struct mp_module *module,
                        const struct memprof_location *locations) {
  const struct mp_table *table = &module->table;
  catalog->has_call_paths |= table->caller_count != 0;
  for (uint32_t i = 0; !table->caller_count && i < table->node_count; i++)
    catalog->lacks_call_paths |= table->nodes[i].instructions != 0;
  return mp_callers_resolve(module, locations, &catalog->arena);
}

bool mp_catalog_add(struct mp_catalog *catalog, const struct mp_module *module) {
  const struct memprof_location *locations = make_locations(catalog, &module->table);
  catalog->positions = mp_types_add(&catalog->types, &module->table, &catalog->arena);
  bool added = catalog->positions && add_sites(catalog, &module->table, locations) &&
               add_globals(catalog, module) && add_callers(catalog, module, locations);
  catalog->modules++;
  return added;
}

bool mp_catalog_add_site(struct mp_catalog *catalog, const struct memprof_site *site) {
  struct memprof_site *copy = mp_arena_take(&catalog->arena, sizeof *copy);
  if (!copy)
    return false;
  *copy = *site;
  return append(&catalog->arena, &catalog->sites, copy);
}

void mp_catalog_free(struct mp_catalog *catalog) {
  mp_arena_free(&catalog->arena);
}
