/* Basic-block vectors, as SimPoint reads them. */
#include "report/dump/buffer.h"
#include "report/input/stepping.h"
#include "report/output/result.h"
#include "report/util/diag.h"
#include "report/views/view.h"

#include <stdlib.h>

struct settings {
  uint64_t interval;
  uint64_t top; /* 0 for all */
  bool json;
};

static const struct settings defaults = {.interval = 100000000};

/* The intervals go to one of the two. */
struct vectors {
  const struct settings *settings;
  struct buffer *text;
  json_object *list;
  struct stepping stepping;
  size_t trace;
  uint32_t thread;
};

static int busier_first(const void *a, const void *b) {
  const struct mp_block_count *first = a, *second = b;
  if (first->instructions != second->instructions)
    return first->instructions > second->instructions ? -1 : 1;
  return first->block < second->block ? -1 : 1;
}

static void put_line(struct buffer *buffer, const struct mp_interval *interval) {
  char *at = buffer->cursor;
  for (size_t i = 0; i < interval->count; i++) {
    at = put_text(buffer_reserve(buffer, at), i ? " :" : "T:");
    at = put_text(put_decimal(at, interval->blocks[i].block), ":");
    at = put_decimal(at, interval->blocks[i].instructions);
  }
  buffer->cursor = put_text(at, "\n");
}

static void describe_interval(const struct vectors *vectors, const struct mp_interval *interval) {
  json_object *row = result_add_object(vectors->list, NULL);
  result_add_count(row, "trace", vectors->trace);
  result_add_count(row, "thread", vectors->thread);
  result_add_count(row, "first", interval->first);
  result_add_count(row, "instructions", interval->instructions);
  json_object *blocks = result_add_array(row, "blocks");
  for (size_t i = 0; i < interval->count; i++) {
    json_object *block = result_add_object(blocks, NULL);
    result_add_count(block, "block", interval->blocks[i].block);
    result_add_count(block, "instructions", interval->blocks[i].instructions);
  }
}

static bool take_interval(void *context, struct mp_interval *interval) {
  struct vectors *vectors = context;
  uint64_t top = vectors->settings->top;
  vectors->stepping.has_instructions = true;
  if (top) {
    qsort(interval->blocks, interval->count, sizeof *interval->blocks, busier_first);
    interval->count = top < interval->count ? top : interval->count;
  }
  if (vectors->list)
    describe_interval(vectors, interval);
  else
    put_line(vectors->text, interval);
  return vectors->list || !vectors->text->failed;
}

static bool count_trace(struct vectors *vectors, const struct request *request) {
  struct stepping *stepping = &vectors->stepping;
  bool goes_on = stepping_open(stepping, request, vectors->trace);
  if (stepping->parts.count > 1 && vectors->text)
    diag_warn("%s: the intervals of %zu threads follow one another; --thread chooses one",
              stepping->name, stepping->parts.count);
  for (size_t i = 0; goes_on && i < stepping->parts.count; i++) {
    vectors->thread = stepping->parts.items[i].thread;
    goes_on = mp_steps_count_blocks(stepping->steps, &stepping->parts.items[i],
                                    vectors->settings->interval, take_interval, vectors,
                                    &stepping->error);
  }
  return stepping_close(stepping);
}

static bool count_traces(struct vectors *vectors, const struct request *request) {
  if (request->sources->count > 1 && vectors->text)
    diag_warn("the traces follow one another, and their blocks' numbers agree only if they are "
              "runs of one program");
  for (; vectors->trace < request->sources->count; vectors->trace++)
    if (!count_trace(vectors, request))
      return false;
  return true;
}

static bool write_vectors(const struct request *request, FILE *out) {
  struct buffer buffer;
  buffer_init(&buffer, out);
  bool written =
      count_traces(&(struct vectors){.settings = request->settings, .text = &buffer}, request);
  buffer_flush(&buffer, buffer.cursor);
  buffer_free(&buffer);
  return written;
}

static json_object *compose(const struct request *request) {
  const struct settings *settings = request->settings;
  json_object *result = result_new();
  result_add_count(result, "interval", settings->interval);
  struct vectors vectors = {.settings = settings, .list = result_add_array(result, "intervals")};
  if (count_traces(&vectors, request))
    return result;
  json_object_put(result);
  return NULL;
}

/* The text is written as it is counted, for it may be far longer than tables could be. */
static bool exports(const void *settings) {
  return !((const struct settings *)settings)->json;
}

static bool validate(const struct request *request) {
  struct settings *settings = request->settings;
  settings->json = request->json;
  if (!settings->interval)
    return diag_usage("--interval takes a number of instructions from 1 up");
  const char *foreign = stepping_foreign_filter(request->filter);
  if (foreign)
    diag_warn("%s chooses accesses, and so has no effect on bbv; --thread, --phase and "
              "--instructions choose instructions",
              foreign);
  return true;
}

static const struct option_spec options[] = {
    {"interval", "N", "instructions in each line (default: 100M)", option_count,
     offsetof(struct settings, interval)},
    {"top", "N", "only the busiest blocks of each interval; 0 for\nall (default: all)",
     option_count, offsetof(struct settings, top)},
    {0},
};

const struct view bbv_view = {
    .name = "bbv",
    .purpose = "basic-block vectors, for SimPoint",
    .help = "Writes a line for each interval of N instructions, such as T:12:4000 :7:96000.\n"
            "Each pair is a block's number and the instructions that it ran. Line K, counted\n"
            "from 0, is the stretch --instructions K*N+N. Threads follow one another.\n",
    .options = options,
    .defaults = &defaults,
    .settings_size = sizeof defaults,
    .validate = validate,
    .compose = compose,
    .exports = exports,
    .write = write_vectors,
};
