#include "debugger/variables/debug_info.h"

namespace cudalabs::sim {

using dwarf::Attribute;
using dwarf::Tag;

DebugInfo::DebugInfo(const ptx::Module& module) : entries_(dwarf::read_entries(module)) {
  std::map<std::string, const ptx::Function*> by_first_label;
  for (const ptx::Function& function : module.functions) {
    for (const auto& [label, instruction] : function.labels) {
      if (instruction == 0) by_first_label[label] = &function;
    }
  }
  for (const auto& [place, entry] : entries_) {
    if (entry.tag == Tag::Function) {
      const auto found = by_first_label.find(entry.text(Attribute::LowAddress));
      if (found != by_first_label.end()) read_scope(entry, *found->second, Scope::kNone);
    }
    if (entry.tag != Tag::Unit && entry.tag != Tag::Namespace) continue;
    for (const dwarf::Entry* child : entry.children) {
      if (child->tag == Tag::Variable) globals.push_back(read_variable(*child));
    }
  }
  entries_.clear();
}

const dwarf::Entry& DebugInfo::holder_of(const dwarf::Entry& entry, Attribute attribute) const {
  if (entry.find(attribute) != nullptr) return entry;
  for (const Attribute link : {Attribute::Origin, Attribute::Specification}) {
    const auto found = entries_.find(entry.number(link));
    if (found != entries_.end()) return holder_of(found->second, attribute);
  }
  return entry;
}

SourceVariable DebugInfo::read_variable(const dwarf::Entry& entry) {
  const dwarf::Entry& declaration = holder_of(entry, Attribute::Name);
  SourceVariable variable = {.name = declaration.text(Attribute::Name),
                             .type = types_.type_of(holder_of(entry, Attribute::Type), entries_),
                             .file = static_cast<int>(declaration.number(Attribute::File)),
                             .line = static_cast<int>(declaration.number(Attribute::Line)),
                             .is_parameter = entry.tag == Tag::Parameter};

  const dwarf::Value* location = entry.find(Attribute::Location);
  const dwarf::Value* constant = entry.find(Attribute::Constant);
  if (location != nullptr && location->is_expression && !location->text.empty()) {
    const bool is_local = location->text.starts_with("__local_depot");
    variable.home = is_local ? SourceVariable::Home::Local : SourceVariable::Home::Symbol;
    variable.symbol = location->text;
    variable.number = location->number;
  } else if (constant != nullptr && variable.type->is_integer()) {
    variable.home = SourceVariable::Home::Constant;
    variable.number = constant->number;
  }
  return variable;
}

void DebugInfo::read_scope(const dwarf::Entry& entry, const ptx::Function& function, int parent) {
  const auto first = function.labels.find(entry.text(Attribute::LowAddress));
  const auto end = function.labels.find(entry.text(Attribute::HighAddress));
  if (first == function.labels.end() || end == function.labels.end()) return;

  Scopes& scopes = functions[&function];
  const int self = static_cast<int>(scopes.size());
  scopes.push_back({.parent = parent,
                    .function = entry.tag == Tag::Block ? scopes[parent].function : self,
                    .first = first->second,
                    .end = end->second,
                    .name = holder_of(entry, Attribute::Name).text(Attribute::Name),
                    .call_file = static_cast<int>(entry.number(Attribute::CallFile)),
                    .call_line = static_cast<int>(entry.number(Attribute::CallLine))});
  for (const dwarf::Entry* child : entry.children) {
    if (child->tag == Tag::Block || child->tag == Tag::InlinedCall) {
      read_scope(*child, function, self);
    } else if (child->tag == Tag::Variable || child->tag == Tag::Parameter) {
      scopes[self].variables.push_back(read_variable(*child));
    }
  }
}

}  // namespace cudalabs::sim
