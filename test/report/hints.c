/* Prefetches and non-temporal accesses at known addresses, in two threads and two phases. */
#include "report/fixed.h"

#include <pthread.h>

__attribute__((noinline)) static void ahead(void) {
  __builtin_prefetch(BASE + 0x1000);
  AT(int, 0x1000) = 1;
}

__attribute__((noinline)) static void *other(void *unused) {
  __builtin_prefetch(BASE + 0x2000, 1);
  AT(int, 0x2000) = 1;
  return unused;
}

__attribute__((noinline)) static void streams(void) {
  __builtin_prefetch(BASE + 0x3000, 0, 0);
  __builtin_nontemporal_store(__builtin_nontemporal_load((long *)(BASE + 0x3000)) + 1,
                              (long *)(BASE + 0x3040));
  AT(long, 0x3080) = 2;
}

_Alignas(64) volatile char table[64];

__attribute__((noinline)) static void look_up(void) {
  volatile char own[1];
  __builtin_prefetch((char *)own);
  __builtin_prefetch((char *)table);
  own[0] = table[0];
}

int main(void) {
  pthread_t thread;
  ahead();
  pthread_create(&thread, NULL, other, NULL);
  pthread_join(thread, NULL);
  memprof_mark("late");
  streams();
  look_up();
  return 0;
}
