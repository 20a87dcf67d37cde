// Follows undefined values, those read from unwritten memory or an unwritten accumulator, or
// shuffled from an absent lane, until the program uses one.
//
// Reading such a value is no mistake: correct code copies padding, and computes with elements that
// it later drops. A use is a branch on it, an address made from it, an atomic, printing it, or a
// result in global memory. A warp is traced, which is slow, only once it holds an undefined value.
#pragma once

#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "checks/launch_findings.h"
#include "checks/undefined_registers.h"
#include "machine/observer.h"

namespace cudalabs::sim {

class UndefinedValues : public Observer {
 public:
  explicit UndefinedValues(LaunchFindings& findings) : findings_(findings) {}

  [[nodiscard]] bool watches_accesses() const override { return true; }
  void accessed(const Access& access) override;
  void shuffled(const Op& op, const Step& step, const Row<int>& sources) override;
  void summed_unwritten(const Op& op, const Step& step, Register sum, LaneMask lanes) override;
  void op_traced(const Op& op, const Step& step, LaneMask arriving) override;
  void private_accessed(const Op& op, const Step& step, const std::byte* base,
                        const Pattern& pattern) override;
  void private_copied(const std::byte* to, const std::byte* from, std::size_t bytes) override;
  void printed(const Op& op, const Step& step, int lane, const std::byte* argument) override;
  void frame_ended(const Frame& frame) override;
  void block_finished(const Block& block) override;

 private:
  // The read, the sum or the shuffle that a value came from.
  struct Origin {
    [[nodiscard]] bool is_shuffle() const { return op->dataflow == Dataflow::Shuffle; }
    [[nodiscard]] Kind kind() const { return is_shuffle() ? Kind::WarpMask : Kind::Uninitialized; }

    const Op* op;
    const Site* site;
    const Buffer* buffer;  // null for a sum or a shuffle
    std::uint64_t offset;  // in the buffer, or else the absent lane
    std::uint64_t block;
    std::uint32_t thread;
  };

  void check_guard(const Op& op, const Step& step, LaneMask arriving);
  void check_load(const Access& access);
  void check_store(const Access& access);
  void check_atomic(const Access& access);
  void mark_read(const Access& access, Register target, int lane, std::uint64_t offset);
  void store_undefined(const Access& access, int lane, std::uint64_t offset, Undefined value);
  std::optional<Undefined> start_following(const Origin& origin, const Step& step, int lane);
  void report(const Origin& origin, const Op& use, const Step& step, int lane,
              std::string_view how);
  void report_uses(Register input, const Op& use, const Step& step, LaneMask lanes,
                   std::string_view how);

  void remember(const std::byte* start, std::size_t bytes, std::optional<Undefined> value);
  [[nodiscard]] std::optional<Undefined> recall(const std::byte* start, std::size_t bytes) const;

  LaunchFindings& findings_;
  UndefinedRegisters registers_;
  std::vector<Origin> origins_;
  std::set<const Site*> reported_;
  std::map<const Op*, const Op*> detour_ends_;
  std::map<const std::byte*, Undefined> stored_;  // in shared and private memory, byte by byte
};

}  // namespace cudalabs::sim
