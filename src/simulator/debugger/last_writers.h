// Knows which thread last wrote each byte of global memory, in every launch, recorded or not.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "machine/access.h"

namespace cudalabs::sim {

class LastWriters {
 public:
  // What the lanes of one store have in common.
  struct Store {
    bool operator==(const Store&) const = default;

    std::uint64_t launch = 0;
    std::uint64_t block = 0;
    std::uint32_t warp = 0;
    std::uint32_t line = 0;  // in lines_
  };

  struct Writer {
    bool operator==(const Writer&) const = default;

    std::uint32_t store = 0;  // for store()
    int lane = 0;
  };

  void note_store(std::uint64_t launch, const Access& access);
  void note_copy(Address to, Address from, std::span<const std::byte> bytes);

  // Nothing, if no thread wrote the byte, or if that is not known.
  [[nodiscard]] std::optional<Writer> writer_of(Address address) const;
  [[nodiscard]] const Store& store(const Writer& writer) const { return stores_[writer.store]; }
  [[nodiscard]] const SourceLine& line_of(const Store& store) const { return lines_[store.line]; }
  [[nodiscard]] bool knows_all() const { return knows_all_; }

  // Where a kernel would find byte `offset` of an array that the host has. Nothing, unless the
  // array was copied from the device or is visible there.
  [[nodiscard]] std::optional<Address> on_device(std::span<const std::byte> array,
                                                 std::size_t offset) const;

 private:
  static constexpr std::size_t kPageBytes = 4096;
  using Page = std::array<std::uint32_t, kPageBytes>;  // 32 * store + lane, or 0

  struct Download {
    Address to;
    Address from;
    std::vector<std::byte> bytes;
  };

  Page* page_for_writing(Address address);
  std::uint32_t store_number(std::uint64_t launch, const Access& access);

  std::unordered_map<Address, std::unique_ptr<Page>> pages_;
  std::deque<Store> stores_ = {Store()};  // so that 0 stands for none
  std::vector<SourceLine> lines_;
  std::unordered_map<const Site*, std::uint32_t> line_numbers_;
  std::uint64_t launch_of_line_numbers_ = 0;
  std::deque<Download> downloads_;  // the latest first
  std::size_t downloaded_bytes_ = 0;
  bool knows_all_ = true;
};

}  // namespace cudalabs::sim
