#include "runtime/settings.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "profiling/device_description.h"

namespace cudalabs::sim {
namespace {

std::string variable(const char* name, const char* fallback) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : fallback;
}

[[noreturn]] void refuse(const char* name, const std::string& wanted) {
  std::fprintf(stderr, "error: %s is '%s', but must be %s\n", name, std::getenv(name),
               wanted.c_str());
  _exit(2);
}

double positive_number(const char* name, double fallback) {
  const std::string value = variable(name, "");
  if (value.empty()) return fallback;
  char* end = nullptr;
  const double number = std::strtod(value.c_str(), &end);
  if (*end != '\0' || !(number > 0 && number <= 1e9))
    refuse(name, "a number above 0 and at most 1e9");
  return number;
}

MachineProfile chosen_machine() {
  const std::string choice = variable("CUDALABS_MACHINE", "h100");
  if (const auto machine = find_machine(choice)) return *machine;
  if (const auto machine = described_machine(choice)) return *machine;
  std::string wanted = "one of:";
  for (const std::string& name : machine_names()) {
    wanted += " " + name;
  }
  refuse("CUDALABS_MACHINE", wanted);
}

}  // namespace

Settings Settings::from_environment() {
  constexpr double kBytesPerMiB = 1 << 20;
  // The rest is left for the program's own copy of its data, and for the checks' records.
  const double half_of_memory =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)) / 2;
  return {.machine = chosen_machine(),
          .report_path = variable("CUDALABS_REPORT", ""),
          .trace_path = variable("CUDALABS_TRACE", ""),
          .profile_path = variable("CUDALABS_PROFILE", ""),
          .loop_budget = positive_number("CUDALABS_LOOP_BUDGET", 1),
          .memory_limit = static_cast<std::uint64_t>(
              kBytesPerMiB *
              positive_number("CUDALABS_MEMORY_LIMIT_MIB", half_of_memory / kBytesPerMiB)),
          .is_quiet = variable("CUDALABS_QUIET", "0") != "0"};
}

}  // namespace cudalabs::sim
