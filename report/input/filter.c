#include "report/input/filter.h"

#include "report/util/diag.h"
#include "report/util/parse.h"

#include <stdlib.h>
#include <string.h>

/* Ends `text` at the first `separator`. Returns what followed, or NULL if there is none. */
static char *split(char *text, const char *separator) {
  strsep(&text, separator);
  return text;
}

static bool parse_threads(char *text, struct filter_range *range) {
  const char *last = split(text, "-");
  return parse_count(text, &range->first) && parse_count(last ? last : text, &range->last) &&
         range->first <= range->last;
}

static bool parse_addresses(char *text, struct filter_range *range) {
  const char *length = split(text, "+");
  const char *end = length ? NULL : split(text, "-:");
  uint64_t number = 1;
  if (!parse_address(text, &range->first) || (length && !parse_size(length, &number)) ||
      (end && !parse_address(end, &number)))
    return false;
  range->last = (end ? number : range->first + number) - 1;
  return number && range->first <= range->last;
}

static bool add_ranges(struct filter_ranges *ranges, const char *list,
                       bool (*parse)(char *text, struct filter_range *range)) {
  char *copy = memory_printf("%s", list);
  bool valid = true;
  for (char *rest = copy; valid && rest;)
    valid = parse(strsep(&rest, ","), ARRAY_PUSH(ranges));
  free(copy);
  return valid;
}

static bool option_threads(const char *name, const char *text, void *field) {
  return add_ranges(field, text, parse_threads) ||
         diag_usage("--%s takes numbers such as 0 or 1,4-7, not '%s'", name, text);
}

static bool option_addresses(const char *name, const char *text, void *field) {
  return add_ranges(field, text, parse_addresses) ||
         diag_usage("--%s takes START-END or START+SIZE, such as 0x1000+4K, not '%s'", name, text);
}

static bool option_instructions(const char *name, const char *text, void *field) {
  struct mp_stretch *stretch = field;
  char *from = memory_printf("%s", text);
  const char *count = split(from, "+"), *to = count ? NULL : split(from, "-");
  bool valid = (count || to) && parse_count(from, &stretch->first) &&
               parse_count(count ? count : to, &stretch->end) &&
               !(count && __builtin_add_overflow(stretch->first, stretch->end, &stretch->end));
  free(from);
  if (!valid)
    return diag_usage("--%s takes FROM+COUNT or FROM-TO, such as 1e9+100M, not '%s'", name, text);
  return stretch->first < stretch->end ||
         diag_usage("--%s %s holds no instruction; TO is left out", name, text);
}

static bool option_names(const char *name, const char *text, void *field) {
  (void)name;
  struct filter_names *names = field;
  *ARRAY_PUSH(names) = text;
  return true;
}

const struct option_spec filter_options[] = {
    {"thread", "LIST...", "only these threads, such as 0 or 1,4-7", option_threads,
     offsetof(struct filter, threads)},
    {"instructions", "RANGE",
     "only FROM+COUNT or FROM-TO (TO left out) of each\nthread's instructions, counted from 0",
     option_instructions, offsetof(struct filter, instructions)},
    {"phase", "NAME...",
     "only the phase that memprof_mark(NAME) begins;\n'" FILTER_FIRST_PHASE
     "' is what comes before any mark",
     option_names, offsetof(struct filter, phases)},
    {"address", "RANGE...", "only accesses that touch START-END (END left\nout) or START+SIZE",
     option_addresses, offsetof(struct filter, addresses)},
    {"function", "NAME...",
     "only this function and what is inlined into it;\n* and ? are wildcards", option_names,
     offsetof(struct filter, functions)},
    {"no-stack", NULL, "leave out accesses to any thread's stack", option_flag,
     offsetof(struct filter, no_stack)},
    {"no-libc", NULL, "leave out the accesses of modelled libc calls", option_flag,
     offsetof(struct filter, no_libc)},
    {"object", "NAME...",
     "show only accesses to the objects of that name, or\nmade at FILE:LINE; * and ? are wildcards",
     option_names, offsetof(struct filter, objects)},
    {"within", "FUNCTION...", "show only this function and all that it calls", option_names,
     offsetof(struct filter, within)},
    {"depth", "N",
     "tell heap objects apart by N frames from their\nowner; 0 for the allocating call (default: "
     "1)",
     option_count, offsetof(struct filter, depth)},
    {0},
};

bool filter_ranges_overlap(const struct filter_ranges *ranges, uint64_t first, uint64_t last) {
  for (size_t i = 0; i < ranges->count; i++)
    if (first <= ranges->items[i].last && last >= ranges->items[i].first)
      return true;
  return false;
}

bool filter_needs_merging(const struct filter *filter) {
  return filter->phases.count || filter->no_stack || filter->objects.count;
}

bool filter_selects(const struct filter *filter) {
  return filter->threads.count || filter->addresses.count || filter->phases.count ||
         filter->functions.count || filter->no_stack || filter->no_libc || filter->instructions.end;
}

bool filter_has_focus(const struct filter *filter) {
  return filter->objects.count || filter->within.count;
}

bool filter_is_empty(const struct filter *filter) {
  return !filter_selects(filter) && !filter_has_focus(filter);
}

static bool wants_thread(const void *filter, uint32_t thread) {
  return filter_ranges_overlap(&((const struct filter *)filter)->threads, thread, thread);
}

struct mp_narrowing filter_narrowing(const struct filter *filter, enum mp_keeping keeps) {
  if (keeps == MP_KEEPS_NOTHING && filter_needs_merging(filter))
    keeps = MP_KEEPS_NAMES;
  if (filter->within.count || (keeps != MP_KEEPS_NOTHING && filter->depth > 1))
    keeps = MP_KEEPS_CALLS;
  return (struct mp_narrowing){filter->instructions, keeps,
                               filter->threads.count ? wants_thread : NULL, filter};
}

void filter_free(struct filter *filter) {
  free((void *)filter->objects.items);
  free((void *)filter->within.items);
  free(filter->threads.items);
  free(filter->addresses.items);
  free((void *)filter->phases.items);
  free((void *)filter->functions.items);
}
