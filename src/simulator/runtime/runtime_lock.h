// The lock on the runtime's state. Calls nest, so a thread may hold it several times over.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

namespace cudalabs::sim {

class RuntimeLock {
 public:
  void lock() {
    mutex_.lock();
    if (++depth_ > 1) mutex_.unlock();  // held once, however deep the calls are
  }

  // Takes the lock only if no call is under way, in this thread or another.
  bool lock_if_idle() {
    if (!mutex_.try_lock()) return false;
    if (depth_ == 0 && !is_waiting_) return ++depth_ == 1;
    mutex_.unlock();
    return false;
  }

  void unlock() {
    if (--depth_ == 0) mutex_.unlock();
  }

  // Lets other threads in, until one of them calls notify() or the time has passed.
  void wait(std::chrono::milliseconds at_most) {
    const int depth = std::exchange(depth_, 0);
    is_waiting_ = true;
    changed_.wait_for(mutex_, at_most);
    is_waiting_ = false;
    depth_ = depth;
  }

  void notify() { changed_.notify_all(); }

 private:
  std::recursive_mutex mutex_;
  std::condition_variable_any changed_;
  int depth_ = 0;
  static inline thread_local bool is_waiting_ = false;
};

}  // namespace cudalabs::sim
