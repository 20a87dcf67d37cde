#include "program/build_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "terminal/terminal.h"

namespace cudalabs::tool {
namespace {

constexpr int kReportVersion = 1;

bool is_finding(const Diagnostic& diagnostic) {
  return !diagnostic.is_error && !diagnostic.finding.empty();
}

Json finding_of(const Diagnostic& diagnostic) {
  Json notes = Json::array();
  if (!diagnostic.cure.empty()) {
    notes.add(Json::object({{"file", ""}, {"line", 0}, {"message", diagnostic.cure}}));
  }
  std::string kind = diagnostic.is_error ? "does-not-build" : "compiler-warning";
  if (is_finding(diagnostic)) kind = diagnostic.finding;
  return Json::object(
      {{"kind", kind},
       {"severity", diagnostic.is_error || is_finding(diagnostic) ? "error" : "warning"},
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

bool print_compilers_findings(const std::vector<Diagnostic>& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    if (!is_finding(diagnostic)) continue;
    tell(fmt::format("{}:{}: error: {} [{}]\nnote: {}", display_path(diagnostic.file),
                     diagnostic.line, diagnostic.message, diagnostic.finding, diagnostic.cure));
  }
  return std::ranges::any_of(diagnostics, is_finding);
}

void add_warnings_to_report(const fs::path& report, const std::vector<Diagnostic>& diagnostics) {
  if (std::ranges::none_of(diagnostics, is_worth_reporting) || !fs::is_regular_file(report)) return;
  const Json written = read_json(report);
  if (written.kind() == Json::Kind::Object) write_report(report, written, diagnostics);
}

}  // namespace cudalabs::tool
