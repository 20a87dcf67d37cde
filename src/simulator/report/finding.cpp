#include "cudalabs/finding.h"

#include <algorithm>
#include <array>

#include "report/source_files.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

// In the order of the enumeration.
constexpr auto kKindNames = std::to_array<std::string_view>({
    "out-of-bounds",
    "shared-out-of-bounds",
    "misaligned",
    "uninitialized",
    "shared-race",
    "global-race",
    "barrier-divergence",
    "warp-mask",
    "host-pointer-on-device",
    "device-pointer-on-host",
    "use-after-free",
    "bad-free",
    "leak",
    "bad-copy",
    "bad-launch",
    "bad-argument",
    "missing-sync",
    "endless-loop",
    "heap-exhausted",
    "bad-capture",
    "symbol-on-host",
    "printf-format",
    "memset-value",
    "shared-alias",
    "not-a-number",
    "unsynchronized-timing",
    "stack-overflow",
    "unsupported",
});

std::string prefix(const SourceLine& where, std::string_view folder) {
  if (where.file.empty()) return "";
  std::string_view file = where.file;
  if (!folder.empty() && file.starts_with(text(folder, "/"))) file.remove_prefix(folder.size() + 1);
  return text(file, ":", where.line, ": ");
}

std::string quote(const SourceLine& where) {
  const std::string line = read_line(where);
  if (line.empty()) return "";
  const std::string number = text(where.line);
  const std::string padding(5 - std::min<std::size_t>(number.size(), 5), ' ');
  return text(padding, number, " | ", line, "\n");
}

}  // namespace

std::string_view name_of(Kind kind) { return kKindNames[static_cast<std::size_t>(kind)]; }

std::string to_text(const Finding& finding, std::string_view relative_to) {
  std::string result =
      text(prefix(finding.where, relative_to),
           finding.severity == Severity::Error ? "error: " : "warning: ", finding.message, " [",
           name_of(finding.kind), "]\n", quote(finding.where));
  for (const Note& note : finding.notes) {
    result += text(prefix(note.where, relative_to), "note: ", note.message, "\n");
  }
  return result;
}

}  // namespace cudalabs::sim
