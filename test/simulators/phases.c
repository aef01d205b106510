/* Three kinds of behaviour in turn, each a phase: a sum that stays in the cache, a walk that misses
 * at every load, and calls. With a second argument, another thread does the same first. */
#include <memprof.h>
#include <pthread.h>
#include <stdlib.h>

enum { WORDS = 1 << 17, LINE_WORDS = 8 };

static volatile long cells[WORDS];
static long turns;

__attribute__((noinline)) static long odd_part(long n) {
  return n % 2 ? n : cells[n % 64];
}

static void *work(void *unused) {
  for (int round = 0; round < 3; round++) {
    memprof_mark("near");
    for (long i = 0; i < turns; i++)
      cells[0] += cells[i % 256];
    memprof_mark("far");
    for (long i = 0; i < turns; i++)
      cells[i * LINE_WORDS % WORDS];
    memprof_mark("calls");
    for (long i = 0; i < turns; i++)
      cells[1] = odd_part(i);
    for (long i = 0; i < turns && i < WORDS; i++)
      cells[i] = i;
  }
  return unused;
}

int main(int argc, char **argv) {
  turns = atol(argv[1]);
  pthread_t thread;
  if (argc > 2 && !pthread_create(&thread, NULL, work, NULL))
    pthread_join(thread, NULL);
  work(NULL);
}
