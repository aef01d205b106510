#include "report/engine/pass.h"

#include "report/engine/line_filter.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Bursts that some of the participants share. */
struct feed {
  struct burst_rules rules;
  bool events;
  uint32_t lanes; /* a bit for each */
};

struct tray {
  struct parcel parcel;
  unsigned rounds; /* of preparing: long ranges give more bursts than there is room for */
  struct line_filter *filters[PIPELINE_MOST_LANES]; /* by feed */
};

struct run {
  struct supply supply;
  struct reading *reading;
  const struct participant *lanes;
  size_t lane_count, feed_count;
  struct feed feeds[PIPELINE_MOST_LANES];
  struct tray *trays[PIPELINE_MOST_TRAYS];
  void *blocks[PIPELINE_MOST_TRAYS]; /* that the trays lie in */
  uint64_t batches, accesses;
  atomic_bool stopped;
};

static bool agree(const struct burst_rules *a, const struct burst_rules *b) {
  return a->cut.line == b->cut.line && a->cut.pieces == b->cut.pieces && !(a->sets && b->sets) &&
         !(a->next_start && b->next_start) && !(a->by_site && b->by_site) && !a->relists &&
         !b->relists;
}

static void add_rules(struct burst_rules *all, const struct burst_rules *more) {
  all->cut = more->cut;
  all->details |= more->details | (more->one_thread ? BURST_USERS : 0);
  all->one_thread |= more->one_thread;
  all->apart_site |= more->apart_site;
  all->sets |= more->sets;
  all->ways |= more->ways;
  all->relists |= more->relists;
  all->by_site = all->by_site ? all->by_site : more->by_site;
  if (more->next_start) {
    all->next_start = more->next_start;
    all->context = more->context;
  }
}

static void join_feed(struct run *run, size_t lane) {
  const struct participant *participant = &run->lanes[lane];
  struct feed *feed = run->feeds;
  while (feed->lanes && !agree(&feed->rules, &participant->rules))
    feed++;
  run->feed_count += !feed->lanes;
  add_rules(&feed->rules, &participant->rules);
  feed->events |= participant->pass->take_event != NULL;
  feed->lanes |= UINT32_C(1) << lane;
}

static struct tray *new_tray(struct run *run, unsigned number) {
  size_t alignment = _Alignof(struct tray);
  char *block = run->blocks[number] = memory_zeroed(1, sizeof(struct tray) + alignment);
  struct tray *tray = (struct tray *)(block + -(uintptr_t)block % alignment);
  tray->parcel.tray = number;
  for (size_t i = 0; i < run->feed_count; i++)
    tray->filters[i] =
        line_filter_new(&run->feeds[i].rules, run->feeds[i].events, run->reading->site_limit);
  return tray;
}

static bool fill(void *context, unsigned number) {
  struct run *run = context;
  if (!run->trays[number])
    run->trays[number] = new_tray(run, number);
  struct parcel *parcel = &run->trays[number]->parcel;
  if (run->stopped || !parcel_fill(parcel, &run->supply))
    return false;
  parcel->first_batch = run->batches;
  parcel->first_access = run->accesses;
  run->batches += parcel->batch_count;
  run->accesses += parcel->access_count;
  run->reading->last_time = parcel->batches[parcel->batch_count - 1].time;
  run->trays[number]->rounds = 0;
  return true;
}

/* Each burst is prepared as soon as it is made, while it is in the cache. */
static void make_bursts(const struct run *run, size_t feed, const struct tray *tray) {
  for (const struct burst_step *step; (step = line_filter_next(tray->filters[feed]));)
    for (uint32_t lanes = run->feeds[feed].lanes; lanes; lanes &= lanes - 1) {
      const struct participant *lane = &run->lanes[__builtin_ctz(lanes)];
      if (lane->pass->prepare_burst && step->burst.line_count)
        lane->pass->prepare_burst(lane->self, &step->burst, tray->parcel.tray);
    }
}

static bool prepare(void *context, unsigned number) {
  const struct run *run = context;
  struct tray *tray = run->trays[number];
  bool is_first = !tray->rounds++, has_more = false;
  for (size_t i = 0; is_first && i < run->lane_count; i++)
    if (run->lanes[i].pass->prepare_parcel)
      run->lanes[i].pass->prepare_parcel(run->lanes[i].self, &tray->parcel);
  for (size_t feed = 0; feed < run->feed_count; feed++) {
    if (is_first)
      line_filter_begin(tray->filters[feed], &tray->parcel);
    line_filter_make_room(tray->filters[feed]);
    make_bursts(run, feed, tray);
    has_more |= !line_filter_is_done(tray->filters[feed]);
  }
  return has_more;
}

static void take_steps(const struct participant *lane, const struct line_filter *filter) {
  size_t count = 0;
  const struct burst_step *steps = line_filter_steps(filter, &count);
  for (const struct burst_step *step = steps; step < steps + count; step++) {
    if (step->burst.line_count)
      lane->pass->take_burst(lane->self, &step->burst);
    if (step->event && lane->pass->take_event)
      lane->pass->take_event(lane->self, step->event);
  }
}

static void take(void *context, unsigned number, unsigned tray_number) {
  struct run *run = context;
  const struct participant *lane = &run->lanes[number];
  const struct tray *tray = run->trays[tray_number];
  if (lane->pass->take_parcel && tray->rounds == 1 &&
      !lane->pass->take_parcel(lane->self, &tray->parcel))
    run->stopped = true;
  for (size_t feed = 0; feed < run->feed_count; feed++)
    if (run->feeds[feed].lanes >> number & 1)
      take_steps(lane, tray->filters[feed]);
}

void pass_run(struct supply supply, struct reading *reading, const struct participant *participants,
              size_t count) {
  struct run run = {
      .supply = supply, .reading = reading, .lanes = participants, .lane_count = count};
  for (size_t lane = 0; lane < count; lane++)
    if (participants[lane].pass->take_burst)
      join_feed(&run, lane);
  if (filter_has_focus(reading->filter))
    run.supply.focus = focus_new(reading->filter, reading->trace);
  pipeline_run(&(struct pipeline){reading->jobs, (unsigned)count, &run, fill, prepare, take});
  reading->accesses = run.supply.accesses;
  focus_free(run.supply.focus);
  for (size_t tray = 0; tray < PIPELINE_MOST_TRAYS; tray++) {
    for (size_t feed = 0; run.trays[tray] && feed < run.feed_count; feed++)
      line_filter_free(run.trays[tray]->filters[feed], memprof_trace_site_count(reading->trace));
    free(run.blocks[tray]);
  }
  for (size_t lane = 0; lane < count; lane++)
    if (participants[lane].pass->end)
      participants[lane].pass->end(participants[lane].self);
}
