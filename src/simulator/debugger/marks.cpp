#include "debugger/marks.h"

#include <algorithm>

namespace cudalabs::sim {
namespace {

Json mark_at(std::uint64_t launch, const LaunchFindings::Witness& witness,
             const SourceLine& where) {
  Json mark = Json::object({{"launch", launch},
                            {"block", witness.block},
                            {"thread", witness.thread},
                            {"file", where.file},
                            {"line", where.line}});
  if (witness.address != 0) mark.set("address", witness.address);
  return mark;
}

// The nearest element first, and of two the earlier.
std::optional<std::int64_t> distance_to_written(const WrongElement& element, Address address,
                                                const LastWriters& writers) {
  const std::size_t count = element.array.size() / element.element_bytes;
  for (std::size_t distance = 0; distance < count; ++distance) {
    const std::size_t bytes = distance * element.element_bytes;
    if (distance <= element.index && writers.writer_of(address - bytes))
      return -static_cast<std::int64_t>(distance);
    if (element.index + distance < count && writers.writer_of(address + bytes)) return distance;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Json> marks_of_findings(std::uint64_t launch, LaunchFindings& findings,
                                    const FindingTimes& times) {
  std::vector<Json> marks;
  for (const Finding& finding : findings.finish()) {
    const auto found = std::ranges::find_if(times, [&](const auto& one) {
      const Finding& other = one.first->finding;
      return other.where == finding.where && other.message == finding.message;
    });
    if (found == times.end()) continue;
    const auto& [entry, time] = *found;
    Json mark = mark_at(launch, entry->first, finding.where);
    mark.set("kind", name_of(finding.kind)).set("is_error", finding.severity == Severity::Error);
    mark.set("message", finding.message).set("advice", entry->advice);
    if (time) mark.set("time", *time);
    if (entry->rival) {
      const Note& note = finding.notes.front();
      mark.set("rival", mark_at(launch, *entry->rival, note.where).set("message", note.message));
    }
    marks.push_back(mark);
  }
  return marks;
}

Json mark_of_wrong_element(const WrongElement& element, const LastWriters& writers) {
  const std::size_t offset = element.index * element.element_bytes;
  const std::optional<Address> address = writers.on_device(element.array, offset);
  const auto distance = address ? distance_to_written(element, *address, writers) : std::nullopt;
  Json mark = Json::object();
  if (distance && (*distance == 0 || writers.knows_all())) {
    const Address written = *address + *distance * element.element_bytes;
    const LastWriters::Writer writer = writers.writer_of(written).value();
    const LastWriters::Store& store = writers.store(writer);
    mark = mark_at(store.launch, {store.block, store.warp * kWarpSize + writer.lane, written},
                   writers.line_of(store));
    mark.set("distance", *distance);
  }
  return mark.set("kind", "wrong-element")
      .set("index", element.index)
      .set("columns", element.columns);
}

}  // namespace cudalabs::sim
