/* From the public description of some caches to the report's. */
#ifndef MP_LIBRARY_CACHE_SETUP_H
#define MP_LIBRARY_CACHE_SETUP_H

#include "report/cache/hierarchy.h"

#include <memprof/cache.h>

/* Sets the levels, which of them are private, and the cores. */
bool cache_setup_from(const struct memprof_cache_level *levels, size_t count,
                      const struct memprof_cache_options *options, struct hierarchy_setup *setup,
                      struct memprof_error *error);

struct memprof_cache_level cache_setup_level(const struct geometry *geometry);

#endif
