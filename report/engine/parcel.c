#include "report/engine/parcel.h"

#include <string.h>

static const char *keep_text(struct parcel *parcel, const char *text) {
  if (!*text)
    return "";
  size_t size = strlen(text) + 1;
  char *kept = memcpy(parcel->texts + parcel->text_bytes, text, size);
  parcel->text_bytes += size;
  return kept;
}

/* Returns false at the end of the input. */
static bool add_batch(struct parcel *parcel, struct supply *supply) {
  struct memprof_access *accesses = parcel->accesses + parcel->access_count;
  uint32_t *call_paths = parcel->call_paths + parcel->access_count;
  const struct memprof_batch *batch =
      input_next(supply->input, accesses, supply->has_call_paths ? call_paths : NULL);
  if (!batch)
    return false;
  struct parcel_event *event = &parcel->events[parcel->batch_count];
  struct memprof_batch *kept = &parcel->batches[parcel->batch_count++];
  *kept = *batch;
  supply->accesses += batch->count;
  if (supply->focus && focus_apply(supply->focus, kept, accesses, call_paths, supply->hidden))
    input_note_shown(supply->input);
  if (supply->stand_ins)
    stand_ins_put(supply->stand_ins, accesses, call_paths, kept->count);
  parcel->access_count += kept->count;
  if (kept->value)
    kept->value = keep_text(parcel, batch->value);
  if (kept->event) {
    *event = (struct parcel_event){*batch->event, supply->accesses};
    event->event.text = keep_text(parcel, batch->event->text);
    kept->event = &event->event;
  }
  return true;
}

static bool has_room(const struct parcel *parcel) {
  return parcel->access_count <= PARCEL_ACCESSES && parcel->batch_count < PARCEL_BATCHES &&
         parcel->text_bytes <= MP_BATCH_TEXT_MAX;
}

bool parcel_fill(struct parcel *parcel, struct supply *supply) {
  parcel->batch_count = parcel->access_count = parcel->text_bytes = 0;
  while (has_room(parcel) && add_batch(parcel, supply))
    continue;
  return parcel->batch_count;
}
