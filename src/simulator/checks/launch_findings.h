// Collects the findings of one launch, so that a mistake made by many threads is told once.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "cudalabs/finding.h"
#include "machine/warp.h"

namespace cudalabs::sim {

class LaunchFindings {
 public:
  struct Entry {
    Finding finding;
    std::string advice;  // the likely cure; it becomes the last note
    std::unordered_map<std::uint64_t, LaneMask> threads;  // by the warp's number in the grid
    bool is_provisional = false;                          // it may yet be withdrawn
    bool is_withdrawn = false;
  };

  // Counts `lanes` as making the mistake of this kind at these sites. Returns the entry if it is
  // new, for the caller to put into words, and otherwise null.
  Entry* add(Kind kind, const Site& site, const Warp& warp, LaneMask lanes,
             const Site* other_site = nullptr);

  // The findings since the last call, while the launch runs and its threads are still being
  // counted.
  std::vector<Finding> take_news();

  // The findings, with causes ahead of what they cause.
  std::vector<Finding> finish();

 private:
  using LineKey = std::pair<std::string, int>;

  std::deque<Entry> entries_;
  std::size_t entries_told_ = 0;
  std::map<std::tuple<Kind, LineKey, LineKey>, Entry*> by_lines_;
  std::map<std::tuple<Kind, const Site*, const Site*>, Entry*> by_sites_;  // quicker to search
};

}  // namespace cudalabs::sim
