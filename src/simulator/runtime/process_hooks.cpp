// What the simulator does when the program starts, faults and ends.
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "checks/host_checks.h"
#include "runtime/long_runs.h"
#include "runtime/runtime.h"
#include "runtime/sync_findings.h"

namespace cudalabs::sim {
namespace {

constexpr std::array kFatalSignals = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL};
std::array<struct sigaction, NSIG> earlier_actions;

void explain_crash(Runtime& runtime, Address address, const CallStack& stack) {
  if (const CallStack* copy = runtime.copy_in_progress) {
    runtime.journal.add(
        Finding{.kind = Kind::BadCopy,
                .where = copy->user_line(),
                .message = "this copy runs off the end of the host's memory",
                .notes = {{{}, "Is the host array allocated, and as large as the copy?"}}});
  } else if (const auto finding = explain_host_fault(runtime.memory, address, stack)) {
    runtime.report(*finding, stack);
  }
}

// These signals come from the code that is running, not at some arbitrary moment, so doing real
// work in the handler is safe enough. The alarm is for a crash inside malloc, which holds its lock.
void on_fatal_signal(int signal, siginfo_t* details, void* /*context*/) {
  Runtime& runtime = Runtime::get();
  const int saved_errno = errno;
  if (signal == SIGSEGV) {
    const std::lock_guard lock(runtime.mutex);
    const Address address = address_of(details->si_addr);
    const CallStack stack = CallStack::capture_at_signal();
    if (runtime.queue.resolve_host_fault(address, stack)) {
      errno = saved_errno;
      return;
    }
    sigaction(signal, &earlier_actions[signal], nullptr);
    explain_crash(runtime, address, stack);
  }
  sigaction(signal, &earlier_actions[signal], nullptr);
  alarm(10);
  runtime.journal.save();
  alarm(0);
  // Returning runs the faulting instruction again. A signal that was sent must be sent again.
  if (details->si_code <= 0) raise(signal);
}

// A running kernel stops by itself, and adds its findings first. This signal may have interrupted
// malloc, so the alarm ends a save that cannot go on.
void on_interruption(int signal) {
  if (LongRunWatch::request_stop(signal)) return;
  std::signal(signal, SIG_DFL);
  alarm(2);
  if (Runtime::get().mutex.lock_if_idle()) Runtime::get().journal.save();
  raise(signal);
}

void at_exit(int status, void* /*context*/) {
  Runtime& runtime = Runtime::get();
  const std::lock_guard lock(runtime.mutex);
  if (runtime.journal.has_handler()) {
    runtime.journal.save();
    return;
  }
  runtime.queue.run_ahead();
  for (const Work* work : runtime.queue.unawaited()) {
    std::fputs(work->output.assertions.c_str(), stderr);
    if (!work->output.printed.empty()) runtime.journal.add(lost_output_finding(*work));
  }
  // A program that gives up after an error seldom cleans up, and need not be told so.
  if (status == 0 || !runtime.journal.has_errors()) runtime.check_for_leaks();
  runtime.journal.save();
  if (status == 0 && runtime.journal.has_errors()) {
    std::fflush(nullptr);
    _exit(1);
  }
}

// A library is set up before the program that uses it, so at_exit runs after the program's static
// destructors, which may still free memory.
[[gnu::constructor]] void install_hooks() {
  setenv("CUDALABS_SIMULATED", "1", 1);
  Runtime::get();
  on_exit(at_exit, nullptr);
  struct sigaction action {};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_NODEFER;
  for (const int signal : kFatalSignals) {
    sigaction(signal, &action, &earlier_actions[signal]);
  }
  for (const int signal : {SIGINT, SIGTERM}) {
    // A program that loads this library late, as Python does, keeps its own handler.
    if (const auto earlier = std::signal(signal, on_interruption); earlier != SIG_DFL)
      std::signal(signal, earlier);
  }
}

}  // namespace
}  // namespace cudalabs::sim
