// What a recorded block finds in memory. The page works out any later moment from these copies and
// the block's own stores, so a piece is copied again only after others may have written to it.
#pragma once

#include <map>
#include <vector>

#include "debugger/last_writers.h"
#include "system/json.h"

namespace cudalabs::sim {

// The stores of the threads that made those values, numbered for one launch's recording.
class WriterTable {
 public:
  explicit WriterTable(const LastWriters& writers) : writers_(writers) {}

  // Runs of [offset, bytes, store, lane].
  Json runs_in(Address address, std::size_t bytes);
  Json take() { return Json::array(std::move(stores_)); }

 private:
  const LastWriters& writers_;
  std::map<std::uint32_t, std::size_t> numbers_;
  std::vector<Json> stores_;
};

class MemoryPages {
 public:
  // How many steps the block has taken, and how many requests the launch has had recorded.
  struct Moment {
    std::size_t step = 0;
    std::size_t request = 0;
  };

  explicit MemoryPages(WriterTable& writers) : writers_(writers) {}

  // Copies all of a buffer, which has the number `array` in the trace.
  void add_whole(Buffer& buffer, std::size_t array);
  // Copies what lies around an access of the block's, before its data moves.
  void add_around(const Access& access, std::size_t array);
  // Something that was not recorded for this block has stored, and the block goes on at `now`.
  void refresh(Moment now);

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  Json take() { return Json::array(std::move(copies_)); }

 private:
  struct Page {
    Buffer* buffer = nullptr;
    std::size_t array = 0;
    std::uint64_t offset = 0;
    std::vector<std::byte> content;  // as it was last copied
    bool is_stored_to = false;       // by the block, since then
  };

  Page& add(Buffer& buffer, std::size_t array, std::uint64_t offset);
  void copy(Page& page);

  WriterTable& writers_;
  Moment undisturbed_since_;
  std::map<Address, Page> pages_;
  std::vector<Json> copies_;
  std::size_t bytes_ = 0;
};

}  // namespace cudalabs::sim
