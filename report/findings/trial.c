/* Copies each parcel with the addresses moved, and takes the copy through a line filter and a first
 * level of its own. */
#include "report/findings/trial.h"

#include "report/cache/hierarchy.h"
#include "report/engine/line_filter.h"
#include "report/model/owners.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { UNKNOWN_OBJECT, OTHER_OBJECT, FIRST_OWN_OBJECT };

struct trial {
  struct trial_result result;
  const struct trial_settings *settings;
  struct objects objects;
  ARRAY(uint32_t) roles; /* by object: as above, and from there on its place in the remedy */
  /* Of the trace being read. */
  struct owners owners;
  struct map ordinals; /* the origin of a block -> 1 + how many came before */
  struct remedy_block block;
  struct map lines; /* an address -> its place in the remedy */
  uint64_t lowest_line, span_of_lines;
  struct burst_rules rules;
  struct foresight foresight;
  struct hierarchy *hierarchy;
  struct line_filter *filter;
  struct parcel *copy;
};

static void *create(const void *settings) {
  struct trial *trial = memory_zeroed(1, sizeof *trial);
  trial->settings = settings;
  trial->copy = memory_checked(aligned_alloc(_Alignof(struct parcel), sizeof *trial->copy));
  memset(trial->copy, 0, sizeof *trial->copy);
  objects_init(&trial->objects);
  return trial;
}

static void destroy(void *self) {
  struct trial *trial = self;
  objects_free(&trial->objects);
  free(trial->roles.items);
  free(trial->copy);
  foresight_forget(&trial->foresight);
  free(trial);
}

static bool moves_objects(const struct trial *trial) {
  return trial->settings->remedy->kind != REMEDY_SEPARATION;
}

static unsigned needs(const void *self) {
  return moves_objects(self) ? NEEDS_OWNERS : 0;
}

static void count_miss(void *context, const struct memprof_access *access, uint32_t call_path) {
  (void)access, (void)call_path;
  ((struct trial *)context)->result.misses++;
}

static void find_lines(struct trial *trial, const char *trace) {
  const struct remedy *remedy = trial->settings->remedy;
  uint64_t lowest = UINT64_MAX, highest = 0;
  for (size_t i = 0; i < remedy->lines.count; i++) {
    const struct separated_line *line = &remedy->lines.items[i];
    if (line->trace && line->trace != trace)
      continue;
    *map_at(&trial->lines, line->address) = i;
    lowest = MIN(lowest, line->address);
    highest = MAX(highest, line->address);
  }
  trial->lowest_line = lowest;
  trial->span_of_lines = trial->lines.count ? highest - lowest + SEPARATED_BYTES : 0;
}

static bool begin(void *self, const struct reading *reading, struct burst_rules *rules) {
  (void)rules;
  struct trial *trial = self;
  owners_init(&trial->owners, &trial->objects, reading->trace, reading->filter->depth);
  find_lines(trial, reading->source->name);
  trial->block.origin = UINT64_MAX;
  trial->rules = (struct burst_rules){0};
  trial->hierarchy = hierarchy_of_first_level(trial->settings->cache, reading, &trial->foresight,
                                              &trial->rules, count_miss, trial);
  trial->rules.details |= BURST_USERS;
  trial->filter = line_filter_new(&trial->rules, false, reading->site_limit);
  return true;
}

static void simulate(struct trial *trial) {
  line_filter_begin(trial->filter, trial->copy);
  while (!line_filter_is_done(trial->filter)) {
    line_filter_make_room(trial->filter);
    for (const struct burst_step *step; (step = line_filter_next(trial->filter));)
      if (step->burst.line_count)
        hierarchy_run(trial->hierarchy, &step->burst);
  }
  trial->copy->batch_count = trial->copy->access_count = 0;
}

static void open_batch(struct trial *trial, uint32_t thread) {
  struct parcel *copy = trial->copy;
  if (copy->batch_count == PARCEL_BATCHES || copy->access_count >= PARCEL_ACCESSES)
    simulate(trial);
  copy->batches[copy->batch_count++] =
      (struct memprof_batch){.accesses = copy->accesses + copy->access_count, .thread = thread};
}

static struct memprof_batch *open_one(struct trial *trial) {
  return &trial->copy->batches[trial->copy->batch_count - 1];
}

static void append(struct trial *trial, const struct memprof_access *accesses, size_t count) {
  struct parcel *copy = trial->copy;
  if (copy->access_count + count > PARCEL_ACCESSES + MP_BATCH_ROOM)
    open_batch(trial, open_one(trial)->thread);
  memcpy(copy->accesses + copy->access_count, accesses, count * sizeof *accesses);
  copy->access_count += count;
  open_one(trial)->count += count;
}

static inline uint32_t role_of(struct trial *trial, uint32_t object) {
  uint32_t *role = ARRAY_AT(&trial->roles, object);
  if (*role == UNKNOWN_OBJECT)
    *role = OTHER_OBJECT + remedy_find_object(trial->settings->remedy, &trial->objects, object);
  return *role;
}

static inline bool may_move(struct trial *trial, const struct memprof_access *access) {
  if (!moves_objects(trial))
    return access->address - trial->lowest_line < trial->span_of_lines;
  return role_of(trial, owners_find(&trial->owners, access->site, access->address)->object) !=
         OTHER_OBJECT;
}

static struct moved move_in_line(struct trial *trial, uint64_t address, uint64_t size) {
  const struct remedy *remedy = trial->settings->remedy;
  const uint64_t *place = map_find(&trial->lines, address - address % SEPARATED_BYTES);
  if (place)
    return remedy_move_in_line(remedy, &remedy->lines.items[*place], address, size);
  return (struct moved){address, MIN(size, SEPARATED_BYTES - address % SEPARATED_BYTES), false};
}

static void enter_block(struct trial *trial, const struct memprof_access *access) {
  const struct range *range = owners_find(&trial->owners, access->site, access->address);
  uint64_t origin = owners_origin(&trial->owners, range);
  trial->block.object = role_of(trial, range->object) - FIRST_OWN_OBJECT;
  const struct remedy *remedy = trial->settings->remedy;
  if (origin != trial->block.origin && (remedy->kind == REMEDY_PADDING || remedy->plan.splits)) {
    uint64_t *ordinal = map_at(&trial->ordinals, origin);
    *ordinal = *ordinal ? *ordinal : trial->ordinals.count;
    trial->block.ordinal = *ordinal - 1;
  }
  trial->block.origin = origin;
}

/* Pieces that stay neighbours stay one access. */
static void append_moved(struct trial *trial, const struct memprof_access *access) {
  struct memprof_access piece = *access;
  piece.size = 0;
  if (moves_objects(trial))
    enter_block(trial, access);
  for (uint64_t done = 0; done < access->size;) {
    uint64_t address = access->address + done, left = access->size - done;
    struct moved moved = moves_objects(trial) ? remedy_move_in_block(trial->settings->remedy,
                                                                     trial->block, address, left)
                                              : move_in_line(trial, address, left);
    done += moved.size;
    if (moved.is_gone)
      continue;
    if (piece.size && moved.address != piece.address + piece.size) {
      append(trial, &piece, 1);
      piece.size = 0;
    }
    piece.address = moved.address - piece.size;
    piece.size += moved.size;
  }
  append(trial, &piece, piece.size != 0);
}

static void take_batch(struct trial *trial, const struct memprof_batch *batch) {
  const struct memprof_access *first = batch->accesses, *end = first + batch->count;
  open_batch(trial, batch->thread);
  for (const struct memprof_access *access = first; access < end; access++)
    if (may_move(trial, access)) {
      append(trial, first, (size_t)(access - first));
      append_moved(trial, access);
      first = access + 1;
    }
  append(trial, first, (size_t)(end - first));
}

static bool take_parcel(void *self, const struct parcel *parcel) {
  struct trial *trial = self;
  for (const struct memprof_batch *batch = parcel->batches;
       batch < parcel->batches + parcel->batch_count; batch++) {
    if (batch->count)
      take_batch(trial, batch);
    if (moves_objects(trial))
      owners_follow(&trial->owners, batch);
  }
  simulate(trial);
  return true;
}

static void end(void *self) {
  struct trial *trial = self;
  line_filter_free(trial->filter, 0);
  hierarchy_free(trial->hierarchy);
  owners_free(&trial->owners);
  map_free(&trial->ordinals);
  map_free(&trial->lines);
}

static bool repeats(void *self, struct memprof_error *error) {
  return foresight_repeats(&((struct trial *)self)->foresight, error);
}

const struct analysis trial_analysis = {
    .create = create,
    .destroy = destroy,
    .needs = needs,
    .passes = {{.sees_hidden = true,
                .begin = begin,
                .take_parcel = take_parcel,
                .end = end,
                .repeats = repeats}},
};
