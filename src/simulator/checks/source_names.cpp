#include "checks/source_names.h"

#include <algorithm>
#include <cctype>
#include <optional>

#include "report/source_files.h"

namespace cudalabs::sim {
namespace {

constexpr int kMaxSignatureLines = 12;

bool is_in_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

// The text of each parameter of the kernel.
std::vector<std::string> parameters_in_source(const Program& program) {
  std::string source;
  for (int i = 0; i < kMaxSignatureLines; ++i) {
    const std::string line = read_line({program.defined_at.file, program.defined_at.line + i});
    source += line.substr(0, line.find("//")) + " ";
  }
  const std::string scoped = program.name.substr(0, program.name.find('<'));
  const std::string opening = scoped.substr(scoped.rfind(':') + 1) + "(";
  const std::size_t start = source.find(opening);
  if (start == std::string::npos) return {};

  std::vector<std::string> parameters(1);
  int depth = 0;
  for (const char c : source.substr(start + opening.size())) {
    if (c == '(' || c == '<') ++depth;
    if ((c == ')' || c == '>') && --depth < 0) return parameters;
    if (c == ',' && depth == 0) {
      parameters.emplace_back();
    } else {
      parameters.back() += c;
    }
  }
  return {};
}

// The `a` of "const float* a" or "float a[]".
std::string pointer_name(std::string declaration) {
  if (declaration.find_first_of("*[") == std::string::npos) return "";
  declaration = declaration.substr(0, declaration.find_first_of("[="));
  declaration.erase(declaration.find_last_not_of(" \t") + 1);
  return {std::find_if_not(declaration.rbegin(), declaration.rend(), is_in_name).base(),
          declaration.end()};
}

}  // namespace

std::string name_at_allocation(const Buffer& buffer) {
  const std::string line = read_line(buffer.allocated_at.user_line());
  const std::size_t call =
      std::min({line.find("cudaMalloc"), line.find("cudaHostAlloc"), line.find("cuMemAlloc")});
  const std::size_t ampersand = line.find('&', call);
  const std::size_t comma = line.find(',', call);
  if (comma == std::string::npos || ampersand > comma) return "";
  std::string name = line.substr(ampersand + 1, comma - ampersand - 1);
  std::erase_if(name, [](char c) { return c == ' ' || c == '(' || c == ')'; });
  return name.find('[') == std::string::npos ? name : "";
}

std::vector<std::string> parameter_declarations(const Program& program) {
  std::vector<std::string> declarations = parameters_in_source(program);
  if (declarations.size() != program.parameters.size()) declarations.clear();
  return declarations;
}

std::string name_in_kernel(const Grid& grid, const Buffer& buffer) {
  const std::vector<Slot>& slots = grid.program().parameters;
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    Address pointer = 0;
    if (slots[i].bytes == sizeof pointer)
      std::memcpy(&pointer, grid.arguments() + slots[i].offset, sizeof pointer);
    if (!buffer.contains(pointer, 0)) continue;
    if (found || pointer != buffer.address) return "";
    found = i;
  }
  if (!found) return "";
  const std::vector<std::string> parameters = parameter_declarations(grid.program());
  return parameters.empty() ? "" : pointer_name(parameters[*found]);
}

}  // namespace cudalabs::sim
