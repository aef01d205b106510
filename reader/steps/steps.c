#include "reader/steps/steps.h"

#include <stdlib.h>

static void number_blocks(struct mp_steps *steps, struct mp_numbered_module *module) {
  for (uint32_t i = 0; i < module->table->node_count; i++) {
    const struct mp_node *node = &module->table->nodes[i];
    bool can_count = node->instructions || (node->op_count && (node->before || node->after));
    module->blocks[i] = can_count ? ++steps->block_count : 0;
  }
}

static void place_instructions(struct mp_steps *steps, struct mp_numbered_module *module) {
  const struct mp_table *table = module->table;
  struct mp_listed_place place = {0};
  for (uint32_t i = 0; i < table->instruction_count; i++) {
    const struct mp_listed_instruction *instruction = &table->instructions[i];
    place.function += place.function + 1 < table->function_count &&
                      table->functions[place.function + 1].first == i;
    module->places[i] = place;
    place.first_input += instruction->input_count;
    place.first_phi += instruction->phi_count;
    steps->most_values = mp_max(steps->most_values, table->functions[place.function].value_count);
    steps->most_operands =
        mp_max(steps->most_operands, mp_max(instruction->input_count, instruction->phi_count));
  }
  module->first_instruction = steps->instruction_count;
  steps->instruction_count += table->instruction_count;
}

static bool add_module(struct mp_steps *steps, const struct mp_module *source) {
  const struct mp_table *table = &source->table;
  struct mp_numbered_module *module = mp_arena_take(&steps->arena, sizeof *module);
  if (!module)
    return false;
  module->table = table;
  module->blocks = mp_arena_take(&steps->arena, table->node_count * sizeof *module->blocks);
  module->places = mp_arena_take(&steps->arena, table->instruction_count * sizeof *module->places);
  if (!module->blocks || !module->places)
    return false;
  number_blocks(steps, module);
  place_instructions(steps, module);
  for (uint32_t i = 0; i < table->fragment_count; i++)
    steps->modules[source->first_fragment + i] = module;
  return true;
}

/* In the order of their fragments, which is that in which the program loaded them. */
static bool add_modules(struct mp_steps *steps) {
  struct mp_program *program = steps->walk->program;
  size_t end = MP_BUILTIN_COUNT;
  for (const struct mp_module *module = program->newest; module; module = module->older)
    end = mp_max(end, module->first_fragment + module->table.fragment_count);
  steps->modules = (const struct mp_numbered_module **)mp_arena_take(
      &steps->arena, end * sizeof(const struct mp_numbered_module *));
  bool added = steps->modules;
  for (uint32_t fragment = MP_BUILTIN_COUNT; added && fragment < end; fragment++) {
    const struct mp_code *code = mp_program_code(program, fragment);
    added = !code || steps->modules[fragment] || add_module(steps, code->module);
  }
  return added;
}

static int compare_threads(const void *a, const void *b) {
  return (*(const uint32_t *)a > *(const uint32_t *)b) -
         (*(const uint32_t *)a < *(const uint32_t *)b);
}

static bool list_threads(struct mp_steps *steps) {
  const struct mp_walk *walk = steps->walk;
  steps->threads = mp_arena_take(&steps->arena, walk->thread_count * sizeof *steps->threads);
  if (!steps->threads)
    return false;
  for (const struct mp_known_thread *thread = walk->newest; thread; thread = thread->older)
    if (thread->number != MP_STRAY_THREAD)
      steps->threads[steps->thread_count++] = thread->number;
  qsort(steps->threads, steps->thread_count, sizeof *steps->threads, compare_threads);
  return true;
}

static bool prepare(struct mp_steps *steps, struct memprof_error *error) {
  if (!(steps->scratch = mp_scratch_new()))
    return mp_fail_memory(error);
  while (mp_walk_next(steps->walk, &steps->scratch->chunk, error)) {
  }
  steps->walk->info.bytes_done = 0;
  return !error->status && ((add_modules(steps) && list_threads(steps)) || mp_fail_memory(error));
}

struct mp_steps *mp_steps_new(memprof_trace *trace, struct memprof_error *error) {
  error->status = MEMPROF_OK;
  struct mp_steps *steps = mp_pages_new(sizeof *steps);
  if (!steps) {
    mp_fail_memory(error);
    return NULL;
  }
  steps->walk = mp_trace_walk(trace);
  if (prepare(steps, error))
    return steps;
  mp_steps_free(steps);
  return NULL;
}

void mp_steps_free(struct mp_steps *steps) {
  if (!steps)
    return;
  mp_scratch_free(steps->scratch);
  mp_arena_free(&steps->arena);
  mp_pages_free(steps, sizeof *steps);
}

const uint32_t *mp_steps_threads(const struct mp_steps *steps, size_t *count) {
  *count = steps->thread_count;
  return steps->threads;
}

bool mp_steps_have_listing(const struct mp_steps *steps) {
  return steps->instruction_count;
}
