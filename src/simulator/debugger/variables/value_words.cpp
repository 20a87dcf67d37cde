#include "debugger/variables/value_words.h"

#include <charconv>
#include <cmath>

#include "checks/wording.h"
#include "machine/address_resolution.h"
#include "machine/instructions/narrow_floats.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

// The fewest digits that tell the value from every other of its type.
template <typename Float>
std::string shortest_text(Float value) {
  if (std::isnan(value)) return "nan";
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr};
}

std::string float_text(const SourceType& type, std::uint64_t bits) {
  if (type.kind == SourceType::Kind::Half) return shortest_text(Half::widen(bits));
  if (type.kind == SourceType::Kind::Bfloat) return shortest_text(Bfloat::widen(bits));
  return type.bytes == 4 ? shortest_text(from_bits<float>(bits))
                         : shortest_text(from_bits<double>(bits));
}

std::string sum_text(const std::string& array, std::int64_t offset, const SourceType& element) {
  const std::uint64_t distance = offset < 0 ? 0 - static_cast<std::uint64_t>(offset) : offset;
  const std::string start = array + (offset < 0 ? " - " : " + ");
  const std::uint64_t size = element.size();
  if (size == 0 || distance % size != 0) return start + count_of(distance, "byte");
  return text(start, distance / size);
}

}  // namespace

std::optional<std::uint64_t> offset_in_variable(const Path& path) {
  std::uint64_t offset = 0;
  for (const Path::Hop& hop : path.hops) {
    if (hop.kind != Path::Hop::Kind::Offset) return std::nullopt;
    offset += hop.bytes;
  }
  return offset;
}

ValueWords::ValueWords(const Grid& grid, RoutineMaps& maps, ValueReader& reader)
    : grid_(grid), maps_(maps) {
  constexpr std::size_t kMostScalarsSearched = 256;
  const Program& program = grid.program();
  const RoutineMap& kernel = maps.of(program.kernel());
  if (kernel.scopes.empty()) return;

  std::vector<const SourceVariable*> parameters;
  for (const SourceVariable& variable : kernel.scopes.front().variables) {
    if (variable.is_parameter) parameters.push_back(&variable);
  }
  if (parameters.size() != program.parameters.size()) parameters.clear();  // one has no name
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    for (const Path& scalar : path_to(*parameters[i]).scalars(kMostScalarsSearched)) {
      const std::optional<std::uint64_t> offset = offset_in_variable(scalar);
      if (offset && scalar.type->kind == SourceType::Kind::Pointer)
        learn_from_parameter(scalar, program.parameters[i].offset + *offset);
    }
  }
  for (const SourceVariable& variable : kernel.info->globals) {
    learn_from_variable(variable, reader);
  }
  for (const Routine& routine : program.routines) {
    for (const Scope& scope : maps.of(routine).scopes) {
      for (const SourceVariable& variable : scope.variables) {
        learn_from_variable(variable, reader);
      }
    }
  }
}

void ValueWords::learn_from_parameter(const Path& pointer, std::uint64_t offset) {
  Address address = 0;
  if (offset + sizeof address > grid_.program().parameter_bytes) return;
  std::memcpy(&address, grid_.arguments() + offset, sizeof address);
  const Buffer* buffer = grid_.memory().find(address);
  if (buffer == nullptr) return;
  ArrayFacts& facts = arrays_[buffer->address];
  if (facts.name.empty() && address == buffer->address) facts.name = pointer.name;
  if (facts.type == nullptr) facts.type = pointer.type->target;
}

void ValueWords::learn_from_variable(const SourceVariable& variable, ValueReader& reader) {
  if (variable.home != SourceVariable::Home::Symbol || variable.is_parameter) return;
  arrays_.try_emplace(reader.address_of(variable.symbol), variable.name, variable.type);
}

const ValueWords::ArrayFacts& ValueWords::facts_about(const Buffer& buffer) {
  ArrayFacts& facts = arrays_[buffer.address];
  if (facts.name.empty()) facts.name = buffer_name(grid_, buffer);
  return facts;
}

std::string ValueWords::as_text(const SourceType& type, std::uint64_t bits, const Stop& stop) {
  const auto number = static_cast<std::int64_t>(bits);
  if (const auto named = type.enumerators.find(number); named != type.enumerators.end())
    return named->second;
  switch (type.kind) {
    case SourceType::Kind::Signed: return text(number);
    case SourceType::Kind::Unsigned: return text(bits);
    case SourceType::Kind::Boolean: return bits != 0 ? "true" : "false";
    case SourceType::Kind::Pointer: return pointer_text(type, bits, stop);
    default: return float_text(type, bits);
  }
}

Json ValueWords::as_json(const SourceType& type, std::uint64_t bits, const Stop& stop) {
  switch (type.kind) {
    case SourceType::Kind::Signed: return static_cast<std::int64_t>(bits);
    case SourceType::Kind::Unsigned: return bits;
    case SourceType::Kind::Boolean: return bits != 0;
    case SourceType::Kind::Pointer: return pointer_text(type, bits, stop);
    default: break;
  }
  const std::string digits = float_text(type, bits);
  double value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return std::isfinite(value) ? Json(value) : Json(digits);
}

std::string ValueWords::pointer_text(const SourceType& type, Address address, const Stop& stop) {
  if (address == 0) return "nullptr";
  const Region region = region_near(stop.step, address);
  const auto offset = static_cast<std::int64_t>(address - region.begin);
  if (region.buffer != nullptr && region.buffer->kind != BufferKind::Internal) {
    return sum_text(facts_about(*region.buffer).name, offset, *type.target) +
           (region.buffer->freed ? " (freed)" : "");
  }
  if (region.frame == nullptr || region.private_offset != 0) return hex(address);

  std::string words = hex(address);
  for (const Scope& scope : maps_.of(*region.frame->routine).scopes) {
    for (const SourceVariable& variable : scope.variables) {
      const std::uint64_t inside = offset - variable.number;
      if (variable.home != SourceVariable::Home::Local || inside > variable.type->size()) continue;
      const bool is_array = variable.type->kind == SourceType::Kind::Array;
      words = (is_array ? "" : "&") + variable.name;
      if (is_array || inside != 0)
        words = sum_text(words, static_cast<std::int64_t>(inside), *type.target);
      // Just past its end will do only if no other variable starts there.
      if (inside < variable.type->size()) return words;
    }
  }
  return words;
}

}  // namespace cudalabs::sim
