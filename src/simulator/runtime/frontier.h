// What is certain to have finished by some moment.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

namespace cudalabs::sim {

// A track is a line of work that runs in order: a stream, or one branch of a graph's launch. A
// frontier holds the last finished work of each track.
class Frontier {
 public:
  struct Mark {
    int track;
    std::uint64_t sequence;
  };

  [[nodiscard]] bool includes(int track, std::uint64_t sequence) const;
  [[nodiscard]] const std::vector<Mark>& marks() const { return marks_; }

  void include(int track, std::uint64_t sequence);
  void include(const Frontier& other);
  void keep_only(const std::set<int>& tracks);

 private:
  std::vector<Mark> marks_;  // sorted by track
};

}  // namespace cudalabs::sim
