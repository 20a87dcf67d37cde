// Finds two extern __shared__ arrays that are taken for separate memory. All start at one address.
//
// Sharing it is no mistake in itself. It is one when a value is written through one name, is
// overwritten unread through another, and is then looked for under the first.
#pragma once

#include <deque>

#include "checks/launch_findings.h"
#include "machine/observer.h"

namespace cudalabs::sim {

class SharedAliasCheck : public Observer {
 public:
  SharedAliasCheck(const Program& program, LaunchFindings& findings);

  static bool is_needed_for(const Program& program) {
    return program.dynamic_shared_names.size() > 1;
  }

  void block_started(const Block& block) override;
  [[nodiscard]] bool watches_accesses() const override { return true; }
  void accessed(const Access& access) override;

 private:
  // A bit for each of Program::dynamic_shared_names.
  using Names = std::uint32_t;

  struct Byte {
    Names unread_under = 0;  // the name of the last write, until something reads it
    Names lost_under = 0;    // the names whose value was overwritten unread
    Names written_under = 0;
    const Site* written_at = nullptr;
  };

  void trace_names(const Routine& routine);
  void report(const Access& access, int lane, const Byte& byte);

  const Program& program_;
  LaunchFindings& findings_;
  std::vector<Names> names_;              // that an op's address comes from, by Op::index
  std::deque<std::vector<Byte>> blocks_;  // by Block::slot
};

}  // namespace cudalabs::sim
