/* For test_statistics.py: nests and short loops that come again and again, over memory of which a
 * part is never written and a part only at the end. */
#include <pthread.h>

enum { SIDE = 24, SWEEPS = 400, RECORDS = 500, VISITS = 200000 };

static volatile int grid[SIDE][SIDE][SIDE], records[RECORDS][7];
static volatile int side = SIDE;
static pthread_mutex_t locks[RECORDS];

__attribute__((noinline)) static void sweep(int size) {
  for (int z = 1; z < size - 1; z++)
    for (int y = 1; y < size - 1; y++)
      for (int x = 1; x < size - 1; x++)
        grid[z][y][x] = grid[z - 1][y][x] + grid[z][y + 1][x] + grid[z][y][x - 1];
}

__attribute__((noinline)) static int field(volatile int *address) {
  return *address;
}

__attribute__((noinline)) static void visit(unsigned state) {
  unsigned record = (state >> 8) % RECORDS, length = 3 + (state >> 30) % 2;
  for (unsigned i = 0; i < length; i++)
    field(&records[record][i]);
  if (record % 3 && state % 64 == 0)
    for (unsigned i = 0; i < 3 + record % 2; i++)
      records[record][i] = 1;
  if (state % 8 == 0 && !pthread_mutex_lock(&locks[record]))
    pthread_mutex_unlock(&locks[record]);
}

int main(void) {
  for (int i = 0; i < SWEEPS; i++)
    sweep(side);
  for (unsigned i = 0, state = 1; i < VISITS; i++)
    visit(state = state * 1664525 + 1013904223);
  grid[0][3][4] = records[0][1] = 1;
}
