/* Defines what report/util/diag.c does, so that the linker leaves that file out. */
#include "library/guard.h"

#include "report/util/diag.h"
#include "report/util/memory.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

enum { WARNING_BYTES = 1024 };

struct guard {
  struct memprof_error *error;
  void (*listener)(void *context, const char *warning);
  void *context;
  jmp_buf way_out;
};

static _Thread_local struct guard *innermost;

__attribute__((format(printf, 3, 0))) static void set(struct memprof_error *error,
                                                      enum memprof_status status,
                                                      const char *format, va_list arguments) {
  error->status = status;
  vsnprintf(error->message, sizeof error->message, format, arguments);
}

bool guard_refuse(struct memprof_error *error, enum memprof_status status, const char *format,
                  ...) {
  va_list arguments;
  va_start(arguments, format);
  set(error, status, format, arguments);
  va_end(arguments);
  return false;
}

bool diag_fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  set(innermost->error, MEMPROF_UNREADABLE, format, arguments);
  va_end(arguments);
  return false;
}

bool diag_usage(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  set(innermost->error, MEMPROF_INVALID, format, arguments);
  va_end(arguments);
  return false;
}

void diag_warn(const char *format, ...) {
  char warning[WARNING_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(warning, sizeof warning, format, arguments);
  va_end(arguments);
  if (innermost->listener)
    innermost->listener(innermost->context, warning);
}

void guard_listen(void (*listener)(void *context, const char *warning), void *context) {
  innermost->listener = listener;
  innermost->context = context;
}

static void leave(void) {
  guard_refuse(innermost->error, MEMPROF_NO_MEMORY, "out of memory");
  _longjmp(innermost->way_out, 1);
}

__attribute__((constructor)) static void catch_exhaustion(void) {
  memory_on_exhaustion(leave);
}

bool guard_run(void (*work)(void *context), void *context, struct memprof_error *error) {
  struct guard guard, *const outer = innermost;
  guard.error = error;
  guard.listener = NULL;
  error->status = MEMPROF_OK;
  innermost = &guard;
  if (!_setjmp(guard.way_out))
    work(context);
  innermost = outer;
  return !error->status;
}
