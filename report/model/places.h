/* Source lines, numbered from 0, that outlive the traces that they came from. Zeroed, it is empty.
 */
#ifndef MP_REPORT_MODEL_PLACES_H
#define MP_REPORT_MODEL_PLACES_H

#include "report/util/keys.h"
#include "report/util/memory.h"

#include <memprof/trace.h>

struct place {
  char *function;
  char *file;
  uint32_t line;
};

struct places {
  struct keys keys;
  ARRAY(struct place) list;
};

/* The number of the location's function, file and line. */
uint32_t places_number(struct places *places, const struct memprof_location *location);

/* The same for the user's frame of a site. */
uint32_t places_of_site(struct places *places, const memprof_trace *trace, uint32_t site);

/* Orders two by their functions, files and lines. */
int places_compare(const struct places *places, uint32_t left, uint32_t right);

void places_free(struct places *places);

/* The innermost frame that is not in a system header; if all are, the outermost. */
const struct memprof_location *place_of_user(const struct memprof_location *location);

bool place_is_system_header(const char *file);
bool place_is_library(const struct memprof_location *location);

/* Without debug information, a static function has the file that was compiled. */
const char *place_file(const struct memprof_location *location);

/* A path without its folders. */
const char *place_file_name(const char *path);

#endif
