#include "grading/compile/diagnostics.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <optional>
#include <set>

#include "grading/compile/cures.h"
#include "system/concat.h"
#include "system/text.h"

namespace cudalabs {
namespace {

/// Reads "file(14)", "file:14" or "file:14:2". Anything else is the name of a tool.
void read_place(std::string place, Diagnostic& diagnostic) {
  if (place.ends_with(')')) place.pop_back();
  for (int numbers = 0; numbers < 2; ++numbers) {
    const std::size_t mark = place.find_last_not_of("0123456789");
    if (mark == std::string::npos || mark + 1 == place.size()) return;
    if (place[mark] != ':' && place[mark] != '(') return;
    diagnostic.line = std::atoi(place.c_str() + mark + 1);
    place.resize(mark);
    diagnostic.file = place;
  }
}

/// The forms are "PLACE: error: TEXT", "PLACE: warning #20-D: TEXT" and "ptxas fatal   : TEXT".
std::optional<Diagnostic> read_diagnostic(const std::string& line) {
  if (line.starts_with(' ')) return std::nullopt;  // Quoted code.
  std::size_t start = std::string::npos;
  for (const char* severity : {" error:", " error #", " error   :", " fatal   :", " fatal error:",
                               " catastrophic error:", " warning:", " warning #", " warning :"}) {
    start = std::min(start, line.find(severity));
  }
  const std::size_t colon = line.find(": ", start);
  if (start == 0 || colon == std::string::npos) return std::nullopt;

  Diagnostic diagnostic = {.file = "",
                           .is_error = !line.substr(start).starts_with(" warning"),
                           .message = trim(line.substr(colon + 2))};
  read_place(line.substr(0, start - 1), diagnostic);
  return diagnostic;
}

/// The bare name of the first function that `message` quotes: "add" for '_ZN2ns3addIfEEvT_'.
std::string function_named_in(const std::string& message) {
  const std::vector<std::string> pieces = split(message, '\'');
  if (pieces.size() < 2) return "";
  std::string name = pieces[1];
  const std::unique_ptr<char, void (*)(void*)> readable(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  if (readable && name.starts_with("_Z")) {
    name = replace_all(readable.get(), "(anonymous namespace)", "");
  }
  name = name.substr(0, name.find_first_of("<("));
  return name.substr(name.find_last_of(": ") + 1);
}

/// The number of the line that the cure is about, or 0.
int find_line(const Cure& cure, const std::string& function, const std::string& text) {
  int number = 0;
  int first_mention = 0;
  for (const std::string& line : split(text, '\n')) {
    ++number;
    const std::string code = line.substr(0, line.find("//"));
    const bool mentions_function = has_name(code, function);
    if (mentions_function && first_mention == 0) first_mention = number;
    if (cure.place == Cure::Place::Use) {
      const std::string before = code.substr(0, code.rfind(function));
      const bool declares = contains(before, "__device__") && !contains(before, "{");
      if (mentions_function && !declares) return number;
    } else if (cure.place == Cure::Place::Constant) {
      if (contains(code, "__constant__")) return number;
    } else if (first_mention != 0 && contains(code, "__shared__") && !contains(code, "extern")) {
      return number;
    }
  }
  return first_mention;
}

void locate(const Cure& cure, const std::vector<SourceFile>& sources, Diagnostic& diagnostic) {
  for (const SourceFile& source : sources) {
    diagnostic.line = find_line(cure, function_named_in(diagnostic.message), source.text);
    if (diagnostic.line == 0) continue;
    diagnostic.file = source.path;
    return;
  }
}

}  // namespace

std::vector<SourceFile> read_sources(const std::vector<fs::path>& paths) {
  std::vector<SourceFile> sources;
  sources.reserve(paths.size());
  for (const fs::path& path : paths) {
    sources.push_back({path, read_file(path).value_or("")});
  }
  return sources;
}

ExplainedLog explain_log(const std::string& log, const std::vector<SourceFile>& sources) {
  ExplainedLog explained;
  std::set<const Cure*> given;
  const std::vector<std::string> lines = split(log, '\n');
  for (std::size_t next = 0; next < lines.size();) {
    std::optional<Diagnostic> diagnostic = read_diagnostic(lines[next]);
    explained.text += lines[next++] + "\n";
    if (!diagnostic) continue;

    std::string quoted_code;
    while (next < lines.size() && lines[next].starts_with(' ')) {
      quoted_code += lines[next++] + "\n";
    }
    explained.text += quoted_code;
    if (const Cure* cure = find_cure(diagnostic->message, quoted_code)) {
      diagnostic->cure = cure->advice;
      diagnostic->finding = cure->finding;
      if (cure->place != Cure::Place::AsPrinted) locate(*cure, sources, *diagnostic);
      const std::string place =
          diagnostic->line == 0 ? "" : concat(diagnostic->file, ":", diagnostic->line, ": ");
      if (given.insert(cure).second) explained.text += concat(place, "note: ", cure->advice, "\n");
    }
    explained.diagnostics.push_back(*diagnostic);
  }
  return explained;
}

}  // namespace cudalabs
