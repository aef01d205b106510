/* Batches as one array for each field. */
#include "library/guard.h"
#include "library/selector.h"
#include "report/util/clones.h"

#include <string.h>
#include <sys/param.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { COLUMNS = MEMPROF_COLUMN_CALL_PATH + 1 };

/* The columns that are fields of an access. One that is not wanted goes to a spare array. */
struct fields {
  uint64_t *address, *size, *instruction;
  uint32_t *site;
  bool *write;
};

#ifdef __x86_64__
/* Transposes four accesses at a time, and returns how many it has done. */
static CPU_WIDE size_t split_wide(struct fields to, const struct memprof_access *from,
                                  size_t count) {
  const __m256i sites_first = _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7);
  size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    const __m128i *half = (const __m128i *)(from + i);
    __m256i even = _mm256_loadu2_m128i(half + 4, half),
            odd = _mm256_loadu2_m128i(half + 6, half + 2);
    _mm256_storeu_si256((__m256i *)(to.address + i), _mm256_unpacklo_epi64(even, odd));
    _mm256_storeu_si256((__m256i *)(to.size + i), _mm256_unpackhi_epi64(even, odd));
    even = _mm256_loadu2_m128i(half + 5, half + 1);
    odd = _mm256_loadu2_m128i(half + 7, half + 3);
    __m256i counts = _mm256_unpacklo_epi64(even, odd);
    _mm256_storeu_si256((__m256i *)(to.instruction + i),
                        counts + ~_mm256_cmpeq_epi64(counts, _mm256_setzero_si256()));
    __m256i rest = _mm256_permutevar8x32_epi32(_mm256_unpackhi_epi64(even, odd), sites_first);
    _mm_storeu_si128((__m128i *)(to.site + i), _mm256_castsi256_si128(rest));
    int writes = _mm_cvtsi128_si32(
        _mm_shuffle_epi8(_mm256_extracti128_si256(rest, 1), _mm_cvtsi32_si128(0x0c080400)));
    memcpy(to.write + i, &writes, sizeof writes);
  }
  return i;
}
#endif

static void split(struct fields to, const struct memprof_access *from, size_t count) {
  size_t i = 0;
#ifdef __x86_64__
  i = cpu_is_wide ? split_wide(to, from, count) : 0;
#endif
  for (; i < count; i++) {
    struct memprof_access access = from[i];
    to.address[i] = access.address;
    to.size[i] = access.size;
    to.instruction[i] = access.instruction - (access.instruction != 0);
    to.site[i] = access.site;
    to.write[i] = access.write;
  }
}

/* The next accesses of the selector's batch, and where in the columns they go. */
struct piece {
  struct selector *selector;
  void *const *columns;
  size_t at, count;
};

static inline void *place(const struct piece *piece, enum memprof_column column, size_t width) {
  char *first = piece->columns[column];
  return first ? first + piece->at * width : (void *)piece->selector->spare;
}

static inline void copy_piece(const struct piece *piece) {
  const struct memprof_batch batch = piece->selector->batch;
  const size_t first = piece->selector->taken, count = piece->count;
  split((struct fields){place(piece, MEMPROF_COLUMN_ADDRESS, sizeof(uint64_t)),
                        place(piece, MEMPROF_COLUMN_SIZE, sizeof(uint64_t)),
                        place(piece, MEMPROF_COLUMN_INSTRUCTION, sizeof(uint64_t)),
                        place(piece, MEMPROF_COLUMN_SITE, sizeof(uint32_t)),
                        place(piece, MEMPROF_COLUMN_WRITE, sizeof(bool))},
        batch.accesses + first, count);
  uint32_t *threads = place(piece, MEMPROF_COLUMN_THREAD, sizeof *threads);
  for (size_t i = 0, end = piece->columns[MEMPROF_COLUMN_THREAD] ? count : 0; i < end; i++)
    threads[i] = batch.thread;
  uint64_t *times = place(piece, MEMPROF_COLUMN_TIME, sizeof *times);
  for (size_t i = 0, end = piece->columns[MEMPROF_COLUMN_TIME] ? count : 0; i < end; i++)
    times[i] = batch.time;
  const size_t width = sizeof(uint32_t);
  if (piece->columns[MEMPROF_COLUMN_OBJECT])
    memcpy(place(piece, MEMPROF_COLUMN_OBJECT, width), batch.objects + first, count * width);
  if (piece->columns[MEMPROF_COLUMN_CALL_PATH])
    memcpy(place(piece, MEMPROF_COLUMN_CALL_PATH, width), batch.call_paths + first, count * width);
}

CPU_CLONES(copy, copy_piece, (const struct piece *piece), (piece))

static bool take_columns(void *all[COLUMNS], void *const *columns, size_t count, unsigned extras,
                         struct memprof_error *error) {
  if (count > COLUMNS)
    return guard_refuse(error, MEMPROF_INVALID, "this library knows only %d columns", COLUMNS);
  for (size_t i = 0; i < count; i++)
    all[i] = columns[i];
  if ((all[MEMPROF_COLUMN_OBJECT] && !(extras & MEMPROF_WITH_OBJECTS)) ||
      (all[MEMPROF_COLUMN_CALL_PATH] && !(extras & MEMPROF_WITH_CALL_PATHS)))
    return guard_refuse(error, MEMPROF_INVALID, "objects and call paths must be selected first");
  error->status = MEMPROF_OK;
  return true;
}

size_t memprof_trace_read(memprof_trace *trace, void *const *columns, size_t count, size_t room,
                          struct memprof_error *error) {
  struct selector *s = selector_of(trace, error);
  void *all[COLUMNS] = {0};
  size_t done = 0;
  if (!s || !take_columns(all, columns, count, s->choice.extras, error))
    return 0;
  while (done < room) {
    if (s->taken == s->batch.count) {
      if (!memprof_trace_next(trace, error))
        break;
      s->taken = 0;
    }
    size_t part = MIN(s->batch.count - s->taken, room - done);
    copy(&(struct piece){s, all, done, part});
    s->taken += part;
    done += part;
  }
  return done;
}
