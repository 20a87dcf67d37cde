#include "report/journal.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cstdio>
#include <fstream>

#include "report/json_report.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

// Keeps a program that launches without end from filling the memory with its history.
constexpr std::size_t kMaxRecords = 100'000;

std::string working_directory() {
  std::array<char, PATH_MAX> path{};
  return getcwd(path.data(), path.size()) != nullptr ? path.data() : "";
}

std::string identity(const Finding& finding) {
  std::string key = text(name_of(finding.kind), static_cast<int>(finding.severity));
  if (finding.where.file.empty()) return key + finding.message;
  append_text(key, text(finding.where.file, ":", finding.where.line));
  for (const Note& note : finding.notes) {
    if (!note.where.file.empty()) append_text(key, text(note.where.file, ":", note.where.line));
  }
  return key;
}

Finding with_caveats(Finding finding) {
  if (finding.where.approximate) {
    finding.message = "near this line, " + finding.message;
    finding.notes.push_back({{}, "The optimiser merged lines here. --debug gives the exact one."});
  }
  return finding;
}

void print_finding(const Finding& finding) {
  std::fflush(stdout);  // keeps the finding in its place among the program's own lines
  std::fputs(to_text(finding, working_directory()).c_str(), stderr);
}

}  // namespace

Journal::Journal(std::string report_path) : report_path_(std::move(report_path)) {
  // The program may change its directory later.
  if (!report_path_.empty() && !report_path_.starts_with('/')) {
    report_path_ = text(working_directory(), "/", report_path_);
  }
  save();
}

void Journal::add(Finding finding) {
  const std::string key = identity(finding);
  if (!announced_.insert(key).second) return;
  findings_.push_back(with_caveats(std::move(finding)));
  save();
  if (handler_) {
    handler_(findings_.back());
  } else if (!previewed_.contains(key)) {
    print_finding(findings_.back());
  }
}

void Journal::preview(const Finding& finding) {
  const std::string key = identity(finding);
  if (!announced_.contains(key) && previewed_.insert(key).second)
    print_finding(with_caveats(finding));
}

void Journal::add(Launch launch) {
  if (launches_.size() == kMaxRecords) return;
  launches_.push_back(std::move(launch));
  // SIGKILL and _exit give no chance to save. Saving after every launch would take quadratic time.
  if (launches_.size() < 32 || std::has_single_bit(launches_.size())) save();
}

void Journal::add(const Copy& copy) {
  if (copies_.size() < kMaxRecords) copies_.push_back(copy);
}

void Journal::add(LibraryCall call) {
  if (library_calls_.size() < kMaxRecords) library_calls_.push_back(std::move(call));
}

void Journal::clear() {
  announced_.clear();
  previewed_.clear();
  findings_.clear();
  launches_.clear();
  copies_.clear();
  library_calls_.clear();
}

void Journal::save() const {
  if (report_path_.empty()) return;
  std::ofstream file(report_path_);
  file << json_report(findings_, launches_, copies_) << std::flush;
  if (!file) std::fprintf(stderr, "note: cannot write the report to %s\n", report_path_.c_str());
}

bool Journal::has_errors() const {
  return std::ranges::any_of(
      findings_, [](const Finding& finding) { return finding.severity == Severity::Error; });
}

}  // namespace cudalabs::sim
