/* The runtime's and the reader's half of the table codec. */
#include "trace/base/bytes.h"
#include "trace/base/pages.h"
#include "trace/format/table_layout.h"

#include <string.h>
#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

struct decoding {
  struct mp_input in;
  struct mp_arena *arena;
  uint64_t arrays; /* that the image has yet to give */
  /* How many more values the image may leave out. Each takes memory here and no byte there, so
   * without a bound a small image could cause a large allocation. */
  uint64_t omissions;
  bool is_version_1;
  bool is_unlisted;
  bool no_memory;
};

static void *take(struct decoding *decoding, size_t size) {
  void *memory = mp_arena_take(decoding->arena, size);
  decoding->no_memory |= !memory;
  return memory;
}

static const char *get_strings(struct decoding *decoding, uint32_t *count) {
  uint64_t size = mp_get(&decoding->in);
  const uint8_t *bytes = mp_get_bytes(&decoding->in, size);
  char *strings = bytes ? take(decoding, size) : NULL;
  *count = (uint32_t)size;
  return strings ? memcpy(strings, bytes, size) : NULL;
}

struct extent {
  uint64_t records;
  uint64_t fields;
};

/* That of the next array, which is empty if the image has no more or makes no sense. */
static struct extent get_extent(struct decoding *decoding, uint32_t version_1_fields) {
  struct mp_input *in = &decoding->in;
  if (!decoding->arrays)
    return (struct extent){0, 0};
  decoding->arrays--;
  uint64_t records = mp_get(in);
  uint64_t fields = decoding->is_version_1 ? version_1_fields : mp_get(in);
  if (!records)
    return (struct extent){0, 0};
  /* Every value takes a byte, so a false count cannot cause a large allocation. */
  in->bad |= !fields || records > (size_t)(in->end - in->at) / fields;
  uint64_t omitted = records * (version_1_fields - mp_min(fields, version_1_fields));
  in->bad |= omitted > decoding->omissions;
  if (in->bad)
    return (struct extent){0, 0};
  decoding->omissions -= omitted;
  return (struct extent){records, fields};
}

static void skip_values(struct mp_input *in, uint64_t count) {
  for (; count && !in->bad; count--)
    mp_get(in);
}

/* Gives records of `known` fields. Those that the image lacks stay 0, as the arena gives them. */
static const void *get_array(struct decoding *decoding, uint32_t known, uint32_t version_1_fields,
                             uint32_t *count) {
  struct extent extent = get_extent(decoding, version_1_fields);
  uint32_t *values = take(decoding, extent.records * known * sizeof *values);
  uint64_t kept = mp_min(extent.fields, known);
  *count = (uint32_t)extent.records;
  for (size_t field = 0; values && field < kept; field++) {
    uint32_t value = 0;
    for (size_t i = 0; i < extent.records; i++) {
      value += (uint32_t)mp_get_signed(&decoding->in);
      values[i * known + field] = value;
    }
  }
  skip_values(&decoding->in, extent.records * (extent.fields - kept));
  return values;
}

static void drop_listing(struct decoding *decoding, const struct mp_table *table) {
  decoding->in.at = decoding->in.end;
  for (uint32_t i = 0; table->nodes && i < table->node_count; i++)
    ((struct mp_node *)table->nodes)[i].listed = 0;
}

static void get_arrays(struct decoding *decoding, struct mp_table *table) {
  decoding->arrays = decoding->is_version_1 ? MP_VERSION_1_ARRAYS : mp_get(&decoding->in);
  bool stops_early = decoding->is_unlisted && decoding->arrays > MP_ARRAYS_BEFORE_LISTING;
  if (stops_early)
    decoding->arrays = MP_ARRAYS_BEFORE_LISTING;
#define GET(records, count, record, fields, version_1_fields)                                      \
  table->records = get_array(decoding, fields, version_1_fields, &table->count);
  MP_TABLE_ARRAYS(GET)
#undef GET
  while (decoding->arrays && !decoding->in.bad) {
    struct extent unknown = get_extent(decoding, 0);
    skip_values(&decoding->in, unknown.records * unknown.fields);
  }
  if (stops_early)
    drop_listing(decoding, table);
}

static enum memprof_status get_table(struct decoding *d, struct mp_table *table) {
  d->omissions = (size_t)(d->in.end - d->in.at);
  d->is_version_1 = d->in.at == d->in.end || *d->in.at != MP_TABLE_MARK;
  d->in.at += !d->is_version_1;
  table->strings = get_strings(d, &table->string_bytes);
  get_arrays(d, table);
  if (d->no_memory)
    return MEMPROF_NO_MEMORY;
  return d->in.bad || d->in.at != d->in.end || mp_table_fault(table) ? MEMPROF_CORRUPT : MEMPROF_OK;
}

static enum memprof_status decode_image(struct mp_table *table, const void *image, size_t size,
                                        struct decoding decoding) {
  unsigned long long plain_size = ZSTD_getFrameContentSize(image, size);
  if (plain_size > MP_TABLE_BYTES_MAX) /* as are zstd's error values */
    return MEMPROF_CORRUPT;
  size_t context_size = ZSTD_estimateDCtxSize();
  uint8_t *scratch = mp_pages_new(context_size + plain_size);
  if (!scratch)
    return MEMPROF_NO_MEMORY;
  uint8_t *plain = scratch + context_size;
  decoding.in = (struct mp_input){plain, plain + plain_size, false};
  ZSTD_DCtx *context = ZSTD_initStaticDCtx(scratch, context_size);
  enum memprof_status status = MEMPROF_CORRUPT;
  if (ZSTD_decompressDCtx(context, plain, plain_size, image, size) == plain_size)
    status = get_table(&decoding, table);
  mp_pages_free(scratch, context_size + plain_size);
  return status;
}

enum memprof_status mp_table_decode(struct mp_table *table, const void *image, size_t size,
                                    struct mp_arena *arena) {
  return decode_image(table, image, size, (struct decoding){.arena = arena});
}

enum memprof_status mp_table_decode_unlisted(struct mp_table *table, const void *image, size_t size,
                                             struct mp_arena *arena) {
  return decode_image(table, image, size, (struct decoding){.arena = arena, .is_unlisted = true});
}
