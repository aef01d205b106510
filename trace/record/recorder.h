/* Drains one thread's rows into the statistics and the trace, and keeps its slot readable at every
 * moment. One thread at a time uses a recorder, and no signal handler may enter it meanwhile.
 * Nothing here calls malloc or takes a lock; errno may change. */
#ifndef MP_TRACE_RECORD_RECORDER_H
#define MP_TRACE_RECORD_RECORDER_H

#include "trace/format/chunk.h"
#include "trace/record/recording.h"

/* Others than trace/record/ read `rows` and `queue`, and clear `is_spoilt`. */
struct mp_recorder {
  uint64_t *rows;         /* the buffer that is being filled */
  struct mp_queue *queue; /* NULL while that is the slot's own */
  bool is_spoilt;         /* a queued buffer had rows after one that made no sense */
  bool refused;           /* the sink has failed */
  bool follows;           /* nothing has been taken since a buffer was queued */
  uint32_t clean_words;   /* at the buffer's start, that nobody has written since it was zeroed */
  uint32_t numbered_end;  /* in words; at most the place's row if none have been numbered */
  struct mp_recording *recording;
  struct mp_slot *slot;
  struct mp_slot_state state; /* ahead of the slot's until it is committed */
  uint64_t chunk;             /* that is being staged, as in struct mp_encoder; 0 for none */
  struct mp_outline outline;  /* of what this recorder has staged; a side file does not keep it */
  struct mp_encoder *encoder; /* the last that it borrowed, */
  uint64_t encoders_chunk;    /* and the chunk that this had then */
};

/* Returns NULL if there is no memory. A recorder and its slot can serve one thread after another.
 * The recording must outlive it, and its encoders are freed apart. */
struct mp_recorder *mp_recorder_new(struct mp_recording *recording, struct mp_slot *slot);
void mp_recorder_free(struct mp_recorder *recorder);

/* Begins a thread, in a slot that is new, or was flushed and restarted. */
void mp_recorder_begin(struct mp_recorder *recorder, uint32_t thread);

/* Takes all queued buffers, and then the rows that have not been taken, up to `end` or a zero
 * header. Their thread may be adding to the last one meanwhile. Returns where the next take begins:
 * if `open`, that is the last row again, for the nodes that it has yet to run. A row that makes no
 * sense ends the take, and is counted as a loss, like the accesses that the sink refuses. */
struct mp_place mp_recorder_take(struct mp_recorder *recorder, const uint64_t *end, bool open);

/* The last row before `end` or a zero header, or NULL if all have been taken whole. Those before
 * it are finished, even while their thread runs; a take that overtook it could not know that. */
uint64_t *mp_recorder_last_row(const struct mp_recorder *recorder, const uint64_t *end);

/* Zeroes the rows before `end`, taken or not, so that the buffer fills from its start again. */
void mp_recorder_restart(struct mp_recorder *recorder, const uint64_t *end);

/* After a restart: goes back to a place, once the caller has put its rows back. */
void mp_recorder_resume(struct mp_recorder *recorder, struct mp_place place);

/* Under a skip or a limit: gives the accesses before `end` their numbers now, not when they are
 * taken. No row may be open. Returns whether the last of them is recorded. */
bool mp_recorder_number(struct mp_recorder *recorder, const uint64_t *end);

/* Writes what has been taken and is still staged. */
void mp_recorder_flush(struct mp_recorder *recorder);

/* While the buffer is empty: goes on in the queue's zeroed ring, in the buffer of that number. */
void mp_recorder_use_queue(struct mp_recorder *recorder, struct mp_queue *queue, uint64_t buffer);

/* Notes where the side file has the ring, or 0 if it does not. */
void mp_recorder_place_ring(struct mp_recorder *recorder, uint64_t offset);

enum mp_handover {
  MP_HANDED_OVER,
  MP_HANDED_OVER_LATE, /* after the thread had to do some jobs itself */
  MP_NOT_HANDED_OVER   /* no drainer comes to the oldest job, or one does not let go of it */
};

/* Queues a full buffer of which nothing has been taken, and turns to the next, which is empty. If
 * it cannot, the buffer stays, and the caller must take it. Not under a skip or a limit. */
enum mp_handover mp_recorder_hand_over(struct mp_recorder *recorder, const uint64_t *end);

static inline bool mp_recorder_is_untaken(const struct mp_recorder *recorder) {
  return !recorder->state.place.row && !recorder->state.place.done;
}

#endif
