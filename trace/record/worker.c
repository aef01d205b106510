#include "trace/record/worker.h"

#include <string.h>

/* The owner does less than half of a full ring, so that a drainer which does the rest meanwhile
 * still has work when the owner goes back to the program. */
enum { OWNERS_JOBS = MP_RING_BUFFERS * 2 / 5, LEFT_TO_OTHERS = MP_RING_BUFFERS / 3 };

struct worker {
  struct mp_queue *queue;
  struct mp_encoder *encoder;
  unsigned number;
};

static void drain(struct worker worker, struct mp_result *result) {
  struct mp_encoder *encoder = worker.encoder;
  result->chunk = encoder->chunk;
  result->offset = encoder->staged;
  result->has_log = encoder->tally && worker.number != MP_OWNER;
  if (result->has_log)
    mp_tally_open_log(encoder->tally, &result->log);
  mp_encoder_drain(encoder, &(struct mp_window){0}, MP_DRAIN_TRACE | MP_DRAIN_STATISTICS,
                   encoder->staging);
  result->is_counted = !result->has_log || mp_tally_close_log(encoder->tally, &result->log);
  result->size = encoder->staged - result->offset;
  result->outline = encoder->outline;
  memcpy(result->row_group, encoder->staging + result->offset, result->size);
}

/* Returns whether the chunk may go on. */
static bool do_job(struct worker worker, uint64_t number, bool goes_on) {
  struct mp_encoder *encoder = worker.encoder;
  const struct mp_job *job = mp_queue_job(worker.queue, number);
  struct mp_result *result = mp_queue_result(worker.queue, number);
  if (!goes_on || !job->follows)
    mp_encoder_begin_chunk(encoder);
  const uint64_t *rows = mp_ring_buffer(worker.queue->ring, number);
  result->is_whole =
      mp_index_scan(&encoder->index, rows, 0, job->words) == job->words && encoder->index.row_count;
  result->compressed = 0;
  if (!result->is_whole)
    return false;
  drain(worker, result);
  encoder->chunk_words += job->words;
  return !mp_encoder_is_chunk_due(encoder);
}

static void compress(struct worker worker, struct mp_result *result) {
  struct mp_encoder *encoder = worker.encoder;
  if (result->is_whole && encoder->staged)
    result->compressed =
        mp_compress(encoder->compressor, encoder->staging, encoder->staged, &result->body);
}

static void expect(struct worker worker, uint64_t number) {
  if (worker.number != MP_OWNER)
    atomic_store(&worker.queue->expected[worker.number], number);
}

/* Does a job that it has claimed, and those that follow in the same chunk. The next is claimed
 * before this one is finished, since the last of a chunk must come with the chunk compressed. */
static void do_jobs(struct worker worker, uint64_t number, bool goes_on) {
  for (bool has_job = true; has_job; number++) {
    expect(worker, number + 1);
    goes_on = do_job(worker, number, goes_on);
    bool is_next_posted = atomic_load(&worker.queue->posted) > number;
    has_job = goes_on && mp_queue_claim(worker.queue, number + 1, worker.number);
    if (!goes_on || (is_next_posted && !has_job)) {
      compress(worker, mp_queue_result(worker.queue, number));
      worker.encoder->chunk = 0;
    }
    mp_queue_finish(worker.queue, number, worker.number);
  }
}

static bool is_left_to_another(struct worker worker, uint64_t number) {
  for (unsigned other = 0; other < MP_QUEUE_DRAINERS; other++) {
    uint64_t expected = atomic_load(&worker.queue->expected[other]);
    if (other != worker.number && expected && number - expected < LEFT_TO_OTHERS)
      return true;
  }
  return false;
}

static uint64_t oldest_possible(uint64_t posted) {
  return posted > MP_RING_BUFFERS ? posted - MP_RING_BUFFERS : 1;
}

bool mp_work_as_drainer(struct mp_queue *queue, unsigned drainer, struct mp_encoder *encoder) {
  const struct worker worker = {queue, encoder, drainer};
  uint64_t posted = atomic_load(&queue->posted), expected = atomic_load(&queue->expected[drainer]);
  if (expected && mp_queue_claim(queue, expected, drainer)) {
    do_jobs(worker, expected, encoder->chunk);
    return true;
  }
  if (expected > posted)
    return false;
  expect(worker, 0);
  for (uint64_t number = oldest_possible(posted); number <= posted; number++)
    if (!is_left_to_another(worker, number) && mp_queue_claim(queue, number, drainer)) {
      do_jobs(worker, number, false);
      return true;
    }
  return false;
}

bool mp_work_as_owner(struct mp_queue *queue, struct mp_encoder *encoder) {
  uint64_t last = atomic_load(&queue->posted), oldest = oldest_possible(last);
  while (last >= oldest && !mp_queue_is_waiting(queue, last))
    last--;
  if (last < oldest)
    return false;
  uint64_t first = last;
  while (first > oldest && last - first + 1 < OWNERS_JOBS && mp_queue_is_waiting(queue, first - 1))
    first--;
  if (mp_queue_claim(queue, first, MP_OWNER))
    do_jobs((struct worker){queue, encoder, MP_OWNER}, first, false);
  return true;
}
