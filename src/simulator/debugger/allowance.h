// Shares out the bytes that a recording may take, so that its page stays small and quick to open.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <vector>

namespace cudalabs::sim {

// What is left for the launches to come.
struct Allowances {
  static constexpr std::size_t kMegabyte = 1'000'000;

  std::size_t for_chosen_blocks = 4 * kMegabyte;
  std::size_t for_other_blocks = 3 * kMegabyte / 2;
};

// A block's bytes. The warps take from three quarters of them as they come. The rest is divided
// evenly, so that a long first warp leaves something for the others.
class BlockAllowance {
 public:
  BlockAllowance(std::size_t bytes, std::size_t warps)
      : bytes_(bytes), limits_(warps, bytes / 4 / warps), spent_(warps) {}

  // The warps that the page is about share one more quarter.
  void favour(const std::set<std::uint32_t>& warps) {
    for (const std::uint32_t warp : warps) {
      if (warp < limits_.size()) limits_[warp] += bytes_ / 4 / warps.size();
    }
  }
  void grant(std::size_t warp, std::size_t bytes) { limits_[warp] = spent_[warp] + bytes; }

  void spend(std::size_t warp, std::size_t bytes) {
    spent_[warp] += bytes;
    total_ += bytes;
  }

  [[nodiscard]] bool has_room(std::size_t warp) const {
    return total_ < bytes_ / 4 * 3 || spent_[warp] < limits_[warp];
  }
  // A line that has begun may run over a warp's share, but not without end.
  [[nodiscard]] bool is_overdrawn() const { return total_ > bytes_ / 3 * 4; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] std::size_t total_spent() const { return total_; }

 private:
  std::size_t bytes_;
  std::vector<std::size_t> limits_;
  std::vector<std::size_t> spent_;
  std::size_t total_ = 0;
};

}  // namespace cudalabs::sim
