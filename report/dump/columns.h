/* The columns that a table of accesses can have, and the option that picks some. */
#ifndef MP_REPORT_DUMP_COLUMNS_H
#define MP_REPORT_DUMP_COLUMNS_H

#include <stdbool.h>

enum column {
  /* Those that csv has unless others are picked, in its order. */
  COLUMN_THREAD,
  COLUMN_OP,
  COLUMN_ADDRESS,
  COLUMN_SIZE,
  COLUMN_FUNCTION,
  COLUMN_FILE,
  COLUMN_LINE,
  COLUMN_SPACE,
  COLUMN_OPERAND,
  COLUMN_TRACE,
  COLUMN_VALUE,
  /* The others. */
  COLUMN_INSTRUCTION,
  COLUMN_TIME,
  COLUMN_SITE,
  COLUMN_WRITE,
  COLUMN_OBJECT,
  COLUMN_NON_TEMPORAL,
  COLUMN_KIND,
  COLUMN_COUNT
};

/* Ends with NULL. */
extern const char *const column_names[COLUMN_COUNT + 1];

/* In the user's order, each at most once. */
struct columns {
  enum column items[COLUMN_COUNT];
  unsigned count; /* 0 if none were picked */
};

/* A `parse` function for an option_spec: adds names that commas separate. */
bool columns_option(const char *name, const char *text, void *field);

bool columns_have(const struct columns *columns, enum column column);

#endif
