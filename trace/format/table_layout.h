/* The arrays of a table, in the order of its image, for both halves of the codec.
 *
 * A new field goes at the end of its record, and a new array at the end of this list. A reader
 * takes 0 for a field and nothing for an array that an image lacks, so those must mean what the
 * table meant without them. */
#ifndef MP_TRACE_FORMAT_TABLE_LAYOUT_H
#define MP_TRACE_FORMAT_TABLE_LAYOUT_H

#include "trace/format/table.h"

/* An image begins with this. One of version 1 begins with the size of its strings, never 0. */
enum { MP_TABLE_MARK = 0, MP_VERSION_1_ARRAYS = 6 };

/* The pointer and the count in struct mp_table, the record, the fields that it has, and those that
 * it had in version 1, or when it was added. The last never change. */
#define MP_TABLE_ARRAYS(X)                                                                         \
  X(locations, location_count, mp_location, 7, 5)                                                  \
  X(globals, global_count, mp_global, 8, 5)                                                        \
  X(ops, op_count, mp_op, 19, 16)                                                                  \
  X(columns, column_count, mp_column, 2, 2)                                                        \
  X(nodes, node_count, mp_node, 13, 9)                                                             \
  X(fragments, fragment_count, mp_fragment, 3, 3)                                                  \
  X(callers, caller_count, mp_caller, 3, 3)                                                        \
  X(types, type_count, mp_type, 6, 6)                                                              \
  X(members, member_count, mp_type_member, 7, 7)                                                   \
  X(positions, position_count, mp_type_position, 6, 6)                                             \
  X(functions, function_count, mp_listed_function, 4, 4)                                           \
  X(instructions, instruction_count, mp_listed_instruction, 6, 6)                                  \
  X(inputs, input_count, mp_listed_input, 1, 1)                                                    \
  X(phis, phi_count, mp_listed_phi, 3, 3)

#define MP_CHECK_RECORD(records, count, record, fields, version_1_fields)                          \
  _Static_assert(sizeof(struct record) == (fields) * sizeof(uint32_t),                             \
                 "MP_TABLE_ARRAYS must count every field of " #record);
MP_TABLE_ARRAYS(MP_CHECK_RECORD)
#undef MP_CHECK_RECORD

#endif
