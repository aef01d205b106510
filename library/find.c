/* The traces that a name stands for. */
#include "library/guard.h"
#include "report/input/runs.h"

#include <memprof/select.h>

struct search {
  const char *name;
  memprof_text_taker *take_warning;
  void *context;
  struct sources sources;
};

static void find(void *context) {
  struct search *search = context;
  guard_listen(search->take_warning, search->context);
  if (sources_add(&search->sources, search->name, false))
    runs_drop_earlier(&search->sources, 0);
}

bool memprof_find_traces(const char *name, memprof_text_taker *take_path,
                         memprof_text_taker *take_warning, void *context,
                         struct memprof_error *error) {
  struct search search = {name, take_warning, context, {0}};
  bool found = guard_run(find, &search, error);
  for (size_t i = 0; found && i < search.sources.count; i++)
    take_path(context, search.sources.items[i].path);
  sources_free(&search.sources);
  return found;
}
