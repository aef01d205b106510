/* The formats that say where an access is in the source, or what it stored. */
#include "report/dump/rows.h"
#include "report/util/diag.h"
#include "report/util/text.h"

#include <stdlib.h>

typedef void describe_site(FILE *out, const struct dump *dump, const struct memprof_site *site);

/* The part of a line that depends on the site alone is formatted once. */
static const char *site_text(struct dump *dump, uint32_t site, describe_site *describe) {
  char **text = ARRAY_AT(&dump->site_texts, site);
  if (!*text) {
    size_t length;
    FILE *stream = memory_checked(open_memstream(text, &length));
    describe(stream, dump, memprof_trace_site(dump->trace, site));
    if (fclose(stream) != 0 || !*text)
      memory_exhausted();
  }
  return *text;
}

static bool any_site(const struct dump *dump, bool (*test)(const struct memprof_site *site)) {
  for (uint32_t i = 0; i < memprof_trace_site_count(dump->trace); i++)
    if (test(memprof_trace_site(dump->trace, i)))
      return true;
  return false;
}

void dump_safe_text(FILE *out, const char *before, const char *text) {
  char *safe = text_safe(text);
  fprintf(out, "%s%s", before, safe);
  free(safe);
}

static void describe_for_people(FILE *out, const struct dump *dump,
                                const struct memprof_site *site) {
  (void)dump;
  dump_safe_text(out, "  ", site->location->function);
  if (*site->location->file) {
    dump_safe_text(out, "  ", site->location->file);
    fprintf(out, ":%u", site->location->line);
  }
  if (*site->detail)
    dump_safe_text(out, "  in ", site->detail);
  if (site->space)
    fprintf(out, "  space %u", site->space);
  if (site->space || site->operand)
    fprintf(out, "  operand %u", site->operand);
  if (site->non_temporal)
    fputs("  non-temporal", out);
}

static void write_text(struct dump *dump, const struct memprof_batch *batch) {
  struct buffer *buffer = dump->buffer;
  char *at = buffer->cursor;
  for (size_t i = 0; i < batch->count; i++) {
    const struct memprof_access *a = &batch->accesses[i];
    at = buffer_reserve(buffer, at);
    if (dump->several)
      at = put_text(put_decimal(at, dump->index), ":");
    at = put_text(put_decimal(at, batch->thread), " ");
    *at++ = row_op(dump, a);
    at = put_padded_hex(put_text(at, " 0x"), a->address, 12, 'a');
    at = put_decimal(put_text(at, a->size < 10 ? "   " : a->size < 100 ? "  " : " "), a->size);
    at = buffer_append(buffer, at, site_text(dump, a->site, describe_for_people));
    if (row_value(batch, i))
      at = buffer_append(buffer, put_text(at, "  = "), batch->value);
    if (dump->transfers && dump->transfers[i].kind != TRANSFER_MISS)
      at = put_text(put_text(at, "  "), row_kind(dump, batch, i));
    *at++ = '\n';
  }
  buffer->cursor = at;
}

const struct format text_format = {.name = "text", .write = write_text, .tells_traces_apart = true};

static bool needs_quotes(const char *field) {
  return strpbrk(field, ",\"");
}

static bool may_need_quotes(const struct memprof_site *site) {
  return site->has_values || needs_quotes(site->location->function) ||
         needs_quotes(site->location->file);
}

/* Readers that guess the dialect from the first rows must meet a quote there, if any is to come. */
static bool begin_csv(struct dump *dump, const char *name) {
  (void)name;
  dump->quote_names = dump->several || any_site(dump, may_need_quotes);
  return true;
}

void dump_csv_name(FILE *out, const char *name, bool quoted) {
  char *safe = text_safe(name);
  fputs(quoted ? ",\"" : ",", out);
  if (strspn(safe + strspn(safe, " "), "=+-@"))
    fputc('\'', out); /* or a spreadsheet would take it for a formula */
  for (const char *c = safe; *c; c++)
    fprintf(out, "%c%s", *c, *c == '"' ? "\"" : "");
  fputs(quoted ? "\"" : "", out);
  free(safe);
}

static void describe_for_csv(FILE *out, const struct dump *dump, const struct memprof_site *site) {
  bool quoted = dump->quote_names || may_need_quotes(site);
  dump_csv_name(out, site->location->function, quoted);
  dump_csv_name(out, site->location->file, quoted);
  fprintf(out, ",%u,%u,%u,%zu,", site->location->line, site->space, site->operand, dump->index);
}

static void write_csv(struct dump *dump, const struct memprof_batch *batch) {
  struct buffer *buffer = dump->buffer;
  char *at = buffer->cursor;
  for (size_t i = 0; i < batch->count; i++) {
    const struct memprof_access *a = &batch->accesses[i];
    at = put_text(put_decimal(buffer_reserve(buffer, at), batch->thread), ",");
    *at++ = row_op(dump, a);
    at = put_hex(put_text(at, ",0x"), a->address);
    at = put_decimal(put_text(at, ","), a->size);
    at = buffer_append(buffer, at, site_text(dump, a->site, describe_for_csv));
    if (row_value(batch, i)) {
      const char *quote = needs_quotes(batch->value) ? "\"" : ""; /* values have none inside */
      at = put_text(buffer_append(buffer, put_text(at, quote), batch->value), quote);
    }
    *at++ = '\n';
  }
  buffer->cursor = at;
}

const struct format csv_format = {
    .name = "csv",
    .write = write_csv,
    .begin = begin_csv,
    .has_columns = true,
    .header = "thread,op,address,size,function,file,line,space,operand,trace,value\n",
    .tells_traces_apart = true,
};

static bool has_values(const struct memprof_site *site) {
  return site->has_values;
}

static bool begin_values(struct dump *dump, const char *name) {
  return memprof_trace_info(dump->trace)->has_values || any_site(dump, has_values) ||
         diag_usage("%s holds no values; compile with MEMPROF_MODE=values, and record again", name);
}

/* A store in code that was compiled in another mode is shown like a range, by its length. */
static void write_values(struct dump *dump, const struct memprof_batch *batch) {
  struct buffer *buffer = dump->buffer;
  char *at = buffer->cursor;
  for (size_t i = 0; i < batch->count; i++) {
    const struct memprof_access *a = &batch->accesses[i];
    at = put_text(buffer_reserve(buffer, at), a->write ? "I am storing " : "I am loading");
    if (a->write) {
      at = row_value(batch, i) ? buffer_append(buffer, at, batch->value)
                               : put_text(put_decimal(at, a->size), " bytes");
      at = put_text(at, " at");
    }
    at = put_text(put_hex(put_text(at, " address 0x"), a->address), "\n");
  }
  buffer->cursor = at;
}

const struct format values_format = {
    .name = "values", .write = write_values, .begin = begin_values};
