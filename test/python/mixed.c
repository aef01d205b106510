/* Threads that run long loops, short ones, calls, libc and the allocator, for many chunks. With an
 * argument, each does so many rounds. */
#include <memprof.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 2, CELLS = 1 << 12, STEPS = 30000 };

static long rounds = 4;
static volatile int table[THREADS + 1][CELLS];

__attribute__((noinline)) static unsigned scatter(volatile int *cells, unsigned state) {
  state = state * 1664525 + 1013904223;
  if (state >> 31)
    cells[state >> 8 & (CELLS - 1)] = 1;
  for (unsigned i = 0; i < (state >> 28 & 3); i++)
    (void)cells[(state >> 4 & (CELLS / 2 - 1)) + i];
  return state;
}

__attribute__((noinline)) static void round_of(volatile int *cells, unsigned seed) {
  for (int i = 0; i < STEPS; i++)
    seed = scatter(cells, seed);
  for (int i = 0; i < CELLS; i++)
    cells[i] = i;
}

__attribute__((noinline)) static void *work(void *row) {
  char *text = calloc(CELLS, sizeof(int)); /* owner of the text */
  for (long round = 0; round < rounds; round++) {
    round_of(round % 2 ? (int *)text : row, (unsigned)round);
    memset(text, 'x', 100 + (size_t)round);
    __builtin_prefetch(text + strlen(text));
  }
  free(text);
  return NULL;
}

int main(int count, char **arguments) {
  pthread_t threads[THREADS];
  if (count > 1)
    rounds = strtol(arguments[1], NULL, 10);
  for (int i = 0; i < THREADS; i++)
    pthread_create(&threads[i], NULL, work, (void *)table[i + 1]);
  work((void *)table[0]);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  memprof_mark("last");
  round_of(table[0], 1);
}
