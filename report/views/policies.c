#include "report/views/policies.h"

#include "report/output/ranking.h"

#include <inttypes.h>

void policies_describe(const struct geometry_levels *levels, unsigned most, json_object *result) {
  struct geometry_levels used = *levels;
  used.count = used.count < most ? used.count : most;
  if (geometry_count_policy(&used, POLICY_LRU) == used.count)
    return;
  json_object *names = result_add_array(result, "policies");
  for (unsigned level = 0; level < used.count; level++)
    result_add_text(names, NULL, geometry_policy_names[used.items[level].policy]);
  if (geometry_count_policy(&used, POLICY_RANDOM))
    result_add_count(result, "seed", used.items->seed);
}

void policies_print(json_object *result, FILE *out) {
  json_object *names = result_get(result, "policies"), *name = NULL;
  if (!names)
    return;
  for (size_t n = 0; (name = result_at(names, n)); n++)
    fprintf(out, "%s%s in L%zu", n ? ", " : "Replacement: ", json_object_get_string(name), n + 1);
  if (result_get(result, "seed"))
    fprintf(out, " (seed %" PRIu64 ")", result_count(result, "seed"));
  fputc('\n', out);
}
