#include "course/backup.h"

#include <fmt/format.h>

#include <array>
#include <ctime>

#include "system/error.h"
#include "system/json.h"

namespace cudalabs::tool {
namespace {

constexpr int kBackupFormatVersion = 1;

/// It has no colons, which a Windows drive would refuse in a name.
std::string local_timestamp() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> text = {};
  std::strftime(text.data(), text.size(), "%Y-%m-%d_%H-%M-%S", std::localtime(&now));
  return text.data();
}

/// Only one caller can create a folder, so two backups in the same second get one each.
fs::path create_new_folder(const fs::path& parent, const std::string& name) {
  fs::create_directories(parent);
  fs::path folder = parent / name;
  for (int number = 2; !fs::create_directory(folder); ++number) {
    folder = parent / fmt::format("{}_{}", name, number);
  }
  return folder;
}

}  // namespace

fs::path back_up(const Checkout& checkout, const Lab& lab) {
  const fs::path backups = checkout.state() / "backups" / lab.record_name();
  const auto failure = [&](std::string_view reason) {
    return Error(fmt::format("cannot keep a copy of {} in {}: {}. Your file is unchanged.",
                             display_path(lab.source), display_path(backups), reason));
  };
  try {
    const fs::path folder = create_new_folder(backups, local_timestamp());
    fs::path copy = folder / lab.source.filename();
    fs::copy_file(lab.source, copy);
    if (read_file(copy) != read_file(lab.source)) throw failure("the copy differs");

    const Json note =
        Json::object({{"format_version", kBackupFormatVersion},
                      {"source", lab.source.lexically_relative(checkout.root).string()}});
    write_file(folder / "backup.json", note.write(1) + "\n");
    return copy;
  } catch (const fs::filesystem_error& error) {
    throw failure(error.code().message());
  }
}

}  // namespace cudalabs::tool
