/* The members of each struct and class, with their counts and the holes between them. */
#include "report/analysis/fields.h"

#include "report/model/places.h"
#include "report/output/ranking.h"
#include "report/util/names.h"
#include "report/util/text.h"
#include "report/views/policies.h"
#include "report/views/view.h"

#include <inttypes.h>
#include <stdlib.h>

struct settings {
  struct cache_settings cache;
  struct top top;
};

static bool validate(const struct request *request) {
  return cache_settings_check(request->settings);
}

static void add_field(const struct field *field, json_object *row) {
  result_add_text(row, "name", field->name);
  result_add_count(row, "offset", field->offset);
  result_add_count(row, "size", field->size);
  if (field->bit_size) {
    result_add_count(row, "bit_offset", field->bit_offset);
    result_add_count(row, "bit_size", field->bit_size);
  }
  result_add_count(row, "reads", field->accesses[0]);
  result_add_count(row, "writes", field->accesses[1]);
  result_add_count(row, "misses", field->misses);
}

static int by_offset(const void *left, const void *right) {
  const struct field *a = *(const struct field *const *)left,
                     *b = *(const struct field *const *)right;
  if (a->offset != b->offset)
    return a->offset < b->offset ? -1 : 1;
  return (a > b) - (a < b);
}

static void add_hole(json_object *holes, uint64_t start, uint64_t end) {
  if (start >= end)
    return;
  json_object *hole = result_add_object(holes, NULL);
  result_add_count(hole, "offset", start);
  result_add_count(hole, "size", end - start);
}

static void add_layout(const struct field_type *type, json_object *row) {
  const struct field **order =
      (const struct field **)memory_zeroed(type->fields.count, sizeof(void *));
  for (size_t i = 0; i < type->fields.count; i++)
    order[i] = &type->fields.items[i];
  qsort((void *)order, type->fields.count, sizeof(void *), by_offset);
  json_object *fields = result_add_array(row, "fields"), *holes = result_add_array(row, "holes");
  uint64_t covered = 0;
  for (size_t i = 0; i < type->fields.count; i++) {
    add_field(order[i], result_add_object(fields, NULL));
    add_hole(holes, covered, order[i]->offset);
    if (order[i]->offset + order[i]->size > covered)
      covered = order[i]->offset + order[i]->size;
  }
  add_hole(holes, covered, type->size);
  free((void *)order);
}

static void add_type(const struct field_type *type, json_object *row) {
  result_add_text(row, "name", type->name);
  result_add_text(row, "file", type->file);
  result_add_count(row, "line", type->line);
  result_add_count(row, "size", type->size);
  result_add_count(row, "accesses", type->accesses);
  result_add_count(row, "misses", type->misses);
  add_layout(type, row);
}

static json_object *describe(const struct request *request, const void *typed) {
  const struct settings *settings = request->settings;
  const struct fields_result *tally = typed;
  struct geometry_levels levels;
  cache_choose_levels(&settings->cache, &levels);
  json_object *result = result_new();
  result_add_count(result, "line_size", levels.items[0].line);
  policies_describe(&levels, 1, result);
  result_add_bool(result, "debug_info", tally->has_lines);
  result_add_count(result, "unattributed", tally->unattributed);
  json_object *rows = result_add_array(result, "types");
  for (size_t i = 0; i < tally->types.count; i++)
    add_type(tally->types.items[i], result_add_object(rows, NULL));
  ranking_rank(result, "types", RESULT_KEYS("misses", "accesses", "size"),
               ranking_limit(request, settings->top));
  return result;
}

/* The text of one type: its members and holes by offset, and a row where another line begins. */
struct listing {
  json_object *rows;
  uint64_t line_size, line;
};

/* Takes `name` over. */
static void list(struct listing *listing, json_object *row, char *name) {
  uint64_t line = result_count(row, "offset") / listing->line_size;
  if (line > listing->line) {
    json_object *bound = result_add_object(listing->rows, NULL);
    char *text = memory_printf("---- cache line %" PRIu64 " ----", line + 1);
    result_add_count(bound, "offset", line * listing->line_size);
    result_add_text(bound, "member", text);
    free(text);
  }
  listing->line = line;
  result_add_text(row, "member", name);
  result_add(listing->rows, NULL, json_object_get(row));
  free(name);
}

static char *member_text(json_object *field) {
  char *name = name_brief(result_text(field, "name"));
  if (!result_get(field, "bit_size"))
    return name;
  char *text = memory_printf("%s : %" PRIu64, name, result_count(field, "bit_size"));
  free(name);
  return text;
}

static void print_type(json_object *type, uint64_t line_size, FILE *out) {
  static const struct table_column columns[] = {
      {"offset", "offset", TABLE_COUNT},
      {"size", "size", TABLE_COUNT},
      {"reads", "reads", TABLE_COUNT},
      {"writes", "writes", TABLE_COUNT},
      {"L1 misses", "misses", TABLE_COUNT},
      {"member", "member", TABLE_TEXT},
      {0},
  };
  struct listing listing = {memory_checked(json_object_new_array()), line_size, 0};
  for (size_t fields = 0, holes = 0;;) {
    json_object *field = result_at(result_get(type, "fields"), fields);
    json_object *hole = result_at(result_get(type, "holes"), holes);
    if (hole && (!field || result_count(hole, "offset") < result_count(field, "offset"))) {
      list(&listing, hole, memory_printf("(hole)"));
      holes++;
    } else if (field) {
      list(&listing, field, member_text(field));
      fields++;
    } else {
      break;
    }
  }
  char *name = name_brief(result_text(type, "name"));
  fprintf(out, "\n%s, %s at %s:%" PRIu64 " (accesses: %s, L1 misses: %s)\n", name,
          text_bytes(result_count(type, "size")).text, place_file_name(result_text(type, "file")),
          result_count(type, "line"), text_count(result_count(type, "accesses")).text,
          text_count(result_count(type, "misses")).text);
  table_print(out, columns, listing.rows);
  json_object_put(listing.rows);
  free(name);
}

static void print(const struct request *request, json_object *result, FILE *out) {
  (void)request;
  json_object *types = result_get(result, "types"), *type = NULL;
  fprintf(out, "Types: %s\nAccesses to their objects whose member is not known: %s\n",
          text_count(json_object_array_length(types) + result_count(result, "types_omitted")).text,
          text_count(result_count(result, "unattributed")).text);
  policies_print(result, out);
  for (size_t n = 0; (type = result_at(types, n)); n++)
    print_type(type, result_count(result, "line_size"), out);
  ranking_print_omitted(out, result, "types");
  if (!result_bool(result, "debug_info"))
    fputs("\nCompile with -g to see types and their members.\n", out);
}

static const struct option_spec options[] = {
    {"top", "N", "types to show; 0 for all\n(default: 15, or all with --json)", ranking_top_option,
     offsetof(struct settings, top)},
    CACHE_OPTIONS_AT(offsetof(struct settings, cache)),
    {0},
};

const struct view fields_view = {
    .name = "fields",
    .purpose = "accesses and misses by the members of structs and classes",
    .help = "Lists each struct and class that is accessed, those with the most misses first:\n"
            "its members by offset with their counts, its holes, and where cache lines begin\n"
            "in an object that starts one. The program must be compiled with -g.\n",
    .options = options,
    .defaults = &(struct settings){.cache = CACHE_USUAL_SETTINGS},
    .settings_size = sizeof(struct settings),
    .simulates = true,
    .validate = validate,
    .analysis = &fields_analysis,
    .describe = describe,
    .print = print,
};
