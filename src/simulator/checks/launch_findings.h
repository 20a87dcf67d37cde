// Collects the findings of one launch, so that a mistake made by many threads is told once.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "cudalabs/finding.h"
#include "machine/warp.h"

namespace cudalabs::sim {

class LaunchFindings {
 public:
  // A thread that takes part in a finding.
  struct Witness {
    std::uint64_t block = 0;
    std::uint32_t thread = 0;
    Address address = 0;  // that it accessed, in a race
  };

  struct Entry {
    Finding finding;
    std::string advice;  // the likely cure; it becomes the last note
    std::unordered_map<std::uint64_t, LaneMask> threads;  // by the warp's number in the grid
    bool is_provisional = false;                          // it may yet be withdrawn
    bool is_withdrawn = false;
    Witness first;
    std::optional<Witness> rival;  // the other thread of a race; the first note has its line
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

  // Is told of each new entry, before that has been put into words.
  std::function<void(const Entry& entry, const Warp& warp)> on_new_entry;

 private:
  using LineKey = std::pair<std::string, int>;

  std::deque<Entry> entries_;
  std::size_t entries_told_ = 0;
  std::map<std::tuple<Kind, LineKey, LineKey>, Entry*> by_lines_;
  std::map<std::tuple<Kind, const Site*, const Site*>, Entry*> by_sites_;  // quicker to search
};

}  // namespace cudalabs::sim
