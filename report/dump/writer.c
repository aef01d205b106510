/* Where a line depends on nothing before it, parcels are formatted on all cores. */
#include "report/dump/writer.h"

#include "report/cache/traffic.h"
#include "report/engine/pipeline.h"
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
  struct dump *dump;
  struct foresight foresight; /* of the trace being read */
  /* Of the pass under way. */
  struct traffic *traffic; /* or NULL */
  bool is_counting;
  struct map to_come; /* by thread, for --last */
  struct draft *drafts;
  unsigned draft_count;
};

void dump_forget_trace(struct dump *dump) {
  for (size_t i = 0; i < dump->site_texts.count; i++)
    free(dump->site_texts.items[i]);
  free((void *)dump->site_texts.items);
  map_free(&dump->reached);
  *dump = (struct dump){.buffer = dump->buffer, .clock = dump->clock};
}

static void *create(const void *settings) {
  struct writer *writer = memory_zeroed(1, sizeof *writer);
  writer->succeeded = true;
  writer->settings = settings;
  writer->dump = writer->settings->dump;
  return writer;
}

static void destroy(void *self) {
  map_free(&((struct writer *)self)->to_come);
  foresight_forget(&((struct writer *)self)->foresight);
  free(self);
}

static void begin_pass(struct writer *writer, bool is_counting) {
  const struct geometry_levels *levels = &writer->settings->levels;
  writer->is_counting = is_counting;
  writer->traffic =
      traffic_new(levels->items, foresight_begin(&writer->foresight, levels), &writer->foresight);
}

static void begin_trace(struct writer *writer, const struct reading *reading) {
  const struct format *format = writer->settings->format;
  struct dump *dump = writer->dump;
  dump_forget_trace(dump);
  dump->trace = reading->trace;
  dump->index = reading->index;
  dump->several = reading->trace_count > 1;
  dump->after_cache = writer->settings->levels.count > 0;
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

static bool begin_writing(void *self, const struct reading *reading, struct burst_rules *rules) {
  (void)rules;
  struct writer *writer = self;
  const struct writer_settings *settings = writer->settings;
  struct buffer *buffer = writer->dump->buffer;
  if (!writer->succeeded)
    return false;
  if (!reading->index && settings->format->header)
    buffer->cursor = buffer_append(buffer, buffer->cursor, settings->format->header);
  begin_pass(writer, false);
  if (reading->trays == 1 || writer->traffic || writer->to_come.count ||
      settings->format->keeps_clock)
    return true;
  writer->draft_count = reading->trays;
  writer->drafts = memory_zeroed(reading->trays, sizeof *writer->drafts);
  for (struct draft *draft = writer->drafts; draft < writer->drafts + reading->trays; draft++) {
    buffer_init(&draft->buffer, NULL);
    draft->dump = *writer->dump;
    draft->dump.buffer = &draft->buffer;
  }
  return true;
}

static bool is_modest(const struct memprof_batch *batch) {
  uint64_t bytes = 0;
  for (size_t i = 0; i < batch->count; i++)
    bytes += batch->accesses[i].size;
  return bytes <= MOST_BYTES_IN_BATCH;
}

static void prepare_parcel(void *self, const struct parcel *parcel) {
  const struct writer *writer = self;
  if (!writer->draft_count)
    return;
  struct draft *draft = &writer->drafts[parcel->tray];
  const struct memprof_batch *batch = parcel->batches, *end = batch + parcel->batch_count;
  for (; batch < end && draft->buffer.cursor - draft->buffer.bytes < MOST_TEXT_BYTES &&
         is_modest(batch);
       batch++)
    writer->settings->format->write(&draft->dump, batch);
  draft->batches = (size_t)(batch - parcel->batches);
}

/* `to_come` is the number of the thread's accesses from this batch on. */
static struct memprof_batch keep_last(struct memprof_batch batch, uint64_t *to_come,
                                      uint64_t last) {
  uint64_t early = *to_come > last ? *to_come - last : 0;
  size_t dropped = early < batch.count ? early : batch.count;
  *to_come -= batch.count;
  batch.accesses += dropped;
  batch.count -= dropped;
  return batch;
}

static void take_batch(struct writer *writer, const struct memprof_batch *batch) {
  if (writer->is_counting) {
    *map_at(&writer->to_come, batch->thread) += batch->count;
    return;
  }
  struct memprof_batch kept =
      writer->to_come.count
          ? keep_last(*batch, map_at(&writer->to_come, batch->thread), writer->settings->last)
          : *batch;
  writer->settings->format->write(writer->dump, &kept);
}

static bool take_parcel(void *self, const struct parcel *parcel) {
  struct writer *writer = self;
  struct buffer *buffer = writer->dump->buffer;
  const struct memprof_batch *batch = parcel->batches, *behind = NULL;
  if (writer->draft_count) {
    buffer_take_over(buffer, &writer->drafts[parcel->tray].buffer);
    batch += writer->drafts[parcel->tray].batches;
  }
  for (; batch < parcel->batches + parcel->batch_count && !buffer->failed; batch++) {
    if (!writer->traffic) {
      take_batch(writer, batch);
      continue;
    }
    traffic_feed(writer->traffic, batch);
    while (!buffer->failed && (behind = traffic_take(writer->traffic))) {
      writer->dump->is_of_ranges = traffic_is_of_ranges(writer->traffic);
      take_batch(writer, behind);
    }
  }
  return !buffer->failed;
}

static void end_pass(void *self) {
  struct writer *writer = self;
  traffic_free(writer->traffic);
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
