// Dynamic parallelism: the CUDA calls of one running kernel, and the work that they queue.
//
// A parent cannot wait for its children, so they run once it has ended.
#pragma once

#include <deque>
#include <map>

#include "checks/launch_findings.h"
#include "machine/device_runtime.h"
#include "runtime/kernel_run.h"

namespace cudalabs::sim {

struct Child {
  Work work;
  KernelLaunch kernel;          // has no program if the work is a copy or a memset
  Footprint parent_afterwards;  // from this child's launch until the next one's
};

struct Children {
  std::deque<Child> beside_parent;
  std::deque<Child> tail;  // these run in order, after the parent and all the others
};

class ChildLaunches : public DeviceRuntime, public Observer {
 public:
  ChildLaunches(Runtime& runtime, const Work& parent, LaunchFindings& findings)
      : runtime_(runtime), parent_(parent), findings_(findings) {}
  ~ChildLaunches() override;

  std::uint64_t call(DeviceFunction function, const LaneCall& call) override;

  [[nodiscard]] bool watches_accesses() const override { return true; }
  void accessed(const Access& access) override;

  Children take() { return std::move(children_); }

 private:
  // A stream or an event.
  struct Line {
    int track = 0;
    Frontier tail;
  };

  void perform(DeviceFunction function, const LaneCall& call);
  Address begin_launch(const LaneCall& call);
  void launch(const LaneCall& call);
  void refuse_if(const std::optional<Finding>& finding, const LaneCall& call, cudaError_t status);
  void check_copy_ends(const LaneCall& call, std::initializer_list<Address> ends,
                       std::uint64_t bytes);
  void queue(const LaneCall& call, Address stream, Work work, KernelLaunch kernel = {});
  Line& line_of(const LaneCall& call, Address handle);
  Address device_string(const char* string);

  Runtime& runtime_;
  const Work& parent_;
  LaunchFindings& findings_;
  Children children_;
  std::map<Address, KernelLaunch> unlaunched_;  // by their parameter buffers
  std::map<Address, Line> handles_;
  std::map<std::uint64_t, Line> default_streams_;                               // by block
  std::map<std::pair<std::uint64_t, std::uint32_t>, cudaError_t> last_errors_;  // block and thread
  std::map<const char*, Address> strings_;
  int tracks_made_ = 0;
};

// Runs one grid with every check listening, and returns the work that it queued.
Children run_grid(Runtime& runtime, const KernelLaunch& launch, Work& work);

}  // namespace cudalabs::sim
