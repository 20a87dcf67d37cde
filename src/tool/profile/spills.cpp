#include "profile/spills.h"

#include <sstream>

#include "system/text.h"

namespace cudalabs::tool::profiling {
namespace {

/// Reads "8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads".
Spill spill_in(const std::string& line) {
  Spill spill;
  for (const std::string& part : split(line, ',')) {
    if (part.ends_with("spill stores")) std::istringstream(part) >> spill.store_bytes;
    if (part.ends_with("spill loads")) std::istringstream(part) >> spill.load_bytes;
  }
  return spill;
}

}  // namespace

fs::path build_noting_spills(const BuildTree& build, Program program, const Target& target,
                             Spills& spills) {
  constexpr std::string_view kHeading = "Function properties for ";
  program.compile_flags.emplace_back("-Xptxas=-v");
  const auto take_figures = [&](std::string_view messages) {
    std::vector<std::string> rest;
    std::string function;
    for (const std::string& line : split(messages, '\n')) {
      if (!function.empty()) {
        spills[std::exchange(function, "")] = spill_in(line);
      } else if (const std::size_t at = line.find(kHeading); at != std::string::npos) {
        function = trim(line.substr(at + kHeading.size()));
      } else if (!line.starts_with("ptxas info")) {
        rest.push_back(line);
      }
    }
    return join(rest, "\n");
  };
  return build_program(build, program, target, nullptr, take_figures);
}

}  // namespace cudalabs::tool::profiling
