/* gem5's packet traces, which TrafficGen replays: src/proto/packet.proto. */
#include "report/dump/format.h"
#include "report/dump/lines.h"
#include "report/util/protobuf.h"

/* The numbers of the fields. */
enum { HEADER_OBJECT = 1, HEADER_TICK_FREQUENCY = 3 };
enum { PACKET_TICK = 1, PACKET_COMMAND, PACKET_ADDRESS, PACKET_SIZE, PACKET_FLAGS, PACKET_PC = 7 };

/* Of gem5's MemCmd and Request. A prefetch is a read with a flag, which every memory answers. */
enum { READ_REQUEST = 1, WRITE_REQUEST = 4 };
enum { FLAG_PREFETCH = 0x01000000, FLAG_EVICT_NEXT = 0x04000000 };

/* TrafficGen refuses any frequency but the simulator's own, which by default is this. */
#define TICKS_PER_SECOND UINT64_C(1000000000000)

enum { TICKS_PER_INSTRUCTION = 1000, GEM5_PAGE_SHIFT = 12, GEM5_TRACE_SHIFT = 52 };

static bool begin_gem5(struct dump *dump, const char *name) {
  (void)name;
  if (dump->index)
    return true;
  static const char object[] = "memprof";
  char *length = buffer_append(dump->buffer, dump->buffer->cursor, "gem5");
  char *at = protobuf_put_length(length + 1, HEADER_OBJECT, sizeof object - 1);
  at = protobuf_put_number(put_text(at, object), HEADER_TICK_FREQUENCY, TICKS_PER_SECOND);
  *length = (char)(at - length - 1);
  dump->buffer->cursor = at;
  return true;
}

/* Pages are numbered as they are first touched, and each trace has its own. */
static uint64_t packed_address(struct dump *dump, uint64_t address) {
  struct map *pages = &dump->shared->pages;
  uint64_t *page =
      map_at(pages, (uint64_t)dump->index << GEM5_TRACE_SHIFT | address >> GEM5_PAGE_SHIFT);
  if (!*page)
    *page = pages->count;
  return (*page - 1) << GEM5_PAGE_SHIFT | (address & ((1U << GEM5_PAGE_SHIFT) - 1));
}

/* A packet is shorter than 128 bytes, so its length takes one. Its pc is that of pinatrace. */
static inline char *put_packet(char *at, struct dump *dump, const struct memprof_access *touch,
                               uint32_t flags) {
  char *length = buffer_reserve(dump->buffer, at);
  at = protobuf_put_number(length + 1, PACKET_TICK, dump->clock * TICKS_PER_INSTRUCTION);
  at = protobuf_put_number(at, PACKET_COMMAND, touch->write ? WRITE_REQUEST : READ_REQUEST);
  at = protobuf_put_number(at, PACKET_ADDRESS,
                           dump->shared->packs_pages ? packed_address(dump, touch->address)
                                                     : touch->address);
  at = protobuf_put_number(at, PACKET_SIZE, touch->size);
  if (flags)
    at = protobuf_put_number(at, PACKET_FLAGS, flags);
  at = protobuf_put_number(at, PACKET_PC,
                           ((uint64_t)dump->index << 40) + 0x400000 + 4 * (uint64_t)touch->site);
  *length = (char)(at - length - 1);
  return at;
}

static uint32_t flags_of(const struct dump *dump, uint32_t site) {
  return memprof_trace_site(dump->trace, site)->non_temporal ? FLAG_EVICT_NEXT : 0;
}

/* A range is one instruction, but takes the time of one for each further request. */
static char *put_lines(char *at, struct dump *dump, struct line_cutter *cutter) {
  for (bool is_first = true; lines_remain(cutter) && !dump->buffer->failed; is_first = false) {
    struct memprof_access touch = lines_take(cutter);
    dump->clock += !is_first && access_is_range(cutter->first);
    at = put_packet(at, dump, &touch, flags_of(dump, touch.site));
  }
  return at;
}

static void write_gem5(struct dump *dump, const struct memprof_batch *batch) {
  char *at = dump->buffer->cursor;
  uint64_t *reached = map_at(&dump->reached, batch->thread);
  for (const struct memprof_access *a = batch->accesses, *end = a + batch->count; a < end;) {
    uint64_t ran = a->instruction > *reached ? a->instruction - *reached : 0;
    *reached += ran;
    dump->clock += ran ? ran : dump->after_cache && dump->is_of_ranges;
    if (dump->after_cache) {
      at = put_packet(at, dump, a++, 0);
      continue;
    }
    struct line_cutter cutter = lines_of(a, end);
    at = put_lines(at, dump, &cutter);
    a = lines_end(&cutter);
  }
  const struct memprof_event *event = batch->event;
  if (event && event->kind == MEMPROF_PREFETCH && dump->shared->keeps_prefetches)
    at = put_packet(
        at, dump,
        &(struct memprof_access){.address = event->address, .size = 1, .site = event->site},
        FLAG_PREFETCH | flags_of(dump, event->site));
  dump->buffer->cursor = at;
}

const struct format gem5_format = {.name = "gem5",
                                   .write = write_gem5,
                                   .begin = begin_gem5,
                                   .keeps_clock = true,
                                   .max_size = UINT32_MAX};
