// The part of WorkQueue that runs host functions, one at a time and on a thread of their own.
//
// A host function may be how the program learns that work is done, with no further call that could
// run it. So it starts at once, and counts as a wait for what comes before it. The call that queued
// it stands still meanwhile, which keeps every run the same, unless the function is slow to return:
// it may be waiting for the very thread that queued it.
#include <thread>

#include "runtime/work_queue.h"

namespace cudalabs::sim {
namespace {

constexpr std::chrono::milliseconds kPatienceWithHostFunction{50};

thread_local bool is_host_function_thread = false;

}  // namespace

bool WorkQueue::is_in_host_function() { return is_host_function_thread; }

bool WorkQueue::has_host_function(const Frontier& frontier) const {
  return !host_functions_.empty() &&
         std::ranges::any_of(host_functions_, [&](const HostFunction& function) {
           return function.work.is_within(frontier);
         });
}

void WorkQueue::start_host_functions() {
  if (host_functions_.empty()) return;
  if (!std::exchange(has_host_thread_, true))
    std::thread(&WorkQueue::serve_host_functions, this).detach();
  while (has_host_thread_ && !host_thread_is_alone_) {
    lock_.wait(kPatienceWithHostFunction / 5);
    if (host_function_started_ &&
        std::chrono::steady_clock::now() - *host_function_started_ > kPatienceWithHostFunction)
      host_thread_is_alone_ = true;
  }
}

void WorkQueue::serve_host_functions() {
  is_host_function_thread = true;
  const std::lock_guard lock(lock_);
  while (!host_functions_.empty()) {
    HostFunction& function = host_functions_.front();
    complete(function.after, Ordering::Cause::HostWait, function.call);
    host_function_started_ = std::chrono::steady_clock::now();
    lock_.unlock();
    function.work.run(function.work);
    lock_.lock();
    host_function_started_.reset();

    const Work finished = std::move(function.work);
    host_functions_.pop_front();
    if (host_thread_is_alone_) run_followers_of(finished);
    guard_unawaited();
    lock_.notify();
  }
  has_host_thread_ = false;
  host_thread_is_alone_ = false;
  lock_.notify();
}

// The host may by now be polling a flag that one of them sets.
void WorkQueue::run_followers_of(const Work& function) {
  Frontier followers;
  for (const Work& work : queued_) {
    if (function.is_within(work.done)) followers.include(work.done);
  }
  run_queued([&](const Work& work) { return work.is_within(followers); }, false);
}

void WorkQueue::drop_host_functions() {
  host_functions_.resize(host_function_started_ ? 1 : 0);
  while (has_host_thread_) {
    lock_.wait(kPatienceWithHostFunction);
  }
}

}  // namespace cudalabs::sim
