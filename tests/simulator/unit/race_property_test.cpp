// Compares the race check, on seeded random kernels, with a model that is slow and plainly right:
// every thread has a full vector clock, and every pair of accesses is compared.
#include <gtest/gtest.h>

#include <set>

#include "checks/race_check.h"
#include "machine/grid.h"
#include "machine/image.h"
#include "ptx/parser.h"
#include "random_kernel.h"

namespace cudalabs::sim::testing {
namespace {

using LinePairs = std::set<std::pair<int, int>>;

class Model {
 public:
  explicit Model(const Kernel& kernel) {
    for (const Statement& statement : kernel) {
      ++line_;
      for (int thread = 0; thread < kThreads; ++thread) {
        known_[thread][thread] = line_;
      }
      run(statement);
    }
  }

  [[nodiscard]] const LinePairs& races() const { return races_; }

 private:
  // For each other thread, the last line of it that is certain to have run.
  using Clock = std::array<int, kThreads>;

  struct Touch {
    int line;
    int thread;
    AccessKind kind;
    int begin;
    int end;
  };

  void run(const Statement& statement) {
    if (statement.type == Statement::Type::Handover)
      learn(known_[statement.receiver], known_[statement.first]);
    if (statement.type == Statement::Type::Barrier) synchronise_groups(kBlockThreads, UINT32_MAX);
    if (statement.type == Statement::Type::SyncWarp) synchronise_groups(kWarpSize, statement.mask);
    for (int i = 0; statement.type == Statement::Type::Access && i < statement.count; ++i) {
      const int thread = statement.first + i;
      const int own_copy = statement.is_shared ? thread / kBlockThreads * kDataBytes : 0;
      const int begin = own_copy + statement.offset + i * statement.stride;
      add({line_, thread, statement.kind, begin, begin + statement.bytes});
    }
  }

  static void learn(Clock& learner, const Clock& teacher) {
    for (int thread = 0; thread < kThreads; ++thread) {
      learner[thread] = std::max(learner[thread], teacher[thread]);
    }
  }

  void synchronise_groups(int size, LaneMask lanes) {
    for (int first = 0; first < kThreads; first += size) {
      Clock together{};
      for (int thread = first; thread < first + size; ++thread) {
        if (has_lane(lanes, thread % kWarpSize)) learn(together, known_[thread]);
      }
      for (int thread = first; thread < first + size; ++thread) {
        if (has_lane(lanes, thread % kWarpSize)) known_[thread] = together;
      }
    }
  }

  void add(const Touch& touch) {
    for (const Touch& earlier : touches_) {
      const bool overlap = earlier.begin < touch.end && touch.begin < earlier.end;
      const bool conflict = earlier.kind != touch.kind || touch.kind == AccessKind::Store;
      const bool ordered = known_[touch.thread][earlier.thread] >= earlier.line;
      if (overlap && conflict && !ordered) races_.emplace(earlier.line, touch.line);
    }
    touches_.push_back(touch);
  }

  int line_ = 0;
  std::vector<Clock> known_{kThreads};
  std::vector<Touch> touches_;
  LinePairs races_;
};

LinePairs reported_races(const Kernel& kernel) {
  const ptx::Module module = ptx::parse(ptx_of(kernel));
  DeviceMemory memory(1 << 20);
  Image::ManagedVariables managed;
  Image image({&module}, memory, 0, managed);
  Grid grid(image.program(*image.find(module, "kernel")), {{kBlocks}, {kBlockThreads}}, {}, memory,
            {0, 1, kBlocks});
  LaunchFindings findings;
  ThreadOrder order;
  RaceCheck check(grid, order, findings);
  grid.add_observer(order);
  grid.add_observer(check);
  grid.run();
  EXPECT_EQ(grid.fault(), Fault::None);

  LinePairs races;
  for (const Finding& finding : findings.finish()) {
    races.insert(std::minmax(finding.where.line, finding.notes.at(0).where.line));
  }
  return races;
}

struct Tally {
  int correct = 0;
  int racy = 0;
  int missed = 0;
};

// Whatever the kernel, each pair of lines that is reported must really race.
Tally try_kernels(int count, bool anything_goes) {
  Tally tally;
  for (int seed = 0; seed < count; ++seed) {
    const Kernel kernel = random_kernel(seed, anything_goes);
    const LinePairs real = Model(kernel).races();
    const LinePairs reported = reported_races(kernel);
    EXPECT_TRUE(std::ranges::includes(real, reported))
        << "a false alarm with seed " << seed << ":\n"
        << ptx_of(kernel);
    ++(real.empty() ? tally.correct : tally.racy);
    if (!real.empty() && reported.empty()) ++tally.missed;
  }
  // Otherwise the kernels would test only one side.
  EXPECT_GT(std::min(tally.correct, tally.racy), count / 5);
  return tally;
}

TEST(RaceProperty, IsExactForBarriersAndWholeWarps) {
  EXPECT_EQ(try_kernels(2000, false).missed, 0);
}

TEST(RaceProperty, NeverAccusesWronglyAndSeldomMissesWithFencesAndPartialMasks) {
  const Tally tally = try_kernels(2000, true);
  // docs/speed.md gives these figures. The kernels are the same on every machine.
  EXPECT_EQ(tally.racy, 935);
  EXPECT_LE(tally.missed, 20);
}

}  // namespace
}  // namespace cudalabs::sim::testing
