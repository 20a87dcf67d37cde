// The moments of a run that a learner will want to go to: findings, and the first wrong element.
#pragma once

#include <map>
#include <vector>

#include "checks/launch_findings.h"
#include "cudalabs/wrong_element.h"
#include "debugger/last_writers.h"
#include "system/json.h"

namespace cudalabs::sim {

// Each new finding of a launch, with how many steps its block had taken, if that was recorded.
using FindingTimes =
    std::vector<std::pair<const LaunchFindings::Entry*, std::optional<std::size_t>>>;

// In the order in which the simulator reports them. A race has a mark for its `rival` too.
std::vector<Json> marks_of_findings(std::uint64_t launch, LaunchFindings& findings,
                                    const FindingTimes& times);

// If no thread wrote the element, it leads to the writer of the nearest one, or else to no thread.
Json mark_of_wrong_element(const WrongElement& element, const LastWriters& writers);

}  // namespace cudalabs::sim
