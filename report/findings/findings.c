#include "report/findings/findings.h"

#include "report/engine/engine.h"
#include "report/findings/judges.h"
#include "report/findings/trial.h"
#include "report/model/describe.h"
#include "report/output/result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each costs about as much as a one-level `cache`. */
enum { MOST_TRIALS = 4 };

static const struct task *task_of(const struct analysis *analysis, const struct task *tasks,
                                  size_t count) {
  while (count > 1 && tasks[count - 1].analysis != analysis)
    count--;
  return &tasks[count - 1];
}

static int most_valuable_first(const void *left, const void *right) {
  const struct finding *a = left, *b = right;
  if (a->stall != b->stall)
    return a->stall > b->stall ? -1 : 1;
  if (a->bytes != b->bytes)
    return a->bytes > b->bytes ? -1 : 1;
  return strcmp(a->text, b->text);
}

static void rank(struct inquiry *inquiry) {
  if (inquiry->findings.count)
    qsort(inquiry->findings.items, inquiry->findings.count, sizeof *inquiry->findings.items,
          most_valuable_first);
}

static uint64_t first_level_misses(const struct inquiry *inquiry) {
  uint64_t misses = 0;
  for (size_t i = 0; i < inquiry->cache->blame.pairs.count; i++)
    for (int why = 0; why < CACHE_MISS_CLASSES; why++)
      misses += inquiry_pair(inquiry, i)->misses[0][why];
  return misses;
}

static bool try_advice(const struct request *request, const struct cache_settings *cache,
                       struct inquiry *inquiry) {
  struct finding *tried[MOST_TRIALS];
  struct trial_settings settings[MOST_TRIALS];
  struct task tasks[MOST_TRIALS];
  size_t count = 0;
  for (size_t i = 0; i < inquiry->findings.count && count < MOST_TRIALS; i++) {
    tried[count] = &inquiry->findings.items[i];
    settings[count] = (struct trial_settings){cache, tried[count]->remedy};
    tasks[count] = (struct task){&trial_analysis, &settings[count], NULL};
    count += tried[count]->remedy != NULL;
  }
  bool read = !count || engine_run(request, tasks, count);
  for (size_t i = 0; i < count; i++) {
    tried[i]->is_tried = true;
    tried[i]->misses_after = ((const struct trial_result *)tasks[i].state)->misses;
  }
  engine_release(tasks, count);
  return read;
}

/* Their misses are then open to other explanations. */
static void drop_disproved(struct inquiry *inquiry, uint64_t misses) {
  size_t kept = 0;
  for (size_t i = 0; i < inquiry->findings.count; i++) {
    struct finding *finding = &inquiry->findings.items[i];
    if (!finding->is_tried || !finding->least_saving ||
        finding->misses_after + finding->least_saving <= misses) {
      inquiry->findings.items[kept++] = *finding;
      continue;
    }
    for (size_t p = 0; p < finding->pairs.count; p++)
      inquiry->is_explained[finding->pairs.items[p]] = false;
    finding_free(finding);
  }
  inquiry->findings.count = kept;
}

static void append(char **text, const char *sentence) {
  char *longer = memory_printf("%s %s", *text, sentence);
  free(*text);
  *text = longer;
}

/* Says why a finding is vaguer, or its trial weaker, than the user expects. */
static void add_caveats(struct finding *finding, uint64_t misses) {
  const double invalidations = finding->stall / STALL_OF_INVALIDATION;
  if (!finding->place->line)
    append(&finding->text, "Compile with -g to see the lines.");
  if (finding->is_tried && finding->remedy->kind == REMEDY_SEPARATION &&
      (double)finding->misses_after + invalidations / 100 > (double)misses)
    append(&finding->text,
           "Few show as misses: the threads seldom ran at once, or share the simulated L1.");
}

static bool sees_whole_run(const struct request *request) {
  bool is_whole = filter_is_empty(request->filter);
  for (size_t i = 0; i < request->sources->count; i++)
    is_whole &= request->sources->items[i].complete && !request->sources->items[i].partial;
  return is_whole;
}

/* What can be tried comes first, so that the other judges get what a trial has disproved. */
static bool inquire(const struct request *request, const struct cache_settings *cache,
                    struct inquiry *inquiry) {
  groups_judge(inquiry, &layout_judge);
  groups_judge(inquiry, &conflict_judge);
  judge_sharing(inquiry, FALSE_SHARING);
  rank(inquiry);
  if (!try_advice(request, cache, inquiry))
    return false;
  drop_disproved(inquiry, first_level_misses(inquiry));
  groups_judge(inquiry, &stride_judge);
  groups_judge(inquiry, &transposition_judge);
  groups_judge(inquiry, &chase_judge);
  groups_judge(inquiry, &capacity_judge);
  judge_sharing(inquiry, TRUE_SHARING);
  if (!filter_selects(request->filter)) {
    judge_churn(inquiry);
    judge_fresh_pages(inquiry);
  }
  if (sees_whole_run(request))
    judge_unused(inquiry);
  const uint64_t misses = first_level_misses(inquiry);
  for (size_t i = 0; i < inquiry->findings.count; i++)
    add_caveats(&inquiry->findings.items[i], misses);
  rank(inquiry);
  return true;
}

static void add_count_if(json_object *row, const char *key, bool is_known, uint64_t count) {
  if (is_known)
    result_add_count(row, key, count);
  else
    result_add(row, key, NULL);
}

static void describe(const struct inquiry *inquiry, double stall, json_object *result) {
  const uint64_t misses = first_level_misses(inquiry);
  json_object *rows = result_add_array(result, "findings");
  for (size_t i = 0; i < inquiry->findings.count; i++) {
    const struct finding *finding = &inquiry->findings.items[i];
    json_object *row = result_add_object(rows, NULL);
    result_add_text(row, "kind", finding->kind);
    result_add_text(row, "title", finding->title);
    result_add_text(row, "text", finding->text);
    result_add_text(row, "advice", finding->advice);
    place_describe(finding->place, row);
    objects_add_name(finding->objects, finding->object, "object", row);
    result_add_real(row, "share", finding->stall > 0 ? fmin(finding->stall / stall, 1) : 0);
    add_count_if(row, "misses_before", finding->is_tried, misses);
    add_count_if(row, "misses_after", finding->is_tried, finding->misses_after);
  }
  result_add_count(result, "stall", (uint64_t)llround(stall));
  result_add_count(result, "cycles", (uint64_t)llround(inquiry->cycles));
}

bool findings_conclude(const struct request *request, const struct task *tasks, size_t count,
                       json_object *all) {
  const struct task *cache = task_of(&cache_analysis, tasks, count);
  struct inquiry inquiry = {.cache = cache->state,
                            .sharing = task_of(&sharing_analysis, tasks, count)->state,
                            .objects = task_of(&objects_analysis, tasks, count)->state};
  const double stall =
      blame_stall(&inquiry.cache->blame) + stall_of_sharing(inquiry.sharing) +
      (filter_selects(request->filter)
           ? 0
           : stall_of_churn(inquiry.objects) + stall_of_fresh_pages(inquiry.objects));
  inquiry.cycles = stall_run_time(inquiry.cache->instructions, stall);
  inquiry.is_explained = memory_zeroed(inquiry.cache->blame.pairs.count + 1, sizeof(bool));
  bool read = inquire(request, cache->settings, &inquiry);
  if (read)
    describe(&inquiry, stall, result_add_object(all, "findings"));
  for (size_t i = 0; i < inquiry.findings.count; i++)
    finding_free(&inquiry.findings.items[i]);
  free(inquiry.findings.items);
  free(inquiry.is_explained);
  return read;
}
