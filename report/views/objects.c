/* Accesses by the data that they touch. */
#include "report/analysis/objects.h"
#include "report/model/describe.h"

#include "report/output/ranking.h"
#include "report/util/text.h"
#include "report/views/view.h"

struct settings {
  struct top top;
  const char *sort;
};

static void add_life(const struct objects_result *tally, uint32_t number, json_object *row) {
  const struct object *object = &tally->objects.list.items[number];
  const struct life *life = &tally->lives.by_object.items[number];
  result_add_count(row, "peak", life->peak);
  if (life->ended)
    result_add_count(row, "lifetime", life_median(life));
  else
    result_add(row, "lifetime", NULL);
  json_object *path = result_add_array(row, "path");
  for (size_t i = 0; i < object->path.count; i++)
    place_describe(&tally->objects.places.list.items[object->path.items[i]],
                   result_add_object(path, NULL));
}

static bool is_listed(const struct filter *filter, const struct objects_result *tally,
                      uint32_t number) {
  enum object_kind kind = tally->objects.list.items[number].kind;
  const struct object_traffic *traffic = &tally->traffic.items[number];
  if (!traffic->touched && (kind == OBJECT_OTHER || kind == OBJECT_STACK || filter->within.count))
    return false;
  return focus_names(filter, &tally->objects, number);
}

static void add_row(const struct objects_result *tally, uint32_t number, json_object *rows) {
  const struct object *object = &tally->objects.list.items[number];
  const struct object_traffic *traffic = &tally->traffic.items[number];
  json_object *row = result_add_object(rows, NULL);
  objects_describe(&tally->objects, number, "name", row);
  result_add_count(row, "accesses", traffic->accesses[0] + traffic->accesses[1]);
  result_add_count(row, "reads", traffic->accesses[0]);
  result_add_count(row, "writes", traffic->accesses[1]);
  result_add_count(row, "bytes", traffic->bytes[0] + traffic->bytes[1]);
  result_add_count(row, "bytes_read", traffic->bytes[0]);
  result_add_count(row, "bytes_written", traffic->bytes[1]);
  result_add_count(row, "blocks", object->blocks);
  result_add_count(row, "allocated", object->bytes);
  result_add_count(row, "touched", traffic->touched);
  result_add_bool(row, "read_only", traffic->bytes[0] && !traffic->bytes[1]);
  if (tally->objects.are_of_later_format)
    add_life(tally, number, row);
}

static json_object *describe(const struct request *request, const void *typed) {
  const struct settings *settings = request->settings;
  const struct objects_result *tally = typed;
  json_object *result = result_new(), *rows = result_add_array(result, "objects");
  for (uint32_t i = 0; i < tally->traffic.count; i++)
    if (is_listed(request->filter, tally, i))
      add_row(tally, i, rows);
  ranking_rank(result, "objects", RESULT_KEYS(settings->sort, "accesses", "allocated"),
               ranking_limit(request, settings->top));
  return result;
}

static void print(const struct request *request, json_object *result, FILE *out) {
  (void)request;
  static const struct table_column columns[] = {
      {"reads", "reads", TABLE_COUNT},
      {"writes", "writes", TABLE_COUNT},
      {"allocated", "allocated", TABLE_BYTES},
      {"peak", "peak", TABLE_BYTES},
      {"touched", "touched", TABLE_BYTES},
      {"blocks", "blocks", TABLE_COUNT},
      {"lifetime", "lifetime", TABLE_COUNT},
      {"read-only", "read_only", TABLE_TEXT},
      {"kind", "kind", TABLE_TEXT},
      {"object", "name", TABLE_TEXT},
      {0},
  };
  size_t shown = json_object_array_length(result_get(result, "objects"));
  fprintf(out, "Objects: %s\n", text_count(shown + result_count(result, "objects_omitted")).text);
  ranking_print(out, "Allocated and touched bytes are sums over an object's blocks:", columns,
                result, "objects");
}

static bool parse_sort(const char *name, const char *text, void *field) {
  static const char *const keys[] = {"accesses", "reads",  "writes", "bytes",    "allocated",
                                     "touched",  "blocks", "peak",   "lifetime", NULL};
  return ranking_sort_option(name, text, keys, field);
}

static const struct option_spec options[] = {
    RANKING_TOP_OPTION(struct settings),
    {"sort", "KEY",
     "accesses (default), reads, writes, bytes,\nallocated, touched, blocks, peak or lifetime",
     parse_sort, offsetof(struct settings, sort)},
    {0},
};

const struct view objects_view = {
    .name = "objects",
    .purpose = "accesses by global, heap block, stack and named region",
    .help = "Ranks the program's data by its accesses: variables by name, heap blocks by the\n"
            "line of your own that had them allocated, thread stacks, and regions given to\n"
            "memprof_name. A lifetime is the median of an object's blocks, in accesses.\n",
    .options = options,
    .defaults = &(struct settings){.sort = "accesses"},
    .has_objects = true,
    .settings_size = sizeof(struct settings),
    .analysis = &objects_analysis,
    .describe = describe,
    .print = print,
};
