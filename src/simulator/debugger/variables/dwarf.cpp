#include "debugger/variables/dwarf.h"

#include "ptx/error.h"
#include "ptx/lexer.h"
#include "ptx/operand_parser.h"
#include "report/text.h"

namespace cudalabs::sim::dwarf {
namespace {

enum class Form : std::uint8_t {
  Address = 0x01,
  Block2 = 0x03,
  Block4 = 0x04,
  Data2 = 0x05,
  Data4 = 0x06,
  Data8 = 0x07,
  String = 0x08,
  Block = 0x09,
  Block1 = 0x0a,
  Data1 = 0x0b,
  Flag = 0x0c,
  Signed = 0x0d,
  Unsigned = 0x0f,
  FarReference = 0x10,
  Reference4 = 0x13,
  SectionOffset = 0x17,
  Expression = 0x18,
  FlagPresent = 0x19,
};

// The bytes of a section, read from the front.
class Section {
 public:
  Section(const ptx::Module& module, const std::string& name) {
    const auto found = module.sections.find(name);
    if (found == module.sections.end()) return;
    ptx::Lexer lexer(found->second);
    while (!lexer.at(ptx::Token::Kind::End)) {
      const auto type = ptx::parse_type(lexer.take().text.substr(1));
      if (!type) lexer.fail("expected the size of a value");
      do {
        add_value(lexer, ptx::bytes_of(*type));
      } while (lexer.accept(","));
    }
  }

  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

  Value fixed(int size) {
    Value value;
    if (const auto symbol = symbols_.find(at); symbol != symbols_.end())
      value.text = symbol->second;
    for (int i = 0; i < size; ++i) {
      value.number |= std::uint64_t{byte()} << 8 * i;
    }
    return value;
  }

  // LEB128: seven bits to a byte, lowest first.
  std::uint64_t varying(bool is_signed = false) {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      const std::uint8_t next = byte();
      if (shift < 64) value |= std::uint64_t{next & 0x7FU} << shift;
      if ((next & 0x80) != 0) continue;
      if (is_signed && (next & 0x40) != 0 && shift < 57) value |= ~std::uint64_t{0} << (shift + 7);
      return value;
    }
  }

  std::string string() {
    std::string result;
    for (std::uint8_t next = byte(); next != 0; next = byte()) {
      result += static_cast<char>(next);
    }
    return result;
  }

  std::uint8_t byte() {
    if (at >= bytes_.size()) throw ptx::Error("a debugging table ends too soon");
    return bytes_[at++];
  }

  std::size_t at = 0;

 private:
  void add_value(ptx::Lexer& lexer, int size) {
    std::uint64_t number = 0;
    if (lexer.at(ptx::Token::Kind::Number) || lexer.at("-")) {
      number = ptx::parse_number(lexer).value;
    } else {
      symbols_[bytes_.size()] = lexer.take().text;
      number = ptx::parse_offset(lexer);
    }
    for (int i = 0; i < size; ++i) {
      bytes_.push_back(static_cast<std::uint8_t>(number >> 8 * i));
    }
  }

  std::vector<std::uint8_t> bytes_;
  std::map<std::size_t, std::string> symbols_;
};

// The tag and the attributes that a number in .debug_info stands for.
struct Abbreviation {
  Tag tag{};
  bool has_children = false;
  std::vector<std::pair<Attribute, Form>> attributes;
};

std::map<std::uint64_t, Abbreviation> read_abbreviations(Section& section) {
  std::map<std::uint64_t, Abbreviation> abbreviations;
  while (const std::uint64_t code = section.varying()) {
    Abbreviation& abbreviation = abbreviations[code];
    abbreviation.tag = static_cast<Tag>(section.varying());
    abbreviation.has_children = section.byte() != 0;
    while (const std::uint64_t attribute = section.varying()) {
      abbreviation.attributes.emplace_back(static_cast<Attribute>(attribute),
                                           static_cast<Form>(section.varying()));
    }
    section.varying();  // the form of the zero that ends the list
  }
  return abbreviations;
}

Value read_expression(Section& section, std::uint64_t size) {
  constexpr std::uint8_t kAddressOperation = 0x03;
  constexpr std::uint8_t kPlusOperation = 0x23;
  const std::size_t end = section.at + size;
  Value value{.is_expression = true};
  while (section.at < end && value.is_expression) {
    const std::uint8_t operation = section.byte();
    if (operation == kAddressOperation && end - section.at >= 8) {
      value.text = section.fixed(8).text;
    } else if (operation == kPlusOperation && section.at < end) {
      value.number += section.varying();
    } else {
      value = {};
    }
  }
  section.at = end;
  return value;
}

Value read_value(Section& section, Form form, std::uint64_t unit_start) {
  switch (form) {
    case Form::FlagPresent: return {1};
    case Form::Data1:
    case Form::Flag: return section.fixed(1);
    case Form::Data2: return section.fixed(2);
    case Form::Data4:
    case Form::SectionOffset: return section.fixed(4);
    case Form::Address:
    case Form::FarReference:
    case Form::Data8: return section.fixed(8);
    case Form::Reference4: return {unit_start + section.fixed(4).number};
    case Form::Signed: return {section.varying(true)};
    case Form::Unsigned: return {section.varying()};
    case Form::String: return {.text = section.string()};
    case Form::Block1: return read_expression(section, section.fixed(1).number);
    case Form::Block2: return read_expression(section, section.fixed(2).number);
    case Form::Block4: return read_expression(section, section.fixed(4).number);
    case Form::Block:
    case Form::Expression: return read_expression(section, section.varying());
  }
  throw ptx::Error(text("a debugging table has the unknown form ", static_cast<int>(form)));
}

void read_unit(Section& info, Section& abbreviation_section, Entries& entries) {
  const std::size_t start = info.at;
  const std::size_t end = start + 4 + info.fixed(4).number;
  info.fixed(2);  // the version
  abbreviation_section.at = info.fixed(4).number;
  info.byte();  // the size of an address
  const auto abbreviations = read_abbreviations(abbreviation_section);

  std::vector<Entry*> parents;
  while (info.at < std::min(end, info.size())) {
    const std::size_t place = info.at;
    const std::uint64_t code = info.varying();
    if (code == 0) {
      if (!parents.empty()) parents.pop_back();
      continue;
    }
    const auto found = abbreviations.find(code);
    if (found == abbreviations.end()) throw ptx::Error("a debugging table has an unknown entry");
    Entry& entry = entries[place];
    entry.tag = found->second.tag;
    for (const auto& [attribute, form] : found->second.attributes) {
      entry.attributes[attribute] = read_value(info, form, start);
    }
    if (!parents.empty()) parents.back()->children.push_back(&entry);
    if (found->second.has_children) parents.push_back(&entry);
  }
}

}  // namespace

const Value* Entry::find(Attribute attribute) const {
  const auto found = attributes.find(attribute);
  return found != attributes.end() ? &found->second : nullptr;
}

std::uint64_t Entry::number(Attribute attribute) const {
  const Value* value = find(attribute);
  return value != nullptr ? value->number : 0;
}

std::string Entry::text(Attribute attribute) const {
  const Value* value = find(attribute);
  return value != nullptr ? value->text : "";
}

Entries read_entries(const ptx::Module& module) {
  Section info(module, ".debug_info");
  Section abbreviations(module, ".debug_abbrev");
  Entries entries;
  while (info.at < info.size()) {
    read_unit(info, abbreviations, entries);
  }
  return entries;
}

}  // namespace cudalabs::sim::dwarf
