#include "checks/launch_findings.h"

#include "machine/block.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

// In the order of running, a read of an unwritten value often comes before the mistake that left it
// unwritten: the race with its writer, or a write that missed.
int lateness(const Finding& finding) {
  if (finding.severity == Severity::Warning) return 2;
  return finding.kind == Kind::Uninitialized ? 1 : 0;
}

Finding complete(LaunchFindings::Entry entry) {
  std::uint64_t threads = 0;
  for (const auto& [warp, lanes] : entry.threads) {
    threads += lane_count(lanes);
  }
  std::string note = entry.advice;
  if (threads > 1) {
    const std::string_view verb = threads == 2 ? " does" : " do";
    note = text(count_of(threads - 1, "more thread"), verb, " the same. ", note);
  }
  if (!note.empty()) entry.finding.notes.push_back({{}, note});
  return entry.finding;
}

}  // namespace

LaunchFindings::Entry* LaunchFindings::add(Kind kind, const Site& site, const Warp& warp,
                                           LaneMask lanes, const Site* other_site) {
  Entry*& entry = by_sites_[{kind, &site, other_site}];
  bool is_new = false;
  if (entry == nullptr) {
    LineKey first{site.line.file, site.line.line};
    LineKey second;
    if (other_site != nullptr) second = {other_site->line.file, other_site->line.line};
    if (second < first) std::swap(first, second);
    Entry*& by_lines = by_lines_[{kind, first, second}];
    is_new = by_lines == nullptr;
    if (is_new) by_lines = &entries_.emplace_back(Entry{{.kind = kind, .where = site.line}});
    entry = by_lines;
  }
  entry->threads[warp.block->index * kWarpSize + warp.index] |= lanes;
  return is_new ? entry : nullptr;
}

std::vector<Finding> LaunchFindings::finish() {
  std::vector<Finding> findings;
  for (int turn = 0; turn <= 2; ++turn) {
    for (const Entry& entry : entries_) {
      if (lateness(entry.finding) == turn) findings.push_back(complete(entry));
    }
  }
  return findings;
}

}  // namespace cudalabs::sim
