/* One thread's full buffers, on their way through drainers.
 *
 * The thread, the queue's owner, posts a job for each buffer. A worker claims it, and leaves a
 * result that changes nothing until the owner collects it: the owner alone counts, stages and
 * writes. So the owner can take any job back at any moment, and a worker may stop or die at any
 * instruction. Jobs are numbered as their buffers are, from 1. */
#ifndef MP_TRACE_RECORD_QUEUE_H
#define MP_TRACE_RECORD_QUEUE_H

#include "trace/record/compressor.h"
#include "trace/stats/tally_log.h"

/* The owner is a worker too, whenever the drainers are behind. */
enum { MP_QUEUE_DRAINERS = 4, MP_OWNER = MP_QUEUE_DRAINERS };

struct mp_result {
  bool is_whole;   /* false if a row made no sense; the rest is then unset */
  bool is_counted; /* by the owner, or in the log */
  bool has_log;
  uint64_t chunk;            /* as in struct mp_encoder */
  uint64_t offset;           /* of the row group in that chunk */
  uint64_t size;             /* of the row group */
  size_t compressed;         /* the size of the chunk's frame if it ends here, or 0 */
  struct mp_outline outline; /* of that chunk, up to here */
  struct mp_tally_log log;
  uint8_t row_group[MP_ROW_GROUPS_BYTES_MAX];
  struct mp_compressed body;
};

struct mp_job {
  _Alignas(64) _Atomic uint64_t state;
  uint32_t words;
  bool follows; /* nothing has been drained between the job before and this one */
};

/* Zeroed at first, but for the ring. */
struct mp_queue {
  struct mp_ring *ring;
  _Atomic uint64_t posted;                      /* the newest job */
  _Atomic uint64_t expected[MP_QUEUE_DRAINERS]; /* the job that would go on with each one's chunk */
  struct mp_job jobs[MP_RING_BUFFERS];
  struct mp_result results[MP_RING_BUFFERS];
};

static inline struct mp_job *mp_queue_job(struct mp_queue *queue, uint64_t number) {
  return &queue->jobs[number % MP_RING_BUFFERS];
}

static inline struct mp_result *mp_queue_result(struct mp_queue *queue, uint64_t number) {
  return &queue->results[number % MP_RING_BUFFERS];
}

/* For the owner. A job that is taken back keeps its buffer and its result out of use, until the
 * worker has let go of it. */
void mp_queue_post(struct mp_queue *queue, uint64_t number, uint32_t words, bool follows);
bool mp_queue_is_waiting(struct mp_queue *queue, uint64_t number);
bool mp_queue_is_done(struct mp_queue *queue, uint64_t number);
bool mp_queue_is_held(struct mp_queue *queue, uint64_t number);

/* Ends a job, however far it has come. Returns whether it has a result. */
bool mp_queue_take_back(struct mp_queue *queue, uint64_t number);

/* For workers. */
bool mp_queue_claim(struct mp_queue *queue, uint64_t number, unsigned worker);
void mp_queue_finish(struct mp_queue *queue, uint64_t number, unsigned worker);

/* Lets go of all that a drainer held when it died. */
void mp_queue_release(struct mp_queue *queue, unsigned worker);

/* In the child of a fork: forgets all jobs. */
void mp_queue_clear(struct mp_queue *queue);

#endif
