#include "driver/cache_key.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Changes whenever the file does. */
static const char *identity(const char *path) {
  struct stat status;
  if (!path || stat(path, &status) != 0)
    return "none";
  return words_format("%ju.%jd.%jd.%ld", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                      (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

void cache_key_add(struct words *command, const struct arguments *arguments, const char *prefix,
                   const char *clang) {
  /* ccache sets this variable for the compiler that it runs; in its depend mode there is no -E. */
  if (!arguments->preprocesses && !getenv("CCACHE_DISABLE"))
    return;
  const char *plugin = words_format("%s/lib/libMemProf.so", prefix);
  words_add(command, words_format("-D__mprof_cache_key=\"<memprof %s %s %s %s %s>\"",
                                  arguments->mode, arguments->instructions,
                                  identity(arguments->exclude), identity(plugin), identity(clang)));
  words_add(command, "-include");
  words_add(command, words_format("%s/lib/memprof/ccache_marker.h", prefix));
}
