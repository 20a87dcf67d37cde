/// @file
/// The CMake build of the course, configured on demand.
#pragma once

#include <string>

#include "grading/toolchain/toolchain.h"
#include "system/process.h"

namespace cudalabs::tool {

class BuildTree {
 public:
  /// The checkout's build. If it is missing or unusable, finds or installs a toolkit and
  /// configures it with `options`.
  static BuildTree prepare(const Checkout& checkout, const Arguments& options = {});

  /// Like prepare(), but looks at the toolkits and the GPU again even if there is a build.
  static BuildTree reconsider(const Checkout& checkout);

  [[nodiscard]] const Checkout& checkout() const { return checkout_; }
  [[nodiscard]] const fs::path& folder() const { return checkout_.build; }
  [[nodiscard]] Toolchain toolchain() const { return read_toolchain(checkout_); }

  /// Brings the simulator's library up to date.
  void build_simulator() const;

  /// The same for any of CMake's targets, with progress on the status line.
  void build(const std::string& target) const;

 private:
  explicit BuildTree(const Checkout& checkout) : checkout_(checkout) {}

  [[nodiscard]] bool is_usable() const;
  void configure(const Arguments& options) const;

  Checkout checkout_;
};

/// Whether CMake has finished configuring `source` in `build`, and neither has moved since.
bool is_configured(const fs::path& source, const fs::path& build);

/// Configures from scratch, deleting an earlier configuration but no other file.
void configure_afresh(const fs::path& source, const fs::path& build, const Arguments& options);

}  // namespace cudalabs::tool
