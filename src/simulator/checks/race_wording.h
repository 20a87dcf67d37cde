// Puts a race into words, with the cure that fits how far apart the two threads are.
#pragma once

#include "checks/launch_findings.h"
#include "machine/access.h"

namespace cudalabs::sim {

struct Rival {
  std::uint64_t block;
  std::uint32_t thread;
  AccessKind kind;
  const Site* site;
  bool block_scope = false;
  bool lacks_only_a_fence = false;  // in the reader, after it has seen the rival's flag
};

void describe_race(LaunchFindings::Entry& entry, const Access& access, int lane,
                   const Rival& rival);

}  // namespace cudalabs::sim
