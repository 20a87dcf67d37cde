// Records some blocks of a launch for the page: their steps, and the trace of their accesses.
#pragma once

#include <map>
#include <optional>

#include "checks/access_trace.h"
#include "debugger/allowance.h"
#include "debugger/memory_pages.h"
#include "debugger/plan.h"
#include "debugger/step_tables.h"

namespace cudalabs::sim {

class StepRecorder : public Observer {
 public:
  StepRecorder(Grid& grid, std::uint64_t launch, const Plan& plan, RoutineMaps& maps,
               const LastWriters& writers, Allowances& allowances);

  [[nodiscard]] bool watches_accesses() const override { return true; }
  void accessed(const Access& access) override;
  void bad_access(const BadAccess& bad) override;
  void block_started(const Block& block) override;
  void block_resumed(const Block& block) override;
  void block_finished(const Block& block) override;
  void barrier_released(const Block& block, const Barrier& barrier) override;

  // Makes sure that the line which the warp is on is recorded. Returns how many steps its block has
  // taken, or nothing if that is not being recorded.
  std::optional<std::size_t> note_finding(const Warp& warp);

  // The launch as the trace has it, and what the tool needs to know of that.
  struct Result {
    Json launch;
    std::vector<std::uint64_t> blocks;
    std::vector<std::uint64_t> cut_blocks;  // some of their steps are left out
    std::size_t steps = 0;
  };
  Result finish();

 private:
  struct WarpRecord {
    std::optional<Stop> stop;         // the latest
    std::optional<std::size_t> step;  // that stop's number in the block, if it was recorded
    std::uint64_t steps_taken = 0;
    std::uint64_t steps_recorded = 0;
    int steps_forced = 0;
  };

  struct BlockRecord {
    std::size_t* pool;  // where its allowance came from
    BlockAllowance allowance;
    MemoryPages memory;
    std::vector<WarpRecord> warps;
    std::vector<Json> steps = {};
    std::vector<Json> barriers = {};     // the steps in which a warp waits at one
    std::vector<Json> gaps = {};         // the steps before which some of the warp's are left out
    std::vector<Json> resumptions = {};  // the steps that go on with a line after a call
    std::uint64_t stores_seen = 0;
  };

  [[nodiscard]] std::size_t allowance_for(bool is_chosen) const;
  void note_stop(const Stop& stop);
  void note_resumption(const Access& access);
  void record_step(WarpRecord& warp, bool follows_gap);
  void force_step(const Warp& warp);
  void catch_up();
  [[nodiscard]] bool is_focus(const Access& access) const;
  std::size_t array_number(const Buffer& buffer, Type type);
  void settle_up(BlockRecord& block);

  Grid& grid_;
  std::uint64_t launch_;
  const Plan& plan_;
  Plan::Blocks choice_;
  Allowances& allowances_;
  std::size_t share_of_chosen_block_ = 0;
  std::size_t left_for_later_launches_ = 0;
  std::size_t largest_block_ = 0;  // in bytes

  AccessTrace trace_;
  Stepper stepper_;
  ValueReader reader_;
  ValueWords words_;
  StepTables tables_;
  WriterTable writers_;
  std::size_t arrays_described_ = 0;
  std::size_t strays_ = 0;
  std::uint64_t stores_ = 0;
  std::map<std::uint64_t, BlockRecord> blocks_;
  BlockRecord* running_ = nullptr;
};

}  // namespace cudalabs::sim
