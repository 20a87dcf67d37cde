#include "machine/byte_set.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace cudalabs::sim {
namespace {

TEST(ByteSet, AgreesWithAListOfBooleans) {
  constexpr std::uint64_t kSize = 200;
  std::mt19937 random(1);
  ByteSet set(kSize);
  std::vector<bool> model(kSize);
  const auto random_range = [&] {
    // Whole ranges are common, since an empty or a full set is kept in another way.
    if (random() % 8 == 0) return std::pair<std::uint64_t, std::uint64_t>{0, kSize};
    const std::uint64_t offset = random() % kSize;
    return std::pair<std::uint64_t, std::uint64_t>{offset, 1 + random() % (kSize - offset)};
  };
  for (int step = 0; step < 5000; ++step) {
    const auto [offset, size] = random_range();
    const bool inserts = random() % 2 == 0;
    inserts ? set.insert(offset, size) : set.erase(offset, size);
    std::fill_n(model.begin() + offset, size, inserts);

    ByteSet copy(kSize + 3);
    copy.assign(3, set, 0, kSize);
    const auto [first, length] = random_range();
    const auto members = static_cast<std::uint64_t>(
        std::count(model.begin() + first, model.begin() + first + length, true));
    ASSERT_EQ(set.contains_all(first, length), members == length);
    ASSERT_EQ(set.contains_any(first, length), members != 0);
    ASSERT_EQ(copy.contains_all(first + 3, length), members == length);
  }
}

}  // namespace
}  // namespace cudalabs::sim
