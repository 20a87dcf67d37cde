// Keeps the user informed while a kernel runs for long, and lets Ctrl-C end it with a report.
#pragma once

#include "checks/launch_findings.h"
#include "machine/observer.h"
#include "runtime/runtime.h"

namespace cudalabs::sim {

class LongRunWatch : public Observer {
 public:
  LongRunWatch(Runtime& runtime, Grid& grid, LaunchFindings& findings);
  // After Ctrl-C this ends the program, so the launch's findings must be in the journal by then.
  ~LongRunWatch() override;

  void block_finished(const Block& block) override;
  void checkpoint(const Op& branch, const Step& step) override;

  // For a signal handler. False if no kernel is running, and so none will see the request.
  static bool request_stop(int signal);

 private:
  void look_up();
  void end_if_interrupted() const;
  void show_progress();

  Runtime& runtime_;
  Grid& grid_;
  LaunchFindings& findings_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::uint64_t finished_blocks_ = 0;
  std::uint64_t next_look_ = 0;  // in Grid::work()
};

}  // namespace cudalabs::sim
