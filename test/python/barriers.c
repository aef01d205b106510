/* One block from the start, then many chunks whose only events are barriers. */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stdlib.h>

enum { CELLS = 1 << 20, ROUNDS = 2000, STEPS = 1000 };

int main(void) {
  pthread_barrier_t barrier;
  volatile char *cells = malloc(CELLS);
  pthread_barrier_init(&barrier, NULL, 1);
  unsigned long state = 1;
  for (int round = 0; round < ROUNDS; round++) {
    for (int step = 0; step < STEPS; step++) {
      state = state * 6364136223846793005UL + 1;
      cells[(state >> 40) % CELLS] = 1;
    }
    pthread_barrier_wait(&barrier);
  }
  free((void *)cells);
  return 0;
}
