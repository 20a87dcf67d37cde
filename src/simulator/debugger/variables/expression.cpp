#include "debugger/variables/expression.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "debugger/variables/arithmetic.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

constexpr std::size_t kLongestExpression = 200;  // which also limits the depth of recursion

// Those of one row bind equally, and tighter than those above.
constexpr std::array<std::array<std::string_view, 3>, 6> kOperators = {
    {{"|"}, {"^"}, {"&"}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}}};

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

constexpr const char* kAboutConstants =
    " nvcc keeps no record of macros, template arguments and some constants: type the number.";

// Such as TILE, N or kTile.
bool looks_constant(const std::string& name) {
  const std::size_t first = name.size() > 1 && name.front() == 'k' ? 1 : 0;
  return std::isupper(static_cast<unsigned char>(name[first])) != 0;
}

class ExpressionParser {
 public:
  ExpressionParser(const std::string& expression, const RoutineMap& map,
                   const RoutineMap::Spot& spot)
      : whole_(expression), rest_(expression), map_(map), spot_(spot) {}

  Path parse() {
    if (whole_.size() > kLongestExpression) refuse_syntax();
    Path path = parse_operations();
    if (!at_end()) refuse_syntax();
    return path;
  }

 private:
  // `level` is the first row of kOperators to take.
  Path parse_operations(std::size_t level = 0) {
    if (level == kOperators.size()) return parse_prefixed();
    Path left = parse_operations(level + 1);
    while (true) {
      const auto* const symbol = std::ranges::find_if(
          kOperators[level], [&](std::string_view one) { return !one.empty() && accept(one); });
      if (symbol == kOperators[level].end()) return left;
      left = path_to_result(as_integer(left), *symbol, as_integer(parse_operations(level + 1)));
    }
  }

  Path parse_prefixed() {
    if (accept("--") || accept("++")) refuse_syntax();  // looking must change nothing
    if (accept("-")) return path_to_result(path_to_literal(0), "-", as_integer(parse_prefixed()));
    if (!accept("*")) return parse_parts_of(parse_primary());
    const Path pointer = with_elements(parse_prefixed());
    Path target = pointer.element(0);
    target.name = "*" + pointer.name;
    return target;
  }

  Path parse_primary() {
    if (accept("(")) {
      Path inner = parse_operations();
      if (!accept(")")) refuse_syntax();
      return inner;
    }
    const std::string word = take_name();
    if (std::isdigit(static_cast<unsigned char>(word.front())) == 0) return find_variable(word);
    const bool is_hex = word.starts_with("0x");
    const char* const end = word.data() + word.size();
    std::int64_t number = 0;
    const auto parsed =
        std::from_chars(word.data() + (is_hex ? 2 : 0), end, number, is_hex ? 16 : 10);
    if (parsed.ec != std::errc() || parsed.ptr != end || rest_.starts_with('.')) refuse_syntax();
    return path_to_literal(number);
  }

  Path parse_parts_of(Path path) {
    while (true) {
      if (accept(".")) {
        path = find_member(path, take_name());
      } else if (accept("->")) {
        path = find_member(with_elements(path).element(0), take_name());
      } else if (accept("[")) {
        path = parse_index(with_elements(path));
        if (!accept("]")) refuse_syntax();
      } else {
        return path;
      }
    }
  }

  Path parse_index(const Path& array) {
    const Path index = as_integer(parse_operations());
    const bool is_literal = index.calculation && index.calculation->operands.empty();
    const std::uint64_t count = array.type->count;
    if (is_literal && count != 0 && index.calculation->literal >= count)
      throw BadExpression(text("`", array.name, "` has only the elements 0 to ", count - 1, "."));
    return array.element(index);
  }

  static Path as_integer(const Path& path) {
    if (path.type->is_integer()) return path;
    throw BadExpression(text("`", path.name, "` is of type ", path.type->name,
                             ", but indices and arithmetic need integers."));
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
                             ". The variables there: ", list_of_names(visible), ".",
                             looks_constant(name) ? kAboutConstants : ""));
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
             "`. These forms work: a, a.b, p->b, *p, a[1], a[row * n + k], i % 32."));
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
