/* Fields in the wire format of Protocol Buffers. Each function takes a cursor with room for
 * PROTOBUF_FIELD_MAX bytes, and returns the new one. */
#ifndef MP_REPORT_UTIL_PROTOBUF_H
#define MP_REPORT_UTIL_PROTOBUF_H

#include <stdint.h>

enum { PROTOBUF_FIELD_MAX = 15, PROTOBUF_WIRE_LENGTH = 2 };

static inline char *protobuf_put_varint(char *at, uint64_t value) {
  for (; value >= 0x80; value >>= 7)
    *at++ = (char)(value | 0x80);
  *at++ = (char)value;
  return at;
}

static inline char *protobuf_put_number(char *at, unsigned field, uint64_t value) {
  return protobuf_put_varint(protobuf_put_varint(at, field << 3), value);
}

/* The bytes of the string or the message follow. */
static inline char *protobuf_put_length(char *at, unsigned field, uint64_t length) {
  return protobuf_put_varint(protobuf_put_varint(at, field << 3 | PROTOBUF_WIRE_LENGTH), length);
}

#endif
