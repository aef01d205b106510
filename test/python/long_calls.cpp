// Library functions and a wrapper that run for several chunks before they allocate.
#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <vector>

static unsigned table[1 << 13], state = 1;

static bool stir(unsigned /*value*/) {
  for (int i = 0; i < 30; i++) {
    state = state * 1103515245 + 12345;
    table[state >> 19]++;
  }
  return true;
}

static void *slow_allocate(size_t size) {
  for (int i = 0; i < 12000; i++)
    stir(0);
  return malloc(size);
}

int main(int count, char ** /*arguments*/) {
  std::vector<unsigned> first, second;
  std::copy_if(table, std::end(table), std::back_inserter(first), stir);
  std::copy_if(table, std::end(table), std::back_inserter(second), stir);
  auto *third = static_cast<volatile char *>(slow_allocate(count));
  auto *fourth = static_cast<volatile char *>(slow_allocate(count));
  *third = *fourth = 1;
  free(const_cast<char *>(third));
  free(const_cast<char *>(fourth));
}
