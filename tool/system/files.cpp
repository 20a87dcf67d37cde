#include "system/files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

#include "system/error.h"

namespace cudalabs::tool {

std::optional<std::string> read_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || fs::is_directory(path)) return std::nullopt;
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

void write_file(const fs::path& path, std::string_view content) {
  fs::create_directories(fs::absolute(path).parent_path());
  const fs::path draft = fmt::format("{}.{}.tmp", path.string(), getpid());
  std::ofstream file(draft, std::ios::binary);
  file << content;
  file.close();
  if (!file) {
    const std::string reason = std::strerror(errno);
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw Error(fmt::format("cannot write {}: {}", display_path(path), reason));
  }
  fs::rename(draft, path);
}

std::string display_path(const fs::path& path) {
  const fs::path relative = path.lexically_relative(fs::current_path());
  const bool outside = relative.empty() || *relative.begin() == "..";
  return outside ? path.string() : relative.string();
}

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::temp_directory_path() / "cudalabs-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw Error(fmt::format("cannot create {}: {}", name, std::strerror(errno)));
  }
  path_ = fs::canonical(name);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace cudalabs::tool
