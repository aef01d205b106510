#include "report/util/diag.h"

#include "report/util/text.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { KEPT_WARNINGS = 32 };

static _Atomic enum diag_status status;

/* Guarded by the lock of stderr. */
static bool transient_shown;
static char *warnings[KEPT_WARNINGS];
static unsigned warning_count;

void diag_transient(const char *line) {
  flockfile(stderr);
  if (transient_shown || *line)
    fprintf(stderr, "\r%s\033[K", line);
  transient_shown = *line;
  funlockfile(stderr);
}

__attribute__((format(printf, 2, 0))) static void say(enum diag_status outcome, const char *format,
                                                      va_list arguments) {
  char message[8192];
  vsnprintf(message, sizeof message, format, arguments);
  char *safe = text_safe(message);
  flockfile(stderr);
  diag_transient("");
  fprintf(stderr, "memprof-report: %s%s\n", outcome == DIAG_DONE ? "warning: " : "", safe);
  if (outcome > status)
    status = outcome;
  if (outcome == DIAG_DONE && warning_count < KEPT_WARNINGS)
    warnings[warning_count++] = safe;
  else
    free(safe);
  funlockfile(stderr);
}

bool diag_fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(DIAG_FAILED, format, arguments);
  va_end(arguments);
  return false;
}

bool diag_usage(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(DIAG_USAGE, format, arguments);
  va_end(arguments);
  return false;
}

void diag_warn(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(DIAG_DONE, format, arguments);
  va_end(arguments);
}

const char *diag_warning(unsigned index) {
  return index < warning_count ? warnings[index] : NULL;
}

void diag_set_status(enum diag_status outcome) {
  status = outcome;
}

enum diag_status diag_status(void) {
  return status;
}
