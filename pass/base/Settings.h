// What the compiler's environment asks of the pass.
#ifndef MEMPROF_PASS_BASE_SETTINGS_H
#define MEMPROF_PASS_BASE_SETTINGS_H

#include "abi/link.h"
#include "pass/base/LLVM.h"

namespace memprof {

struct Settings {
  mp_mode Mode = MP_MODE_FAST;
  std::vector<std::string> ExcludedFiles; ///< Shell patterns.
  bool ListsInstructions = false;

  /// Reads MEMPROF_MODE, MEMPROF_EXCLUDE and MEMPROF_INSTRUCTIONS.
  static Expected<Settings> fromEnvironment();

  /// Whether a pattern matches the path, or an end of it that begins after a slash. Each ".." is
  /// resolved first, and symbolic links may be followed or not.
  bool excludes(StringRef Path) const;
};

} // namespace memprof

#endif
