#include "grader/spread.h"

#include <gmock/gmock.h>

namespace grading {
namespace {

using testing::HasSubstr;
using testing::Optional;

constexpr std::size_t kMiB = 1 << 20;

/// A launch whose threads read equal shares of `bytes`.
sim::Launch even_launch(std::uint64_t blocks, std::uint64_t threads, std::uint64_t bytes) {
  sim::Launch launch;
  launch.global_reads = {.bytes = bytes,
                         .busiest_thread = bytes / (blocks * threads),
                         .busiest_block = bytes / blocks,
                         .threads = blocks * threads,
                         .warps = blocks * ((threads + 31) / 32)};
  return launch;
}

std::optional<std::string> judge(const std::vector<sim::Launch>& launches) {
  return find_narrow_work(launches, {.reads = kMiB});
}

TEST(Spread, AcceptsAnyGridThatSharesTheWork) {
  EXPECT_EQ(judge({even_launch(1024, 256, kMiB)}), std::nullopt);
  EXPECT_EQ(judge({even_launch(2, 32, kMiB)}), std::nullopt);
  EXPECT_EQ(judge({even_launch(4096, 4, kMiB)}), std::nullopt);
}

TEST(Spread, AcceptsAShortLastStepByOneThreadOrOneBlock) {
  EXPECT_EQ(judge({even_launch(1024, 256, kMiB), even_launch(1, 1, kMiB / 32)}), std::nullopt);
  EXPECT_EQ(judge({even_launch(1024, 256, kMiB), even_launch(1, 256, kMiB)}), std::nullopt);
}

TEST(Spread, AcceptsBlocksThatTakeTheirWorkFromAQueue) {
  sim::Launch launch = even_launch(1, 32, kMiB);
  launch.blocks_taking_tickets = 1;
  EXPECT_THAT(judge({launch}), Optional(HasSubstr("one block did 100%")));
  launch.blocks_taking_tickets = 16;
  EXPECT_EQ(judge({launch}), std::nullopt);
}

TEST(Spread, NamesWhatIsNarrow) {
  EXPECT_THAT(judge({}), Optional(HasSubstr("The GPU must do the work")));
  EXPECT_THAT(judge({even_launch(1, 1, kMiB)}), Optional(HasSubstr("one thread did 100%")));
  EXPECT_THAT(judge({even_launch(1, 1024, kMiB)}), Optional(HasSubstr("one block did 100%")));
  EXPECT_THAT(judge({even_launch(4, 4, kMiB)}), Optional(HasSubstr("only 16 threads")));
  EXPECT_THAT(judge({even_launch(4096, 1, kMiB)}), Optional(HasSubstr("one thread in each warp")));
}

TEST(Spread, AddsUpLaunchesThatRunInTurn) {
  EXPECT_THAT(judge(std::vector(1024, even_launch(1, 256, kMiB / 1024))),
              Optional(HasSubstr("one block did 100% of the reading, over 1024 launches")));
  EXPECT_THAT(judge({even_launch(1024, 256, kMiB), even_launch(1, 1, kMiB)}),
              Optional(HasSubstr("one thread did 50%")));
}

TEST(Spread, JudgesWritingApartFromReading) {
  sim::Launch launch = even_launch(1024, 256, kMiB);
  launch.global_writes = even_launch(1, 1, kMiB).global_reads;
  EXPECT_THAT(find_narrow_work(std::vector{launch}, {.reads = kMiB, .writes = kMiB}),
              Optional(HasSubstr("of the writing")));
}

TEST(Spread, FindsThreadsOrBlocksThatEachWriteTheWholeResult) {
  const auto judge_writes = [](std::uint64_t blocks, std::uint64_t times, std::size_t bytes) {
    sim::Launch launch;
    launch.global_writes = even_launch(blocks, 32, times * bytes).global_reads;
    return find_repeated_work(launch, bytes);
  };
  EXPECT_THAT(judge_writes(1, 32, kMiB), Optional(HasSubstr("32 times over, and one thread")));
  EXPECT_THAT(judge_writes(4, 4, kMiB), Optional(HasSubstr("4 times over, and one block")));
  EXPECT_EQ(judge_writes(2, 2, kMiB), std::nullopt);
  EXPECT_EQ(judge_writes(16, 4, kMiB), std::nullopt);
  EXPECT_EQ(judge_writes(4, 4, 256), std::nullopt);
}

TEST(Spread, AsksNothingOfASmallJob) {
  EXPECT_EQ(find_narrow_work(std::vector{even_launch(1, 1, 4000)}, {.reads = 4000}), std::nullopt);
}

}  // namespace
}  // namespace grading
