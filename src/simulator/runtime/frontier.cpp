#include "runtime/frontier.h"

#include <algorithm>

namespace cudalabs::sim {

// The queue asks this of every pair of unfinished work, and this file is barely optimised, so the
// search is written out.
bool Frontier::includes(int track, std::uint64_t sequence) const {
  const Mark* first = marks_.data();
  for (std::size_t count = marks_.size(); count > 0;) {
    const Mark* middle = first + count / 2;
    if (middle->track == track) return sequence <= middle->sequence;
    if (middle->track < track) {
      first = middle + 1;
      count -= count / 2 + 1;
    } else {
      count /= 2;
    }
  }
  return false;
}

void Frontier::include(int track, std::uint64_t sequence) {
  const auto place = std::ranges::lower_bound(marks_, track, {}, &Mark::track);
  if (place != marks_.end() && place->track == track) {
    place->sequence = std::max(place->sequence, sequence);
  } else {
    marks_.insert(place, {track, sequence});
  }
}

void Frontier::include(const Frontier& other) {
  if (marks_.empty()) {
    marks_ = other.marks_;
    return;
  }
  for (const Mark& mark : other.marks_) {
    if (!includes(mark.track, mark.sequence)) include(mark.track, mark.sequence);
  }
}

void Frontier::keep_only(const std::set<int>& tracks) {
  std::erase_if(marks_, [&](const Mark& mark) { return !tracks.contains(mark.track); });
}

}  // namespace cudalabs::sim
