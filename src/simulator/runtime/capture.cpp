#include "runtime/capture.h"

#include "report/text.h"
#include "runtime/runtime.h"

namespace cudalabs::sim {
namespace {

constexpr std::string_view kNothingRunsYet =
    "Captured work does not run until its graph is launched. Wait for it after cudaGraphLaunch.";

}  // namespace

void Capture::add_tips(const Stream& stream, const std::vector<Address>& nodes) {
  std::vector<Address>& own = tips[stream.id];
  for (const Address node : nodes) {
    if (std::ranges::count(own, node) == 0) own.push_back(node);
  }
}

bool Captures::is_filling(Address graph) const {
  return std::ranges::any_of(captures_,
                             [&](const auto& entry) { return entry.second.graph == graph; });
}

void Captures::spoil(Capture& capture, cudaError_t status, std::string_view problem,
                     std::string_view advice, const CallStack* caller) {
  if (!std::exchange(capture.is_spoiled, true)) {
    runtime_.report(
        {.kind = Kind::BadCapture,
         .message = text(runtime_.queue.call_name(), " ", problem, ", so the capture fails"),
         .notes = {{capture.begun_at.user_line(), "the capture began here"},
                   {{}, std::string(advice)}}},
        caller != nullptr ? *caller : CallStack::capture());
  }
  throw Refusal{status};
}

Capture& Captures::begin(const Stream& stream, cudaStreamCaptureMode mode, Address graph) {
  require(mode <= cudaStreamCaptureModeRelaxed);
  if (stream.is_legacy) {
    runtime_.report({.kind = Kind::BadCapture,
                     .message = "the default stream cannot be captured",
                     .notes = {{{}, "Make a stream with cudaStreamCreate, and capture that."}}});
    throw Refusal{cudaErrorStreamCaptureUnsupported};
  }
  require(find(stream) == nullptr, cudaErrorIllegalState);
  const std::uint64_t id = ++captures_begun_;
  return captures_[id] = {.id = id,
                          .graph = graph != 0 ? graph : runtime_.graphs.create(stream.device),
                          .owns_graph = graph == 0,
                          .origin = stream.id,
                          .mode = mode,
                          .thread = &runtime_.thread(),
                          .begun_at = CallStack::capture(),
                          .tips = {{stream.id, {}}}};
}

void Captures::check_end(Capture& capture, const Stream& stream) {
  if (capture.mode != cudaStreamCaptureModeRelaxed && capture.thread != &runtime_.thread()) {
    spoil(capture, cudaErrorStreamCaptureWrongThread, "is called by another thread",
          "End a capture in the thread that began it.");
  }
  require(!capture.is_spoiled, cudaErrorStreamCaptureInvalidated);

  std::set<Address> joined;
  std::vector<Address> next = capture.tips.at(stream.id);
  while (!next.empty()) {
    const Address handle = next.back();
    next.pop_back();
    if (!joined.insert(handle).second) continue;
    const std::vector<Address>& dependencies = runtime_.graphs.node(handle).dependencies;
    next.insert(next.end(), dependencies.begin(), dependencies.end());
  }
  for (const auto& [member, tips] : capture.tips) {
    if (std::ranges::all_of(tips, [&](Address tip) { return joined.contains(tip); })) continue;
    spoil(capture, cudaErrorStreamCaptureUnjoined,
          text("comes before the work in stream ", member, " has been joined"),
          "Record an event at the end of each forked stream, and make the first stream wait for "
          "it.");
  }
}

Address Captures::end(const Stream& stream) {
  Capture* found = find(stream);
  require(found != nullptr, cudaErrorIllegalState);
  if (found->origin != stream.id) {
    spoil(*found, cudaErrorStreamCaptureUnmatched, "is given a forked stream",
          "End a capture in the stream in which it began.");
  }
  auto ended = captures_.extract(found->id);
  Capture& capture = ended.mapped();
  try {
    check_end(capture, stream);
  } catch (const Refusal&) {
    if (capture.owns_graph) runtime_.graphs.destroy(capture.graph);
    throw;
  }
  return capture.graph;
}

void Captures::forget(const Stream& destroyed) {
  const Capture* capture = find(destroyed);
  if (capture == nullptr || capture->origin != destroyed.id) return;
  if (capture->owns_graph) runtime_.graphs.destroy(capture->graph);
  captures_.erase(std::uint64_t{capture->id});
}

Capture* Captures::find(const Stream& stream) {
  for (auto& [id, capture] : captures_) {
    if (capture.tips.contains(stream.id)) return &capture;
  }
  return nullptr;
}

Capture* Captures::find(const Event& event) {
  const auto found = captures_.find(event.capture);
  return found != captures_.end() ? &found->second : nullptr;
}

Capture* Captures::blocker_of(const Stream& stream) {
  if (!stream.is_legacy) return nullptr;
  for (auto& [id, capture] : captures_) {
    for (const auto& [member, tips] : capture.tips) {
      const Stream* other = runtime_.queue.find_stream(member);
      if (other != nullptr && other->is_blocking && other->device == stream.device) return &capture;
    }
  }
  return nullptr;
}

bool Captures::takes_work_of(const Stream& stream, const CallStack* caller) {
  if (Capture* blocker = blocker_of(stream)) {
    spoil(*blocker, cudaErrorStreamCaptureImplicit,
          "uses the default stream, which takes turns with a stream that is being captured",
          "Give every launch and copy the captured stream: <<<blocks, threads, 0, stream>>>, "
          "cudaMemcpyAsync and cudaMemsetAsync.",
          caller);
  }
  const Capture* capture = find(stream);
  require(capture == nullptr || !capture->is_spoiled, cudaErrorStreamCaptureInvalidated);
  return capture != nullptr;
}

void Captures::add(const Stream& stream, Work work) {
  Capture& capture = *find(stream);
  std::vector<Address>& tips = capture.tips.at(stream.id);
  tips = {runtime_.graphs.add_node(capture.graph, tips, std::move(work))};
}

bool Captures::record(const Stream& stream, Event& event) {
  if (!takes_work_of(stream)) return false;
  const Capture& capture = *find(stream);
  event.capture = capture.id;
  event.nodes = capture.tips.at(stream.id);
  return true;
}

bool Captures::wait(const Stream& stream, const Event& event) {
  Capture* own = takes_work_of(stream) ? find(stream) : nullptr;
  Capture* source = find(event);
  if (source == nullptr) {
    require(event.capture == 0);
    if (own == nullptr) return false;
    if (!event.time) return true;  // an event that was never recorded holds nothing back
    spoil(*own, cudaErrorStreamCaptureIsolation, "waits for an event from outside the capture",
          "Wait for it before the capture or before the graph's launch, or pass "
          "cudaEventWaitExternal.");
  }
  if (own != nullptr && own != source) {
    source->is_spoiled = true;
    spoil(*own, cudaErrorStreamCaptureMerge, "waits for an event of another capture",
          "Begin the capture in one stream only. The others join it by waiting for its events.");
  }
  if (stream.is_legacy) {
    spoil(*source, cudaErrorStreamCaptureImplicit, "would bring in the default stream",
          "Fork into a stream from cudaStreamCreate.");
  }
  source->add_tips(stream, event.nodes);
  return true;
}

void Captures::refuse_wait() {
  for (auto& [id, capture] : captures_) {
    if (runtime_.graphs.graph(capture.graph).device != runtime_.thread().device) continue;
    spoil(capture, cudaErrorStreamCaptureUnsupported, "waits for a stream that is being captured",
          kNothingRunsYet);
  }
}

void Captures::refuse_wait(const Stream& stream) {
  if (takes_work_of(stream)) {
    spoil(*find(stream), cudaErrorStreamCaptureUnsupported,
          "is given a stream that is being captured", kNothingRunsYet);
  }
  refuse_unsafe_call();
}

void Captures::refuse_wait(const Event& event) {
  if (Capture* capture = find(event)) {
    spoil(*capture, cudaErrorCapturedEvent, "is given an event that was recorded in a capture",
          kNothingRunsYet);
  }
  require(event.capture == 0);
  refuse_unsafe_call();
}

void Captures::refuse_unsafe_call() {
  const HostThread& thread = runtime_.thread();
  if (thread.capture_mode == cudaStreamCaptureModeRelaxed) return;
  for (auto& [id, capture] : captures_) {
    const bool both_are_global = capture.mode == cudaStreamCaptureModeGlobal &&
                                 thread.capture_mode == cudaStreamCaptureModeGlobal;
    const bool is_own = capture.thread == &thread && capture.mode != cudaStreamCaptureModeRelaxed;
    if (!both_are_global && !is_own) continue;
    spoil(capture, cudaErrorStreamCaptureUnsupported, "is not allowed during a capture",
          "It acts at once, so the graph would not repeat it. Call it before or after the capture. "
          "cudaMallocAsync and cudaFreeAsync can be captured.");
  }
}

}  // namespace cudalabs::sim
