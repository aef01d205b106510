/* For a file that the compiler has not marked as a system header, as in the first release. */
#ifndef MP_COMMON_SYSTEM_HEADERS_H
#define MP_COMMON_SYSTEM_HEADERS_H

#include <stdbool.h>
#include <string.h>

static inline bool mp_is_in_system_folder(const char *file) {
  static const char *const folders[] = {"/usr/include/", "/usr/local/include/", "/include/c++/",
                                        "/lib/clang/",   "/lib64/clang/",       "/usr/local/cuda",
                                        "/opt/cuda/",    "/include/cccl/"};
  for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
    if (strstr(file, folders[i]))
      return true;
  return false;
}

#endif
