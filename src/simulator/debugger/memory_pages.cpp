#include "debugger/memory_pages.h"

#include <algorithm>

#include "checks/access_trace.h"
#include "checks/unwritten_memory.h"

namespace cudalabs::sim {
namespace {

constexpr std::uint64_t kCopiedBytes = 256;
constexpr std::uint64_t kMostBytesCopiedWhole = 4096;

// Runs of [offset, bytes].
Json unwritten_runs(Buffer& buffer, std::uint64_t offset, std::uint64_t size) {
  Json runs = Json::array();
  if (buffer.defined.contains_all(offset, size)) return runs;
  // Where the host may write too, only whole words can be told from the filler.
  const std::uint64_t unit = buffer.is_host_visible() && size % 4 == 0 ? 4 : 1;
  for (std::uint64_t first = 0; first < size; first += unit) {
    std::uint64_t end = first;
    while (end < size && is_unwritten(buffer, offset + end, unit)) {
      end += unit;
    }
    if (end > first) runs.add(Json::array({first, end - first}));
    first = end;
  }
  return runs;
}

}  // namespace

Json WriterTable::runs_in(Address address, std::size_t bytes) {
  Json runs = Json::array();
  for (std::size_t first = 0, end = 1; first < bytes; first = end++) {
    const std::optional<LastWriters::Writer> writer = writers_.writer_of(address + first);
    if (!writer) continue;
    while (end < bytes && writers_.writer_of(address + end) == writer) {
      ++end;
    }
    const auto [known, is_new] = numbers_.try_emplace(writer->store, stores_.size());
    if (is_new) {
      const LastWriters::Store& store = writers_.store(*writer);
      stores_.push_back(
          Json::array({store.launch, store.block, store.warp, writers_.line_of(store).line}));
    }
    runs.add(Json::array({first, end - first, known->second, writer->lane}));
  }
  return runs;
}

void MemoryPages::add_whole(Buffer& buffer, std::size_t array) {
  for (std::uint64_t offset = 0; offset < buffer.size; offset += kCopiedBytes) {
    add(buffer, array, offset);
  }
}

void MemoryPages::add_around(const Access& access, std::size_t array) {
  Buffer& buffer = access.buffer;
  if (buffer.size <= kMostBytesCopiedWhole && !pages_.contains(buffer.address))
    add_whole(buffer, array);
  for (const int lane : EachLane(access.lanes())) {
    Page& page = add(buffer, array, access.offset_of(lane) / kCopiedBytes * kCopiedBytes);
    page.is_stored_to |= access.op.memory.kind != AccessKind::Load;
  }
}

MemoryPages::Page& MemoryPages::add(Buffer& buffer, std::size_t array, std::uint64_t offset) {
  const auto [known, is_new] = pages_.try_emplace(buffer.address + offset);
  if (is_new) {
    known->second = {&buffer, array, offset};
    copy(known->second);
  }
  return known->second;
}

void MemoryPages::refresh(Moment now) {
  undisturbed_since_ = now;
  for (auto& [address, page] : pages_) {
    if (page.buffer->freed) continue;
    const std::byte* content = page.buffer->data + page.offset;
    if (page.is_stored_to || std::memcmp(content, page.content.data(), page.content.size()) != 0)
      copy(page);
  }
}

void MemoryPages::copy(Page& page) {
  Buffer& buffer = *page.buffer;
  const std::uint64_t size = std::min(kCopiedBytes, buffer.size - page.offset);
  const std::byte* content = buffer.bytes(page.offset, size);
  page.content.assign(content, content + size);
  page.is_stored_to = false;

  Json json = Json::object({{"array", page.array},
                            {"offset", page.offset},
                            {"bytes", size},
                            {"step", undisturbed_since_.step},
                            {"request", undisturbed_since_.request}});
  const Json unwritten = unwritten_runs(buffer, page.offset, size);
  const bool is_blank = unwritten.items().size() == 1 &&
                        unwritten.items()[0].items()[1].number() == static_cast<double>(size);
  if (!is_blank) {
    json.set("values", to_base64(page.content)).set("unwritten", unwritten);
    if (!buffer.is_shared())
      json.set("writers", writers_.runs_in(buffer.address + page.offset, size));
  }
  bytes_ += json.write().size();
  copies_.push_back(json.packed());
}

}  // namespace cudalabs::sim
