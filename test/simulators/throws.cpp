// Walks the ring while exceptions pass through other calls of the function that walks.
#include "ring.h"

static volatile int noise, hops = HOPS;
static node *volatile sink;

APART static node *walk(node *at, int depth, bool catches) {
  if (!depth)
    throw 1;
  if (!catches) {
    sink = walk(&ring[0], depth - 1, false);
    noise = depth;
    return at;
  }
  for (int i = hops; i; i--) {
    at = *(node *volatile *)&at->next;
    try {
      sink = walk(&ring[1], depth - 1, false);
    } catch (int) {
      noise = i;
    }
  }
  return at;
}

int main() {
  make_ring();
  sink = walk(ring, 3 + noise, !noise);
}
