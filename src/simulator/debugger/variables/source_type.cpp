#include "debugger/variables/source_type.h"

#include <ranges>

#include "report/text.h"

namespace cudalabs::sim {
namespace {

using dwarf::Attribute;
using dwarf::Tag;

bool is_alias(Tag tag) {
  return tag == Tag::Typedef || tag == Tag::Const || tag == Tag::Volatile || tag == Tag::Restrict;
}

SourceType::Kind kind_of_base_type(const dwarf::Entry& entry) {
  const std::uint64_t bytes = entry.number(Attribute::Bytes);
  if (bytes == 0 || bytes > 8) return SourceType::Kind::Unknown;
  switch (entry.number(Attribute::Encoding)) {  // as the DWARF standard numbers them
    case 2: return SourceType::Kind::Boolean;
    case 4: return bytes == 2 ? SourceType::Kind::Half : SourceType::Kind::Float;
    case 5:
    case 6: return SourceType::Kind::Signed;
    default: return SourceType::Kind::Unsigned;
  }
}

void add_enumerators(SourceType& type, const dwarf::Entry& entry) {
  type.kind = type.bytes >= 4 ? SourceType::Kind::Signed : SourceType::Kind::Unsigned;
  for (const dwarf::Entry* child : entry.children) {
    const auto value = static_cast<std::int64_t>(child->number(Attribute::Constant));
    type.enumerators.try_emplace(value, child->text(Attribute::Name));
    if (value < 0) type.kind = SourceType::Kind::Signed;
  }
}

// "float[8]" with 4 gives "float[4][8]".
std::string array_name(std::string element, std::uint64_t count) {
  const std::size_t brackets = element.ends_with(']') ? element.find('[') : element.size();
  return element.insert(brackets, count == 0 ? "[]" : text("[", count, "]"));
}

}  // namespace

std::vector<SourceType::Member> SourceType::named_members() const {
  std::vector<Member> named;
  for (const Member& member : members) {
    if (!member.name.empty()) {
      named.push_back(member);
      continue;
    }
    for (Member inner : member.type->named_members()) {
      inner.offset += member.offset;
      named.push_back(inner);
    }
  }
  return named;
}

const SourceType* SourceTypes::type_of(const dwarf::Entry& entry, const dwarf::Entries& entries) {
  const auto found = entries.find(entry.number(Attribute::Type));
  if (found == entries.end()) return &unknown_;
  const dwarf::Entry& definition = found->second;
  if (is_alias(definition.tag)) return type_of(definition, entries);

  // It is filed before it is complete, since a structure may point to itself.
  const auto [known, is_new] = by_place_.try_emplace(found->first);
  SourceType& type = known->second;
  if (!is_new) return &type;
  type.name = definition.text(Attribute::Name);
  type.bytes = definition.number(Attribute::Bytes);
  switch (definition.tag) {
    case Tag::Base: type.kind = kind_of_base_type(definition); break;
    case Tag::Enumeration: add_enumerators(type, definition); break;
    case Tag::Array: make_array(type, definition, entries); break;
    case Tag::Class:
    case Tag::Structure:
    case Tag::Union: make_structure(type, definition, entries); break;
    case Tag::Pointer:
    case Tag::Reference:
    case Tag::RvalueReference: {
      const bool is_pointer = definition.tag == Tag::Pointer;
      type.kind = is_pointer ? SourceType::Kind::Pointer : SourceType::Kind::Reference;
      type.bytes = 8;
      type.target = type_of(definition, entries);
      type.name = type.target->name + (is_pointer ? "*" : "&");
      break;
    }
    default: break;
  }
  return &type;
}

void SourceTypes::make_array(SourceType& type, const dwarf::Entry& entry,
                             const dwarf::Entries& entries) {
  const SourceType* element = type_of(entry, entries);
  for (const dwarf::Entry* range : entry.children | std::views::reverse) {
    const dwarf::Value* last = range->find(Attribute::UpperBound);
    SourceType& row = range == entry.children.front() ? type : rows_.emplace_back();
    row.kind = SourceType::Kind::Array;
    row.target = element;
    row.count = last != nullptr ? last->number + 1 : range->number(Attribute::Count);
    row.name = array_name(element->name, row.count);
    element = &row;
  }
}

void SourceTypes::make_structure(SourceType& type, const dwarf::Entry& entry,
                                 const dwarf::Entries& entries) {
  if (type.name == "__half" || type.name == "__nv_bfloat16") {
    type.kind = type.name == "__half" ? SourceType::Kind::Half : SourceType::Kind::Bfloat;
    return;
  }
  type.kind = SourceType::Kind::Structure;
  if (type.name.starts_with("_Z")) type.name = function_name(type.name);
  for (const dwarf::Entry* child : entry.children) {
    if (child->find(Attribute::MemberLocation) == nullptr) continue;
    SourceType::Member member = {child->text(Attribute::Name), type_of(*child, entries),
                                 child->number(Attribute::MemberLocation),
                                 static_cast<int>(child->number(Attribute::Bits))};
    if (member.name.starts_with("__b_")) member.name.clear();  // nvcc's name for a base class
    if (member.bits != 0) {                                    // DWARF counts from the highest bit
      const std::uint64_t above = child->number(Attribute::BitOffset) + member.bits;
      member.first_bit = static_cast<int>(8 * child->number(Attribute::Bytes) - above);
    }
    type.members.push_back(member);
  }
}

}  // namespace cudalabs::sim
