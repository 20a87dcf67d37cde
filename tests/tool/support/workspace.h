/// @file
/// Folders in which a test can use the `lab` program as a user would.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "system/files.h"
#include "system/process.h"

namespace cudalabs::tool {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

struct Transcript {
  int status = 0;
  std::string out;
  std::string err;
};

/// A working directory, on a machine with no GPU, from which `lab` uses the real course. Its name
/// has a space and Chinese characters, so that every test covers those.
class Workspace : public testing::Test {
 protected:
  Workspace();

  [[nodiscard]] Transcript lab(const Arguments& arguments, const std::string& input = "") const;

  void write(const fs::path& file, std::string_view content) const;
  /// Puts a shell script on PATH, and returns where it is.
  fs::path add_program(const std::string& name, const std::string& script) const;

  TemporaryFolder temporary;
  fs::path here = temporary.path() / "我的 labs";
  Environment environment;
};

/// A workspace that is itself a tiny course, with labs 01_first and 02_second, a pretend nvcc, and
/// the grader in tests/tool/course/, whose verdict is whatever word the graded file starts with.
class TinyCourse : public Workspace {
 protected:
  TinyCourse();

  static constexpr const char* kFirst = "labs/01_first/first.cu";
  static constexpr const char* kSecond = "labs/02_second/second.cu";
};

/// A shell script that answers as the nvcc of a release such as "13.0" does.
std::string pretend_nvcc(const std::string& release);

}  // namespace cudalabs::tool
