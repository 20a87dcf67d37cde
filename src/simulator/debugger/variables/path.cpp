#include "debugger/variables/path.h"

#include <algorithm>

#include "report/text.h"

namespace cudalabs::sim {
namespace {

Path through_reference(Path path) {
  if (path.type->kind != SourceType::Kind::Reference) return path;
  path.hops.push_back({Path::Hop::Kind::Follow});
  path.type = path.type->target;
  return path;
}

Path to_element(Path path, const std::string& index_text, const Path::Hop& hop) {
  if (path.type->kind == SourceType::Kind::Pointer) path.hops.push_back({Path::Hop::Kind::Follow});
  path.name += text("[", index_text, "]");
  path.type = path.type->target;
  path.hops.push_back(hop);
  return path;
}

void add_scalars(const Path& path, std::size_t most, std::vector<Path>& scalars) {
  if (path.type->is_scalar()) scalars.push_back(path);
  for (const Path& part : path.parts(most - scalars.size())) {
    if (scalars.size() < most) add_scalars(part, most, scalars);
  }
}

// An inner variable hides an outer one of its name.
void add_visible(std::vector<Path>& visible, Path path) {
  std::erase_if(visible, [&](const Path& outer) { return outer.name == path.name; });
  visible.push_back(std::move(path));
}

void add_members_of_this(std::vector<Path>& visible, const Path& self) {
  if (self.type->kind != SourceType::Kind::Pointer) return;
  const Path object = self.element(0);
  for (const SourceType::Member& member : object.type->named_members()) {
    Path path = object.member(member);
    path.name = member.name;
    if (std::ranges::count(visible, path.name, &Path::name) == 0) visible.push_back(path);
  }
}

}  // namespace

Path path_to(const SourceVariable& variable, const Scope* scope) {
  return through_reference({variable.name, variable.type, &variable, scope});
}

Path Path::member(const SourceType::Member& member) const {
  Path path = *this;
  path.name += "." + member.name;
  path.type = member.type;
  path.hops.push_back({Hop::Kind::Offset, static_cast<std::int64_t>(member.offset)});
  path.bits = member.bits;
  path.first_bit = member.first_bit;
  return through_reference(path);
}

Path Path::element(std::int64_t index) const {
  const auto offset = static_cast<std::int64_t>(index * type->target->size());
  return to_element(*this, text(index), {Hop::Kind::Offset, offset});
}

Path Path::element(const Path& index) const {
  const auto size = static_cast<std::int64_t>(type->target->size());
  return to_element(*this, index.name,
                    {Hop::Kind::Index, size, std::make_shared<Path>(index), type->count});
}

std::vector<Path> Path::parts(std::size_t most) const {
  std::vector<Path> parts;
  for (const SourceType::Member& one : type->named_members()) {
    parts.push_back(member(one));
  }
  for (std::size_t i = 0; i < std::min<std::uint64_t>(type->count, most); ++i) {
    parts.push_back(element(static_cast<std::int64_t>(i)));
  }
  return parts;
}

std::vector<Path> Path::scalars(std::size_t most) const {
  std::vector<Path> found;
  add_scalars(*this, most, found);
  return found;
}

std::vector<Path> variables_at(const RoutineMap& map, const RoutineMap::Spot& spot) {
  std::vector<const Scope*> outermost_first;
  for (int at = spot.scope;; at = map.scopes[at].parent) {
    outermost_first.insert(outermost_first.begin(), &map.scopes[at]);
    if (map.scopes[at].function == at) break;
  }
  std::vector<Path> visible;
  for (const Scope* scope : outermost_first) {
    for (const SourceVariable& variable : scope->variables) {
      const bool comes_later = variable.file == spot.file && variable.line > spot.line;
      if (variable.name.empty() || (comes_later && !variable.is_parameter)) continue;
      add_visible(visible, path_to(variable, scope));
    }
  }
  const auto self = std::ranges::find(visible, "this", &Path::name);
  if (self != visible.end()) add_members_of_this(visible, Path(*self));
  return visible;
}

std::vector<Path> own_variables_at(const RoutineMap& map, const RoutineMap::Spot& spot) {
  std::vector<Path> own = variables_at(map, spot);
  std::erase_if(own, [](const Path& path) {
    const SourceVariable& variable = *path.variable;
    const bool is_in_memory = variable.home == SourceVariable::Home::Symbol;
    // The compiler makes some, such as the iterators of a loop over a range.
    const bool is_implicit = path.name == "this" || path.name.starts_with("__");
    return (is_in_memory && !variable.is_parameter) || is_implicit;
  });
  return own;
}

}  // namespace cudalabs::sim
