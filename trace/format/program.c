#include "trace/format/program.h"

#include "trace/format/chunk.h"

#include <string.h>

/* The table of the built-in fragments, in the order of enum mp_builtin. */
static const struct mp_location builtin_location;
static const struct mp_op builtin_ops[] = {
    {.kind = MEMPROF_STACK, .address = {1, 0}, .size = {2, 0}},
    {.kind = MEMPROF_THREAD_SELF, .address = {1, 0}}};
static const struct mp_column builtin_columns[] = {{0, 1}, {0, 1}, {0, 1}, {0, 1}, {0, 2}, {0, 1}};
static const struct mp_node builtin_nodes[] = {{0}, {0}, {0}, {.op_count = 1}, {.op_count = 1}};
static const struct mp_fragment builtin_fragments[] = {
    {2, 1, 1}, {2, 1, 1}, {2, 1, 1}, {3, 1, 2}, {2, 1, 1}};

const struct mp_module mp_builtin_module = {
    .table = {.strings = "",
              .locations = &builtin_location,
              .ops = builtin_ops,
              .columns = builtin_columns,
              .nodes = builtin_nodes,
              .fragments = builtin_fragments,
              .string_bytes = 1,
              .location_count = 1,
              .op_count = sizeof builtin_ops / sizeof *builtin_ops,
              .column_count = sizeof builtin_columns / sizeof *builtin_columns,
              .node_count = MP_BUILTIN_COUNT,
              .fragment_count = MP_BUILTIN_COUNT}};

static void describe(struct mp_code *code) {
  for (unsigned i = 0; i < code->node_count; i++) {
    const struct mp_node *node = &code->nodes[i];
    code->op_count += node->op_count;
    if (node->bit)
      code->node_bits |= 1U << (node->bit - MP_ROW_FIRST_NODE_BIT);
  }
  for (unsigned i = 0; i < code->op_count; i++)
    if (!mp_op_is_passing(&code->ops[i]))
      code->events |= mp_op_orders_threads(&code->ops[i]) ? MP_OUTLINE_ORDER : MP_OUTLINE_NAMES;
}

static enum memprof_status publish(struct mp_program *program, uint32_t fragment,
                                   struct mp_code *code) {
  _Atomic(_Atomic(struct mp_code *) *) *entry = &program->pages[fragment / MP_CODE_PAGE];
  _Atomic(struct mp_code *) *page = atomic_load(entry);
  if (!page) {
    _Atomic(struct mp_code *) *fresh = mp_arena_take(&program->arena, MP_CODE_PAGE * sizeof *fresh);
    if (!fresh)
      return MEMPROF_NO_MEMORY;
    if (atomic_compare_exchange_strong(entry, &page, fresh))
      page = fresh;
  }
  if (atomic_load_explicit(&page[fragment % MP_CODE_PAGE], memory_order_relaxed))
    return MEMPROF_CORRUPT;
  atomic_store_explicit(&page[fragment % MP_CODE_PAGE], code, memory_order_release);
  return MEMPROF_OK;
}

static enum memprof_status add_fragments(struct mp_program *program,
                                         const struct mp_module *module) {
  const struct mp_table *table = &module->table;
  struct mp_code *codes = mp_arena_take(&program->arena, table->fragment_count * sizeof *codes);
  enum memprof_status status = codes ? MEMPROF_OK : MEMPROF_NO_MEMORY;
  struct mp_table rest = *table;
  for (uint32_t i = 0; i < table->fragment_count && status == MEMPROF_OK; i++) {
    struct mp_code *code = &codes[i];
    code->module = module;
    code->nodes = rest.nodes;
    code->columns = rest.columns;
    code->ops = rest.ops;
    code->words = (uint8_t)table->fragments[i].words;
    code->node_count = (uint8_t)table->fragments[i].node_count;
    code->column_count = (uint8_t)table->fragments[i].column_count;
    describe(code);
    rest.nodes += code->node_count;
    rest.columns += code->column_count;
    rest.ops += code->op_count;
    status = publish(program, module->first_fragment + i, code);
  }
  return status;
}

struct mp_program *mp_program_new(void) {
  struct mp_program *program = mp_pages_new(sizeof *program);
  if (!program)
    return NULL;
  atomic_init(&program->fragment_count, MP_BUILTIN_COUNT);
  atomic_init(&program->site_count, mp_builtin_module.table.op_count);
  if (add_fragments(program, &mp_builtin_module) == MEMPROF_OK)
    return program;
  mp_program_free(program);
  return NULL;
}

void mp_program_free(struct mp_program *program) {
  if (program)
    mp_arena_free(&program->arena);
  mp_pages_free(program, sizeof *program);
}

static const void *copy(struct mp_program *program, const void *bytes, size_t size) {
  void *memory = mp_arena_take(&program->arena, size);
  return memory && size ? memcpy(memory, bytes, size) : memory;
}

/* Takes `count` numbers below `limit`. */
static bool take_numbers(_Atomic uint32_t *next, uint32_t count, uint32_t limit, uint32_t *first) {
  *first = atomic_load(next);
  do {
    if (count > limit - *first)
      return false;
  } while (!atomic_compare_exchange_weak(next, first, *first + count));
  return true;
}

static bool number(struct mp_program *program, struct mp_module *module) {
  uint32_t fragments = module->table.fragment_count;
  if (!module->first_fragment &&
      !take_numbers(&program->fragment_count, fragments, MP_FRAGMENTS_MAX, &module->first_fragment))
    return false;
  return (uint64_t)module->first_fragment + fragments <= MP_FRAGMENTS_MAX &&
         take_numbers(&program->site_count, module->table.op_count, MP_SITES_MAX,
                      &module->first_site);
}

enum memprof_status mp_program_add(struct mp_program *program,
                                   const struct mp_module_source *source,
                                   const struct mp_module **added) {
  struct mp_module *module = mp_arena_take(&program->arena, sizeof *module);
  if (!module)
    return MEMPROF_NO_MEMORY;
  enum memprof_status status = (source->keeps_listing ? mp_table_decode : mp_table_decode_unlisted)(
      &module->table, source->image, source->image_size, &program->arena);
  if (status != MEMPROF_OK)
    return status;
  module->first_fragment = source->first_fragment;
  if (source->address_count != module->table.global_count || !number(program, module))
    return MEMPROF_CORRUPT;
  module->image = copy(program, source->image, source->image_size);
  module->image_size = source->image_size;
  module->addresses = copy(program, source->addresses, source->address_count * sizeof(uint64_t));
  status = module->image && module->addresses ? add_fragments(program, module) : MEMPROF_NO_MEMORY;
  if (status != MEMPROF_OK)
    return status;
  module->older = atomic_load(&program->newest);
  while (!atomic_compare_exchange_weak(&program->newest, &module->older, module)) {
  }
  *added = module;
  return MEMPROF_OK;
}
