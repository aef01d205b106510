/* Decodes and verifies every chunk of every trace, whatever becomes of the others. */
#include "report/analysis/summary.h"
#include "report/output/result.h"
#include "report/util/diag.h"
#include "report/util/text.h"
#include "report/views/view.h"

static json_object *describe(const struct request *request, const void *typed) {
  const struct sources *sources = request->sources;
  const struct trace_summary *next = ((const struct summary_result *)typed)->traces.items;
  json_object *result = result_new();
  json_object *rows = result_add_array(result, "traces");
  for (const struct source *source = sources->items; source < sources->items + sources->count;
       source++) {
    json_object *row = result_add_object(rows, NULL);
    result_add_text(row, "trace", source->name);
    result_add_bool(row, "readable", source->read);
    result_add_bool(row, "complete", source->complete);
    if (source->read) {
      result_add_count(row, "accesses", next->counts.reads + next->counts.writes);
      next++;
    }
    if (!source->complete)
      diag_set_status(DIAG_FAILED);
  }
  return result;
}

/* An unreadable trace has had its line, on standard error. */
static void print(const struct request *request, json_object *result, FILE *out) {
  for (size_t i = 0; i < request->sources->count; i++) {
    json_object *row = json_object_array_get_idx(result_get(result, "traces"), i);
    if (result_bool(row, "readable"))
      fprintf(out, "%s: %s, %s accesses\n", result_text(row, "trace"),
              result_bool(row, "complete") ? "complete" : "incomplete",
              text_count(result_count(row, "accesses")).text);
  }
}

const struct view check_view = {
    .name = "check",
    .purpose = "is the file whole and consistent?",
    .help = "Decodes and verifies all of each trace. The exit status is 0 only if every one\n"
            "is intact, was finished by its program, and lost no access.\n",
    .unfiltered = true,
    .analysis = &summary_analysis,
    .describe = describe,
    .describes_failure = true,
    .print = print,
};
