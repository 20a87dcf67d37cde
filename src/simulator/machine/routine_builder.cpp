#include "machine/routine_builder.h"

#include <algorithm>

#include "machine/fusion.h"
#include "machine/instructions/decoder.h"
#include "machine/lanes.h"
#include "machine/sites.h"
#include "machine/step.h"
#include "report/text.h"
#include "report/unsupported.h"

namespace cudalabs::sim {
namespace {

constexpr std::uint32_t kRowBytes = kWarpSize * 4;

// Only an instruction that is reached stops the program.
void refuse(const Op& op, Step& step) {
  throw Unsupported(step.frame->routine->unsupported_features[op.target],
                    step.frame->user_site(op).line);
}

}  // namespace

RoutineBuilder::RoutineBuilder(ProgramBuilder& program, const Symbol& function, Routine& routine)
    : program_(program),
      module_(*function.module),
      function_(*function.function),
      routine_(routine) {}

void RoutineBuilder::build() {
  lay_out_private_memory();
  std::vector<std::uint32_t> first_op_of;
  std::map<std::size_t, ptx::Instruction> fusions;
  if (!module_.is_debug) fusions = find_fusions(function_);
  for (const ptx::Instruction& instruction : function_.instructions) {
    const auto fused = fusions.find(first_op_of.size());
    first_op_of.push_back(static_cast<std::uint32_t>(routine_.ops.size()));
    decode(fused != fusions.end() ? fused->second : instruction);
  }
  first_op_of.push_back(static_cast<std::uint32_t>(routine_.ops.size()));
  if (site_ == nullptr) site_ = &routine_.sites.emplace_back();
  emit_helper({.flow = Flow::Return});  // a function may end without one
  resolve_labels(first_op_of);
  if (module_.is_debug) routine_.source = {&module_, &function_, first_op_of, registers_};
}

void RoutineBuilder::lay_out_private_memory() {
  std::uint32_t end = 0;
  const auto add = [&](const ptx::Variable& variable, Place::Kind kind) {
    const Slot slot = place(variable, end);
    places_[variable.name] = {kind, slot.offset, slot.bytes};
    return slot;
  };
  for (const ptx::Variable& variable : function_.variables) {
    if (variable.space == Space::Local) add(variable, Place::Kind::Local);
  }
  routine_.local_bytes = end;

  for (std::size_t i = 0; i < function_.parameters.size(); ++i) {
    const ptx::Variable& parameter = function_.parameters[i];
    if (function_.is_kernel) {
      const Slot slot = program_.program().parameters.at(i);
      places_[parameter.name] = {Place::Kind::KernelParameter, slot.offset, slot.bytes};
    } else {
      routine_.parameters.push_back(add(parameter, Place::Kind::Parameter));
    }
  }
  for (const ptx::Variable& result : function_.results) {
    routine_.results.push_back(add(result, Place::Kind::Parameter));
  }
  for (const ptx::Variable& variable : function_.variables) {
    if (variable.space == Space::Param) add(variable, Place::Kind::Parameter);
  }
  routine_.private_bytes = round_up(end, 16);
}

void RoutineBuilder::decode(const ptx::Instruction& instruction) {
  const Site*& site = sites_[{instruction.location, instruction.location_is_approximate}];
  if (site == nullptr) {
    Site& fresh = routine_.sites.emplace_back(site_of(module_, function_, instruction));
    // With -G, code inlined from a header does not say from where. The line before is the best
    // guess.
    if (fresh.line.line == 0 && site_ != nullptr) fresh.line = site_->line;
    site = &fresh;
  }
  site_ = site;

  Decoder decoder(*this, instruction);
  const std::size_t ops_before = routine_.ops.size();
  Op op;
  try {
    op = decoder.decode();
  } catch (const Unsupported& unsupported) {
    routine_.ops.resize(ops_before);
    op = {.run = refuse,
          .target = static_cast<std::uint32_t>(routine_.unsupported_features.size())};
    routine_.unsupported_features.emplace_back(unsupported.what());
  }
  op.site = site_;
  routine_.ops.push_back(op);
}

void RoutineBuilder::emit_helper(Op op) {
  op.unit = Unit::None;
  op.site = site_;
  routine_.ops.push_back(op);
}

void RoutineBuilder::resolve_labels(const std::vector<std::uint32_t>& first_op_of) {
  for (Op& op : routine_.ops) {
    if (op.flow == Flow::Branch && op.unit != Unit::None) op.target = first_op_of[op.target];
  }
  for (std::vector<std::uint32_t>& table : routine_.switch_tables) {
    for (std::uint32_t& target : table) {
      target = first_op_of[target];
    }
  }
}

std::optional<Register> RoutineBuilder::find_register(const std::string& name) {
  if (const auto known = registers_.find(name); known != registers_.end()) return known->second;
  auto declared = function_.registers.find(name);
  if (declared == function_.registers.end()) {
    const std::string family = name.substr(0, name.find_last_not_of("0123456789") + 1);
    declared = function_.register_families.find(family);
    if (family == name || declared == function_.register_families.end()) return std::nullopt;
  }
  return registers_[name] = temporary(lane_bytes_of(declared->second));
}

Place RoutineBuilder::place_in_shared(const ptx::Variable& variable) {
  Place place = {.value = program_.shared_address(variable), .is_shared = true};
  if (variable.is_extern) place.dynamic_shared_name = program_.note_dynamic_name(variable.name);
  return place;
}

std::optional<Place> RoutineBuilder::find_place(const std::string& name) {
  if (const auto known = places_.find(name); known != places_.end()) return known->second;

  if (name == "%reserved_smem_offset_1") {
    return Place{.value = program_.reserved_shared_address(), .is_shared = true};
  }
  const auto own = std::ranges::find(function_.variables, name, &ptx::Variable::name);
  if (own != function_.variables.end() && own->space == Space::Shared) {
    return place_in_shared(*own);
  }
  const Symbol* symbol = program_.image().find(module_, name);
  if (symbol == nullptr) return std::nullopt;
  if (symbol->variable != nullptr && symbol->variable->space == Space::Shared) {
    return place_in_shared(*symbol->variable);
  }
  return Place{.value = symbol->address};
}

Register RoutineBuilder::temporary(std::uint8_t lane_bytes) {
  const auto reserve = [&](std::uint32_t bytes) {
    return std::exchange(routine_.register_bytes, routine_.register_bytes + bytes);
  };
  if (lane_bytes != 0) return {reserve(kWarpSize * lane_bytes), lane_bytes};
  // Predicates share rows, so that the other rows stay aligned.
  if (next_predicate_ % kRowBytes == 0) next_predicate_ = reserve(kRowBytes);
  return {std::exchange(next_predicate_, next_predicate_ + sizeof(LaneMask)), 0};
}

Register RoutineBuilder::constant(std::uint64_t bits, std::uint8_t lane_bytes,
                                  std::optional<std::size_t> dynamic_shared_name) {
  const auto [entry, is_new] = constants_.try_emplace({bits, lane_bytes, dynamic_shared_name});
  if (is_new) {
    entry->second = temporary(lane_bytes);
    entry->second.is_constant = true;
    routine_.constants.push_back({entry->second, bits, dynamic_shared_name});
  }
  return entry->second;
}

Register RoutineBuilder::lane_constant(const Row<std::uint32_t>& values) {
  const auto [entry, is_new] = routine_.lane_constants.try_emplace(values);
  if (is_new) entry->second = temporary(4);
  return entry->second;
}

std::string RoutineBuilder::give_name(Register place) {
  std::string name = text("register at ", place.offset);
  registers_[name] = place;
  return name;
}

Register RoutineBuilder::carry_flag() {
  const auto [entry, is_new] = registers_.try_emplace("carry flag");
  if (is_new) entry->second = temporary(0);
  return entry->second;
}

std::uint32_t RoutineBuilder::label(const std::string& name) const {
  const auto found = function_.labels.find(name);
  if (found == function_.labels.end()) throw Unsupported(text("a branch to the unknown ", name));
  return static_cast<std::uint32_t>(found->second);
}

std::uint32_t RoutineBuilder::switch_table(const std::string& name) {
  const auto found = function_.branch_tables.find(name);
  if (found == function_.branch_tables.end()) throw Unsupported(text("the unknown table ", name));
  std::vector<std::uint32_t> targets;
  for (const std::string& target : found->second) {
    targets.push_back(label(target));
  }
  routine_.switch_tables.push_back(std::move(targets));
  return static_cast<std::uint32_t>(routine_.switch_tables.size() - 1);
}

Address RoutineBuilder::include_function(const std::string& name) {
  const Symbol* symbol = program_.image().find(module_, name);
  if (symbol == nullptr || symbol->function == nullptr || symbol->function->is_kernel) return 0;
  program_.include(*symbol);
  return symbol->address;
}

}  // namespace cudalabs::sim
