/// @file
/// Reading, writing and naming files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace cudalabs::tool {

namespace fs = std::filesystem;

/// The file's bytes, or nothing if it cannot be read.
std::optional<std::string> read_file(const fs::path& path);

/// Creates or replaces a file in one step, so that an interruption cannot leave half of it.
void write_file(const fs::path& path, std::string_view content);

/// The path as a person would type it: relative if it is inside the working directory.
std::string display_path(const fs::path& path);

/// A folder that is deleted, with all that is in it, at the end of its scope.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace cudalabs::tool
