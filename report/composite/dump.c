/* Every access as a line of text. */
#include "report/dump/gpu.h"
#include "report/dump/writer.h"
#include "report/engine/engine.h"
#include "report/input/stepping.h"
#include "report/util/diag.h"
#include "report/views/view.h"

struct settings {
  struct writer_settings writer; /* first, for the formats that are given the request */
  bool gpu;
  bool packs_pages;
};

static const struct settings defaults = {.writer = {.format = &text_format, .last = UINT64_MAX}};

static const struct format *const formats[] = {
    &text_format,       &csv_format,           &rw_format,
    &tid_addr_format,   &values_format,        &pinatrace_format,
    &lackey_format,     &dinero_format,        &ramulator_format,
    &ramulator2_format, &ramulator_cpu_format, &dramsim3_format,
    &champsim_format,   &gem5_format,          &arrow_format,
    &parquet_format,
};

enum { FORMAT_COUNT = sizeof formats / sizeof(const struct format *) };

static bool option_format(const char *name, const char *text, void *field) {
  const char *names[FORMAT_COUNT + 1] = {0};
  for (size_t i = 0; i < FORMAT_COUNT; i++)
    names[i] = formats[i]->name;
  int choice = option_choose(name, text, names);
  if (choice >= 0)
    *(const struct format **)field = formats[choice];
  return choice >= 0;
}

static bool validate(const struct request *request) {
  const struct settings *settings = request->settings;
  const struct format *format = settings->writer.format;
  const struct geometry_levels *levels = &settings->writer.levels;
  if (!writer_settings_check(&settings->writer, settings->gpu))
    return false;
  if (settings->gpu && format != &text_format && format != &csv_format)
    return diag_usage("--gpu has no %s format; the choices are text and csv", format->name);
  if (settings->gpu &&
      (levels->count || settings->writer.last != UINT64_MAX || !filter_is_empty(request->filter)))
    return diag_usage("--gpu takes no filter, and neither --last nor --after-cache");
  if (levels->count && format == &values_format)
    return diag_usage(
        "--after-cache gives whole lines, which have no values; choose another format");
  if (levels->count && format->max_size && levels->items[levels->count - 1].line > format->max_size)
    return diag_usage("lines of that size do not fit the %s format", format->name);
  if (settings->packs_pages && format != &gem5_format)
    return diag_usage("--pack-pages is only for the gem5 format");
  if (format->write_all && (levels->count || settings->writer.last != UINT64_MAX))
    return diag_usage("the %s format takes neither --last nor --after-cache; --instructions "
                      "chooses a stretch",
                      format->name);
  return !format->accepts || format->accepts(request);
}

static bool write_kernels(struct dump *dump, const struct request *request, size_t index) {
  bool csv = ((const struct settings *)request->settings)->writer.format == &csv_format;
  struct input *input = input_open(request, index, false);
  if (!input)
    return false;
  dump_forget_trace(dump);
  dump->trace = input_trace(input);
  dump->index = index;
  dump->several = request->sources->count > 1;
  if (csv && !index)
    dump->buffer->cursor = buffer_append(dump->buffer, dump->buffer->cursor, GPU_CSV_HEADER);
  gpu_dump(dump, input, csv);
  return input_close(input) && !dump->buffer->failed;
}

static bool write_traces(struct dump *dump, const struct request *request) {
  struct settings *settings = request->settings;
  bool written = true;
  for (size_t i = 0; settings->gpu && written && i < request->sources->count; i++)
    written = write_kernels(dump, request, i);
  if (settings->gpu)
    return written;
  struct writer_settings writer = settings->writer;
  writer.dump = dump;
  struct task task = {&writer_analysis, &writer, NULL};
  struct filter filter = *request->filter;
  struct request own = *request;
  filter.keeps_instructions = writer.columns.count; /* a column tells where in the run a row is */
  own.filter = &filter;
  written = engine_run(&own, &task, 1);
  engine_release(&task, 1);
  return written;
}

static struct dump_shared shared_for(const struct request *request) {
  const struct settings *settings = request->settings;
  return (struct dump_shared){.keeps_prefetches = !stepping_foreign_filter(request->filter) &&
                                                  settings->writer.last == UINT64_MAX &&
                                                  !settings->writer.levels.count,
                              .packs_pages = settings->packs_pages};
}

static bool write_accesses(const struct request *request, const struct format *format, FILE *out) {
  struct dump_shared shared = shared_for(request);
  if (request->sources->count > 1 && !format->tells_traces_apart && !shared.packs_pages)
    diag_warn("the traces follow one another, and %s cannot tell their address spaces apart",
              format->name);
  struct buffer buffer;
  buffer_init(&buffer, out);
  struct dump dump = {.buffer = &buffer, .shared = &shared};
  bool written = write_traces(&dump, request);
  if (written && format->footer)
    buffer.cursor = buffer_append(&buffer, buffer.cursor, format->footer);
  buffer_flush(&buffer, buffer.cursor);
  dump_forget_trace(&dump);
  buffer_free(&buffer);
  map_free(&shared.pages);
  return written;
}

static bool write_dump(const struct request *request, FILE *out) {
  const struct format *format = ((const struct settings *)request->settings)->writer.format;
  setvbuf(out, NULL, _IONBF, 0); /* every format has a buffer of its own */
  return format->write_all ? format->write_all(request, out) : write_accesses(request, format, out);
}

static const struct option_spec options[] = {
    {"format", "NAME", "one of the formats above (default: text)", option_format,
     offsetof(struct settings, writer.format)},
    {"last", "N", "only the last N accesses of each thread", option_count,
     offsetof(struct settings, writer.last)},
    {"after-cache", "SIZE:WAYS:LINE[:POLICY]...",
     "only the misses (as reads) and write-backs of\nsuch a cache, for example 2M:16:64; repeat "
     "it\n"
     "from L1 outwards",
     geometry_level_option, offsetof(struct settings, writer.levels)},
    WRITER_OPTIONS_AT(offsetof(struct settings, writer)),
    {"pack-pages", NULL,
     "for gem5: number the 4 KiB pages from 0 as they are\nfirst touched, so that they fit a small "
     "memory",
     option_flag, offsetof(struct settings, packs_pages)},
    {"gpu", NULL, "the accesses of CUDA kernels, not the host's", option_flag,
     offsetof(struct settings, gpu)},
    {0},
};

const struct view dump_view = {
    .name = "dump",
    .purpose = "every access, as text or for a simulator",
    .help = "Writes every access, in one order over all threads.\n\n"
            "Formats:\n"
            "  text           thread, R or W, address, size, function, file:line\n"
            "  csv            the same and more, with a header\n"
            "  rw             R 0x7ffd4c3a1b2c\n"
            "  tid-addr       3 140725883083564, for each piece of up to 8 bytes\n"
            "  values         I am storing 5 at address 0x7ffd4c3a1b2c (MEMPROF_MODE=values)\n"
            "  pinatrace      0x400010: R 0x7ffd4c3a1b2c\n"
            "  lackey         Valgrind's Lackey, and the CS:APP cache lab\n"
            "  dinero         Dinero IV, -informat D\n"
            "  ramulator      Ramulator 1, DRAM mode\n"
            "  ramulator2     Ramulator 2, LoadStoreTrace\n"
            "  ramulator-cpu  Ramulator 1, CPU mode, and Ramulator 2, SimpleO3\n"
            "  dramsim3       DRAMsim3\n"
            "  champsim       ChampSim: the instructions of one thread\n"
            "                 (MEMPROF_INSTRUCTIONS=1)\n"
            "  gem5           gem5's TrafficGen: packets in protobuf\n"
            "  arrow          an Arrow stream; needs Python with pyarrow\n"
            "  parquet        a Parquet file; likewise\n",
    .options = options,
    .defaults = &defaults,
    .settings_size = sizeof defaults,
    .validate = validate,
    .write = write_dump,
};
