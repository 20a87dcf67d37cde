#include "debugger/last_writers.h"

#include <algorithm>
#include <cstring>

#include "machine/block.h"

namespace cudalabs::sim {
namespace {

// Together these keep the tables below about 500 MB.
constexpr std::size_t kMostPages = 16'384;
constexpr std::size_t kMostStores = std::size_t{1} << 23;
constexpr std::size_t kMostDownloadedBytes = std::size_t{64} << 20;

constexpr std::size_t kWordBytes = 4;

// Writes the codes of a row of words, lane after lane, with one vector instruction for each.
void fill_row(std::uint32_t* codes, std::uint32_t first_code) {
  using WordCodes = std::uint32_t __attribute__((vector_size(kWordBytes * sizeof(std::uint32_t))));
  WordCodes word = {first_code, first_code, first_code, first_code};
  for (std::size_t lane = 0; lane < kWarpSize; ++lane, word += 1) {
    std::memcpy(codes + lane * kWordBytes, &word, sizeof word);
  }
}

}  // namespace

void LastWriters::note_store(std::uint64_t launch, const Access& access) {
  const std::uint32_t number = store_number(launch, access);
  const Address base = access.buffer.address;
  const std::size_t bytes = access.op.memory.bytes;

  // Every store of a run comes here, and most are of this kind.
  const bool is_row =
      bytes == kWordBytes && access.lanes() == kAllLanes && access.pattern->is_consecutive;
  const std::size_t start = access.address() % kPageBytes;
  if (is_row && number != 0 && start + kWarpSize * kWordBytes <= kPageBytes) {
    if (Page* page = page_for_writing(access.address()))
      fill_row(&(*page)[start], number * kWarpSize);
    return;
  }

  Page* page = nullptr;
  Address page_number = 0;
  for (const int lane : EachLane(access.lanes())) {
    // An access is aligned, so it lies in one page.
    const Address address = base + access.offset_of(lane);
    if (address / kPageBytes != page_number) page = page_for_writing(address);
    page_number = address / kPageBytes;
    if (page == nullptr) continue;
    const std::size_t first = address % kPageBytes;
    std::fill_n(&(*page)[first], std::min(bytes, kPageBytes - first),
                number == 0 ? 0 : number * kWarpSize + lane);
  }
}

std::uint32_t LastWriters::store_number(std::uint64_t launch, const Access& access) {
  if (std::exchange(launch_of_line_numbers_, launch) != launch) line_numbers_.clear();
  const Site& site = access.step.frame->user_site(access.op);
  const auto [line, is_new] = line_numbers_.try_emplace(&site);
  if (is_new) {
    line->second = std::ranges::find(lines_, site.line) - lines_.begin();
    if (line->second == lines_.size()) lines_.push_back(site.line);
  }
  const Warp& warp = *access.step.warp;
  const Store store = {launch, warp.block->index, warp.index, line->second};
  if (store != stores_.back()) {
    if (stores_.size() == kMostStores) {
      knows_all_ = false;
      return 0;
    }
    stores_.push_back(store);
  }
  return stores_.size() - 1;
}

LastWriters::Page* LastWriters::page_for_writing(Address address) {
  const auto found = pages_.find(address / kPageBytes);
  if (found != pages_.end()) return found->second.get();
  if (pages_.size() < kMostPages)
    return (pages_[address / kPageBytes] = std::make_unique<Page>()).get();
  knows_all_ = false;
  return nullptr;
}

void LastWriters::note_copy(Address to, Address from, std::span<const std::byte> bytes) {
  // A copy on the device keeps its writers, since they are who made the values.
  for (std::size_t done = 0; done < bytes.size();) {
    const std::size_t to_offset = (to + done) % kPageBytes;
    const std::size_t from_offset = (from + done) % kPageBytes;
    const std::size_t size =
        std::min(bytes.size() - done, kPageBytes - std::max(to_offset, from_offset));
    const auto source = pages_.find((from + done) / kPageBytes);
    const bool keeps = source != pages_.end() && kBufferWindow.contains(to);
    if (keeps) {
      const Page& writers = *source->second;
      if (Page* page = page_for_writing(to + done))
        std::memmove(&(*page)[to_offset], &writers[from_offset], size * sizeof(std::uint32_t));
    } else if (const auto target = pages_.find((to + done) / kPageBytes); target != pages_.end()) {
      std::fill_n(&(*target->second)[to_offset], size, 0);
    }
    done += size;
  }

  if (!kBufferWindow.contains(from) || bytes.size() > kMostDownloadedBytes) return;
  downloads_.push_front({to, from, {bytes.begin(), bytes.end()}});
  downloaded_bytes_ += bytes.size() + sizeof(Download);
  while (downloaded_bytes_ > kMostDownloadedBytes) {
    downloaded_bytes_ -= downloads_.back().bytes.size() + sizeof(Download);
    downloads_.pop_back();
  }
}

std::optional<LastWriters::Writer> LastWriters::writer_of(Address address) const {
  const auto page = pages_.find(address / kPageBytes);
  const std::uint32_t code = page != pages_.end() ? (*page->second)[address % kPageBytes] : 0;
  if (code == 0) return std::nullopt;
  return Writer{code / kWarpSize, static_cast<int>(code % kWarpSize)};
}

std::optional<Address> LastWriters::on_device(std::span<const std::byte> array,
                                              std::size_t offset) const {
  const auto on_host = reinterpret_cast<Address>(&array[offset]);
  if (writer_of(on_host)) return on_host;
  for (const Download& download : downloads_) {
    const std::uint64_t inside = on_host - download.to;
    if (inside < download.bytes.size() && download.bytes[inside] == array[offset])
      return download.from + inside;
  }
  // The host has copied the array since.
  for (const Download& download : downloads_) {
    const std::size_t common = std::min(array.size(), download.bytes.size());
    if (offset < common && std::memcmp(array.data(), download.bytes.data(), common) == 0)
      return download.from + offset;
  }
  return std::nullopt;
}

}  // namespace cudalabs::sim
