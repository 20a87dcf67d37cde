/// @file
/// Asks ptxas how much each kernel spills, which the machine code does not record.
#pragma once

#include <map>
#include <string>

#include "program/builder.h"

namespace cudalabs::tool::profiling {

struct Spill {
  int store_bytes = 0;
  int load_bytes = 0;
};

/// By the kernel's symbol.
using Spills = std::map<std::string, Spill>;

/// As build_program(), for the simulator.
fs::path build_noting_spills(const BuildTree& build, Program program, const Target& target,
                             Spills& spills);

}  // namespace cudalabs::tool::profiling
