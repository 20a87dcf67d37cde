// Streams, and the work in them.
//
// Work runs as late as it may: only when the host waits for it, or for something that follows it.
// A program that forgets to wait thus fails here every time, instead of now and then on a GPU.
// Host functions are the exception; host_functions.cpp says why.
#pragma once

#include <driver_types.h>

#include <deque>
#include <map>

#include "report/journal.h"
#include "runtime/host_guard.h"
#include "runtime/runtime_lock.h"
#include "runtime/wait_log.h"
#include "runtime/work.h"

namespace cudalabs::sim {

struct Stream {
  int id = 0;  // also its track
  int device = 0;
  bool is_legacy = false;   // the device's default stream
  bool is_blocking = true;  // takes turns with the default stream
  int priority = 0;
  std::map<cudaStreamAttrID, cudaStreamAttrValue> hints;
  Frontier tail;
  HostCall last_call;  // that queued work in it
};

class WorkQueue {
 public:
  WorkQueue(DeviceMemory& memory, Journal& journal, RuntimeLock& lock);

  // Drops all streams and work.
  void clear();

  // Drops the record of work that has run, which points into the programs that it ran.
  void forget_finished() { finished_.clear(); }

  Stream& legacy_stream(int device);
  Stream& create_stream(int device, bool is_blocking);
  Stream* find_stream(std::size_t id);
  void destroy_stream(const Stream& stream) { streams_.erase(stream.id); }

  // Names the call that does whatever follows, for the log of waits.
  void begin_call(std::string_view name) { call_name_ = name; }
  [[nodiscard]] std::string_view call_name() const { return call_name_; }
  WaitLog& waits() { return waits_; }

  // Returns what has finished once the work has. CUDA's functions use Runtime::submit() instead,
  // since the stream may be being captured.
  Frontier append(Stream& stream, Work work);

  // The steps of append(), for a graph, whose work branches. take_turn() gives what the stream's
  // next work must follow. place() queues work on a track, and gives its `done`.
  Frontier take_turn(Stream& stream, const CallStack& stack);
  Frontier place(const Stream& stream, int track, Frontier after, Work work);
  void set_tail(Stream& stream, Frontier tail);
  int new_branch() { return -++branches_made_; }
  [[nodiscard]] std::uint64_t next_sequence() const { return next_sequence_; }

  // Sets the queued host functions going. The lock is released meanwhile.
  void start_host_functions();
  static bool is_in_host_function();

  // All that a wait for the stream, or for the device, waits for.
  Frontier tail_of(const Stream& stream);
  Frontier tail_of_device(int device) { return devices_[device].all; }

  // Holds back the stream's later work, and not the host.
  void make_wait(Stream& stream, const Frontier& frontier);

  // Releases the lock while a host function is in the way.
  void wait_for(Frontier frontier, Ordering::Cause cause = Ordering::Cause::HostWait);

  // Whether the work is done, which it never is the first time. If not, some of it is run, so that
  // a polling loop ends.
  bool poll(const Frontier& frontier);

  // Runs all that it can without the host learning of it, as a GPU might have by now.
  void run_ahead();

  // The launches and copies that have run but that the host has not waited for.
  [[nodiscard]] std::vector<const Work*> unawaited() const;
  // The latest kernel from `sequence` on that the host has not waited for, or null.
  [[nodiscard]] const Work* unawaited_kernel_since(std::uint64_t sequence) const;
  [[nodiscard]] std::size_t unfinished_count() const;
  [[nodiscard]] bool has_finished(const Frontier& frontier) const;

  // Lets the simulator read a buffer that the next work to be queued will guard again.
  void lift_guard(const Buffer& buffer) { guard_.release(buffer.address); }

  // Handles host code faulting at `address`. False if the fault is not the guard's doing.
  bool resolve_host_fault(Address address, const CallStack& stack);

 private:
  struct DeviceTails {
    const Stream* legacy = nullptr;
    Frontier blocking;  // of the streams that take turns with it, destroyed or not
    Frontier all;
  };

  struct HostFunction {
    Work work;
    Frontier after;
    HostCall call;
  };

  // It must choose, with any work, all that the work follows.
  using Choice = std::function<bool(const Work&)>;

  std::size_t run_queued(const Choice& is_chosen, bool host_is_waiting,
                         std::size_t at_most = SIZE_MAX);
  void run(Work work, bool host_is_waiting);
  void complete(const Frontier& frontier, Ordering::Cause cause, const HostCall& call);
  void log_wait(const Stream& stream, const Frontier& frontier, Ordering::Cause cause,
                const HostCall& call);
  void trim(Frontier& frontier) const;
  void retire();
  void guard_unawaited();
  bool is_worth_retrying(Address address);

  [[nodiscard]] bool has_host_function(const Frontier& frontier) const;
  void serve_host_functions();
  void run_followers_of(const Work& function);
  void drop_host_functions();

  DeviceMemory& memory_;
  Journal& journal_;
  RuntimeLock& lock_;
  HostGuard guard_;
  std::map<int, Stream> streams_;
  std::map<int, DeviceTails> devices_;
  int streams_made_ = 0;
  int branches_made_ = 0;
  std::deque<Work> queued_;
  std::deque<Work> finished_;  // kept while other work, or the host, might still conflict with it
  Frontier awaited_;
  Frontier polled_;
  WaitLog waits_;
  std::string_view call_name_;
  std::uint64_t next_sequence_ = 1;
  Address retried_address_ = 0;
  int retries_ = 0;

  std::deque<HostFunction> host_functions_;  // the first may be running
  bool has_host_thread_ = false;
  bool host_thread_is_alone_ = false;  // no call is waiting for it any more
  std::optional<std::chrono::steady_clock::time_point> host_function_started_;
};

}  // namespace cudalabs::sim
