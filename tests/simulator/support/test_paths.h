// Where the tests find their sources, and the programs built from them.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

namespace cudalabs::sim::testing {

inline std::string source_path(const std::string& name) { return CUDALABS_TEST_SOURCES "/" + name; }

// CTest points this at the programs that are linked with the plain or the sanitized simulator.
inline std::string program_path(const std::string& name) {
  const char* folder = std::getenv("CUDALABS_TEST_PROGRAMS");
  return (folder != nullptr ? folder : "programs") + ("/" + name);
}

// The programs that call cuBLAS and its kin are built only if the toolkit has their headers.
inline bool lacks_headers_for(const std::string& name) {
  return name.starts_with("library_") && !std::filesystem::exists(program_path(name));
}

// The names, without their ending, of the .cu files in a folder of sources.
inline std::vector<std::string> programs_in(const std::string& folder) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(source_path(folder))) {
    if (entry.path().extension() == ".cu") names.push_back(entry.path().stem());
  }
  return names;
}

}  // namespace cudalabs::sim::testing
