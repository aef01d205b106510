/* Stops the build if the public headers move what programs have been compiled against. Each
 * release adds its new fields and values here; no line ever changes. */
#include <memprof/cache.h>
#include <memprof/gpu.h>
#include <memprof/select.h>

#define FIELD(type, field, offset, size)                                                           \
  _Static_assert(offsetof(struct type, field) == (offset) &&                                       \
                     sizeof(__typeof__(((struct type *)0)->field)) == (size),                      \
                 #type "." #field " is released, and keeps its place")
#define FROZEN(type, size) _Static_assert(sizeof(struct type) == (size), #type " cannot grow")
#define VALUE(name, value) _Static_assert((name) == (value), #name " keeps its number")

/* Callers allocate these. */
FROZEN(memprof_error, 256);
FROZEN(memprof_summary, 112);
/* Callers index arrays of these. */
FROZEN(memprof_access, 32);

FIELD(memprof_error, status, 0, 4);
FIELD(memprof_error, message, 4, 252);

FIELD(memprof_location, function, 0, 8);
FIELD(memprof_location, file, 8, 8);
FIELD(memprof_location, line, 16, 4);
FIELD(memprof_location, column, 20, 4);
FIELD(memprof_location, inlined_at, 24, 8);

FIELD(memprof_site, location, 0, 8);
FIELD(memprof_site, detail, 8, 8);
FIELD(memprof_site, kind, 16, 4);
FIELD(memprof_site, operand, 20, 4);
FIELD(memprof_site, space, 24, 4);
FIELD(memprof_site, libc, 28, 1);
FIELD(memprof_site, atomic, 29, 1);
FIELD(memprof_site, has_values, 30, 1);

FIELD(memprof_global, name, 0, 8);
FIELD(memprof_global, file, 8, 8);
FIELD(memprof_global, line, 16, 4);
FIELD(memprof_global, address, 24, 8);
FIELD(memprof_global, size, 32, 8);

FIELD(memprof_access, address, 0, 8);
FIELD(memprof_access, size, 8, 8);
FIELD(memprof_access, instruction, 16, 8);
FIELD(memprof_access, site, 24, 4);
FIELD(memprof_access, write, 28, 1);

FIELD(memprof_event, kind, 0, 4);
FIELD(memprof_event, site, 4, 4);
FIELD(memprof_event, address, 8, 8);
FIELD(memprof_event, size, 16, 8);
FIELD(memprof_event, text, 24, 8);
FIELD(memprof_event, call_path, 32, 4);

FIELD(memprof_call_path, call, 0, 8);
FIELD(memprof_call_path, parent, 8, 4);
FIELD(memprof_call_path, depth, 12, 4);
FIELD(memprof_call_path, kind, 16, 4);

FIELD(memprof_batch, thread, 0, 4);
FIELD(memprof_batch, time, 8, 8);
FIELD(memprof_batch, instructions, 16, 8);
FIELD(memprof_batch, basic_blocks, 24, 8);
FIELD(memprof_batch, count, 32, 8);
FIELD(memprof_batch, accesses, 40, 8);
FIELD(memprof_batch, value, 48, 8);
FIELD(memprof_batch, event, 56, 8);
FIELD(memprof_batch, call_paths, 64, 8);
FIELD(memprof_batch, stray, 72, 1);

FIELD(memprof_info, program, 0, 8);
FIELD(memprof_info, host, 8, 8);
FIELD(memprof_info, format_version, 16, 4);
FIELD(memprof_info, pid, 20, 4);
FIELD(memprof_info, rank, 24, 4);
FIELD(memprof_info, complete, 28, 1);
FIELD(memprof_info, has_values, 29, 1);
FIELD(memprof_info, lost, 32, 8);
FIELD(memprof_info, warning, 40, 8);
FIELD(memprof_info, bytes_done, 48, 8);
FIELD(memprof_info, bytes_total, 56, 8);
FIELD(memprof_info, has_call_paths, 64, 1);

FIELD(memprof_summary, instructions, 0, 8);
FIELD(memprof_summary, basic_blocks, 8, 8);
FIELD(memprof_summary, threads, 16, 8);
FIELD(memprof_summary, reads, 24, 8);
FIELD(memprof_summary, writes, 32, 8);
FIELD(memprof_summary, read_only_reads, 40, 8);
FIELD(memprof_summary, bytes_read, 48, 8);
FIELD(memprof_summary, bytes_written, 56, 8);
FIELD(memprof_summary, footprint_total, 64, 8);
FIELD(memprof_summary, footprint_read, 72, 8);
FIELD(memprof_summary, footprint_written, 80, 8);
FIELD(memprof_summary, footprint_read_only, 88, 8);
FIELD(memprof_summary, untraced, 96, 8);
FIELD(memprof_summary, lost, 104, 8);

FIELD(memprof_gpu_launch, number, 0, 8);
FIELD(memprof_gpu_launch, device, 8, 4);
FIELD(memprof_gpu_launch, kernel, 12, 4);
FIELD(memprof_gpu_launch, grid, 16, 12);
FIELD(memprof_gpu_launch, block, 28, 12);

FIELD(memprof_gpu_request, launch, 0, 8);
FIELD(memprof_gpu_request, site, 8, 4);
FIELD(memprof_gpu_request, space, 12, 4);
FIELD(memprof_gpu_request, block, 16, 12);
FIELD(memprof_gpu_request, warp, 28, 4);
FIELD(memprof_gpu_request, lanes, 32, 4);
FIELD(memprof_gpu_request, count, 36, 4);
FIELD(memprof_gpu_request, size, 40, 8);
FIELD(memprof_gpu_request, addresses, 48, 256);

VALUE(MEMPROF_OK, 0);
VALUE(MEMPROF_UNREADABLE, 1);
VALUE(MEMPROF_TRUNCATED, 2);
VALUE(MEMPROF_CORRUPT, 3);
VALUE(MEMPROF_UNSUPPORTED, 4);
VALUE(MEMPROF_NO_MEMORY, 5);

VALUE(MEMPROF_READ, 0);
VALUE(MEMPROF_WRITE, 1);
VALUE(MEMPROF_UNTRACED, 2);
VALUE(MEMPROF_ALLOCATE, 3);
VALUE(MEMPROF_FREE, 4);
VALUE(MEMPROF_MARK, 5);
VALUE(MEMPROF_NAME, 6);
VALUE(MEMPROF_STACK, 7);
VALUE(MEMPROF_THREAD_SELF, 8);
VALUE(MEMPROF_CREATE_BEGIN, 9);
VALUE(MEMPROF_CREATE_END, 10);
VALUE(MEMPROF_JOIN, 11);
VALUE(MEMPROF_BARRIER_WAIT, 12);
VALUE(MEMPROF_BARRIER_PASS, 13);
VALUE(MEMPROF_TEAM_FORK, 14);
VALUE(MEMPROF_TEAM_JOIN, 15);
VALUE(MEMPROF_TEAM_ENTER, 16);
VALUE(MEMPROF_TEAM_LEAVE, 17);
VALUE(MEMPROF_THREAD_LOCAL, 18);
VALUE(MEMPROF_POOL_ALLOCATE, 19);
VALUE(MEMPROF_POOL_FREE, 20);
VALUE(MEMPROF_CONDITION_WAIT, 21);
VALUE(MEMPROF_CONDITION_WAKE, 22);
VALUE(MEMPROF_CONDITION_NOTIFY, 23);
VALUE(MEMPROF_HAND_OVER, 24);
VALUE(MEMPROF_ARRIVE, 25);
VALUE(MEMPROF_TAKE_OVER, 26);
VALUE(MEMPROF_PREFETCH, 27);

VALUE(MEMPROF_CALL_NONE, 0);
VALUE(MEMPROF_CALL_KNOWN, 1);
VALUE(MEMPROF_CALL_EARLIER, 2);
VALUE(MEMPROF_CALL_DEEPER, 3);

VALUE(MEMPROF_MERGED, 0);
VALUE(MEMPROF_BY_THREAD, 1);
VALUE(MEMPROF_MERGED_LAZILY, 2);
VALUE(MEMPROF_INVALID, 6);

FIELD(memprof_filter, value, 8, 8);
FIELD(memprof_partition, count, 8, 8);
FIELD(memprof_partition, thread, 16, 4);
FIELD(memprof_cache_level, policy, 24, 4);
FIELD(memprof_cache_options, seed, 8, 8);
FROZEN(memprof_filter, 16);
FROZEN(memprof_partition, 24);
FROZEN(memprof_cache_level, 32);
FROZEN(memprof_cache_options, 16);
VALUE(MEMPROF_OBJECT_THREAD_LOCAL, 5);
VALUE(MEMPROF_COLUMN_CALL_PATH, 8);
VALUE(MEMPROF_OPT, 5);
VALUE(MEMPROF_CONFLICT, 3);
VALUE(MEMPROF_WRITE_BACK, 2);

VALUE(MEMPROF_GPU_LANES, 32);

VALUE(MEMPROF_GPU_GLOBAL, 1);
VALUE(MEMPROF_GPU_SHARED, 3);
VALUE(MEMPROF_GPU_CONSTANT, 4);
VALUE(MEMPROF_GPU_LOCAL, 5);
