#include "report/cache/geometry.h"

#include "report/util/diag.h"
#include "report/util/memory.h"
#include "report/util/option.h"
#include "report/util/parse.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FIELD_SIZE = 64, MAX_LINES = 1 << 28 };

const char *const geometry_policy_names[] = {"lru", "fifo", "plru", "srrip", "random", "opt", NULL};

static bool is_line_size(uint64_t bytes) {
  return bytes && !(bytes & (bytes - 1));
}

const char *geometry_fault(const struct geometry *geometry) {
  if (!is_line_size(geometry->line))
    return "LINE must be a power of two";
  uint64_t lines = geometry->size / geometry->line;
  if (!lines || !geometry->ways || geometry->size % geometry->line || lines % geometry->ways)
    return "SIZE must be a multiple of WAYS times LINE, and none of them 0";
  return lines > MAX_LINES ? "a cache holds at most 268,435,456 lines" : NULL;
}

static bool parse_ways(const char *text, struct geometry *geometry) {
  char word[FIELD_SIZE], more = 0;
  if (sscanf(text, "%63s %c", word, &more) != 1 || strcasecmp(word, "full") != 0)
    return parse_count(text, &geometry->ways);
  geometry->ways = geometry->line ? geometry->size / geometry->line : 0;
  return true;
}

static bool parse_policy(const char *name, const char *text, struct geometry *geometry) {
  char *subject = memory_printf("%s policy", name);
  int choice = option_choose(subject, text, geometry_policy_names);
  free(subject);
  geometry->policy = choice < 0 ? POLICY_LRU : (enum policy)choice;
  return choice >= 0;
}

static bool parse_geometry(const char *name, const char *text, struct geometry *geometry) {
  char size[FIELD_SIZE], ways[FIELD_SIZE], line[FIELD_SIZE];
  int end = 0;
  if (sscanf(text, "%63[^:]:%63[^:]:%63[^:]%n", size, ways, line, &end) != 3 ||
      (text[end] && text[end] != ':') || !parse_size(size, &geometry->size) ||
      !parse_size(line, &geometry->line) || !parse_ways(ways, geometry))
    return diag_usage(
        "--%s takes SIZE:WAYS:LINE[:POLICY], such as 32K:8:64 or 2M:16:64:srrip, not '%s'", name,
        text);
  if (text[end] && !parse_policy(name, text + end + 1, geometry))
    return false;
  const char *fault = geometry_fault(geometry);
  return !fault || diag_usage("--%s %s: %s", name, text, fault);
}

bool geometry_level_option(const char *name, const char *text, void *field) {
  struct geometry_levels *levels = field;
  if (levels->count == GEOMETRY_MAX_LEVELS)
    return diag_usage("--%s may be given at most %d times", name, GEOMETRY_MAX_LEVELS);
  levels->items[levels->count].level = levels->count;
  return parse_geometry(name, text, &levels->items[levels->count++]);
}

/* Also for the levels that are yet to be given. */
bool geometry_seed_option(const char *name, const char *text, void *field) {
  struct geometry_levels *levels = field;
  for (unsigned level = 0; level < GEOMETRY_MAX_LEVELS; level++)
    if (!option_count(name, text, &levels->items[level].seed))
      return false;
  return true;
}

unsigned geometry_count_policy(const struct geometry_levels *levels, enum policy policy) {
  unsigned count = 0;
  for (unsigned level = 0; level < levels->count; level++)
    count += levels->items[level].policy == policy;
  return count;
}

void geometry_check_seed(const struct geometry_levels *levels) {
  if (levels->items->seed && !geometry_count_policy(levels, POLICY_RANDOM))
    diag_warn("--seed has no effect without a level whose policy is random");
}

bool geometry_line_option(const char *name, const char *text, void *field) {
  uint64_t *bytes = field;
  return (parse_size(text, bytes) && is_line_size(*bytes)) ||
         diag_usage("--%s takes a power of two, such as 64 or 4K, not '%s'", name, text);
}

static bool read_host_word(unsigned index, const char *key, char word[FIELD_SIZE]) {
  char path[128];
  (void)snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%u/%s", index, key);
  FILE *file = fopen(path, "re");
  if (!file)
    return false;
  bool found = fscanf(file, "%63s", word) == 1;
  (void)fclose(file);
  return found;
}

static bool read_host_size(unsigned index, const char *key, uint64_t *value) {
  char word[FIELD_SIZE];
  return read_host_word(index, key, word) && parse_size(word, value);
}

/* The last level counts as shared, as a virtual machine may show only one core. */
bool geometry_of_host(struct geometry_levels *levels) {
  char type[FIELD_SIZE], users[FIELD_SIZE], users_of_first[FIELD_SIZE] = "";
  *levels = (struct geometry_levels){0};
  for (unsigned i = 0; i < GEOMETRY_MAX_LEVELS && read_host_word(i, "type", type); i++) {
    struct geometry *level = &levels->items[levels->count];
    if (strcmp(type, "Instruction") == 0)
      continue;
    if (!read_host_size(i, "size", &level->size) ||
        !read_host_size(i, "ways_of_associativity", &level->ways) ||
        !read_host_size(i, "coherency_line_size", &level->line) || geometry_fault(level))
      break;
    if (levels->per_core == levels->count && level->line == levels->items->line &&
        read_host_word(i, "shared_cpu_list", levels->count ? users : users_of_first))
      levels->per_core += !levels->count || strcmp(users, users_of_first) == 0;
    levels->count++;
  }
  levels->per_core -= levels->per_core > 1 && levels->per_core == levels->count;
  return levels->count > 0;
}
