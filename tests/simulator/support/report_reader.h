// Reads values out of the simulator's JSON report with CMake, whose parser is not ours.
#pragma once

#include <string>
#include <vector>

#include "support/program_run.h"

namespace cudalabs::sim::testing {

struct ReportedRun {
  ProgramRun run;
  std::string table;  // a row for each element of the array, with the fields asked for between tabs
};

ReportedRun run_with_report(const std::vector<std::string>& command, const std::string& array,
                            const std::string& fields_between_commas);

}  // namespace cudalabs::sim::testing
