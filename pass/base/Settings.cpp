#include "pass/base/Settings.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <fnmatch.h>

namespace memprof {

static Error parseMode(StringRef Text, mp_mode &Mode) {
  std::string Name = Text.trim().lower();
  if (Name.empty() || Name == "fast")
    Mode = MP_MODE_FAST;
  else if (Name == "ordered")
    Mode = MP_MODE_ORDERED;
  else if (Name == "values")
    Mode = MP_MODE_VALUES;
  else
    return failure("MEMPROF_MODE is '" + Text + "', but must be fast, ordered or values");
  return Error::success();
}

static Error parseInstructions(StringRef Text, bool &IsOn) {
  std::string Word = Text.trim().lower();
  IsOn = is_contained(ArrayRef<StringRef>{"1", "on", "yes", "true"}, Word);
  if (IsOn || is_contained(ArrayRef<StringRef>{"", "0", "off", "no", "false"}, Word))
    return Error::success();
  return failure("MEMPROF_INSTRUCTIONS is '" + Text + "', but must be 1 or 0");
}

static Error readPatterns(StringRef Path, std::vector<std::string> &Patterns) {
  if (Path.empty())
    return Error::success();
  auto File = MemoryBuffer::getFileAsStream(Path);
  if (!File)
    return failure("MEMPROF_EXCLUDE: cannot read '" + Path + "': " + File.getError().message());
  StringRef Text = (*File)->getBuffer();
  Text.consume_front("\xef\xbb\xbf"); // A byte order mark.
  while (!Text.empty()) {
    StringRef Line = Text.take_front(Text.find_first_of("\r\n"));
    Text = Text.substr(Line.size() + 1);
    Line = Line.take_front(std::min(Line.find(" #"), Line.find("\t#"))).trim();
    Line.consume_front("./");
    if (!Line.empty() && Line.front() != '#')
      Patterns.push_back(Line.rtrim('/').str());
  }
  return Error::success();
}

Expected<Settings> Settings::fromEnvironment() {
  Settings Result;
  if (Error Failed = parseMode(getenv("MEMPROF_MODE"), Result.Mode))
    return Failed;
  if (Error Failed = readPatterns(getenv("MEMPROF_EXCLUDE"), Result.ExcludedFiles))
    return Failed;
  if (Error Failed = parseInstructions(getenv("MEMPROF_INSTRUCTIONS"), Result.ListsInstructions))
    return Failed;
  return Result;
}

static bool matchesAnEnd(const std::string &Pattern, StringRef Path) {
  for (; !Path.empty(); Path = Path.split('/').second)
    if (fnmatch(Pattern.c_str(), Path.str().c_str(), FNM_LEADING_DIR) == 0)
      return true;
  return false;
}

bool Settings::excludes(StringRef Path) const {
  SmallString<256> Direct(Path);
  sys::path::remove_dots(Direct, /*remove_dot_dot=*/true);
  SmallString<256> Real;
  if (sys::fs::real_path(Path, Real))
    Real = Direct;
  return any_of(ExcludedFiles, [&](const std::string &Pattern) {
    // As it is spelt, build/../a.c would seem to lie in build.
    if (StringRef(Pattern).contains("../"))
      return matchesAnEnd(Pattern, Path);
    return matchesAnEnd(Pattern, Direct) || matchesAnEnd(Pattern, Real);
  });
}

} // namespace memprof
