/* replay LINE...: reads one byte of each of these 64-byte lines, in order. */
#include <memprof.h>
#include <stdlib.h>

_Alignas(4096) volatile char lines[256][64];

MEMPROF_IGNORE __attribute__((noinline)) static long number(char **words, int index) {
  return strtol(words[index], NULL, 10);
}

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++)
    (void)lines[number(argv, i)][0];
  return 0;
}
