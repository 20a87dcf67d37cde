#include "runtime/long_runs.h"

#include <atomic>
#include <csignal>
#include <cstdio>

#include "report/text.h"

namespace cudalabs::sim {
namespace {

using Seconds = std::chrono::duration<double>;

// In the units of Op::cost, so that what is printed does not depend on the machine's speed.
constexpr std::uint64_t kWorkBetweenLooks = 2'000'000;
constexpr std::uint64_t kWorkBeforeEarlyFindings = 100'000'000;

// Progress is shown after this long in kernels, and then ever less often.
constexpr Seconds kFirstProgress{3};
constexpr Seconds kLongestSilence{60};

std::atomic<bool> kernel_is_running = false;
std::atomic<int> stop_signal = 0;
Seconds time_in_earlier_kernels{0};
Seconds next_progress = kFirstProgress;
std::uint64_t launches_begun = 0;

std::string roughly(Seconds time) {
  const auto seconds = static_cast<std::uint64_t>(time.count()) + 1;
  if (seconds < 120) return count_of(seconds, "second");
  return seconds < 7200 ? count_of(seconds / 60, "minute") : count_of(seconds / 3600, "hour");
}

}  // namespace

LongRunWatch::LongRunWatch(Runtime& runtime, Grid& grid, LaunchFindings& findings)
    : runtime_(runtime), grid_(grid), findings_(findings) {
  kernel_is_running = true;
  ++launches_begun;
}

LongRunWatch::~LongRunWatch() {
  kernel_is_running = false;
  time_in_earlier_kernels += std::chrono::steady_clock::now() - started_;
  end_if_interrupted();
}

bool LongRunWatch::request_stop(int signal) {
  return kernel_is_running && stop_signal.exchange(signal) == 0;
}

void LongRunWatch::block_finished(const Block& /*block*/) {
  ++finished_blocks_;
  look_up();
}

void LongRunWatch::checkpoint(const Op& /*branch*/, const Step& /*step*/) { look_up(); }

void LongRunWatch::look_up() {
  if (grid_.work() < next_look_) return;
  next_look_ = grid_.work() + kWorkBetweenLooks;
  if (stop_signal != 0) grid_.stop(Fault::None);
  if (runtime_.journal.has_handler()) return;
  if (grid_.work() > kWorkBeforeEarlyFindings) {
    for (const Finding& finding : findings_.take_news()) {
      runtime_.journal.preview(finding);
    }
  }
  if (!runtime_.settings.is_quiet) show_progress();
}

void LongRunWatch::show_progress() {
  const Seconds elapsed = std::chrono::steady_clock::now() - started_;
  const Seconds in_all = time_in_earlier_kernels + elapsed;
  if (in_all < next_progress) return;
  const bool is_first = next_progress == kFirstProgress;
  next_progress = in_all + std::min(in_all, kLongestSilence);

  const std::uint64_t blocks = grid_.shape().grid.volume();
  std::string line =
      text("note: still running: launch ", launches_begun, ", ", grid_.program().name,
           ", has finished ", finished_blocks_, " of ", count_of(blocks, "block"));
  if (finished_blocks_ != 0 && elapsed > Seconds(1)) {
    line += ", and needs about " +
            roughly(elapsed * (blocks - finished_blocks_) / finished_blocks_) + " more";
  }
  line += ".\n";
  if (is_first)
    line +=
        "note: The simulator is far slower than a GPU, so try a smaller input. Ctrl-C gives the "
        "report so far.\n";
  std::fflush(stdout);
  std::fputs(line.c_str(), stderr);
}

void LongRunWatch::end_if_interrupted() const {
  if (stop_signal == 0) return;
  runtime_.journal.save();
  std::fflush(stdout);
  std::fputs(text("\nnote: stopped in ", grid_.program().name, " after ", finished_blocks_, " of ",
                  count_of(grid_.shape().grid.volume(), "block"), ", with ",
                  count_of(runtime_.journal.findings().size(), "finding"), " so far.\n")
                 .c_str(),
             stderr);
  std::signal(stop_signal, SIG_DFL);
  std::raise(stop_signal);
}

}  // namespace cudalabs::sim
