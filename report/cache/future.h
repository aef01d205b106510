/* When each line that one cache is asked for will be asked for again. The requests are first noted
 * in a temporary file, eight bytes each. Going through it backwards then replaces each by the place
 * of its line's next one, which takes memory for the distinct lines alone. */
#ifndef MP_REPORT_CACHE_FUTURE_H
#define MP_REPORT_CACHE_FUTURE_H

#include "report/util/memory.h"

#include <memprof/trace.h>

/* Any number of futures can share one. Zeroed, it is empty. After a failure, all is "never". */
struct future_file {
  bool is_open;
  int descriptor;
  uint64_t blocks;
  struct memprof_error error;
};

void future_file_close(struct future_file *file);

enum { FUTURE_BLOCK = 1 << 13 };

/* What a resolved record holds, unless it is FUTURE_FIRST_PLACE plus a place. */
enum { FUTURE_NO_REQUEST, FUTURE_NEVER, FUTURE_FIRST_PLACE };

struct future {
  struct future_file *file;
  bool is_known;
  ARRAY(uint64_t) blocks; /* their numbers in the file */
  size_t next_block, at;
  uint64_t records[FUTURE_BLOCK];
};

struct future *future_new(struct future_file *file);
void future_free(struct future *future);

/* Until it is known: the line is asked for; it is lost, so that to have kept it was of no use. */
void future_note_request(struct future *future, uint64_t line);
void future_note_loss(struct future *future, uint64_t line);

/* Makes it known. */
void future_resolve(struct future *future);

/* Then, any number of times: goes to the first request; takes one. A later use gives more. */
void future_rewind(struct future *future);
uint64_t future_next_use(struct future *future);

#endif
