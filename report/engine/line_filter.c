/* The lines of the burst under way are in a small array, found through a hash table of offsets. A
 * touch that repeats a line takes one look-up and no decision. */
#include "report/engine/line_filter.h"

#include "report/engine/copies.h"
#include "report/util/clones.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
  USUAL_SHIFT = 6,
  PLACE_BITS = 13,
  PLACES = 1 << PLACE_BITS,
  COUNTED_SETS = 1 << 12, /* more are folded, which only ends bursts early */
  ROOM_LINES = PARCEL_ACCESSES + BURST_MOST_LINES,
  ROOM_TOUCHES = 2 * PARCEL_ACCESSES,
  ROOM_STEPS = 2 * PARCEL_BATCHES,
  BY_SITE = 2 * BURST_BACK, /* one more detail */
  ALL_DETAILS = 2 * BY_SITE - 1,
  RELISTS = 2 * BY_SITE /* goes with the details, to choose a loop */
};

struct open_line {
  uint64_t number;
  uint64_t traffic; /* two of struct burst_traffic */
  uint64_t used;
  uint8_t users[8]; /* bytes, as a store is cheaper than setting a bit */
  uint64_t last;
};

struct line_filter {
  uint16_t places[PLACES];                     /* offsets into `open` */
  struct open_line open[1 + BURST_MOST_LINES]; /* the first matches no line */
  uint64_t masks[2 * 128];                     /* by size, and then by size again for writes */
  uint64_t increments[2 * 128];                /* likewise, for `traffic` */
  uint16_t in_set[COUNTED_SETS];
  uint16_t set_of[BURST_MOST_LINES];
  uint16_t place_of[BURST_MOST_LINES]; /* that it took in the hash table */
  struct burst_rules rules;
  bool events;
  unsigned shift;
  uint64_t *by_site;
  /* Where the next touch is. */
  const struct parcel *parcel;
  const struct memprof_batch *batch;
  const struct memprof_access *access;
  struct copy_progress progress;      /* in that access, or in the copy that it begins */
  const struct memprof_access *limit; /* where the rules want the next burst to begin */
  /* The burst under way. */
  struct burst_line *lines;
  uint16_t *back;
  uint32_t *threads;
  uint32_t line_count, touch_count, thread_count;
  uint32_t reader; /* the place in `users` of the batch's thread */
  uint16_t batch_number;
  bool is_full;
  const struct memprof_access *split_copy;
  size_t step_count;
  struct burst_step all_steps[ROOM_STEPS];
  uint32_t all_threads[ROOM_STEPS + PARCEL_BATCHES];
  uint16_t all_back[2 * (ROOM_TOUCHES + BURST_MOST_TOUCHES)]; /* the second half has the shapes */
  struct burst_line all_lines[ROOM_LINES];
};

enum { SHAPES = ROOM_TOUCHES + BURST_MOST_TOUCHES };

struct line_filter *line_filter_new(const struct burst_rules *rules, bool events, uint32_t sites) {
  struct line_filter *f = memory_zeroed(1, sizeof *f);
  f->rules = *rules;
  if (!rules->sets) {
    f->rules.sets = 1;
    f->rules.ways = BURST_MOST_LINES;
  }
  f->events = events;
  f->shift = (unsigned)__builtin_ctzll(rules->cut.line);
  f->by_site = memory_zeroed(sites, sizeof *f->by_site);
  f->open[0].number = UINT64_MAX;
  for (uint64_t size = 1; size <= BURST_WIDEST_LINE; size++) {
    f->masks[size] = f->masks[128 + size] = part_mask(0, (unsigned)size - 1);
    f->increments[size] = size << 12 | 1;
    f->increments[128 + size] = f->increments[size] << 32;
  }
  return f;
}

void line_filter_free(struct line_filter *f, uint32_t sites) {
  for (uint32_t site = 0; f->rules.by_site && site < sites; site++)
    f->rules.by_site[site] += f->by_site[site];
  free(f->by_site);
  free(f);
}

void line_filter_make_room(struct line_filter *f) {
  f->step_count = 0;
  f->lines = f->all_lines;
  f->back = f->all_back;
  f->threads = f->all_threads;
}

void line_filter_begin(struct line_filter *f, const struct parcel *parcel) {
  f->parcel = parcel;
  f->batch = parcel->batches;
  f->batch_number = (uint16_t)parcel->first_batch;
  f->access = parcel->accesses;
  line_filter_make_room(f);
}

bool line_filter_is_done(const struct line_filter *f) {
  return f->batch == f->parcel->batches + f->parcel->batch_count;
}

const struct burst_step *line_filter_steps(const struct line_filter *f, size_t *count) {
  *count = f->step_count;
  return f->all_steps;
}

static inline size_t home_of(uint64_t number) {
  return (uint32_t)number * UINT32_C(0x9e3779b1) >> (32 - PLACE_BITS);
}

static inline struct open_line *line_at(struct line_filter *f, size_t place) {
  return (struct open_line *)((char *)f->open + f->places[place]);
}

static inline size_t set_of(const struct line_filter *f, uint64_t number) {
  uint32_t sets = f->rules.sets;
  return (__builtin_expect(sets & (sets - 1), 0) ? number % sets : number & (sets - 1)) %
         COUNTED_SETS;
}

/* Returns NULL if the burst may have no such line. */
static inline struct open_line *add_line(struct line_filter *restrict f, uint64_t number,
                                         size_t place, const struct memprof_access *access,
                                         uint64_t address, size_t touch) {
  uint32_t count = f->line_count;
  size_t set = set_of(f, number);
  if (count == BURST_MOST_LINES || f->in_set[set] == f->rules.ways) {
    f->is_full = true;
    return NULL;
  }
  f->in_set[set]++;
  f->set_of[count] = (uint16_t)set;
  f->line_count = count + 1;
  struct burst_line *listed = &f->lines[count];
  listed->address = address;
  listed->site = access->site;
  listed->access = (uint16_t)(access - f->parcel->accesses);
  listed->batch = (uint8_t)f->batch_number;
  listed->write = access->write;
  listed->first = (uint16_t)touch;
  listed->continued = 0;
  f->places[place] = (uint16_t)((count + 1) * sizeof(struct open_line));
  f->place_of[count] = (uint16_t)place;
  f->open[count + 1] = (struct open_line){.number = number, .last = -BURST_FIRST_TOUCH};
  return &f->open[count + 1];
}

/* Finds or adds a line, and moves it to its first choice. No place between the two is free, so the
 * line that makes way is still found. */
static __attribute__((noinline)) struct open_line *search(struct line_filter *f, uint64_t number,
                                                          const struct memprof_access *access,
                                                          uint64_t address, size_t touch) {
  size_t home = home_of(number), place = home;
  while (f->places[place] && line_at(f, place)->number != number)
    place = (place + 1) % PLACES;
  if (!f->places[place] && !add_line(f, number, place, access, address, touch))
    return NULL;
  uint16_t found = f->places[place];
  f->places[place] = f->places[home];
  f->places[home] = found;
  return line_at(f, home);
}

/* What the loop keeps in registers. */
struct notes {
  unsigned details;
  unsigned shift;
  uint32_t reader;
  uint16_t *back;
  uint64_t *by_site;
};

static inline void note_touch(struct line_filter *f, struct notes notes, struct open_line *line,
                              const struct memprof_access *access, struct part part, size_t touch) {
  size_t write = access->write, kind = (write << 7) + part.size;
  size_t offset = part.address & ((UINT64_C(1) << notes.shift) - 1);
  if (notes.details & BY_SITE)
    notes.by_site[access->site]++;
  if (notes.details & BURST_USERS)
    line->users[notes.reader + write] = 1;
  if (notes.details & BURST_TRAFFIC)
    line->traffic += f->increments[kind];
  if (notes.details & BURST_BYTES) {
    line->used |= f->masks[kind] << offset;
    notes.back[SHAPES + touch] = (uint16_t)(kind << SHAPE_SIZE_SHIFT | offset);
  }
  if (notes.details & BURST_BACK)
    notes.back[touch] = (uint16_t)(touch - line->last);
  line->last = touch;
}

/* Returns NULL if the burst is full. To relist, the table has only the last line of each set. */
static inline struct open_line *find(struct line_filter *f, bool relists, uint64_t number,
                                     const struct memprof_access *access, uint64_t address,
                                     size_t touch) {
  size_t home = relists ? set_of(f, number) : home_of(number);
  struct open_line *line = line_at(f, home);
  if (__builtin_expect(line->number == number, 1))
    return line;
  return relists || line == f->open ? add_line(f, number, home, access, address, touch)
                                    : search(f, number, access, address, touch);
}

/* Stops at an access that crosses a line, at a range, and when the burst is full. */
static inline void take_single_touches(struct line_filter *f, const struct memprof_access *end,
                                       struct notes notes) {
  const struct memprof_access *access = f->access;
  size_t touch = f->touch_count;
  const size_t last = MIN(touch + (size_t)(end - access), BURST_MOST_TOUCHES);
  for (; touch < last; access++, touch++) {
    const struct part part = {access->address, access->size, 0};
    uint64_t number = part.address >> notes.shift;
    if (__builtin_expect((part.address + part.size - 1) >> notes.shift != number ||
                             (notes.shift > USUAL_SHIFT && access_is_range(access)),
                         0))
      break;
    struct open_line *line = find(f, notes.details & RELISTS, number, access, part.address, touch);
    if (!line)
      break;
    note_touch(f, notes, line, access, part, touch);
  }
  f->access = access;
  f->touch_count = (uint32_t)touch;
}

static inline void note_continued(struct line_filter *f, struct notes notes, struct open_line *line,
                                  bool write) {
  f->lines[line - f->open - 1].continued++;
  if (notes.details & BURST_TRAFFIC)
    line->traffic -= UINT64_C(1) << 32 * write;
  if (notes.details & BURST_BYTES)
    f->back[SHAPES + f->touch_count] |= SHAPE_CONTINUED;
}

/* Takes the next part of an access, unless the burst is full. */
static inline bool take_part(struct line_filter *f, struct notes notes,
                             const struct memprof_access *access, uint64_t *done) {
  struct part part = part_at(f->rules.cut, access->address + *done, access->size - *done);
  f->is_full |= f->touch_count == BURST_MOST_TOUCHES;
  struct open_line *line = f->is_full
                               ? NULL
                               : find(f, notes.details & RELISTS, part.address >> notes.shift,
                                      access, part.address, f->touch_count);
  if (!line)
    return false;
  note_touch(f, notes, line, access, part, f->touch_count);
  if (*done)
    note_continued(f, notes, line, access->write);
  *done += part.size;
  f->touch_count++;
  return true;
}

static inline bool is_apart(const struct line_filter *f, uint32_t site) {
  return site == f->rules.apart_site;
}

/* Takes what is left of an access or of the copy that it begins, or as much as fits. */
static inline void take_parts(struct line_filter *f, struct notes notes) {
  const struct memprof_access *first = f->access;
  const bool is_copy = copy_begins(first, f->batch->accesses + f->batch->count);
  if (is_copy && first + 1 == f->limit) {
    f->is_full = f->touch_count;
    f->split_copy = f->is_full ? NULL : first;
  }
  while (is_copy ? !copy_is_done(first, f->progress) : f->progress.done[0] < first->size) {
    size_t side = is_copy ? copy_side(first, f->progress, f->rules.cut.line) : 0;
    f->is_full |= f->rules.apart_site && f->line_count &&
                  is_apart(f, first[side].site) != is_apart(f, f->lines->site);
    if (!take_part(f, notes, first + side, &f->progress.done[side]))
      return;
  }
  f->progress = (struct copy_progress){0};
  f->access += 1 + is_copy;
}

static inline void take_touches(struct line_filter *f, const struct memprof_access *end,
                                unsigned details, unsigned shift) {
  const struct notes notes = {details, shift, f->reader, f->back, f->by_site};
  while (f->access < end && !f->is_full) {
    if (!f->progress.done[0] && !f->rules.cut.pieces)
      take_single_touches(f, end, notes);
    if (f->access < end && !f->is_full)
      take_parts(f, notes);
  }
}

static inline unsigned details_of(const struct line_filter *f) {
  return (f->rules.details | (f->rules.by_site ? BY_SITE : 0)) & ALL_DETAILS;
}

/* The usual combinations, on lines of the usual size, get loops of their own. */
static inline void choose_loop(struct line_filter *f, const struct memprof_access *end) {
  enum { OBJECTS = BURST_TRAFFIC | BURST_BYTES | BURST_BACK };
  unsigned details = details_of(f);
  if (f->rules.relists && f->shift == USUAL_SHIFT && !(details & OBJECTS))
    take_touches(f, end, RELISTS | BURST_USERS | BY_SITE, USUAL_SHIFT);
  else if (f->rules.relists)
    take_touches(f, end, RELISTS | details, f->shift);
  else if (f->shift != USUAL_SHIFT)
    take_touches(f, end, details, f->shift);
  else if (details == (BURST_USERS | BY_SITE))
    take_touches(f, end, BURST_USERS | BY_SITE, USUAL_SHIFT);
  else if (details == BURST_USERS)
    take_touches(f, end, BURST_USERS, USUAL_SHIFT);
  else if (details == BURST_TRAFFIC)
    take_touches(f, end, BURST_TRAFFIC, USUAL_SHIFT);
  else if (details == BURST_BACK)
    take_touches(f, end, BURST_BACK, USUAL_SHIFT);
  else if (details == OBJECTS)
    take_touches(f, end, OBJECTS, USUAL_SHIFT);
  else
    take_touches(f, end, ALL_DETAILS, USUAL_SHIFT);
}

CPU_CLONES(take_accesses, choose_loop, (struct line_filter * f, const struct memprof_access *end),
           (f, end))

/* Returns false if the burst may have no more threads. */
static bool admit_thread(struct line_filter *f, uint32_t thread) {
  uint32_t place = 0;
  while (place < f->thread_count && f->threads[place] != thread)
    place++;
  if (place == (f->rules.one_thread ? 1 : BURST_MOST_THREADS))
    return false;
  f->threads[place] = thread;
  f->thread_count += place == f->thread_count;
  f->reader = 2 * place;
  return true;
}

/* Where the accesses from here on stop being all of the site that is kept apart, or all of others.
 */
static const struct memprof_access *end_of_kind(const struct line_filter *f,
                                                const struct memprof_access *end) {
  const struct memprof_access *access = f->access;
  bool kind = is_apart(f, f->line_count ? f->lines->site : access->site);
  while (access < end && is_apart(f, access->site) == kind)
    access++;
  return access;
}

/* Returns the batch whose event ends the burst, if one does. */
static const struct memprof_batch *take_batches(struct line_filter *f) {
  const struct memprof_access *limit = f->limit;
  for (; !line_filter_is_done(f); f->batch++, f->batch_number++) {
    const struct memprof_batch *batch = f->batch;
    const struct memprof_access *end = batch->accesses + batch->count;
    if (f->access < end && (!(f->rules.details & BURST_USERS) || admit_thread(f, batch->thread)))
      take_accesses(f, f->rules.apart_site ? end_of_kind(f, MIN(end, limit)) : MIN(end, limit));
    if (f->access < end)
      return NULL;
    if (f->events && batch->event && batch->event->kind != MEMPROF_UNTRACED) {
      f->batch_number++;
      return f->batch++;
    }
  }
  return NULL;
}

static inline void list_lines(struct line_filter *f) {
  enum { WORDS = BURST_MOST_TOUCHES / 64 + 1 };
  uint64_t lasts[WORDS];
  uint16_t before[WORDS];
  size_t words = f->touch_count / 64 + 1, count = f->line_count;
  memset(lasts, 0, words * sizeof *lasts);
  for (const struct open_line *line = f->open + 1; line <= f->open + count; line++)
    lasts[line->last / 64] |= UINT64_C(1) << line->last % 64;
  for (size_t word = 0, sum = 0; word < words; sum += (size_t)__builtin_popcountll(lasts[word++]))
    before[word] = (uint16_t)sum;
  for (size_t i = 0; i < count; i++) {
    const struct open_line line = f->open[i + 1];
    struct burst_line *listed = &f->lines[i];
    uint64_t earlier = lasts[line.last / 64] & ((UINT64_C(1) << line.last % 64) - 1);
    listed->last = (uint16_t)line.last;
    listed->rank = (uint8_t)(before[line.last / 64] + __builtin_popcountll(earlier));
    memcpy(listed->traffic, &line.traffic, sizeof line.traffic);
    listed->used = line.used;
    uint64_t users;
    memcpy(&users, line.users, sizeof users);
    listed->users = (uint8_t)(users * 0x0102040810204080 >> 56);
    f->places[f->place_of[i]] = f->in_set[f->set_of[i]] = 0;
  }
}

CPU_CLONES(close_lines, list_lines, (struct line_filter * f), (f))

/* `batch` is the one that the burst began in, which may have had nothing left. */
static void close_burst(struct line_filter *f, struct burst *burst,
                        const struct memprof_batch *batch, uint64_t first_access) {
  const struct parcel *parcel = f->parcel;
  close_lines(f);
  while (f->line_count && batch->accesses + batch->count <= parcel->accesses + f->lines->access)
    batch++;
  *burst = (struct burst){.lines = f->lines,
                          .line_count = f->line_count,
                          .touch_count = f->touch_count,
                          .back = f->back,
                          .shapes = f->back + SHAPES,
                          .threads = f->threads,
                          .thread_count = f->thread_count,
                          .first_access = first_access,
                          .time = batch->time,
                          .accesses = parcel->accesses,
                          .call_paths = parcel->call_paths,
                          .split_copy = f->split_copy};
  f->lines += f->line_count;
  f->back += f->touch_count;
  f->threads += f->thread_count;
  f->line_count = f->touch_count = f->thread_count = 0;
  f->is_full = false;
}

static bool has_room(const struct line_filter *f) {
  return f->step_count < ROOM_STEPS && f->lines <= f->all_lines + ROOM_LINES - BURST_MOST_LINES &&
         f->back <= f->all_back + ROOM_TOUCHES - 64;
}

const struct burst_step *line_filter_next(struct line_filter *f) {
  if (line_filter_is_done(f) || !has_room(f))
    return NULL;
  const struct parcel *parcel = f->parcel;
  uint64_t first = parcel->first_access + (uint64_t)(f->access - parcel->accesses);
  uint64_t next = f->rules.next_start ? f->rules.next_start(f->rules.context, first) : UINT64_MAX;
  struct burst_step *step = &f->all_steps[f->step_count++];
  const struct memprof_batch *batch = f->batch;
  f->limit = parcel->accesses + MIN(next - parcel->first_access, parcel->access_count);
  f->split_copy = NULL;
  step->event = take_batches(f);
  close_burst(f, &step->burst, batch, first);
  return step;
}
