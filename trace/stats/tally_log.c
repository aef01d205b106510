#include "trace/stats/tally_log.h"

#include "trace/stats/run_cache.h"

void mp_tally_open_log(struct mp_tally *tally, struct mp_tally_log *log) {
  log->reads.count = log->nests.count = 0;
  tally->counters.log = &log->reads;
  atomic_signal_fence(memory_order_seq_cst);
  tally->totals = (struct mp_share){0};
}

bool mp_tally_close_log(struct mp_tally *tally, struct mp_tally_log *log) {
  mp_nest_cache_count(tally, &log->nests);
  mp_run_cache_count(tally);
  log->totals = tally->totals;
  return log->reads.count <= MP_LOGGED_READS_MAX;
}

void mp_tally_replay(struct mp_tally *tally, const struct mp_tally_log *log) {
  mp_share_add(&tally->totals, &log->totals, 1);
  for (uint64_t i = 0; i < log->nests.count; i++)
    mp_nest_cache_add(tally, log->nests.items[i]);
  for (uint64_t i = 0; i < log->reads.count; i++)
    mp_counters_add(&tally->counters, &tally->handle, &log->reads.items[i].run,
                    log->reads.items[i].times);
}
