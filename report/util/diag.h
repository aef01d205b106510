/* Messages on standard error, and the exit status that follows from them. Any thread may call
 * these. Each message is one line, and control codes in its arguments are made harmless. */
#ifndef MP_REPORT_UTIL_DIAG_H
#define MP_REPORT_UTIL_DIAG_H

#include <stdbool.h>

enum diag_status { DIAG_DONE, DIAG_FAILED, DIAG_USAGE };

#define DIAG_FORMAT __attribute__((format(printf, 1, 2)))

/* The first two return false, for `return diag_fail(...)`. */
DIAG_FORMAT bool diag_fail(const char *format, ...);  /* status 1 */
DIAG_FORMAT bool diag_usage(const char *format, ...); /* status 2 */
DIAG_FORMAT void diag_warn(const char *format, ...);

/* One of the first few dozen warnings so far, or NULL. No other thread may be warning. */
const char *diag_warning(unsigned index);

/* Shows a line that the next one, or any message, replaces. An empty line only erases. */
void diag_transient(const char *line);

/* For a cause that has already been named. */
void diag_set_status(enum diag_status outcome);

enum diag_status diag_status(void);

#endif
