#include "debugger/array_layout.h"

#include "report/text.h"

namespace cudalabs::sim {
namespace {

constexpr std::size_t kMostFields = 32;

// As PTX names it.
std::string type_code(const SourceType& type) {
  switch (type.kind) {
    case SourceType::Kind::Signed: return text("s", 8 * type.bytes);
    case SourceType::Kind::Float:
    case SourceType::Kind::Half: return text("f", 8 * type.bytes);
    case SourceType::Kind::Bfloat: return "bf16";
    default: return text("u", 8 * type.bytes);
  }
}

}  // namespace

void describe_layout(Json& array, const ValueWords::ArrayFacts& facts) {
  array.set("name", facts.name);
  if (facts.type == nullptr) return;

  const SourceType* element = facts.type;
  Json shape = Json::array();
  for (; element->kind == SourceType::Kind::Array; element = element->target) {
    shape.add(element->count);
  }
  const std::vector<Path> scalars = Path{"", element}.scalars(kMostFields + 1);
  if (scalars.empty() || scalars.size() > kMostFields) return;
  Json fields = Json::array();
  for (const Path& scalar : scalars) {
    const std::optional<std::uint64_t> offset = offset_in_variable(scalar);
    if (!offset || scalar.bits != 0) return;
    fields.add(Json::object(
        {{"name", scalar.name}, {"offset", *offset}, {"type", type_code(*scalar.type)}}));
  }
  array.set("element_bytes", element->size()).set("fields", fields).set("shape", shape);
}

}  // namespace cudalabs::sim
