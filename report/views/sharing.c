/* Which lines threads share, and which they contend for: on the same bytes, or falsely. */
#include "report/analysis/sharing.h"
#include "report/model/describe.h"

#include "report/cache/geometry.h"
#include "report/output/ranking.h"
#include "report/sharing/contention.h"
#include "report/views/sharing_print.h"
#include "report/views/view.h"

#include <stdlib.h>

enum { DEFAULT_TEXT_LINES = 5 };

static const char *const kind_keys[SHARING_KINDS] = {"false_sharing", "true_sharing"};

struct settings {
  struct sharing_settings search;
  struct top top;
};

static void add_party(const struct sharing_result *sharing, uint64_t grain, uint64_t line,
                      const struct party *party, json_object *row) {
  const struct use *use = &party->use;
  uint64_t start = line + use->first * grain, origin = use->object ? use->origin : line;
  result_add_count(row, "thread", use->thread);
  objects_add_name(&sharing->objects, use->object, "object", row);
  if (party->field)
    result_add_text(row, "field", sharing->charges.fields.items[party->field - 1]);
  else if (sharing->objects.are_of_later_format)
    result_add(row, "field", NULL);
  result_add_count(row, "offset", start > origin ? start - origin : 0);
  result_add_count(row, "line_offset", start - line);
  result_add_count(row, "size", (party->last - use->first + 1) * grain);
  result_add_count(row, "reads", party->accesses[0]);
  result_add_count(row, "writes", party->accesses[1]);
  place_describe(&sharing->charges.places.list.items[party->place], row);
}

/* The party with the most writes, or of those the lowest in the line, gives a finding its object.
 */
static bool leads(const struct party *party, const struct party *leader) {
  if (party->is_hidden != leader->is_hidden)
    return leader->is_hidden;
  if (party->accesses[1] != leader->accesses[1])
    return party->accesses[1] > leader->accesses[1];
  return party->use.first < leader->use.first;
}

static void describe_line(const struct sharing_result *sharing, uint64_t grain,
                          const struct contended_line *line, json_object *row) {
  const struct party *first = line->parties.items, *end = first + line->parties.count;
  const struct party *leader = first;
  result_add_address(row, "address", line->address);
  result_add_count(row, "invalidations", line->invalidations);
  if (line->trace)
    result_add_text(row, "trace", line->trace);
  for (const struct party *party = first; party < end; party++)
    leader = leads(party, leader) ? party : leader;
  objects_describe(&sharing->objects, leader->use.object, "object", row);
  json_object *threads = result_add_array(row, "threads");
  json_object *accesses = result_add_array(row, "accesses");
  for (const struct party *party = first; party < end; party++) {
    if (party == first || party->use.thread != party[-1].use.thread)
      result_add_count(threads, NULL, party->use.thread);
    if (!party->is_hidden)
      add_party(sharing, grain, line->address, party, result_add_object(accesses, NULL));
  }
}

/* Returns the new row, or NULL if there is nothing to charge. */
static json_object *add_charge(json_object *rows, struct charge charge) {
  if (charge.of[FALSE_SHARING] + charge.of[TRUE_SHARING] <= 0)
    return NULL;
  json_object *row = result_add_object(rows, NULL);
  for (int kind = 0; kind < SHARING_KINDS; kind++)
    result_add_count(row, kind_keys[kind], (uint64_t)(charge.of[kind] + 0.5));
  return row;
}

static void add_charges(const struct sharing_result *sharing, size_t limit, json_object *result) {
  const struct charges *charges = &sharing->charges;
  json_object *rows = result_add_array(result, "objects"), *row = NULL;
  for (uint32_t i = 0; i < charges->by_object.count; i++)
    if ((row = add_charge(rows, charges->by_object.items[i])))
      objects_describe(&sharing->objects, i, "name", row);
  rows = result_add_array(result, "sites");
  for (uint32_t i = 0; i < charges->by_place.count; i++)
    if ((row = add_charge(rows, charges->by_place.items[i])))
      place_describe(&charges->places.list.items[i], row);
  ranking_rank(result, "objects", RESULT_KEYS(kind_keys[0], kind_keys[1]), limit);
  ranking_rank(result, "sites", RESULT_KEYS(kind_keys[0], kind_keys[1]), limit);
}

static void add_profile(const struct sharing_result *sharing, json_object *profile) {
  for (size_t threads = 1; threads < sharing->by_threads.count; threads++) {
    char *key = memory_printf("%zu", threads);
    result_add_count(profile, key, sharing->by_threads.items[threads]);
    free(key);
  }
}

static void add_totals(const struct charges *charges, json_object *result) {
  json_object *totals = result_add_object(result, "totals");
  for (int kind = 0; kind < SHARING_KINDS; kind++) {
    const struct charges_of_kind *found = &charges->kinds[kind];
    json_object *total = result_add_object(totals, kind_keys[kind]);
    result_add_count(total, "lines", found->lines);
    result_add_count(total, "invalidations", found->invalidations);
    ranking_set_omitted(result, kind_keys[kind], found->lines - found->worst.count);
  }
}

static json_object *describe(const struct request *request, const void *typed) {
  const struct settings *settings = request->settings;
  const struct sharing_result *sharing = typed;
  uint64_t grain = contention_grain((struct cut){.line = settings->search.line});
  json_object *result = result_new();
  result_add_count(result, "line_size", settings->search.line);
  add_profile(sharing, result_add_object(result, "blocks_by_threads"));
  for (int kind = 0; kind < SHARING_KINDS; kind++) {
    const struct charges_of_kind *found = &sharing->charges.kinds[kind];
    json_object *rows = result_add_array(result, kind_keys[kind]);
    for (size_t i = 0; i < found->worst.count; i++) {
      json_object *row = result_add_object(rows, NULL);
      if (i < request->findings_shown)
        describe_line(sharing, grain, &found->worst.items[i], row);
    }
  }
  /* The released order of the keys has these here. Their values come with the totals. */
  for (size_t i = 0; i < sharing->charges.overflowed.count; i++)
    ranking_set_omitted(result, kind_keys[sharing->charges.overflowed.items[i]], 1);
  result_add_count(result, "unordered_threads", sharing->unordered_threads);
  add_totals(&sharing->charges, result);
  add_charges(sharing, ranking_limit(request, settings->top), result);
  return result;
}

static bool validate(const struct request *request) {
  struct settings *settings = request->settings;
  settings->search.worst_lines = settings->top.given ? ranking_limit(request, settings->top)
                                 : request->json     ? SHARING_USUAL_LINES
                                                     : DEFAULT_TEXT_LINES;
  return true;
}

static void print(const struct request *request, json_object *result, FILE *out) {
  const struct settings *settings = request->settings;
  sharing_print(result, ranking_limit(request, settings->top) == SIZE_MAX, out);
}

static const struct option_spec options[] = {
    {"line", "SIZE", "the size of a cache line (default: 64)", geometry_line_option,
     offsetof(struct settings, search.line)},
    PARTS_PIECES_OPTION(struct sharing_settings),
    {"top", "N",
     "rows and findings in each list; 0 for all\n(default: 5 findings, or 1,000 with --json)",
     ranking_top_option, offsetof(struct settings, top)},
    {0},
};

const struct view sharing_view = {
    .name = "sharing",
    .purpose = "false and true sharing between threads",
    .help = "Finds the cache lines that one thread writes while another uses them, with no\n"
            "thread creation, join or barrier in between. The invalidations are the most that\n"
            "an interleaving could give, so they do not depend on how the threads ran.\n",
    .options = options,
    .defaults = &(struct settings){.search.line = 64},
    .has_objects = true,
    .settings_size = sizeof(struct settings),
    .validate = validate,
    .simulates = true,
    .analysis = &sharing_analysis,
    .describe = describe,
    .print = print,
};
