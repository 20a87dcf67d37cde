/// @file
/// Makes commands that run at the same time take turns.
#pragma once

#include "system/files.h"

namespace cudalabs::tool {

/// Holds a lock until the end of its scope, waiting for it first if need be.
///
/// It excludes CMake's `file(LOCK)` on the same file too, so `ctest` takes its turn as well.
class FileLock {
 public:
  explicit FileLock(const fs::path& path);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

 private:
  int descriptor_;
};

}  // namespace cudalabs::tool
