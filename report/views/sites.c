/* Accesses by source line and by function. */
#include "report/analysis/sites.h"
#include "report/model/describe.h"

#include "report/analysis/calls.h"
#include "report/calls/callgrind.h"
#include "report/engine/engine.h"
#include "report/output/ranking.h"
#include "report/util/diag.h"
#include "report/views/sites_print.h"
#include "report/views/view.h"

#include <stdlib.h>
#include <string.h>

struct settings {
  struct sites_settings counting;
  struct calls_settings calls; /* for callgrind */
  struct top top;
  const char *sort;
  bool callgrind;
};

static uint64_t accesses_of(const struct operand *operand) {
  return operand->kind == MEMPROF_UNTRACED ? 0 : operand->count;
}

static void add_counts(json_object *row, const struct operand *operand) {
  bool reads = operand->kind == MEMPROF_READ, writes = operand->kind == MEMPROF_WRITE;
  result_increase(row, "accesses", accesses_of(operand));
  result_increase(row, "reads", reads * operand->count);
  result_increase(row, "writes", writes * operand->count);
  result_increase(row, "bytes", (reads || writes) * operand->bytes);
  result_increase(row, "bytes_read", reads * operand->bytes);
  result_increase(row, "bytes_written", writes * operand->bytes);
}

/* How far an operand jumps, where no pattern is the farthest. */
static uint64_t reach(const struct operand *operand) {
  int64_t bytes = operand->stride.vote.bytes;
  if (!stride_is_regular(&operand->stride))
    return UINT64_MAX;
  return bytes < 0 ? 0 - (uint64_t)bytes : (uint64_t)bytes;
}

/* A line's stride is that of its busiest operand that moves; of equals, the one that jumps most. */
static bool sets_stride(const struct operand *operand, const struct operand *leader) {
  if (!leader || !reach(operand) != !reach(leader))
    return !leader || reach(operand);
  if (accesses_of(operand) != accesses_of(leader))
    return accesses_of(operand) > accesses_of(leader);
  return reach(operand) > reach(leader);
}

static json_object *describe_chain(const struct sites_result *tally,
                                   const struct operand *operand) {
  json_object *chain = memory_checked(json_object_new_array());
  for (size_t i = 0; i < operand->chain.count; i++)
    place_describe(&tally->calls.list.items[operand->chain.items[i]],
                   result_add_object(chain, NULL));
  return chain;
}

static void add_inlining(const struct sites_result *tally, json_object *row,
                         const struct operand *operand) {
  json_object *copies = result_get(row, "inlined"), *copy = NULL;
  if (!operand->chain.count)
    return;
  json_object *chain = describe_chain(tally, operand);
  for (size_t n = 0; (copy = result_at(copies, n)); n++)
    if (json_object_equal(result_get(copy, "chain"), chain))
      break;
  if (!copy) {
    copy = result_add_object(copies ? copies : result_add_array(row, "inlined"), NULL);
    result_add(copy, "chain", json_object_get(chain));
  }
  result_increase(copy, "accesses", accesses_of(operand));
  json_object_put(chain);
}

struct line_row {
  json_object *row;
  const struct operand *leader;
};

static void finish_line(const struct line_row *line) {
  if (stride_is_regular(&line->leader->stride))
    result_add_signed(line->row, "stride", line->leader->stride.vote.bytes);
  else
    json_object_object_add(line->row, "stride", NULL);
  if (result_get(line->row, "inlined"))
    ranking_rank(line->row, "inlined", RESULT_KEYS("accesses"), SIZE_MAX);
}

static void add_lines(const struct sites_result *tally, json_object *rows) {
  struct line_row *lines = memory_zeroed(tally->places.list.count, sizeof *lines);
  for (size_t i = 0; i < tally->operands.count; i++) {
    const struct operand *operand = tally->operands.items[i];
    struct line_row *line = &lines[operand->place];
    if (!accesses_of(operand))
      continue;
    if (!line->row) {
      line->row = result_add_object(rows, NULL);
      place_describe(&tally->places.list.items[operand->place], line->row);
    }
    add_counts(line->row, operand);
    add_inlining(tally, line->row, operand);
    line->leader = sets_stride(operand, line->leader) ? operand : line->leader;
  }
  for (size_t i = 0; i < tally->places.list.count; i++)
    if (lines[i].row)
      finish_line(&lines[i]);
  free(lines);
}

/* The row that has the number of `key`, which is empty if it is new. */
static json_object *row_for(json_object *rows, struct keys *keys, char *key) {
  json_object *row = result_at(rows, keys_number(keys, key));
  return row ? row : result_add_object(rows, NULL);
}

static void add_functions(const struct sites_result *tally, json_object *rows) {
  struct keys keys = {0};
  for (size_t i = 0; i < tally->operands.count; i++) {
    const struct operand *operand = tally->operands.items[i];
    const struct place *place = &tally->places.list.items[operand->place];
    if (!accesses_of(operand))
      continue;
    json_object *row =
        row_for(rows, &keys, memory_printf("%s" KEYS_AND "%s", place->function, place->file));
    result_add_text(row, "function", place->function);
    result_add_text(row, "file", place->file);
    add_counts(row, operand);
  }
  keys_free(&keys);
}

static void add_untraced(const struct sites_result *tally, json_object *rows) {
  struct keys keys = {0};
  for (size_t i = 0; i < tally->operands.count; i++) {
    const struct operand *operand = tally->operands.items[i];
    if (operand->kind != MEMPROF_UNTRACED)
      continue;
    json_object *row =
        row_for(rows, &keys, memory_printf("%u %s", operand->place, operand->detail));
    place_describe(&tally->places.list.items[operand->place], row);
    result_add_text(row, "reason", operand->detail);
    result_increase(row, "executions", operand->count);
  }
  keys_free(&keys);
}

static json_object *describe(const struct request *request, const void *typed) {
  const struct settings *settings = request->settings;
  const struct sites_result *tally = typed;
  bool whole = settings->callgrind && !settings->top.given;
  size_t limit = whole ? SIZE_MAX : ranking_limit(request, settings->top);
  json_object *result = result_new();
  bool has_lines = false;
  add_counts(result, &(struct operand){0});
  for (size_t i = 0; i < tally->operands.count; i++) {
    add_counts(result, tally->operands.items[i]);
    has_lines |= tally->places.list.items[tally->operands.items[i]->place].line != 0;
  }
  result_add_bool(result, "debug_info", has_lines);
  add_lines(tally, result_add_array(result, "sites"));
  add_functions(tally, result_add_array(result, "functions"));
  add_untraced(tally, result_add_array(result, "untraced"));
  ranking_rank(result, "sites", RESULT_KEYS(settings->sort, "accesses"), limit);
  ranking_rank(result, "functions", RESULT_KEYS(settings->sort, "accesses"), limit);
  ranking_rank(result, "untraced", RESULT_KEYS("executions"), limit);
  return result;
}

static void print(const struct request *request, json_object *result, FILE *out) {
  (void)request;
  sites_print_text(result, out);
}

static bool exports(const void *settings) {
  return ((const struct settings *)settings)->callgrind;
}

static bool write_callgrind(const struct request *request, FILE *out) {
  const struct settings *settings = request->settings;
  struct task tasks[] = {{&sites_analysis, settings, NULL},
                         {&calls_analysis, &settings->calls, NULL}};
  bool read = engine_run(request, tasks, 2);
  json_object *tables = read ? describe(request, tasks[0].state) : NULL;
  if (read)
    callgrind_write(tables, tasks[1].state, out);
  json_object_put(tables);
  engine_release(tasks, 2);
  return read;
}

static bool validate(const struct request *request) {
  struct settings *settings = request->settings;
  settings->calls.user_code = settings->counting.user_code;
  if (settings->callgrind && request->json)
    return diag_usage("--json and --format callgrind exclude each other");
  if (settings->callgrind && (settings->top.given || strcmp(settings->sort, "accesses") != 0))
    diag_warn("--format callgrind holds every line, so --top and --sort have no effect");
  if (!settings->callgrind && cache_settings_are_given(&settings->calls.cache))
    return diag_usage("the options for caches need --format callgrind; or see the cache view");
  return cache_settings_check(&settings->calls.cache);
}

static bool parse_sort(const char *name, const char *text, void *field) {
  static const char *const keys[] = {"accesses", "reads", "writes", "bytes", "stride", NULL};
  return ranking_sort_option(name, text, keys, field);
}

static bool parse_format(const char *name, const char *text, void *field) {
  int choice = option_choose(name, text, (const char *const[]){"text", "callgrind", NULL});
  *(bool *)field = choice == 1;
  return choice >= 0;
}

static const struct option_spec options[] = {
    RANKING_TOP_OPTION(struct settings),
    {"sort", "KEY", "accesses (default), reads, writes, bytes or stride", parse_sort,
     offsetof(struct settings, sort)},
    {"user-code", NULL, "count code from system headers at the line that\ncalled it", option_flag,
     offsetof(struct settings, counting.user_code)},
    {"format", "F", "text (default), or callgrind for KCachegrind", parse_format,
     offsetof(struct settings, callgrind)},
    CACHE_OPTIONS_AT(offsetof(struct settings, calls.cache)),
    {0},
};

const struct view sites_view = {
    .name = "sites",
    .purpose = "accesses by source line and by function",
    .help = "Ranks source lines and functions by their accesses, with each line's stride and\n"
            "where it was inlined. Also lists the operations that could not be traced.\n",
    .options = options,
    .defaults = &(
        struct settings){.sort = "accesses",
                         .calls = {CACHE_USUAL_SETTINGS, .has_misses = true, .is_optional = true}},
    .settings_size = sizeof(struct settings),
    .validate = validate,
    .analysis = &sites_analysis,
    .describe = describe,
    .print = print,
    .exports = exports,
    .write = write_callgrind,
};
