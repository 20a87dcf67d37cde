/// @file
/// Reads a command line that was written for nvcc, in any of nvcc's spellings.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grading/toolchain/target.h"

namespace cudalabs::tool {

/// What an option is for.
enum class NvccRole : std::uint8_t {
  Other,  ///< A file, or a word that is not one of the options known here.
  Architecture,
  Packaging,  ///< Of device code. It is dropped, because the simulator needs plain PTX.
  Unneeded,   ///< `run` does that anyway, or it changes nothing in the program.
  Compile,
  CompileWithPath,
  HostCompiler,
  Linker,
  Library,
  LibraryFolder,
  Definition,
  IncludeFolder,
  Standard,
  Language,
  Optimisation,
  HostDebug,
  DeviceDebug,
  Relocatable,
  Output,
  Phase,  ///< Stops before there is a program.
};

struct NvccWord {
  NvccRole role = NvccRole::Other;
  std::string name;  ///< The short one, such as "-arch".
  std::string value;
  Arguments as_typed;  ///< One argument, or two.
};

/// @throws Error if an option lacks its value.
std::vector<NvccWord> read_nvcc_words(const Arguments& arguments);

/// `native` and `all` ask for nothing special. @throws Error for what is no architecture.
std::vector<AskedArchitecture> asked_architectures(const std::vector<NvccWord>& words);

}  // namespace cudalabs::tool
