#include "report/dump/picked.h"

#include "report/dump/columns.h"
#include "report/dump/rows.h"
#include "report/model/owners.h"

#include <stdlib.h>

struct row {
  const struct memprof_batch *batch;
  size_t index;
  const struct memprof_access *access;
  const struct memprof_site *site;
};

/* The dump's `site_texts` has these by turns: for each site, each site, and each object. */
enum name { FUNCTION_NAME, FILE_NAME, OBJECT_NAME, NAMES };

static bool begin(struct dump *dump, const char *name) {
  for (unsigned i = 0; !dump->index && i < dump->columns->count; i++) {
    char *at =
        buffer_append(dump->buffer, dump->buffer->cursor, column_names[dump->columns->items[i]]);
    dump->buffer->cursor = put_text(at, i + 1 < dump->columns->count ? "," : "\n");
  }
  return csv_format.begin(dump, name);
}

/* An empty field is then quoted, as readers skip an empty line. */
static bool is_alone(const struct dump *dump) {
  return dump->columns->count == 1;
}

/* Objects are always quoted, as it is not known beforehand whether one will need it. */
static char *put_name(char *at, struct dump *dump, enum name kind, size_t number,
                      const char *name) {
  char **field = ARRAY_AT(&dump->site_texts, NAMES * number + kind);
  if (!*field) {
    size_t length;
    FILE *stream = memory_checked(open_memstream(field, &length));
    dump_csv_name(stream, name,
                  dump->quote_names || is_alone(dump) || kind == OBJECT_NAME ||
                      strpbrk(name, ",\""));
    if (fclose(stream) != 0 || !*field)
      memory_exhausted();
  }
  return buffer_append(dump->buffer, at, *field + strlen(","));
}

/* A line may hold several objects, so a transfer has that of the byte that was wanted. */
static char *put_object(char *at, struct dump *dump, struct row row) {
  uint64_t address = dump->transfers ? dump->transfers[row.index].wanted : row.access->address;
  uint32_t object = owners_find(dump->owners, row.access->site, address)->object;
  return put_name(at, dump, OBJECT_NAME, object, dump->owners->objects->list.items[object].name);
}

static char *put_value(char *at, struct dump *dump, struct row row) {
  const char *value = row_value(row.batch, row.index);
  if (!value)
    return is_alone(dump) ? put_text(at, "\"\"") : at;
  const char *quote = strchr(value, ',') ? "\"" : ""; /* values have none inside */
  return put_text(buffer_append(dump->buffer, put_text(at, quote), value), quote);
}

static inline uint64_t number_in(const struct dump *dump, struct row row, enum column column) {
  switch (column) {
  case COLUMN_THREAD:
    return row.batch->thread;
  case COLUMN_SIZE:
    return row.access->size;
  case COLUMN_LINE:
    return row.site->location->line;
  case COLUMN_SPACE:
    return row.site->space;
  case COLUMN_OPERAND:
    return row.site->operand;
  case COLUMN_TRACE:
    return dump->index;
  case COLUMN_INSTRUCTION:
    return row.access->instruction - 1; /* from 0, as --instructions counts */
  case COLUMN_TIME:
    return row.batch->time;
  case COLUMN_SITE:
    return row.access->site;
  case COLUMN_WRITE:
    return row.access->write;
  default:
    return row.site->non_temporal;
  }
}

static inline char *put_field(char *at, struct dump *dump, struct row row, enum column column) {
  switch (column) {
  case COLUMN_OP:
    *at = row_op(dump, row.access);
    return at + 1;
  case COLUMN_ADDRESS:
    return put_hex(put_text(at, "0x"), row.access->address);
  case COLUMN_FUNCTION:
    return put_name(at, dump, FUNCTION_NAME, row.access->site, row.site->location->function);
  case COLUMN_FILE:
    return put_name(at, dump, FILE_NAME, row.access->site, row.site->location->file);
  case COLUMN_VALUE:
    return put_value(at, dump, row);
  case COLUMN_OBJECT:
    return put_object(at, dump, row);
  case COLUMN_KIND:
    return put_text(at, row_kind(dump, row.batch, row.index));
  default:
    return put_decimal(at, number_in(dump, row, column));
  }
}

static void write_rows(struct dump *dump, const struct memprof_batch *batch) {
  const struct columns *columns = dump->columns;
  char *at = dump->buffer->cursor;
  for (size_t i = 0; i < batch->count; i++) {
    const struct memprof_access *access = &batch->accesses[i];
    const struct row row = {batch, i, access, memprof_trace_site(dump->trace, access->site)};
    for (unsigned n = 0; n < columns->count; n++) {
      at = put_field(buffer_reserve(dump->buffer, at), dump, row, columns->items[n]);
      *at++ = n + 1 < columns->count ? ',' : '\n';
    }
  }
  dump->buffer->cursor = at;
}

const struct format picked_csv_format = {
    .name = "csv", .write = write_rows, .begin = begin, .tells_traces_apart = true};
