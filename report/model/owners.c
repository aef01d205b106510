#include "report/model/owners.h"

#include "report/model/heap_names.h"

#include <stdlib.h>
#include <sys/param.h>

static uint64_t without_wrapping(uint64_t start, uint64_t size) {
  return size < UINT64_MAX - start ? size : UINT64_MAX - start;
}

/* Of `base`, only the block counts. */
static const struct range *begin_range(struct owners *owners, struct ranges *ranges,
                                       struct range range, struct range_base base) {
  struct object *object = &owners->objects->list.items[range.object];
  range.size = without_wrapping(range.start, range.size);
  base.origin = range.start;
  object->blocks++;
  object->bytes += range.size;
  return ranges_set(ranges, range, base);
}

static struct range range_of(const struct memprof_event *event, uint32_t object) {
  return (struct range){event->address, event->size, object, 0};
}

static void add_global(struct owners *owners, const struct memprof_global *global) {
  /* Every module that defines an inline variable or a template's member lists it. */
  const struct range *old = ranges_find(&owners->ranges, global->address);
  if (old->object && old->start == global->address && old->size >= global->size)
    return;
  struct memprof_location location = {
      .function = "", .file = global->file, .line = global->line, .unit = global->unit};
  char *apart = memory_printf("%s:%u" KEYS_AND "%s", global->file, global->line, global->unit);
  uint32_t number = objects_number(owners->objects, OBJECT_GLOBAL,
                                   memory_printf("%s", global->name), &location, apart);
  free(apart);
  struct object *object = &owners->objects->list.items[number];
  if (*global->unit && !object->unit)
    object->unit = memory_printf("%s", global->unit);
  begin_range(owners, &owners->ranges,
              (struct range){.start = global->address, .size = global->size, .object = number},
              (struct range_base){0});
}

static void forget_recent(struct owners *owners) {
  for (size_t site = 0; site <= owners->site_mask; site++)
    owners->recent[site] = owners->has_pools ? &owners->seen : &owners->ranges.gap;
}

void owners_init(struct owners *owners, struct objects *objects, const memprof_trace *trace,
                 uint64_t depth) {
  uint32_t mask = UINT32_MAX >> __builtin_clz(memprof_trace_site_count(trace) | 1023);
  *owners = (struct owners){
      .objects = objects,
      .trace = trace,
      .depth = depth,
      .recent = (const struct range **)memory_zeroed((size_t)mask + 1, sizeof(void *)),
      .site_mask = mask,
  };
  objects->are_of_later_format |= memprof_trace_info(trace)->format_version > 1;
  forget_recent(owners);
  const struct memprof_global *global = NULL;
  for (uint32_t i = 0; (global = memprof_trace_global(trace, i)); i++)
    add_global(owners, global);
}

void owners_free(struct owners *owners) {
  ranges_free(&owners->ranges);
  ranges_free(&owners->pools);
  map_free(&owners->heap_objects);
  free((void *)owners->recent);
}

const struct range *owners_search(struct owners *owners, uint64_t address) {
  if (!owners->has_pools)
    return ranges_find(&owners->ranges, address);
  const struct range *upper = ranges_find(&owners->pools, address);
  if (upper->object)
    return upper;
  const struct range *lower = ranges_find(&owners->ranges, address);
  uint64_t start = MAX(upper->start, lower->start);
  uint64_t end = MIN(upper->start + upper->size, lower->start + lower->size);
  owners->seen = (struct range){start, end - start, lower->object, 0};
  owners->seen_origin = ranges_base(&owners->ranges, lower).origin;
  return &owners->seen;
}

/* A site that goes from block to block mostly comes to one that another has just used. So the
 * address serves as a second key to the recent ranges. */
void owners_name(struct owners *owners, const struct memprof_access *accesses, size_t count,
                 uint32_t *restrict objects) {
  const struct range **recent = owners->recent;
  const uint32_t mask = owners->site_mask;
  for (size_t i = 0; i < count; i++) {
    const uint64_t address = accesses[i].address;
    const struct range *range = recent[accesses[i].site & mask];
    if (__builtin_expect(!range_holds(range, address), 0))
      range = recent[accesses[i].site & mask] =
          owners_find(owners, (uint32_t)(address / 16), address);
    objects[i] = range->object;
  }
}

uint64_t owners_origin(const struct owners *owners, const struct range *range) {
  if (range == &owners->seen)
    return owners->seen_origin;
  return ranges_base(owners->has_pools ? &owners->pools : &owners->ranges, range).origin;
}

static struct ranges *layer_of(struct owners *owners, enum memprof_kind kind) {
  return kind == MEMPROF_POOL_ALLOCATE || kind == MEMPROF_POOL_FREE ? &owners->pools
                                                                    : &owners->ranges;
}

uint64_t owners_extent(struct owners *owners, const struct memprof_event *event) {
  uint64_t size = event->size;
  if (!size && (event->kind == MEMPROF_FREE || event->kind == MEMPROF_POOL_FREE)) {
    struct ranges *layer = layer_of(owners, event->kind);
    struct range_base base = ranges_base(layer, ranges_find(layer, event->address));
    size = base.block_start == event->address ? base.block_size : 0;
  }
  return without_wrapping(event->address, size);
}

/* A pool's blocks end with what they lie in. */
static void end_pool_blocks(struct owners *owners, const struct memprof_event *event) {
  if (owners->has_pools)
    ranges_clear(&owners->pools, event->address, owners_extent(owners, event));
}

static void mark_overlaid(struct owners *owners, const struct range *range) {
  owners->objects->list.items[range->object].may_have_unseen_uses = true;
}

static const struct range *allocate(struct owners *owners, const struct memprof_event *event) {
  if (event->address == 0 || event->address == UINT64_MAX)
    return NULL;
  uint64_t *known = map_at(&owners->heap_objects, (uint64_t)event->site << 32 | event->call_path);
  if (!*known)
    *known =
        heap_object(owners->objects, owners->trace, event->site, event->call_path, owners->depth);
  if (event->kind == MEMPROF_ALLOCATE)
    end_pool_blocks(owners, event);
  else
    mark_overlaid(owners, ranges_find(&owners->ranges, event->address));
  if (event->kind == MEMPROF_POOL_ALLOCATE && !owners->has_pools) {
    owners->has_pools = true;
    forget_recent(owners);
  }
  return begin_range(owners, layer_of(owners, event->kind), range_of(event, (uint32_t)*known),
                     (struct range_base){0, event->address, event->size, *known, owners->now});
}

static void release(struct owners *owners, const struct memprof_event *event) {
  end_pool_blocks(owners, event);
  if (event->kind == MEMPROF_FREE)
    ranges_clear(&owners->ranges, event->address, owners_extent(owners, event));
}

/* The range keeps the block beneath it, so that freeing the block ends it. */
static const struct range *overlay(struct owners *owners, const struct memprof_event *event,
                                   uint32_t object) {
  bool in_pool = owners->has_pools && ranges_find(&owners->pools, event->address)->object;
  struct ranges *layer = in_pool ? &owners->pools : &owners->ranges;
  struct range old = *ranges_find(layer, event->address), range = range_of(event, object);
  if (old.object == object && old.start == event->address && old.size == event->size &&
      event->kind == MEMPROF_NAME)
    return NULL;
  mark_overlaid(owners, &old);
  return begin_range(owners, layer, range, ranges_base(layer, &old));
}

static const struct range *name(struct owners *owners, const struct memprof_event *event) {
  const struct memprof_location *user =
      place_of_user(memprof_trace_site(owners->trace, event->site)->location);
  return overlay(
      owners, event,
      objects_number(owners->objects, OBJECT_NAMED, memory_printf("%s", event->text), user, ""));
}

static const struct range *add_thread_local(struct owners *owners,
                                            const struct memprof_event *event) {
  const struct memprof_site *site = memprof_trace_site(owners->trace, event->site);
  char *apart = memory_printf("%s:%u", place_file(site->location), site->location->line);
  uint32_t object = objects_number(owners->objects, OBJECT_THREAD_LOCAL,
                                   memory_printf("%s", site->detail), site->location, apart);
  free(apart);
  return overlay(owners, event, object);
}

static const struct range *add_stack(struct owners *owners, const struct memprof_batch *batch) {
  uint32_t object = objects_number(owners->objects, OBJECT_STACK,
                                   memory_printf("stack of thread %u", batch->thread),
                                   &(struct memprof_location){.function = "", .file = ""}, "");
  end_pool_blocks(owners, batch->event);
  return begin_range(owners, &owners->ranges, range_of(batch->event, object),
                     (struct range_base){0});
}

const struct range *owners_follow(struct owners *owners, const struct memprof_batch *batch) {
  if (!batch->event || !owners_depend_on(batch->event->kind))
    return NULL;
  owners->seen.size = 0;
  switch (batch->event->kind) {
  case MEMPROF_ALLOCATE:
  case MEMPROF_POOL_ALLOCATE:
    return allocate(owners, batch->event);
  case MEMPROF_NAME:
    return name(owners, batch->event);
  case MEMPROF_THREAD_LOCAL:
    return add_thread_local(owners, batch->event);
  case MEMPROF_STACK:
    return add_stack(owners, batch);
  default:
    release(owners, batch->event);
    return NULL;
  }
}
