#include "report/dump/columns.h"

#include "report/util/diag.h"
#include "report/util/memory.h"
#include "report/util/option.h"

#include <stdlib.h>
#include <string.h>

const char *const column_names[COLUMN_COUNT + 1] = {
    "thread", "op",    "address", "size",   "function",     "file",
    "line",   "space", "operand", "trace",  "value",        "instruction",
    "time",   "site",  "write",   "object", "non_temporal", "kind"};

bool columns_have(const struct columns *columns, enum column column) {
  for (unsigned i = 0; i < columns->count; i++)
    if (columns->items[i] == column)
      return true;
  return false;
}

static bool add_column(const char *name, const char *text, struct columns *columns) {
  int column = option_choose(name, text, column_names);
  if (column < 0)
    return false;
  if (columns_have(columns, (enum column)column))
    return diag_usage("--%s names %s twice", name, column_names[column]);
  columns->items[columns->count++] = (enum column)column;
  return true;
}

bool columns_option(const char *name, const char *text, void *field) {
  char *copy = memory_printf("%s", text), *rest = copy;
  bool added = true;
  while (added && rest)
    added = add_column(name, strsep(&rest, ","), field);
  free(copy);
  return added;
}
