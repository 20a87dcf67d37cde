#include "ptx/fatbin.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "ptx/bytes.h"
#include "ptx/cubin.h"

namespace cudalabs::ptx {
namespace {

// NVIDIA does not document the format. These are the fields that CUDA 12 and 13 agree on.
struct FileHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t entries_bytes;
};

struct EntryHeader {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t payload_bytes;
  std::uint32_t compressed_bytes;  // 0 if the payload is not compressed
  std::uint32_t options_offset;
  std::uint32_t code_version;
  std::uint32_t target;
};

constexpr std::uint32_t kMagic = 0xBA55ED50;
constexpr std::uint16_t kPtxEntry = 1;
constexpr std::uint16_t kCubinEntry = 2;

struct Entry {
  EntryHeader header;
  std::string_view payload;
};

FileHeader read_file_header(std::string_view bytes) {
  const auto header = read_at<FileHeader>(bytes);
  if (header.magic != kMagic) throw Error("the device code is not in a fatbin");
  return header;
}

// Those of one kind, from the oldest target to the latest.
std::vector<Entry> entries_of(std::string_view fatbin, std::uint16_t kind) {
  const FileHeader file = read_file_header(fatbin);
  std::string_view rest = slice(fatbin, file.header_bytes, file.entries_bytes);
  std::vector<Entry> entries;
  while (!rest.empty()) {
    const auto header = read_at<EntryHeader>(rest);
    if (header.header_bytes < sizeof header) throw Error("a fatbin entry has a damaged header");
    const std::string_view payload = slice(rest, header.header_bytes, header.payload_bytes);
    rest.remove_prefix(header.header_bytes + payload.size());
    if (header.kind == kind) entries.push_back({header, payload});
  }
  std::ranges::sort(entries, {}, [](const Entry& entry) { return entry.header.target; });
  return entries;
}

}  // namespace

std::size_t fatbin_size(const char* start) {
  const FileHeader header = read_file_header({start, sizeof(FileHeader)});
  return header.header_bytes + header.entries_bytes;
}

std::string_view find_ptx(std::string_view fatbin) {
  const std::vector<Entry> entries = entries_of(fatbin, kPtxEntry);
  for (const auto& [header, payload] : entries) {
    if (header.compressed_bytes == 0) return payload.substr(0, payload.find('\0'));
  }
  if (!entries.empty()) throw Error("the PTX is compressed; give nvcc --no-compress");
  throw Error("there is no PTX; give nvcc -gencode arch=compute_75,code=compute_75");
}

void add_figures(std::string_view fatbin, Module& module) {
  // Graded code also has machine code for the learner's GPU, which must not change the verdict.
  constexpr std::uint32_t kLatestSimulated = 90;
  std::optional<Entry> best;
  for (const Entry& entry : entries_of(fatbin, kCubinEntry)) {
    if (entry.header.compressed_bytes == 0 && entry.header.target <= kLatestSimulated) best = entry;
  }
  if (best) read_figures(best->payload, static_cast<int>(best->header.target), module);
}

}  // namespace cudalabs::ptx
