/* Sorts a command line into the driver's own options and those for clang. */
#ifndef DRIVER_ARGUMENTS_H
#define DRIVER_ARGUMENTS_H

#include "driver/words.h"

#include <stdbool.h>

struct arguments {
  struct words for_clang;
  /* From the options, else from the environment; NULL if unset or empty. */
  const char *mode; /* never NULL, and in its plain spelling */
  const char *exclude;
  const char *clang;
  const char *instructions; /* never NULL: "1" or "0" */
  size_t own_options;
  bool is_static;
  bool is_library; /* the link, if any, makes no program */
  bool omits_libc; /* unless -lc asks for it */
  bool preprocesses;
  bool uses_openmp;
  bool is_cuda;
  bool chooses_offload_driver;
};

/* On wrong usage, says so in one line and returns false. */
bool arguments_parse(char **argv, struct arguments *arguments);

#endif
