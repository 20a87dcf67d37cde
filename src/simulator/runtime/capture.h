// Stream capture: work goes into a graph instead of running.
//
// A call that a capture forbids throws Refusal. It also spoils the capture, as on a GPU, and is
// reported, since the status that the program notices usually comes from a later call.
#pragma once

#include <driver_types.h>

#include <map>
#include <string>
#include <vector>

#include "runtime/event.h"
#include "runtime/work_queue.h"

namespace cudalabs::sim {

class Runtime;
struct HostThread;

struct Capture {
  void add_tips(const Stream& stream, const std::vector<Address>& nodes);

  std::uint64_t id = 0;
  Address graph = 0;
  bool owns_graph = true;
  int origin = 0;  // the stream in which it began
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  const HostThread* thread = nullptr;
  CallStack begun_at;
  bool is_spoiled = false;
  // For each stream that takes part, the nodes that its next work will depend on.
  std::map<int, std::vector<Address>> tips;
  std::vector<cudaGraphNode_t> tips_shown;  // cudaStreamGetCaptureInfo lends these out
};

class Captures {
 public:
  explicit Captures(Runtime& runtime) : runtime_(runtime) {}

  void clear() { captures_.clear(); }

  // With no `graph`, the capture makes its own.
  Capture& begin(const Stream& stream, cudaStreamCaptureMode mode, Address graph = 0);
  Address end(const Stream& stream);
  void forget(const Stream& destroyed);

  [[nodiscard]] bool is_filling(Address graph) const;

  // Null if the stream is not being captured.
  Capture* find(const Stream& stream);
  // The capture that keeps the default stream from being used, if `stream` is that; or null.
  Capture* blocker_of(const Stream& stream);

  // Whether work for the stream goes into a graph. Refuses if it can go nowhere.
  // `caller` is for a call whose own stack does not show the user's line.
  bool takes_work_of(const Stream& stream, const CallStack* caller = nullptr);
  void add(const Stream& stream, Work work);

  // These return false if no capture is involved, and the caller must do the ordinary thing.
  bool record(const Stream& stream, Event& event);
  bool wait(const Stream& stream, const Event& event);

  // For calls by which the host waits for, or asks about, the whole device, a stream or an event.
  void refuse_wait();
  void refuse_wait(const Stream& stream);
  void refuse_wait(const Event& event);

  // For calls that act at once, such as cudaMalloc, and so would be missing from the graph.
  void refuse_unsafe_call();

  [[noreturn]] void spoil(Capture& capture, cudaError_t status, std::string_view problem,
                          std::string_view advice, const CallStack* caller = nullptr);

 private:
  Capture* find(const Event& event);
  void check_end(Capture& capture, const Stream& stream);

  Runtime& runtime_;
  std::map<std::uint64_t, Capture> captures_;
  std::uint64_t captures_begun_ = 0;
};

}  // namespace cudalabs::sim
