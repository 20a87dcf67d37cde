#include "runtime/host_clocks.h"

#include <dlfcn.h>
#include <sys/time.h>

#include <cstdio>
#include <ctime>

#include "report/text.h"
#include "runtime/runtime.h"

namespace cudalabs::sim {
namespace {

// wait_for() and its kin read the clock to keep a time limit, not to time anything.
constexpr std::string_view kHeadersThatWait[] = {
    "condition_variable", "future", "mutex", "semaphore", "shared_mutex", "this_thread_sleep.h"};

}  // namespace

void HostClocks::note_reading(Runtime& runtime) {
  const std::uint64_t before =
      std::exchange(sequence_at_last_reading_, runtime.queue.next_sequence());
  if (before == 0 || before == sequence_at_last_reading_ || has_warned_) return;
  const Work* kernel = runtime.queue.unawaited_kernel_since(before);
  if (kernel == nullptr) {
    note_measurement(runtime);
    return;
  }
  const CallStack stack = CallStack::capture();
  if (stack.comes_through(kHeadersThatWait)) return;
  has_warned_ = true;
  const SourceLine where = stack.user_line();
  if (where.line == 0) return;
  runtime.journal.add(Finding{Kind::UnsynchronizedTiming,
                              Severity::Warning,
                              where,
                              text("the clock is read while ", kernel->name,
                                   " may still be running, so the time leaves it out"),
                              {{kernel->line(), "it is only queued here"},
                               {{},
                                "Call cudaDeviceSynchronize() before reading the clock, or time "
                                "the kernel with events."}}});
}

void HostClocks::note_measurement(const Runtime& runtime) {
  if (runtime.settings.is_quiet || runtime.journal.has_handler() || std::exchange(has_told_, true))
    return;
  std::fflush(stdout);
  std::fputs("note: the times that this program measures are the simulator's, not a GPU's.\n",
             stderr);
}

namespace {

// Calls the C library's function of that name, which those below stand in front of.
template <auto Function, typename... Arguments>
auto read_clock(const char* name, Arguments... arguments) {
  static const auto real = reinterpret_cast<decltype(Function)>(dlsym(RTLD_NEXT, name));
  // The simulator's own readings are made under the lock, and a grader's are not the learner's.
  if (Runtime* runtime = Runtime::if_started();
      runtime != nullptr && runtime->mutex.lock_if_idle()) {
    const std::lock_guard lock(runtime->mutex, std::adopt_lock);
    if (!runtime->journal.has_handler()) runtime->clocks.note_reading(*runtime);
  }
  return real(arguments...);
}

}  // namespace
}  // namespace cudalabs::sim

using cudalabs::sim::read_clock;

// std::chrono and omp_get_wtime() come here too.
extern "C" int clock_gettime(clockid_t which, timespec* time) noexcept {
  return read_clock<clock_gettime>(__func__, which, time);
}

extern "C" int gettimeofday(timeval* time, void* zone) noexcept {
  return read_clock<gettimeofday>(__func__, time, zone);
}

extern "C" clock_t clock() noexcept { return read_clock<clock>(__func__); }
