#include "support/report_reader.h"

#include <unistd.h>

#include <cstdio>
#include <stdexcept>

#include "support/test_paths.h"

namespace cudalabs::sim::testing {

ReportedRun run_with_report(const std::vector<std::string>& command, const std::string& array,
                            const std::string& fields_between_commas) {
  const std::string report = "report-" + std::to_string(getpid()) + ".json";
  const ProgramRun run = run_program(command, {"CUDALABS_REPORT=" + report});
  const ProgramRun reader = run_program({CUDALABS_CMAKE, "-DREPORT=" + report, "-DARRAY=" + array,
                                         "-DFIELDS=" + fields_between_commas, "-P",
                                         source_path("support/PrintReport.cmake")});
  std::remove(report.c_str());
  if (reader.exit_status != 0) throw std::runtime_error("the report is not valid:\n" + reader.err);
  return {run, reader.err};
}

}  // namespace cudalabs::sim::testing
