#include "checks/launch_findings.h"

#include <algorithm>

#include "machine/block.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

bool is_race(const Finding& finding) {
  return finding.kind == Kind::SharedRace || finding.kind == Kind::GlobalRace;
}

// The order of running puts causes first, with one exception: a thread that reads too early finds
// an unwritten value before the write that it races with is seen.
void put_causes_first(std::vector<Finding>& findings) {
  const auto first_unwritten = std::ranges::find(findings, Kind::Uninitialized, &Finding::kind);
  std::stable_partition(first_unwritten, findings.end(), is_race);
  std::ranges::stable_partition(
      findings, [](const Finding& finding) { return finding.kind != Kind::NotANumber; });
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
  if (!is_new) return nullptr;
  entry->first = {warp.block->index, warp.thread(lanes != 0 ? first_lane(lanes) : 0)};
  if (on_new_entry) on_new_entry(*entry, warp);
  return entry;
}

std::vector<Finding> LaunchFindings::take_news() {
  std::vector<Finding> news;
  for (; entries_told_ < entries_.size(); ++entries_told_) {
    const Entry& entry = entries_[entries_told_];
    if (!entry.is_provisional && entry.finding.where.line != 0)
      news.push_back(complete({entry.finding, entry.advice}));
  }
  put_causes_first(news);
  return news;
}

std::vector<Finding> LaunchFindings::finish() {
  std::vector<Finding> findings;
  for (const Entry& entry : entries_) {
    if (!entry.is_withdrawn) findings.push_back(complete(entry));
  }
  put_causes_first(findings);
  return findings;
}

}  // namespace cudalabs::sim
