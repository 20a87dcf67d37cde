#include "machine/sites.h"

#include "report/source_files.h"

namespace cudalabs::sim {
namespace {

// As <cuda/atomic> and the headers behind it do.
bool declares_atomics(std::string_view header) {
  return header.ends_with("/atomic") || header.find("/__atomic/") != std::string_view::npos;
}

}  // namespace

Site site_of(const ptx::Module& module, const ptx::Function& function,
             const ptx::Instruction& instruction) {
  Site site;
  bool approximate = instruction.location_is_approximate;
  for (int at = instruction.location; at != ptx::Location::kNone;
       at = function.locations[at].inlined_at) {
    const ptx::Location& location = function.locations[at];
    for (const int part : {location.file, location.line, location.column}) {
      site.path = site.path * 1'000'003 + part;
    }
    const auto file = module.files.find(location.file);
    if (site.line.line != 0 || file == module.files.end()) continue;

    const FileOwner owner = classify_file(file->second);
    if (owner != FileOwner::User) {
      site.in_header = true;
      site.in_library |= owner == FileOwner::Library;
      site.enters_atomics = declares_atomics(file->second);  // The outermost header comes last.
    } else if (location.line == 0) {
      approximate = true;
    } else {
      site.line = {file->second, location.line, approximate};
    }
  }
  return site;
}

}  // namespace cudalabs::sim
