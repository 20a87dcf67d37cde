#include "debugger/variables/expression.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "report/text.h"

namespace cudalabs::sim {
namespace {

const std::vector<SourceVariable>& built_in_variables() {
  // Never destroyed: kernels may run after static destructors.
  static const auto& index = *new SourceType{SourceType::Kind::Unsigned, "unsigned int", 4};
  static const auto& triple =
      *new SourceType{.kind = SourceType::Kind::Structure,
                      .name = "dim3",
                      .bytes = 12,
                      .members = {{"x", &index, 0}, {"y", &index, 4}, {"z", &index, 8}}};
  static auto& variables = *new std::vector<SourceVariable>;
  if (!variables.empty()) return variables;
  for (const char* name : {"threadIdx", "blockIdx", "blockDim", "gridDim"}) {
    variables.push_back({.name = name, .type = &triple, .home = SourceVariable::Home::BuiltIn});
  }
  return variables;
}

template <typename Named>
std::string list_of_names(const std::vector<Named>& items) {
  std::string list;
  for (const Named& item : items) {
    list += (list.empty() ? "" : ", ") + item.name;
  }
  return list.empty() ? "none" : list;
}

class ExpressionParser {
 public:
  ExpressionParser(const std::string& expression, const RoutineMap& map,
                   const RoutineMap::Spot& spot)
      : whole_(expression), rest_(expression), map_(map), spot_(spot) {}

  Path parse() {
    Path path = parse_path(0);
    if (!at_end()) refuse_syntax();
    return path;
  }

 private:
  Path parse_path(int depth) {
    constexpr int kDeepest = 16;
    if (depth == kDeepest) refuse_syntax();
    if (accept("*")) {
      const Path pointer = with_elements(parse_path(depth + 1));
      Path target = pointer.element(0);
      target.name = "*" + pointer.name;
      return target;
    }
    Path path = find_variable(take_name());
    while (true) {
      if (accept(".")) {
        path = find_member(path, take_name());
      } else if (accept("->")) {
        path = find_member(with_elements(path).element(0), take_name());
      } else if (accept("[")) {
        path = parse_index(with_elements(path), depth);
        if (!accept("]")) refuse_syntax();
      } else {
        return path;
      }
    }
  }

  Path parse_index(const Path& array, int depth) {
    std::int64_t number = 0;
    if (at_end()) refuse_syntax();
    const auto parsed = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (parsed.ec != std::errc()) {
      const Path index = parse_path(depth + 1);
      if (index.type->is_integer()) return array.element(index);
      throw BadExpression(text("the index `", index.name, "` is not an integer."));
    }
    rest_.remove_prefix(parsed.ptr - rest_.data());
    const std::uint64_t count = array.type->count;
    if (count == 0 || static_cast<std::uint64_t>(number) < count) return array.element(number);
    throw BadExpression(text("`", array.name, "` has only the elements 0 to ", count - 1, "."));
  }

  static Path with_elements(const Path& path) {
    if (path.type->target != nullptr && path.type->target->size() != 0) return path;
    throw BadExpression(
        text("`", path.name, "` has no elements: its type is ", path.type->name, "."));
  }

  static Path find_member(const Path& path, const std::string& name) {
    const std::vector<SourceType::Member> members = path.type->named_members();
    const auto found = std::ranges::find(members, name, &SourceType::Member::name);
    if (found != members.end()) return path.member(*found);
    throw BadExpression(text("`", path.name, "`, of type ", path.type->name, ", has no member `",
                             name, "`. Its members: ", list_of_names(members), "."));
  }

  [[nodiscard]] Path find_variable(const std::string& name) const {
    const std::vector<Path> visible = variables_at(map_, spot_);
    const auto local = std::ranges::find(visible, name, &Path::name);
    if (local != visible.end()) return *local;
    for (const auto* variables : {&map_.info->globals, &built_in_variables()}) {
      const auto found = std::ranges::find(*variables, name, &SourceVariable::name);
      if (found != variables->end()) return path_to(*found);
    }
    // One that is declared further down is there already, and has no value.
    for (int at = spot_.scope; at != Scope::kNone; at = map_.scopes[at].parent) {
      const Scope& scope = map_.scopes[at];
      const auto later = std::ranges::find(scope.variables, name, &SourceVariable::name);
      if (later != scope.variables.end()) return path_to(*later, &scope);
      if (scope.function == at) break;
    }
    throw BadExpression(text("there is no variable `", name, "` at line ", spot_.line,
                             ". The variables there: ", list_of_names(visible), "."));
  }

  bool at_end() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    return rest_.empty();
  }

  bool accept(std::string_view word) {
    if (at_end() || !rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  std::string take_name() {
    const auto is_letter = [](unsigned char c) {
      return std::isalnum(c) != 0 || c == '_' || c > 127;
    };
    if (at_end() || !is_letter(rest_.front())) refuse_syntax();
    std::string name(rest_.begin(), std::ranges::find_if_not(rest_, is_letter));
    rest_.remove_prefix(name.size());
    return name;
  }

  [[noreturn]] void refuse_syntax() const {
    throw BadExpression(
        text("cannot print `", whole_,
             "`. Name a variable or a part of one: a, a.b, p->b, *p, a[1] or a[i]."));
  }

  const std::string& whole_;
  std::string_view rest_;
  const RoutineMap& map_;
  const RoutineMap::Spot& spot_;
};

}  // namespace

Path parse_expression(const std::string& expression, const RoutineMap& map,
                      const RoutineMap::Spot& spot) {
  return ExpressionParser(expression, map, spot).parse();
}

}  // namespace cudalabs::sim
