/* Lets a tally's work be thrown away at any instruction, as that of a drainer that is killed.
 *
 * Marking a byte twice does no harm, but counting an access twice does. So a tally that keeps a log
 * marks the shadow as usual, and only notes what it would count. Another tally replays the log. */
#ifndef MP_TRACE_STATS_TALLY_LOG_H
#define MP_TRACE_STATS_TALLY_LOG_H

#include "trace/stats/nest_cache.h"

struct mp_tally_log {
  struct mp_share totals;
  struct mp_nest_log nests;
  struct mp_read_log reads;
};

/* A tally that has once kept a log must always keep one, and adds no counts to a summary. */
void mp_tally_open_log(struct mp_tally *tally, struct mp_tally_log *log);

/* Returns false if the log has run out of room, and so must not be replayed. */
bool mp_tally_close_log(struct mp_tally *tally, struct mp_tally_log *log);

void mp_tally_replay(struct mp_tally *tally, const struct mp_tally_log *log);

#endif
