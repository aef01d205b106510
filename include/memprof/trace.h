/* libmemprof-trace: reads MemProf traces.
 *
 * Open a trace, take batches until there are none, close it. One thread at a time may use a
 * trace; different traces are independent. Strings are never NULL, hold the bytes that the compiler
 * or the program gave (so possibly invalid UTF-8 or control codes) and, unless noted, live until
 * the trace is closed.
 *
 * A program keeps compiling and running with later versions, because only these things change:
 *  - Structures that the library hands out one at a time grow at their end. Reach them through the
 *    pointer that you were given, and never step from one to the next.
 *  - memprof_access keeps its size: see there.
 *  - Structures that the caller owns, memprof_error and memprof_summary, are frozen. New counts
 *    come through new functions.
 *  - Enumerations gain values, and functions are added. Take a status that you do not know as a
 *    failure, and ignore a kind that you do not know.
 */
#ifndef MEMPROF_TRACE_H
#define MEMPROF_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

enum memprof_status {
  MEMPROF_OK,
  MEMPROF_UNREADABLE,  /* the system refused, or this is no trace */
  MEMPROF_TRUNCATED,   /* cut inside its header; a later cut only makes a trace incomplete */
  MEMPROF_CORRUPT,     /* the message gives the chunk's offset */
  MEMPROF_UNSUPPORTED, /* a newer format */
  MEMPROF_NO_MEMORY,
  MEMPROF_INVALID /* an argument, such as a filter */
};

/* Frozen. */
struct memprof_error {
  enum memprof_status status;
  char message[252]; /* one line, without the file's name */
};

/* What a site does. The numbers are part of the trace format. A trace from a later MemProf may have
 * kinds of event that are not listed here, up to 255. */
enum memprof_kind {
  MEMPROF_READ,
  MEMPROF_WRITE,
  /* The rest are events. Each comment says what `address`, `size` and `text` hold. */
  MEMPROF_UNTRACED,     /* an operation whose accesses are unknown ran once */
  MEMPROF_ALLOCATE,     /* the block; address 0 or all ones if the call failed */
  MEMPROF_FREE,         /* the block; the size is 0 unless the call gives one (munmap) */
  MEMPROF_MARK,         /* text: the phase that begins, for all threads */
  MEMPROF_NAME,         /* the range; text: its name */
  MEMPROF_STACK,        /* the thread's stack; comes before the thread's first access */
  MEMPROF_THREAD_SELF,  /* address: the thread's own pthread_t; comes before its first access */
  MEMPROF_CREATE_BEGIN, /* the thread is about to create another */
  MEMPROF_CREATE_END,   /* address: the pthread_t that it created, or 0 */
  MEMPROF_JOIN,         /* address: the pthread_t that it has joined, or 0 */
  MEMPROF_BARRIER_WAIT, /* address: the barrier, or 0 for that of the thread's OpenMP team */
  MEMPROF_BARRIER_PASS, /* address: as for the wait before it */
  MEMPROF_TEAM_FORK,    /* the thread is about to run an OpenMP parallel region */
  MEMPROF_TEAM_JOIN,    /* that region has ended */
  MEMPROF_TEAM_ENTER,   /* the thread begins its share of a parallel region */
  MEMPROF_TEAM_LEAVE,   /* the thread has done its share */
  /* The thread's copy of a variable; comes before the thread's first access to it. The site's
   * `detail` is its name, and its location the definition. */
  MEMPROF_THREAD_LOCAL,
  MEMPROF_POOL_ALLOCATE,    /* memprof_allocated: the block, which may lie within another */
  MEMPROF_POOL_FREE,        /* memprof_freed: the block; the size is 0 */
  MEMPROF_CONDITION_WAIT,   /* address: the condition variable that the thread is to wait for */
  MEMPROF_CONDITION_WAKE,   /* that wait has ended, for whatever reason */
  MEMPROF_CONDITION_NOTIFY, /* address: the one that it is about to signal or broadcast */
  /* All that the thread has done comes before what follows a later MEMPROF_TAKE_OVER with the same
   * address: that of a latch, of a future's state, or of an OpenMP task's function; or 0 for the
   * end of any such task. */
  MEMPROF_HAND_OVER,
  MEMPROF_ARRIVE, /* likewise for a std::barrier, but only once its present phase has ended */
  MEMPROF_TAKE_OVER,
  MEMPROF_PREFETCH /* address: what the program asks the cache for. It is no access */
};

/* A place in the source. Without debug information, `file` is empty and `line` is 0. */
struct memprof_location {
  const char *function; /* demangled */
  const char *file;
  uint32_t line;
  uint32_t column;
  const struct memprof_location *inlined_at; /* the call that `function` was inlined at, or NULL */
  /* Namesakes: if `function` is local to a compiled file, as a static one is, that file; else
   * empty. Without debug information it is as the compiler was given it, and `module` tells two
   * apart. */
  const char *unit;
  uint32_t module; /* numbers the compiled files of a trace */
  /* `function` returns the pointer that the call here gives, and a size that it passes depends on
   * its own arguments. Without debug information: it does so with some call. */
  bool wrapper;
  bool system; /* `file` is a header of the system, of the compiler, or from an -isystem folder */
};

/* A struct, class or union. A trace has each once, however many compiled files use it.
 *
 * One file may know a type only by its name, and another have its members. So what the functions
 * below say of types is final only once all sites are known. */
struct memprof_type {
  const char
      *name; /* with its scopes; of an unnamed one its typedef's, or "(unnamed at FILE:LINE)" */
  const char *file;
  uint32_t line;
  uint32_t number; /* small, and different for each type of a trace, so it can index an array */
  uint64_t size;
  uint32_t member_count; /* 0 if no compiled file with debug information defines it */
};

/* Base classes and nested structs are flattened into members, in the order of their declarations.
 * An array is one member. Those of unions and bit-fields share bytes. */
struct memprof_member {
  const char *name;                /* as in "pos.y" */
  const struct memprof_type *type; /* that it is a member of */
  uint32_t index;                  /* in that */
  uint64_t offset;
  uint64_t size;       /* 0 for a flexible array */
  uint32_t bit_offset; /* of a bit-field, in the byte at `offset` */
  uint32_t bit_size;   /* 0 unless it is a bit-field */
  bool array;
};

/* Where in a type a site's accesses begin, or a global does. */
typedef struct memprof_position memprof_position;

/* One memory operand of one instruction, or one source of events. */
struct memprof_site {
  const struct memprof_location *location; /* never NULL */
  const char *detail; /* the modelled function, or why the site is untraced; else empty */
  enum memprof_kind kind;
  uint32_t operand; /* which of its instruction's memory operands this is, from 0 */
  uint32_t space;   /* LLVM's address space */
  bool libc;        /* the access is part of a modelled libc call */
  bool atomic;
  bool has_values;                  /* compiled in `values` mode */
  const memprof_position *position; /* NULL unless it is known to access a struct */
  uint32_t size;                    /* of each of its accesses, or 0 if that varies */
  bool chases; /* its address comes from a load whose own address does so in turn */
  /* Where the two innermost loops around it begin, in the optimised function; or NULL. */
  const struct memprof_location *loop, *outer_loop;
  bool non_temporal; /* the program asks that the data be kept out of the caches */
};

enum memprof_call_kind {
  MEMPROF_CALL_NONE, /* call path 0, that of a thread's outermost function */
  MEMPROF_CALL_KNOWN,
  MEMPROF_CALL_EARLIER, /* stands for frames that the trace does not tell, if there are any */
  MEMPROF_CALL_DEEPER   /* stands for the frames past a limit of the reader; never has a child */
};

/* The calls that lead to a function: those of `parent`, then one more. So the frames of an access,
 * innermost first, are its site's location, this `call`, the parent's `call` and so on, each
 * followed by its `inlined_at` chain. Two call paths may consist of equal locations. */
struct memprof_call_path {
  /* Where the caller made the call, or was interrupted by a signal. NULL only in call path 0. For
   * the last two kinds its function is "(earlier)" or "(deeper)". */
  const struct memprof_location *call;
  uint32_t parent; /* a lower number, but 0 in call path 0 */
  uint32_t depth;  /* the parent's plus 1 */
  enum memprof_call_kind kind;
};

struct memprof_global {
  const char *name; /* demangled */
  const char *file;
  uint32_t line;
  uint64_t address;
  uint64_t size;
  const char *unit; /* as for a location */
  uint32_t module;  /* likewise */
  /* The same as `name`, unless this is a piece such as "pair.1" that the optimiser has split off a
   * variable: then that variable's. */
  const char *variable;
  const memprof_position *position; /* NULL unless it is a struct or an array of them */
  bool array;                       /* of that struct */
};

/* Always 32 bytes, since batches are arrays of these. The three bytes after `write` are 0, and are
 * for later flags. Anything larger will be a parallel array at the end of memprof_batch. */
struct memprof_access {
  uint64_t address;
  uint64_t size;        /* at least 1; address + size does not wrap */
  uint64_t instruction; /* instructions that its thread has run, this one included */
  uint32_t site;
  bool write;
};

struct memprof_event {
  enum memprof_kind kind;
  uint32_t site;
  uint64_t address;
  uint64_t size;
  const char *text;
  uint32_t call_path;   /* 0 unless calls are followed */
  uint64_t instruction; /* of a prefetch: as for an access, but no filter changes it; else 0 */
};

/* Consecutive accesses of one thread, then at most one event. Valid until the next batch. The read
 * and the write of a copy are in one batch. */
struct memprof_batch {
  uint32_t thread;
  uint64_t time;         /* nanoseconds from the start of the run to the first access */
  uint64_t instructions; /* run by the thread since its previous batch */
  uint64_t basic_blocks; /* likewise */
  size_t count;          /* may be 0 */
  const struct memprof_access *accesses;
  const char *value;                 /* what the last access stored, as text, or NULL */
  const struct memprof_event *event; /* or NULL */
  const uint32_t *call_paths;        /* one for each access; NULL unless calls are followed */
  /* An allocation or a release by a thread that has run no instrumented code, and so has no number.
   * `thread` is 0, and there are no accesses. */
  bool stray;
  const uint32_t *objects; /* one for each access; NULL unless selected: see memprof/select.h */
  uint32_t event_object;   /* with those: the one that the event gives memory to, or 0 */
};

struct memprof_info {
  const char *program; /* the name that the process was started by */
  const char *host;
  uint32_t format_version; /* the trace's own */
  uint32_t pid;
  int32_t rank; /* MPI or Slurm rank, or -1 */
  /* The rest is final once the trace has been read to its end. */
  bool complete;        /* the runtime finished the trace and `lost` is 0 */
  bool has_values;      /* some code was compiled in `values` mode */
  uint64_t lost;        /* accesses known to have run unrecorded */
  const char *warning;  /* why the trace is not complete, in one line; else empty */
  uint64_t bytes_done;  /* of the file, for showing progress */
  uint64_t bytes_total; /* 0 if unknown */
  bool has_call_paths;  /* some code was compiled to tell of its calls; known as its sites are */
  /* Known at once: when the first process of the run began, in nanoseconds since 1970, or 0. */
  uint64_t run_start;
  /* Final at the end: MEMPROF_SKIP was set, MEMPROF_LIMIT was reached, or recording was stopped for
   * a time. Such a trace can still be complete. Never set for format version 1. */
  bool partial;
};

/* Frozen. */
struct memprof_summary {
  uint64_t instructions;
  uint64_t basic_blocks;
  uint64_t threads;
  uint64_t reads;
  uint64_t writes;
  uint64_t read_only_reads;
  uint64_t bytes_read;
  uint64_t bytes_written;
  uint64_t footprint_total;
  uint64_t footprint_read;
  uint64_t footprint_written;
  uint64_t footprint_read_only;
  uint64_t untraced; /* executions of untraced sites */
  uint64_t lost;
};

enum memprof_order {
  /* One order over all threads. A pipe is first copied to a temporary file. All sites and globals
   * are known as soon as the trace is open. */
  MEMPROF_MERGED,
  /* Each thread in program order, the threads as the file has them. A pipe is streamed. Sites and
   * globals become known as they are needed. */
  MEMPROF_BY_THREAD,
  /* As MEMPROF_MERGED, but opening reads only the heads of the chunks. Damage within one is found
   * if it is reached. For those who seek. */
  MEMPROF_MERGED_LAZILY
};

typedef struct memprof_trace memprof_trace;

/* Opens `path`, or standard input for "-". Returns NULL on failure. */
memprof_trace *memprof_trace_open(const char *path, enum memprof_order order,
                                  struct memprof_error *error);
void memprof_trace_close(memprof_trace *trace);

/* Returns NULL at the end, with `error->status` MEMPROF_OK, and on failure. */
const struct memprof_batch *memprof_trace_next(memprof_trace *trace, struct memprof_error *error);

/* Goes back to the first batch of a trace that is merged. */
void memprof_trace_rewind(memprof_trace *trace);

/* Instead of taking batches: decodes and verifies every chunk of a trace just opened with
 * MEMPROF_BY_THREAD, on all the cores that the process may use, and computes its statistics. */
bool memprof_trace_summarise(memprof_trace *trace, struct memprof_summary *summary,
                             struct memprof_error *error);

const struct memprof_info *memprof_trace_info(const memprof_trace *trace);

/* Sites and globals are numbered from 0. Both look-ups return NULL past the last one. */
uint32_t memprof_trace_site_count(const memprof_trace *trace);
const struct memprof_site *memprof_trace_site(const memprof_trace *trace, uint32_t site);
const struct memprof_global *memprof_trace_global(const memprof_trace *trace, uint32_t global);

/* Gives each access and event its call path. A merged trace goes back to its first batch; any other
 * must have just been opened. Batches are otherwise as they would have been. */
bool memprof_trace_follow_calls(memprof_trace *trace, struct memprof_error *error);

/* Call paths are numbered from 0 as they are met, and keep their numbers over a rewind. The look-up
 * returns NULL past the last one. Unlike all else, these two may be called by other threads while
 * one takes batches. */
uint32_t memprof_trace_call_path_count(const memprof_trace *trace);
const struct memprof_call_path *memprof_trace_call_path(const memprof_trace *trace,
                                                        uint32_t call_path);

/* Why the call paths so far are not all whole, in one line: code must be compiled again, or a limit
 * is met. Else empty. */
const char *memprof_trace_call_path_warning(const memprof_trace *trace);

/* Gives NULL for NULL. */
const struct memprof_type *memprof_type_of(const memprof_position *position);

/* Returns NULL past the last one. */
const struct memprof_member *memprof_type_member(const struct memprof_type *type, uint32_t index);

/* Finds the members that an access covers, stores up to `room` of them, and returns how many it
 * stored. That is 0 if they are not known; it is never a guess.
 *
 * If `global` has a type and holds the address, that decides, and `site` may be NULL. Otherwise the
 * site does; `global` may then be NULL, and the answer depends on the size alone.
 *
 * They come in the order of their type, each once. If the access lies within an array of structs,
 * that array is followed by the members that it covers of the elements, and so on inwards. */
size_t memprof_members_covered(const struct memprof_site *site, const struct memprof_global *global,
                               uint64_t address, uint64_t size,
                               const struct memprof_member **members, size_t room);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
