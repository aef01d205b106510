/* Hits and misses of a cache hierarchy, by source line and by object. */
#ifndef MP_REPORT_ANALYSIS_CACHE_H
#define MP_REPORT_ANALYSIS_CACHE_H

#include "report/cache/blame.h"
#include "report/cache/hierarchy.h"
#include "report/cache/settings.h"
#include "report/engine/analysis.h"

struct cache_result {
  struct geometry_levels levels;
  const char *origin; /* of those: "given", "host" or "typical" */
  unsigned private_levels;
  uint64_t instructions;
  struct level_counts counts[GEOMETRY_MAX_LEVELS];
  struct blame blame;
};

extern const struct analysis cache_analysis;

#endif
