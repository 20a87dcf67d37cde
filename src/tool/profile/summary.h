/// @file
/// A profile in words, for the terminal and the page.
#pragma once

#include <string>
#include <vector>

#include "profile/profile.h"

namespace cudalabs::tool::profiling {

struct SummaryRow {
  std::string label;
  std::string text;
};

/// "256 blocks of 128 threads".
std::string describe_launch(const Kernel& kernel);

/// The machine, and what the times mean.
std::string describe_machine(const Profile& profile);

std::vector<SummaryRow> summarise(const KernelProfile& profile);

/// What stands in place of advice.
std::string describe_health(const Kernel& kernel);

void print_profile(const Profile& profile);

}  // namespace cudalabs::tool::profiling
