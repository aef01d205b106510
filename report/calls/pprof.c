/* The profile is written a field at a time, as the fields of a message may come in any order. */
#include "report/calls/pprof.h"

#include "report/util/protobuf.h"
#include "report/util/text.h"
#include "report/util/varint.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* The numbers of the fields in profile.proto. */
enum {
  SAMPLE_TYPE = 1,
  SAMPLE,
  MAPPING,
  LOCATION,
  FUNCTION,
  STRING_TABLE,
  DEFAULT_SAMPLE_TYPE = 14
};
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES };
enum { MAPPING_ID = 1, MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_INLINE_FRAMES = 10 };
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_SYSTEM_NAME, FUNCTION_FILE };

enum { ONLY_MAPPING = 1, GZIP_WINDOW = 16 + MAX_WBITS, BLOCK = 1 << 16 };

typedef byte_array message;

struct profile {
  const struct call_tree *tree;
  FILE *out;
  z_stream gzip;
  message pending, field, part;
  struct keys strings, functions;
  struct map locations;  /* the location of the frame inlined into, or 0, and a place -> its id */
  uint32_t *location_of; /* by node */
  uint32_t *function_of; /* by place */
};

static void append(message *to, const void *bytes, size_t size) {
  size_t start = to->count;
  memcpy(ARRAY_EXTEND(to, start + size) + start, bytes, size);
}

static void put_number(message *to, unsigned field, uint64_t value) {
  char bytes[PROTOBUF_FIELD_MAX];
  append(to, bytes, (size_t)(protobuf_put_number(bytes, field, value) - bytes));
}

static void put_bytes(message *to, unsigned field, const void *bytes, size_t size) {
  char head[PROTOBUF_FIELD_MAX];
  append(to, head, (size_t)(protobuf_put_length(head, field, size) - head));
  append(to, bytes, size);
}

/* Leaves `from` empty. */
static void put_message(message *to, unsigned field, message *from) {
  put_bytes(to, field, from->items, from->count);
  from->count = 0;
}

static void compress_pending(struct profile *p, int flush) {
  uint8_t block[BLOCK];
  p->gzip.next_in = p->pending.items;
  p->gzip.avail_in = (uInt)p->pending.count;
  do {
    p->gzip.next_out = block;
    p->gzip.avail_out = sizeof block;
    deflate(&p->gzip, flush);
    fwrite(block, 1, sizeof block - p->gzip.avail_out, p->out);
  } while (!p->gzip.avail_out);
  p->gzip.next_out = NULL;
  p->pending.count = 0;
}

static void end_field(struct profile *p, unsigned field) {
  put_message(&p->pending, field, &p->field);
  if (p->pending.count >= BLOCK)
    compress_pending(p, Z_NO_FLUSH);
}

static uint32_t string_of(struct profile *p, const char *text) {
  char *safe = text_safe(text);
  uint32_t known = p->strings.count, number = keys_number(&p->strings, memory_printf("%s", safe));
  if (number == known)
    put_bytes(&p->pending, STRING_TABLE, safe, strlen(safe));
  free(safe);
  return number;
}

/* pprof gives a function one file, so one with lines in several is listed for each. */
static uint32_t add_function(struct profile *p, uint32_t place) {
  char *label = call_tree_label(p->tree, place);
  uint32_t name = string_of(p, label), file = string_of(p, p->tree->places.list.items[place].file);
  uint32_t known = p->functions.count;
  uint32_t id = 1 + keys_number(&p->functions, memory_printf("%u %u", name, file));
  if (id > known) {
    put_number(&p->field, FUNCTION_ID, id);
    put_number(&p->field, FUNCTION_NAME, name);
    put_number(&p->field, FUNCTION_FILE, file);
    end_field(p, FUNCTION);
  }
  free(label);
  return id;
}

/* A location is a frame and all that it is inlined into. */
static uint32_t add_location(struct profile *p, const struct call_node *node) {
  uint64_t outer = node->is_inlined ? p->location_of[node->parent] : 0;
  uint64_t *id = map_at(&p->locations, outer << 32 | node->place);
  if (*id)
    return (uint32_t)*id;
  *id = p->locations.count;
  put_number(&p->field, LOCATION_ID, *id);
  put_number(&p->field, LOCATION_MAPPING, ONLY_MAPPING);
  for (bool goes_on = true; goes_on; node = &p->tree->nodes.items[node->parent]) {
    put_number(&p->part, LINE_FUNCTION, p->function_of[node->place]);
    put_number(&p->part, LINE_NUMBER, p->tree->places.list.items[node->place].line);
    put_message(&p->field, LOCATION_LINE, &p->part);
    goes_on = node->is_inlined;
  }
  end_field(p, LOCATION);
  return (uint32_t)*id;
}

static void add_sample(struct profile *p, uint32_t number) {
  const struct call_node *nodes = p->tree->nodes.items;
  for (enum call_metric metric = 0; metric < CALL_METRICS; metric++)
    varint_put(&p->part, call_counts_of(&nodes[number].own, metric));
  put_message(&p->field, SAMPLE_VALUES, &p->part);
  for (bool is_inlined = false; number; number = nodes[number].parent) {
    if (!is_inlined)
      varint_put(&p->part, p->location_of[number]);
    is_inlined = nodes[number].is_inlined;
  }
  put_message(&p->field, SAMPLE_LOCATIONS, &p->part);
  end_field(p, SAMPLE);
}

/* The mapping tells pprof that there is nothing left to symbolise. */
static void add_header(struct profile *p, enum call_metric usual) {
  string_of(p, "");
  for (enum call_metric metric = 0; metric < CALL_METRICS; metric++) {
    put_number(&p->field, TYPE_NAME, string_of(p, call_metric_names[metric]));
    put_number(&p->field, TYPE_UNIT, string_of(p, "count"));
    end_field(p, SAMPLE_TYPE);
  }
  put_number(&p->pending, DEFAULT_SAMPLE_TYPE, string_of(p, call_metric_names[usual]));
  put_number(&p->field, MAPPING_ID, ONLY_MAPPING);
  for (unsigned field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_INLINE_FRAMES; field++)
    put_number(&p->field, field, true);
  end_field(p, MAPPING);
}

static void free_profile(struct profile *p) {
  deflateEnd(&p->gzip);
  free(p->pending.items);
  free(p->field.items);
  free(p->part.items);
  free(p->location_of);
  free(p->function_of);
  keys_free(&p->strings);
  keys_free(&p->functions);
  map_free(&p->locations);
}

void pprof_write(const struct call_tree *tree, enum call_metric metric, FILE *out) {
  struct profile p = {.tree = tree,
                      .out = out,
                      .location_of = memory_zeroed(tree->nodes.count, sizeof(uint32_t)),
                      .function_of = memory_zeroed(tree->places.list.count, sizeof(uint32_t))};
  if (deflateInit2(&p.gzip, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    memory_exhausted();
  add_header(&p, metric);
  for (uint32_t place = 0; place < tree->places.list.count; place++)
    p.function_of[place] = add_function(&p, place);
  for (uint32_t node = 1; node < tree->nodes.count; node++) {
    p.location_of[node] = add_location(&p, &tree->nodes.items[node]);
    if (call_counts_of(&tree->nodes.items[node].own, CALL_ACCESSES))
      add_sample(&p, node);
  }
  compress_pending(&p, Z_FINISH);
  free_profile(&p);
}
