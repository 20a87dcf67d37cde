#include "runtime/work_queue.h"

#include <cstdio>

#include "runtime/node_details.h"
#include "runtime/sync_findings.h"

namespace cudalabs::sim {
namespace {

// A GPU's queue has an end too. Beyond it the oldest work is run, and in time forgotten.
constexpr std::size_t kMaxQueued = 1024;
constexpr std::size_t kMaxFinished = 256;

bool is_any_work(const Work& /*work*/) { return true; }

void show_output(Work& work) {
  std::fwrite(work.output.printed.data(), 1, work.output.printed.size(), stdout);
  std::fputs(work.output.assertions.c_str(), stderr);
  work.output = {};
}

}  // namespace

WorkQueue::WorkQueue(DeviceMemory& memory, Journal& journal, RuntimeLock& lock)
    : memory_(memory), journal_(journal), lock_(lock) {
  clear();
}

void WorkQueue::clear() {
  queued_.clear();
  drop_host_functions();
  guard_.release_all();
  finished_.clear();
  streams_.clear();
  devices_.clear();
  streams_made_ = 0;
  branches_made_ = 0;
  awaited_ = {};
  polled_ = {};
  waits_ = {};
  next_sequence_ = 1;
  legacy_stream(0);
}

Stream& WorkQueue::legacy_stream(int device) {
  if (const Stream* known = devices_[device].legacy) return streams_.at(known->id);
  Stream& stream = create_stream(device, true);
  stream.is_legacy = true;
  devices_[device].legacy = &stream;
  return stream;
}

Stream& WorkQueue::create_stream(int device, bool is_blocking) {
  const int id = streams_made_++;
  return streams_[id] = {.id = id, .device = device, .is_blocking = is_blocking};
}

Stream* WorkQueue::find_stream(std::size_t id) {
  const auto found = id <= INT32_MAX ? streams_.find(static_cast<int>(id)) : streams_.end();
  return found != streams_.end() ? &found->second : nullptr;
}

// A program may make streams, or launch graphs, by the thousand. Tracks whose work is all gone no
// longer matter.
void WorkQueue::trim(Frontier& frontier) const {
  constexpr std::size_t kSpareMarks = 32;
  const std::size_t work_count = queued_.size() + finished_.size() + host_functions_.size();
  if (frontier.marks().size() <= work_count + kSpareMarks) return;
  std::set<int> tracks;
  for (const std::deque<Work>* list : {&finished_, &queued_}) {
    for (const Work& work : *list) {
      tracks.insert(work.track);
    }
  }
  for (const HostFunction& function : host_functions_) {
    tracks.insert(function.work.track);
  }
  frontier.keep_only(tracks);
}

Frontier WorkQueue::tail_of(const Stream& stream) {
  Frontier frontier = stream.tail;
  const DeviceTails& device = devices_[stream.device];
  if (stream.is_legacy) {
    frontier.include(device.blocking);
  } else if (stream.is_blocking && device.legacy != nullptr) {
    frontier.include(device.legacy->tail);
  }
  return frontier;
}

void WorkQueue::set_tail(Stream& stream, Frontier tail) {
  DeviceTails& device = devices_[stream.device];
  device.all.include(tail);
  if (stream.is_blocking) device.blocking.include(tail);
  stream.tail = std::move(tail);
  for (Frontier* frontier : {&device.all, &device.blocking, &stream.tail}) {
    trim(*frontier);
  }
}

void WorkQueue::log_wait(const Stream& stream, const Frontier& frontier, Ordering::Cause cause,
                         const HostCall& call) {
  Frontier known = stream.tail;
  known.include(awaited_);
  waits_.add({stream.id, next_sequence_}, frontier, known, cause, call);
}

Frontier WorkQueue::take_turn(Stream& stream, const CallStack& stack) {
  Frontier start = tail_of(stream);
  stream.last_call = {call_name_, stack};
  if (const Stream* legacy = devices_[stream.device].legacy)
    log_wait(stream, start, Ordering::Cause::DefaultStream, legacy->last_call);
  return start;
}

// A wait takes its turn with the default stream, like any other work.
void WorkQueue::make_wait(Stream& stream, const Frontier& frontier) {
  const CallStack stack = CallStack::capture();
  log_wait(stream, frontier, Ordering::Cause::EventWait, {call_name_, stack});
  stream.tail.include(frontier);
  set_tail(stream, take_turn(stream, stack));
}

Frontier WorkQueue::place(const Stream& stream, int track, Frontier after, Work work) {
  after.include(awaited_);
  trim(after);
  work.stream = stream.id;
  work.track = track;
  work.device = stream.device;
  work.sequence = next_sequence_++;
  work.done = after;
  work.done.include(track, work.sequence);
  Frontier done = work.done;
  if (work.is_host_function) {
    const HostCall call{call_name_, work.queued_at};
    host_functions_.push_back({std::move(work), std::move(after), call});
    return done;
  }

  if (!has_host_function(done)) guard_.protect(memory_, work.host_visible_buffers);
  queued_.push_back(std::move(work));
  if (queued_.size() > kMaxQueued && run_queued(is_any_work, false, kMaxQueued / 2) > 0)
    guard_unawaited();
  return done;
}

Frontier WorkQueue::append(Stream& stream, Work work) {
  Frontier start = take_turn(stream, work.queued_at);
  const bool is_host_function = work.is_host_function;
  Frontier done = place(stream, stream.id, std::move(start), std::move(work));
  set_tail(stream, done);
  if (is_host_function) start_host_functions();
  return done;
}

void WorkQueue::run(Work work, bool host_is_waiting) {
  guard_.release_all();
  memory_.forget_old_buffers();
  work.wants_footprint = streams_made_ + branches_made_ > 1 ||
                         (!host_is_waiting && !work.host_visible_buffers.empty());
  if (work.run) std::exchange(work.run, nullptr)(work);
  work.details = nullptr;
  if (!work.takes_time() && work.lifetime.kind == LifetimeChange::Kind::None) return;

  for (const Work& earlier : finished_) {
    if (earlier.is_within(work.done)) continue;
    if (const auto finding = check_unordered(memory_, work, earlier)) journal_.add(*finding);
  }
  finished_.push_back(std::move(work));
  if (finished_.size() > kMaxFinished) {
    show_output(finished_.front());
    finished_.pop_front();
  }
}

// Passes over the work that is waiting for a host function. Returns how much it has run.
std::size_t WorkQueue::run_queued(const Choice& is_chosen, bool host_is_waiting,
                                  std::size_t at_most) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < queued_.size() && count < at_most;) {
    if (!is_chosen(queued_[i]) || has_host_function(queued_[i].done)) {
      ++i;
      continue;
    }
    Work work = std::move(queued_[i]);
    queued_.erase(queued_.begin() + static_cast<std::ptrdiff_t>(i));
    // Older work that uses the buffer goes first, so that its finding is the missing order.
    if (work.lifetime.kind == LifetimeChange::Kind::Free && i > 0) {
      run_queued([&](const Work& other) { return other.sequence < work.sequence; }, false, i);
      i = 0;
    }
    run(std::move(work), host_is_waiting);
    ++count;
  }
  return count;
}

void WorkQueue::run_ahead() {
  if (run_queued(is_any_work, false) > 0) guard_unawaited();
}

void WorkQueue::wait_for(Frontier frontier, Ordering::Cause cause) {
  const HostCall call{call_name_, CallStack::capture()};
  while (has_host_function(frontier)) {
    lock_.wait(std::chrono::seconds(1));
  }
  complete(frontier, cause, call);
}

void WorkQueue::complete(const Frontier& frontier, Ordering::Cause cause, const HostCall& call) {
  waits_.add({WaitLog::kEveryStream, next_sequence_}, frontier, awaited_, cause, call);
  awaited_.include(frontier);
  retire();  // what has run already is shown first
  run_queued([&](const Work& work) { return work.is_within(awaited_); }, true);
  retire();
  guard_unawaited();
  trim(awaited_);
}

bool WorkQueue::has_finished(const Frontier& frontier) const {
  return !has_host_function(frontier) && std::ranges::none_of(queued_, [&](const Work& work) {
    return work.takes_time() && work.is_within(frontier);
  });
}

bool WorkQueue::poll(const Frontier& frontier) {
  const Choice is_asked_about = [&](const Work& work) { return work.is_within(frontier); };
  const bool is_first_poll = std::ranges::any_of(unawaited(), [&](const Work* work) {
    return is_asked_about(*work) && !work->is_within(polled_);
  });
  polled_.include(frontier);
  trim(polled_);
  if (!is_first_poll && has_finished(frontier)) {
    wait_for(frontier);
    return true;
  }
  // Half of what is left, since the program may sleep between its polls.
  const std::size_t left = std::ranges::count_if(queued_, is_asked_about);
  if (run_queued(is_asked_about, false, (left + 1) / 2) > 0) guard_unawaited();
  return false;
}

void WorkQueue::retire() {
  for (Work& work : finished_) {
    if (work.is_within(awaited_)) show_output(work);
  }
  if (queued_.empty())
    std::erase_if(finished_, [&](const Work& work) { return work.is_within(awaited_); });
}

void WorkQueue::guard_unawaited() {
  guard_.release_all();
  if (!memory_.has_host_visible_buffers()) return;
  std::vector<Address> buffers;
  for (const std::deque<Work>* list : {&finished_, &queued_}) {
    for (const Work& work : *list) {
      // A host function may fill the input of what follows it, even by a system call.
      if (work.is_within(awaited_) || has_host_function(work.done)) continue;
      buffers.insert(buffers.end(), work.host_visible_buffers.begin(),
                     work.host_visible_buffers.end());
    }
  }
  guard_.protect(memory_, buffers);
}

std::vector<const Work*> WorkQueue::unawaited() const {
  std::vector<const Work*> result;
  for (const Work& work : finished_) {
    if (work.takes_time() && !work.is_within(awaited_)) result.push_back(&work);
  }
  return result;
}

const Work* WorkQueue::unawaited_kernel_since(std::uint64_t sequence) const {
  for (const std::deque<Work>* list : {&queued_, &finished_}) {
    for (auto work = list->rbegin(); work != list->rend() && work->sequence >= sequence; ++work) {
      const bool is_kernel = work->takes_time() && node_type_of(*work) == cudaGraphNodeTypeKernel;
      if (is_kernel && !work->is_within(awaited_)) return &*work;
    }
  }
  return nullptr;
}

std::size_t WorkQueue::unfinished_count() const {
  return unawaited().size() + std::ranges::count_if(queued_, &Work::takes_time);
}

// Another host thread may have waited for the work since the fault, which lifts the guard. A fault
// that keeps coming back is a real one.
bool WorkQueue::is_worth_retrying(Address address) {
  constexpr int kMaxRetries = 1000;
  if (std::exchange(retried_address_, address) != address) retries_ = 0;
  return ++retries_ < kMaxRetries;
}

bool WorkQueue::resolve_host_fault(Address address, const CallStack& stack) {
  const Buffer* buffer = memory_.find(address / HostGuard::page_bytes() * HostGuard::page_bytes());
  if (buffer == nullptr || !buffer->is_host_visible()) return false;
  // Only running the work shows which bytes it touches.
  run_ahead();
  const std::optional<AccessKind> kind = guard_.let_through(address);
  if (!kind) return is_worth_retrying(address);
  for (const Work* work : unawaited()) {
    if (work->footprint.flags.contains(address)) {  // polling a flag is a way of waiting
      begin_call("a loop that polls a flag");
      wait_for(work->done);
      break;
    }
    const auto touch = work->footprint.conflict_with(address, *kind);
    if (!touch) continue;
    const Work* function = is_in_host_function() ? &host_functions_.front().work : nullptr;
    journal_.add(host_touch_finding(*buffer, stack, *work, *touch, function));
    guard_.release_all();  // once is enough
    break;
  }
  return true;
}

}  // namespace cudalabs::sim
