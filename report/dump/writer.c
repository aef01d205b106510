/* Where a line depends on nothing before it, parcels are formatted on all cores. */
#include "report/dump/writer.h"

#include "report/cache/traffic.h"
#include "report/dump/picked.h"
#include "report/engine/pipeline.h"
#include "report/model/owners.h"
#include "report/util/diag.h"

#include <stdlib.h>

/* What would take more memory than this is left for the parcel's turn. */
enum { MOST_TEXT_BYTES = 2 << 20, MOST_BYTES_IN_BATCH = 1 << 18 };

struct draft {
  struct dump dump;
  struct buffer buffer;
  size_t batches; /* that it covers */
};

struct writer {
  bool succeeded;
  const struct writer_settings *settings;
  const struct format *format;
  struct dump *dump;
  struct objects objects;
  struct foresight foresight; /* of the trace being read */
  /* Of the pass under way. */
  struct traffic *traffic; /* or NULL */
  bool is_counting;
  struct owners owners;
  struct map to_come; /* by thread, for --last */
  struct draft *drafts;
  unsigned draft_count;
};

bool writer_settings_check(const struct writer_settings *settings, bool is_of_gpu) {
  const struct format *format = settings->format;
  if (is_of_gpu && (settings->columns.count || settings->prefetches))
    return diag_usage("--gpu takes neither --columns nor --prefetches");
  if (settings->columns.count && !format->has_columns)
    return diag_usage("--columns needs --format csv, arrow or parquet");
  if (format != &csv_format && (columns_have(&settings->columns, COLUMN_OP) ||
                                columns_have(&settings->columns, COLUMN_VALUE) ||
                                columns_have(&settings->columns, COLUMN_KIND)))
    return diag_usage("only csv has the columns op, value and kind; %s has write", format->name);
  if (settings->prefetches && format != &text_format && format != &csv_format &&
      format != &gem5_format)
    return diag_usage("--prefetches needs --format text, csv or gem5");
  if (settings->prefetches && settings->levels.count)
    return diag_usage(
        "--prefetches and --after-cache exclude each other: no prefetch is simulated");
  geometry_check_seed(&settings->levels);
  return true;
}

void dump_forget_trace(struct dump *dump) {
  for (size_t i = 0; i < dump->site_texts.count; i++)
    free(dump->site_texts.items[i]);
  free((void *)dump->site_texts.items);
  map_free(&dump->reached);
  *dump = (struct dump){.buffer = dump->buffer, .shared = dump->shared, .clock = dump->clock};
}

static void *create(const void *settings) {
  struct writer *writer = memory_zeroed(1, sizeof *writer);
  writer->succeeded = true;
  writer->settings = settings;
  writer->format = writer->settings->columns.count ? &picked_csv_format : writer->settings->format;
  writer->dump = writer->settings->dump;
  objects_init(&writer->objects);
  return writer;
}

static void destroy(void *self) {
  struct writer *writer = self;
  map_free(&writer->to_come);
  foresight_forget(&writer->foresight);
  objects_free(&writer->objects);
  free(writer);
}

static unsigned needs(const void *self) {
  const struct writer *writer = self;
  return columns_have(&writer->settings->columns, COLUMN_OBJECT) ? NEEDS_OWNERS : 0;
}

static void begin_pass(struct writer *writer, bool is_counting) {
  const struct geometry_levels *levels = &writer->settings->levels;
  writer->is_counting = is_counting;
  writer->traffic =
      traffic_new(levels->items, foresight_begin(&writer->foresight, levels), &writer->foresight);
}

static void begin_trace(struct writer *writer, const struct reading *reading) {
  const struct format *format = writer->format;
  struct dump *dump = writer->dump;
  dump_forget_trace(dump);
  dump->trace = reading->trace;
  dump->index = reading->index;
  dump->several = reading->trace_count > 1;
  dump->after_cache = writer->settings->levels.count > 0;
  dump->columns = &writer->settings->columns;
  writer->succeeded &= !format->begin || format->begin(dump, reading->source->name);
}

/* Counting first, and reading again, needs no memory for the accesses that --last keeps. The
 * rehearsals of a cache come before that, and have no traffic to count. */
static bool begin_counting(void *self, const struct reading *reading, struct burst_rules *rules) {
  (void)rules;
  struct writer *writer = self;
  if (!writer->foresight.known)
    begin_trace(writer, reading);
  foresight_begin(&writer->foresight, &writer->settings->levels);
  if (!writer->succeeded ||
      (writer->settings->last == UINT64_MAX && !writer->foresight.is_rehearsing))
    return false;
  map_free(&writer->to_come);
  begin_pass(writer, true);
  return true;
}

static void make_drafts(struct writer *writer, unsigned count) {
  writer->draft_count = count;
  writer->drafts = memory_zeroed(count, sizeof *writer->drafts);
  for (struct draft *draft = writer->drafts; draft < writer->drafts + count; draft++) {
    buffer_init(&draft->buffer, NULL);
    draft->dump = *writer->dump;
    draft->dump.buffer = &draft->buffer;
  }
}

static bool begin_writing(void *self, const struct reading *reading, struct burst_rules *rules) {
  (void)rules;
  struct writer *writer = self;
  struct buffer *buffer = writer->dump->buffer;
  if (!writer->succeeded)
    return false;
  if (!reading->index && writer->format->header)
    buffer->cursor = buffer_append(buffer, buffer->cursor, writer->format->header);
  begin_pass(writer, false);
  if (needs(writer)) {
    owners_init(&writer->owners, &writer->objects, reading->trace, reading->filter->depth);
    writer->dump->owners = &writer->owners;
  }
  if (reading->trays > 1 && !writer->traffic && !writer->to_come.count &&
      !writer->format->keeps_clock && !writer->dump->owners)
    make_drafts(writer, reading->trays);
  return true;
}

static bool is_modest(const struct memprof_batch *batch) {
  uint64_t bytes = 0;
  for (size_t i = 0; i < batch->count; i++)
    bytes += batch->accesses[i].size;
  return bytes <= MOST_BYTES_IN_BATCH;
}

/* Makes a batch of one row, if the batch's event is a prefetch that is to be written. */
static bool find_prefetch(const struct writer *writer, const struct memprof_batch *batch,
                          struct memprof_access *row, struct memprof_batch *own) {
  const struct memprof_event *event = batch->event;
  if (!writer->settings->prefetches || !event || event->kind != MEMPROF_PREFETCH)
    return false;
  *row = (struct memprof_access){event->address, 1, event->instruction, event->site, false};
  *own = (struct memprof_batch){
      .thread = batch->thread, .time = batch->time, .count = 1, .accesses = row};
  return true;
}

/* `to_come` is the number of the thread's rows from this batch on. Returns how many to leave out.
 */
static size_t count_early(const struct memprof_batch *batch, uint64_t *to_come, uint64_t last) {
  uint64_t early = *to_come > last ? *to_come - last : 0;
  *to_come -= batch->count;
  return early < batch->count ? early : batch->count;
}

/* With drafts, this changes nothing but the dump. */
static void take_rows(struct writer *writer, struct dump *dump, struct memprof_batch batch) {
  if (writer->is_counting) {
    *map_at(&writer->to_come, batch.thread) += batch.count;
    return;
  }
  size_t early = writer->to_come.count ? count_early(&batch, map_at(&writer->to_come, batch.thread),
                                                     writer->settings->last)
                                       : 0;
  batch.accesses += early;
  batch.count -= early;
  dump->transfers = writer->traffic ? traffic_transfers(writer->traffic) + early : NULL;
  writer->format->write(dump, &batch);
}

static void take_as_it_is(struct writer *writer, struct dump *dump,
                          const struct memprof_batch *batch) {
  struct memprof_access row;
  struct memprof_batch prefetch;
  take_rows(writer, dump, *batch);
  dump->is_prefetch = find_prefetch(writer, batch, &row, &prefetch);
  if (dump->is_prefetch)
    take_rows(writer, dump, prefetch);
  dump->is_prefetch = false;
}

static void take_through_cache(struct writer *writer, const struct memprof_batch *batch) {
  traffic_feed(writer->traffic, batch);
  while (!writer->dump->buffer->failed && (batch = traffic_take(writer->traffic))) {
    writer->dump->is_of_ranges = traffic_is_of_ranges(writer->traffic);
    take_rows(writer, writer->dump, *batch);
  }
}

static void prepare_parcel(void *self, const struct parcel *parcel) {
  struct writer *writer = self;
  if (!writer->draft_count)
    return;
  struct draft *draft = &writer->drafts[parcel->tray];
  const struct memprof_batch *batch = parcel->batches, *end = batch + parcel->batch_count;
  for (; batch < end && draft->buffer.cursor - draft->buffer.bytes < MOST_TEXT_BYTES &&
         is_modest(batch);
       batch++)
    take_as_it_is(writer, &draft->dump, batch);
  draft->batches = (size_t)(batch - parcel->batches);
}

static bool take_parcel(void *self, const struct parcel *parcel) {
  struct writer *writer = self;
  struct buffer *buffer = writer->dump->buffer;
  const struct memprof_batch *batch = parcel->batches;
  if (writer->draft_count) {
    buffer_take_over(buffer, &writer->drafts[parcel->tray].buffer);
    batch += writer->drafts[parcel->tray].batches;
  }
  for (; batch < parcel->batches + parcel->batch_count && !buffer->failed; batch++) {
    if (writer->traffic)
      take_through_cache(writer, batch);
    else
      take_as_it_is(writer, writer->dump, batch);
    if (writer->dump->owners)
      owners_follow(&writer->owners, batch);
  }
  return !buffer->failed;
}

static void end_pass(void *self) {
  struct writer *writer = self;
  traffic_free(writer->traffic);
  if (writer->dump->owners)
    owners_free(&writer->owners);
  writer->dump->owners = NULL;
  for (; writer->draft_count; writer->draft_count--) {
    dump_forget_trace(&writer->drafts[writer->draft_count - 1].dump);
    buffer_free(&writer->drafts[writer->draft_count - 1].buffer);
  }
  free(writer->drafts);
  writer->drafts = NULL;
  writer->succeeded &= !writer->dump->buffer->failed;
}

static bool repeats(void *self, struct memprof_error *error) {
  return foresight_learn(&((struct writer *)self)->foresight, error);
}

static void end_trace(void *self, const struct reading *reading) {
  foresight_forget(&((struct writer *)self)->foresight);
  if (memprof_gpu_is_used(reading->trace))
    diag_warn("%s: these are the host's accesses; dump --gpu gives those of the kernels",
              reading->source->name);
}

static bool gives_up(const void *self) {
  return !((const struct writer *)self)->succeeded;
}

const struct analysis writer_analysis = {
    .create = create,
    .destroy = destroy,
    .needs = needs,
    .passes =
        {{.begin = begin_counting, .take_parcel = take_parcel, .end = end_pass, .repeats = repeats},
         {.begin = begin_writing,
          .prepare_parcel = prepare_parcel,
          .take_parcel = take_parcel,
          .end = end_pass,
          .repeats = repeats}},
    .end_trace = end_trace,
    .gives_up = gives_up,
};
