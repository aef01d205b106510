/* A ring of nodes, each on a line of its own, whose address the program prints. Node i leads to
 * node (i + STEP) % NODES. The ring is made by code that is not recorded. */
#include <memprof.h>
#include <stdio.h>

enum { NODES = 64, STEP = 5, HOPS = 40 };

struct __attribute__((aligned(64))) node {
  struct node *next;
  long value;
};

static struct node ring[NODES];

#define APART __attribute__((noinline))

MEMPROF_IGNORE APART static void make_ring(void) {
  for (int i = 0; i < NODES; i++) {
    ring[i].next = &ring[(i + STEP) % NODES];
    ring[i].value = i;
  }
  printf("%p\n", (void *)ring);
}
