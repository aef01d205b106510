/* The program of the golden traces. sample.py lists its accesses. With an argument it is killed
 * at its end. */
#include "support/probe.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { AREA = 0x10000000, AREA_BYTES = 1 << 20 };
#define FAR (1L << 44)

#define AT(type, offset) (*(volatile type *)OPAQUE((uintptr_t)AREA + (offset)))

__attribute__((noinline)) static void fill(volatile int *cells, long count) {
  for (long i = 0; i < count; i++)
    cells[i] = (int)i;
}

__attribute__((noinline)) static void scatter(long count) {
  for (long i = 0; i < count; i++)
    if (OPAQUE(i) % 3)
      (void)AT(char, 4096 + i * i * i);
    else
      AT(short, 64 * (i / 16)) = -7;
}

/* With the rest, this needs every coding of a series. */
__attribute__((noinline)) static void roam(long count) {
#pragma clang loop unroll(disable)
  for (long i = 0; i < count; i++) {
    (void)AT(int, 8192 + i / 8 * 100 + i % 8 * 4);
    (void)AT(char, i *i % 61);
    (void)AT(char, i *i % 61 + 500);
    (void)AT(char, i *i *i % 40 * 9999);
    (void)AT(char, i *i % 7 % 2 * FAR + i);
  }
}

/* Its rows are a streak. */
__attribute__((noinline)) static void repeat(long count) {
#pragma clang loop unroll(disable)
  for (long i = 0; i < count; i++)
    (void)AT(char, 2048 + OPAQUE(i) % 2);
}

static void *second(void *unused) {
  repeat(OPAQUE(600));
  scatter(OPAQUE(48));
  AT(double, 2048) = 0.25;
  return unused;
}

MEMPROF_IGNORE static void run_second(void) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, second, NULL) || pthread_join(thread, NULL))
    abort();
}

int main(int count, char **arguments) {
  (void)arguments;
  char *area = mmap((void *)AREA, AREA_BYTES, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
  if (mmap((void *)(AREA + FAR), 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE,
           -1, 0) == MAP_FAILED)
    abort();
  memprof_name(area, 1024, "cells");
  fill((int *)area, OPAQUE(100));
  memprof_mark("second");
  run_second();
  memcpy(area + 1024, area + 8, OPAQUE(300));
  (void)AT(long, 2048);
  roam(OPAQUE(40));
  if (count > 1)
    raise(SIGKILL);
  return 0;
}
