/* The report's code prints its complaints, and ends the program when memory runs out. In the
 * library, both become an error of the call that runs it. */
#ifndef MP_LIBRARY_GUARD_H
#define MP_LIBRARY_GUARD_H

#include <memprof/trace.h>

/* Runs `work`, and returns whether it has left `error` clear. diag_usage gives MEMPROF_INVALID,
 * diag_fail MEMPROF_UNREADABLE, and warnings are dropped. After MEMPROF_NO_MEMORY, what `work` was
 * changing may only be freed. */
bool guard_run(void (*work)(void *context), void *context, struct memprof_error *error);

/* From within `work`: has its warnings told after all. */
void guard_listen(void (*listener)(void *context, const char *warning), void *context);

/* Returns false. */
__attribute__((format(printf, 3, 4))) bool
guard_refuse(struct memprof_error *error, enum memprof_status status, const char *format, ...);

#endif
