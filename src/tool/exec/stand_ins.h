/// @file
/// The `nvcc` and the `ld` that `scripts/lab exec` puts in front of the real ones. Both are this
/// program under another name, in a folder that is laid out like a CUDA toolkit.
#pragma once

#include <optional>

#include "grading/toolchain/toolchain.h"

namespace cudalabs::tool {

/// A build that calls the real nvcc by its path is given these through NVCC_PREPEND_FLAGS.
inline constexpr std::string_view kFlagsForRealNvcc = "--no-compress -lineinfo -Xcompiler=-g1 ";

/// Brings the folder up to date, and returns the variables that make a build use it.
Environment provide_stand_ins(const Checkout& checkout, const Toolchain& toolchain);

/// What makes GCC and Clang call the stand-in for `ld`, of which `home` is the folder.
Environment linker_settings(const fs::path& home);

/// If this program was started as a stand-in, does its work and returns the exit status.
std::optional<int> act_as_stand_in(const Arguments& command_line);

}  // namespace cudalabs::tool
