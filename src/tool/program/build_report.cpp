#include "program/build_report.h"

#include <algorithm>
#include <fstream>

namespace cudalabs::tool {
namespace {

constexpr int kReportVersion = 1;

Json finding_of(const Diagnostic& diagnostic) {
  Json notes = Json::array();
  if (!diagnostic.cure.empty()) {
    notes.add(Json::object({{"file", ""}, {"line", 0}, {"message", diagnostic.cure}}));
  }
  return Json::object({{"kind", diagnostic.is_error ? "does-not-build" : "compiler-warning"},
                       {"severity", diagnostic.is_error ? "error" : "warning"},
                       {"file", diagnostic.file},
                       {"line", diagnostic.line},
                       {"message", diagnostic.message},
                       {"notes", notes}});
}

bool is_worth_reporting(const Diagnostic& diagnostic) {
  return diagnostic.is_error || !diagnostic.cure.empty();
}

void write_report(const fs::path& file, Json report, const std::vector<Diagnostic>& diagnostics) {
  Json findings = Json::array(report["findings"].items());
  for (const Diagnostic& diagnostic : diagnostics) {
    if (is_worth_reporting(diagnostic)) findings.add(finding_of(diagnostic));
  }
  // In place, since the file may be /dev/stdout.
  std::ofstream(file) << report.set("findings", findings).write(2) << '\n';
}

}  // namespace

void report_failed_build(const fs::path& report, std::vector<Diagnostic> diagnostics,
                         const std::string& failure) {
  if (std::ranges::none_of(diagnostics, &Diagnostic::is_error)) {
    diagnostics.push_back({.file = "", .is_error = true, .message = failure});
  }
  const Json empty = Json::object({{"format_version", kReportVersion},
                                   {"findings", Json::array()},
                                   {"launches", Json::array()},
                                   {"copies", Json::array()}});
  write_report(report, empty, diagnostics);
}

void add_warnings_to_report(const fs::path& report, const std::vector<Diagnostic>& diagnostics) {
  if (std::ranges::none_of(diagnostics, is_worth_reporting) || !fs::is_regular_file(report)) return;
  const Json written = read_json(report);
  if (written.kind() == Json::Kind::Object) write_report(report, written, diagnostics);
}

}  // namespace cudalabs::tool
