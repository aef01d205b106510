/* Ways to walk the ring. The argument names one. Only the loads of `next` touch a line's start. */
#include "ring.h"

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

struct node *elsewhere(struct node *at);

static volatile int hops = HOPS, step = STEP, noise;
static struct node *volatile sink;

static struct node *next(struct node *at) {
  return *(struct node *volatile *)&at->next;
}

APART static struct node *loop(struct node *at) {
  for (int i = hops; i; i--)
    at = next(at);
  return at;
}

APART static struct node *independent(struct node *at) {
  for (int i = 0, count = hops; i < count; i++)
    sink = next(&at[i * step % NODES]);
  return at;
}

APART static struct node *hop(int unused, struct node *at) {
  noise = unused;
  return next(at);
}

APART static struct node *calls(struct node *at) {
  for (int i = hops; i; i--)
    at = hop(i, at);
  return at;
}

static struct node *(*volatile hop_pointer)(int, struct node *) = hop;

APART static struct node *pointers(struct node *at) {
  for (int i = hops; i; i--)
    at = hop_pointer(i, at);
  return at;
}

APART static struct node *files(struct node *at) {
  for (int i = hops; i; i--)
    at = elsewhere(at);
  return at;
}

/* Half of the hops are on the way down, and half on the way up. */
APART static struct node *descend(struct node *at, int left) {
  return left ? next(descend(next(at), left - 2)) : at;
}

APART static struct node *recursion(struct node *at) {
  return descend(at, hops);
}

static struct node *pong(struct node *at, int left);

APART static struct node *ping(struct node *at, int left) {
  return left ? pong(next(at), left - 1) : at;
}

APART static struct node *pong(struct node *at, int left) {
  noise = left;
  return ping(next(at), left - 1);
}

APART static struct node *tail_calls(struct node *at) {
  return next(ping(next(at), hops - 2));
}

/* Makes hundreds of results, in calls of one function, while its caller's are live. */
APART static int churn(int depth) {
  int own = noise;
  return depth ? churn(depth - 1) * own + churn(depth - 1) : own;
}

APART static struct node *across(struct node *at) {
  for (int i = hops; i; i--) {
    at = next(at);
    noise = churn(5);
  }
  return at;
}

static int compare(const void *a, const void *b) {
  return *(const int *)a - *(const int *)b;
}

APART static struct node *callbacks(struct node *at) {
  for (int i = hops; i; i--) {
    int keys[] = {3, i, 2, 7};
    at = next(at);
    qsort(keys, 4, sizeof *keys, compare);
  }
  return at;
}

static void handle(int number) {
  noise = number;
}

APART static struct node *signals(struct node *at) {
  signal(SIGUSR1, handle);
  for (int i = hops; i; i--) {
    at = next(at);
    signal(SIGUSR1, handle);
    raise(SIGUSR1);
  }
  return at;
}

static jmp_buf back;

APART static void jump_back(int depth) {
  if (depth == 0)
    longjmp(back, 1);
  jump_back(depth - 1);
  noise = depth;
}

APART static void jump_about(void) {
  if (!setjmp(back))
    jump_back(3);
}

APART static struct node *jumps(struct node *at) {
  for (int i = hops; i; i--) {
    at = next(at);
    jump_about();
  }
  return at;
}

APART static struct node *cases(struct node *at) {
  for (int i = 0; i < hops; i++) {
    switch (i % 7) {
    case 0:
      at = hop(1, at);
      break;
    case 2:
      at = elsewhere(at);
      break;
    case 3:
      noise = churn(1);
      at = next(at);
      break;
    case 5:
      at = hop_pointer(2, at);
      break;
    default:
      at = next(at);
    }
  }
  return at;
}

/* Two walks, half the ring apart, which change places in each turn. */
APART static struct node *swaps(struct node *at) {
  struct node *other = at + NODES / 2;
  for (int i = hops; i; i--) {
    struct node *moved = next(at);
    at = other;
    other = moved;
  }
  return at;
}

#define WAY(name) {#name, name}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    struct node *(*walk)(struct node *);
  } ways[] = {WAY(loop),      WAY(independent), WAY(calls),  WAY(pointers),  WAY(files),
              WAY(recursion), WAY(tail_calls),  WAY(across), WAY(callbacks), WAY(signals),
              WAY(jumps),     WAY(cases),       WAY(swaps)};
  make_ring();
  for (size_t i = 0; argc > 1 && i < sizeof ways / sizeof *ways; i++)
    if (strcmp(argv[1], ways[i].name) == 0)
      sink = ways[i].walk(ring);
}
