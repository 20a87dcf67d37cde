// Events.
#include "runtime/node_details.h"
#include "runtime/runtime.h"

using namespace cudalabs::sim;

namespace {

constexpr std::uintptr_t kFirstEventHandle = 0xE000'0000;

Event* find_event(Runtime& runtime, cudaEvent_t handle) {
  const auto found = runtime.events.find(handle);
  return found != runtime.events.end() ? &found->second : nullptr;
}

template <typename Function>
cudaError_t event_call(std::string_view name, cudaEvent_t handle, const Function& body) {
  return api_call(name, [&](Runtime& runtime) {
    Event* event = find_event(runtime, handle);
    return event != nullptr ? body(runtime, *event) : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t create(std::string_view name, cudaEvent_t* result, unsigned flags) {
  return api_call(name, [&](Runtime& runtime) {
    constexpr unsigned kKnownFlags =
        cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
    require(result != nullptr && (flags & ~kKnownFlags) == 0);
    require((flags & cudaEventInterprocess) == 0 || (flags & cudaEventDisableTiming) != 0);
    *result = static_cast<cudaEvent_t>(pointer_to(kFirstEventHandle + runtime.events_created++));
    runtime.events[*result].keeps_time = (flags & cudaEventDisableTiming) == 0;
    return cudaSuccess;
  });
}

// An "external" record or wait becomes a node of the graph, instead of one of its edges.
void add_event_node(Runtime& runtime, Stream& stream, cudaGraphNodeType type, cudaEvent_t handle) {
  require(runtime.captures.takes_work_of(stream), cudaErrorIllegalState);
  runtime.submit(stream, marker_work(type, handle));
}

cudaError_t record(std::string_view name, cudaEvent_t handle, cudaStream_t stream_handle,
                   unsigned flags) {
  return refusable_call(name, [&](Runtime& runtime) {
    Stream& stream = runtime.stream(stream_handle);
    Event& event = runtime.event(handle);
    require(flags <= cudaEventRecordExternal);
    if (flags == cudaEventRecordExternal) {
      add_event_node(runtime, stream, cudaGraphNodeTypeEventRecord, handle);
    } else if (!runtime.captures.record(stream, event)) {
      Work marker{.queued_at = CallStack::capture(), .run = event.restart_clock()};
      if (runtime.queue.has_finished(runtime.queue.tail_of(stream))) marker.run = nullptr;
      event.frontier = runtime.submit(stream, std::move(marker));
    }
  });
}

}  // namespace

extern "C" {

cudaError_t cudaEventCreate(cudaEvent_t* result) {
  return create(__func__, result, cudaEventDefault);
}
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* result, unsigned flags) {
  return create(__func__, result, flags);
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return record(__func__, event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return record(__func__, event, stream, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t handle) {
  return event_call(__func__, handle, [&](Runtime& runtime, Event& /*event*/) {
    runtime.events.erase(handle);
    return cudaSuccess;
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t handle) {
  return event_call(__func__, handle, [&](Runtime& runtime, Event& event) {
    runtime.captures.refuse_wait(event);
    return runtime.wait_for(event.frontier);
  });
}

cudaError_t cudaEventQuery(cudaEvent_t handle) {
  return event_call(__func__, handle, [&](Runtime& runtime, Event& event) {
    runtime.captures.refuse_wait(event);
    runtime.clocks.note_poll();
    return runtime.queue.poll(event.frontier) ? runtime.device().sticky_error : cudaErrorNotReady;
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream_handle, cudaEvent_t handle, unsigned flags) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    Stream& stream = runtime.stream(stream_handle);
    const Event& event = runtime.event(handle);
    require(flags <= cudaEventWaitExternal);
    if (flags == cudaEventWaitExternal) {
      add_event_node(runtime, stream, cudaGraphNodeTypeWaitEvent, handle);
    } else if (!runtime.captures.wait(stream, event)) {
      runtime.queue.make_wait(stream, event.frontier);
    }
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start_handle,
                                 cudaEvent_t end_handle) {
  return api_call(__func__, [&](Runtime& runtime) {
    const Event* start = find_event(runtime, start_handle);
    const Event* end = find_event(runtime, end_handle);
    for (const Event* event : {start, end}) {
      if (event != nullptr && event->capture != 0) runtime.captures.refuse_wait(*event);
      if (event == nullptr || !event->time || !event->keeps_time)
        return cudaErrorInvalidResourceHandle;
    }
    if (!runtime.queue.poll(start->frontier) || !runtime.queue.poll(end->frontier))
      return cudaErrorNotReady;
    runtime.clocks.note_measurement(runtime);
    return give(milliseconds,
                std::chrono::duration<float, std::milli>(*end->time - *start->time).count());
  });
}

}  // extern "C"
