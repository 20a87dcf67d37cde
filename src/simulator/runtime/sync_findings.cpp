#include "runtime/sync_findings.h"

#include "checks/wording.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

// Completes a sentence that names the work.
std::string place_of(const Work& work) {
  if (work.depth > 0) return "from a kernel";
  const std::string stream = work.stream == 0 ? "the default stream" : text("stream ", work.stream);
  return text(work.graph_launch != 0 ? "in a graph in " : "in ", stream);
}

std::string name_of_work(const Work& work) {
  if (work.takes_time()) return work.name;
  if (work.is_host_function) return "the host function";
  return work.lifetime.kind == LifetimeChange::Kind::Free ? "the free" : "the allocation";
}

void add_other_side(Finding& finding, const Work& work, const Footprint::Touch& touch) {
  const std::string_view verb = work.graph_launch != 0 ? " was added here, " : " was queued here, ";
  finding.notes.push_back({work.line(), text(name_of_work(work), verb, place_of(work))});
  if (touch.site != nullptr && touch.site->line.line != 0) {
    finding.notes.push_back(
        {touch.site->line, text("it ", verb_for(touch.kind), " the buffer here")});
  }
}

std::string how_to_order(const Work& one, const Work& other) {
  if (one.depth > 0) {
    return "Each block has its own default stream, and cudaStreamFireAndForget orders nothing. "
           "Launch both into one stream, or the second into cudaStreamTailLaunch.";
  }
  if (one.graph_launch != 0 && one.graph_launch == other.graph_launch) {
    return "Nodes with no path between them may run in any order. Make one a dependency of the "
           "other; in a capture, join their streams with cudaEventRecord and cudaStreamWaitEvent.";
  }
  return "Work in different streams may run in any order. Use one stream for both, or join "
         "them with cudaEventRecord and cudaStreamWaitEvent.";
}

// `change` allocates or frees a buffer, which `user` might use.
std::optional<Finding> check_lifetime(DeviceMemory& memory, const Work& change, const Work& user) {
  const auto [kind, address, bytes] = change.lifetime;
  const auto touch = user.footprint.touch_of_buffer(address, bytes);
  if (!touch && user.lifetime.address != address) return std::nullopt;
  const Buffer* buffer = memory.nearest(address);
  if (buffer == nullptr) return std::nullopt;

  const bool is_free = kind == LifetimeChange::Kind::Free;
  Finding finding{.kind = Kind::MissingSync, .where = user.line()};
  finding.message =
      text(name_of_work(user), " ", place_of(user), " ", touch ? verb_for(touch->kind) : "needs",
           " ", buffer_name(*buffer), ", which is ", is_free ? "freed " : "allocated ",
           place_of(change), ", and nothing orders the two");
  add_other_side(finding, change, {});
  finding.notes.push_back(
      {{},
       text(is_free ? "The memory is gone as soon as the free's turn comes. "
                    : "The pointer is there at once, but the memory only when the allocation's "
                      "turn comes. ",
            how_to_order(change, user))});
  return finding;
}

}  // namespace

std::optional<Finding> check_unordered(DeviceMemory& memory, const Work& later,
                                       const Work& earlier) {
  if (earlier.lifetime.kind != LifetimeChange::Kind::None)
    return check_lifetime(memory, earlier, later);
  if (later.lifetime.kind != LifetimeChange::Kind::None)
    return check_lifetime(memory, later, earlier);

  const auto conflict = later.footprint.conflict_with(earlier.footprint);
  if (!conflict) return std::nullopt;
  const auto& [touch, other_touch] = *conflict;
  const Buffer* buffer = memory.nearest(touch.address);
  if (buffer == nullptr) return std::nullopt;

  Finding finding{.kind = Kind::MissingSync, .where = later.line()};
  finding.message =
      text(later.name, " ", place_of(later), " ", verb_for(touch.kind), " byte ",
           touch.address - buffer->address, " of ", buffer_name(*buffer), ", which ", earlier.name,
           " ", place_of(earlier), " ", verb_for(other_touch.kind), ", and nothing orders the two");
  add_other_side(finding, earlier, other_touch);
  add_history(finding, *buffer);
  finding.notes.push_back({{}, how_to_order(later, earlier)});
  return finding;
}

std::optional<Finding> check_parent(DeviceMemory& memory, const Footprint& parent,
                                    const Work& child) {
  const auto conflict = parent.conflict_with(child.footprint);
  if (!conflict) return std::nullopt;
  const auto& [touch, other_touch] = *conflict;
  const Buffer* buffer = memory.nearest(touch.address);
  if (buffer == nullptr) return std::nullopt;

  Finding finding{.kind = Kind::MissingSync, .where = touch.site->line};
  finding.message =
      text("a kernel ", verb_for(touch.kind), " byte ", touch.address - buffer->address, " of ",
           buffer_name(*buffer), ", which its child, ", child.name, ", ",
           verb_for(other_touch.kind), ", and nothing orders the two");
  add_other_side(finding, child, other_touch);
  finding.notes.push_back(
      {{},
       "A child sees only what was written before its launch, so put __syncthreads() between the "
       "two. A parent cannot wait for its children: use their results in a kernel that is "
       "launched into cudaStreamTailLaunch."});
  return finding;
}

Finding host_touch_finding(const Buffer& buffer, const CallStack& host, const Work& work,
                           const Footprint::Touch& touch, const Work* function) {
  Finding finding{.kind = Kind::MissingSync, .where = host.user_line()};
  finding.message =
      text("host code touches byte ", touch.address - buffer.address, " of ", buffer_name(buffer),
           " without waiting for ", work.name, ", which ", verb_for(touch.kind), " it");
  add_other_side(finding, work, touch);
  add_history(finding, buffer);
  if (function != nullptr) {
    add_other_side(finding, *function, {});
    finding.notes.push_back({{}, how_to_order(*function, work)});
    return finding;
  }
  finding.notes.push_back({{},
                           "A launch or an asynchronous copy returns before its work is done. Call "
                           "cudaDeviceSynchronize() or cudaStreamSynchronize() first."});
  return finding;
}

Finding lost_output_finding(const Work& work) {
  return {
      .kind = Kind::MissingSync,
      .where = work.queued_at.user_line(),
      .message =
          text("the program ends without waiting for ", work.name, ", so what it prints is lost"),
      .notes = {
          {{},
           "A kernel's output appears when the host waits for it. Call cudaDeviceSynchronize()."}}};
}

}  // namespace cudalabs::sim
