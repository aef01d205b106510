/* The accesses of CUDA kernels, by kernel, space and source line. */
#include "report/dump/gpu.h"
#include "report/analysis/kernels.h"
#include "report/model/describe.h"
#include "report/model/places.h"
#include "report/output/ranking.h"
#include "report/util/text.h"
#include "report/views/view.h"

#include <stdlib.h>

struct settings {
  struct top top;
};

/* An array of the result, whose rows are found by a key. */
struct table {
  struct keys keys;
  json_object *rows;
};

struct tables {
  json_object *result;
  struct table kernels, spaces, lines, untraced;
  /* Of the trace being read. */
  const memprof_trace *trace;
};

static const char *kernel_name(const struct tables *tables, uint32_t site) {
  return memprof_gpu_site(tables->trace, site)->detail;
}

/* Takes over `key`. */
static json_object *row_for(struct table *table, char *key, const char *kernel) {
  json_object *row = result_at(table->rows, keys_number(&table->keys, key));
  if (!row) {
    row = result_add_object(table->rows, NULL);
    result_add_text(row, "kernel", kernel);
  }
  return row;
}

static json_object *kernel_row(struct tables *tables, const char *kernel) {
  return row_for(&tables->kernels, memory_printf("%s", kernel), kernel);
}

static json_object *line_row(struct table *table, const char *kernel,
                             const struct memprof_site *site, const char *kind) {
  const struct memprof_location *place = place_of_user(site->location);
  char *key = memory_printf("%s" KEYS_AND "%s" KEYS_AND "%s" KEYS_AND "%u" KEYS_AND "%s", kernel,
                            place->function, place->file, place->line, kind);
  json_object *row = row_for(table, key, kernel);
  place_describe(&(struct place){(char *)place->function, (char *)place->file, place->line}, row);
  return row;
}

static void add_accesses(json_object *row, const struct kernel_counts *counts, bool write) {
  result_increase(row, "reads", write ? 0 : counts->accesses);
  result_increase(row, "writes", write ? counts->accesses : 0);
  result_increase(row, "requests", counts->requests);
  result_increase(row, "bytes", counts->bytes);
}

static void add_in_space(json_object *row, const struct kernel_cell *cell, bool write) {
  result_add_text(row, "space", gpu_space_name(cell->space));
  add_accesses(row, &cell->counts, write);
  if (cell->space == MEMPROF_GPU_SHARED)
    result_increase(row, "bank_conflicts", cell->counts.cost);
  if (cell->space == MEMPROF_GPU_CONSTANT)
    result_increase(row, "addresses", cell->counts.cost);
  if (cell->space != MEMPROF_GPU_GLOBAL)
    return;
  result_increase(row, "sectors", cell->counts.cost);
  result_add_real(row, "sectors_per_request",
                  result_ratio(result_count(row, "sectors"), result_count(row, "requests")));
}

static void add_cell(struct tables *tables, const struct kernel_cell *cell) {
  const struct memprof_site *site = memprof_gpu_site(tables->trace, cell->site);
  const char *kernel = kernel_name(tables, cell->kernel), *space = gpu_space_name(cell->space);
  if (site->kind == MEMPROF_UNTRACED) {
    json_object *row = line_row(&tables->untraced, kernel, site, site->detail);
    result_add_text(row, "reason", site->detail);
    result_increase(row, "executions", cell->counts.accesses);
    return;
  }
  bool write = site->kind == MEMPROF_WRITE;
  add_accesses(tables->result, &cell->counts, write);
  add_accesses(kernel_row(tables, kernel), &cell->counts, write);
  add_in_space(row_for(&tables->spaces, memory_printf("%s" KEYS_AND "%s", kernel, space), kernel),
               cell, write);
  add_in_space(line_row(&tables->lines, kernel, site, space), cell, write);
}

static void add_launches(struct tables *tables, struct kernel_launches launches) {
  json_object *row = kernel_row(tables, kernel_name(tables, launches.kernel));
  result_increase(tables->result, "launches", launches.count);
  result_increase(row, "launches", launches.count);
  add_accesses(row, &(struct kernel_counts){0}, false);
}

static bool read_trace(struct tables *tables, const struct request *request, size_t index) {
  struct input *input = input_open(request, index, false);
  if (!input)
    return false;
  struct kernels kernels = {0};
  kernels_count(&kernels, input, request->jobs);
  tables->trace = input_trace(input);
  for (size_t i = 0; i < kernels.launches.count; i++)
    add_launches(tables, kernels.launches.items[i]);
  for (size_t i = 0; i < kernels.cells.count; i++)
    add_cell(tables, &kernels.cells.items[i]);
  kernels_free(&kernels);
  return input_close(input);
}

static uint64_t transactions_of(json_object *row) {
  uint64_t served_apart = result_count(row, "sectors") + result_count(row, "addresses");
  return served_apart ? served_apart
                      : result_count(row, "requests") + result_count(row, "bank_conflicts");
}

/* Rows are ranked by the transactions that they cost. */
static void rank(json_object *result, const char *name, struct table *table, size_t limit) {
  json_object *row;
  for (size_t i = 0; (row = result_at(table->rows, i)); i++)
    if (result_get(row, "space"))
      result_add_count(row, "transactions", transactions_of(row));
  ranking_rank(result, name, RESULT_KEYS("transactions", "requests", "executions"), limit);
  keys_free(&table->keys);
}

static json_object *compose(const struct request *request) {
  static const char *const names[] = {"kernels", "spaces", "lines", "untraced"};
  struct tables tables = {.result = result_new()};
  struct table *each[] = {&tables.kernels, &tables.spaces, &tables.lines, &tables.untraced};
  result_add_count(tables.result, "launches", 0);
  add_accesses(tables.result, &(struct kernel_counts){0}, false);
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    each[i]->rows = result_add_array(tables.result, names[i]);
  bool read = true;
  for (size_t i = 0; read && i < request->sources->count; i++)
    read = read_trace(&tables, request, i);
  size_t limit = ranking_limit(request, ((const struct settings *)request->settings)->top);
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    rank(tables.result, names[i], each[i], limit);
  if (read)
    return tables.result;
  json_object_put(tables.result);
  return NULL;
}

/* Some rows may have none even with -g, as those of the toolkit's mathematical functions. */
static bool lack_files(json_object *rows) {
  json_object *row;
  for (size_t i = 0; (row = result_at(rows, i)); i++)
    if (*result_text(row, "file"))
      return false;
  return result_at(rows, 0);
}

static void print(const struct request *request, json_object *result, FILE *out) {
  static const struct table_column columns[] = {
      {"launches", "launches", TABLE_COUNT},
      {"space", "space", TABLE_TEXT},
      {"reads", "reads", TABLE_COUNT},
      {"writes", "writes", TABLE_COUNT},
      {"requests", "requests", TABLE_COUNT},
      {"sectors/request", "sectors_per_request", TABLE_REAL},
      {"bank conflicts", "bank_conflicts", TABLE_COUNT},
      {"addresses", "addresses", TABLE_COUNT},
      {"executions", "executions", TABLE_COUNT},
      {"reason", "reason", TABLE_TEXT},
      {"where", "file", TABLE_PLACE},
      {"kernel", "kernel", TABLE_TEXT},
      {0},
  };
  (void)request;
  if (!result_count(result, "launches")) {
    fputs("No kernel was recorded.\n", out);
    return;
  }
  fprintf(out, "%s launches: %s reads and %s writes in %s requests\n",
          text_count(result_count(result, "launches")).text,
          text_count(result_count(result, "reads")).text,
          text_count(result_count(result, "writes")).text,
          text_count(result_count(result, "requests")).text);
  ranking_print(out, "By kernel:", columns, result, "kernels");
  ranking_print(out, "By space:", columns, result, "spaces");
  if (lack_files(result_get(result, "lines")))
    fputs("\nCompile with -g to see source lines.\n", out);
  else
    ranking_print(out, "By line:", columns, result, "lines");
  ranking_print(out, "Untraced, so their accesses are missing:", columns, result, "untraced");
}

static const struct option_spec options[] = {RANKING_TOP_OPTION(struct settings), {0}};

const struct view gpu_view = {
    .name = "gpu",
    .purpose = "CUDA kernels: coalescing and bank conflicts",
    .help = "Counts the accesses of CUDA kernels by kernel, space and source line. Reads and\n"
            "writes are those of single lanes; a request is what one warp asks for at once.\n"
            "A warp that reads 32 neighbouring floats of global memory needs 4 sectors of 32\n"
            "bytes, and at worst 32. Bank conflicts are extra passes over shared memory.\n"
            "Constant memory serves the distinct addresses of a request one by one.\n",
    .options = options,
    .settings_size = sizeof(struct settings),
    .unfiltered = true,
    .compose = compose,
    .print = print,
};
