#include "debugger/variables/promotion.h"

#include <algorithm>

#include "machine/address_map.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

using OperandForm = ptx::Operand::Form;

// nvcc keeps the address of local memory in these two.
bool is_frame_pointer(const ptx::Operand& operand) {
  return operand.name == "%SP" || operand.name == "%SPL";
}

constexpr std::string_view kPromotedPrefix = "%local";

std::string register_for(std::uint64_t offset) { return text(kPromotedPrefix, offset, "_"); }

class Promotion {
 public:
  Promotion(ptx::Function& function, Scopes& scopes, ptx::Variable& depot)
      : function_(function), depot_(depot), is_kept_(depot.bytes), slot_at_(depot.bytes) {
    for (Scope& scope : scopes) {
      for (SourceVariable& variable : scope.variables) {
        if (variable.home == SourceVariable::Home::Local) variables_.push_back(&variable);
      }
    }
  }

  void run() {
    for (ptx::Instruction& instruction : function_.instructions) {
      if (!note_use(instruction)) return;
    }
    for (const SourceVariable* variable : variables_) {
      const SourceType& type = *variable->type;
      const bool is_whole = type.is_scalar() || type.kind == SourceType::Kind::Reference;
      if (!is_whole) keep({variable->number, variable->number + type.size()});
    }
    keep_slots_that_overlap_kept_bytes();
    pack_kept_bytes();
    rewrite();
  }

 private:
  struct Bytes {
    bool operator==(const Bytes&) const = default;

    std::uint64_t first = 0;
    std::uint64_t end = 0;
  };

  struct Use {
    ptx::Instruction* instruction;
    ptx::Operand* offset;
    Bytes bytes;
  };

  // False if the instruction does something with the frame pointer that cannot be followed.
  bool note_use(ptx::Instruction& instruction) {
    std::vector<ptx::Operand>& operands = instruction.operands;
    const auto base = std::ranges::find_if(operands, is_frame_pointer);
    if (base == operands.end()) return true;
    if (base->form == OperandForm::Address) return note_access(instruction, *base);
    if (base == operands.begin()) return true;  // it is being set up

    const bool takes_address = instruction.opcode == "add" && operands.size() == 3 &&
                               operands[2].form == OperandForm::Integer &&
                               operands[2].value < depot_.bytes;
    if (!takes_address) return false;
    uses_.push_back({&instruction, &operands[2], object_at(operands[2].value)});
    keep(uses_.back().bytes);
    return true;
  }

  bool note_access(ptx::Instruction& instruction, ptx::Operand& address) {
    const bool is_store = instruction.opcode == "st";
    if ((!is_store && instruction.opcode != "ld") || instruction.operands.size() != 2) return false;
    const auto type = ptx::parse_type(instruction.modifiers.back());
    if (!type || address.value >= depot_.bytes) return false;

    const ptx::Operand& data = instruction.operands[is_store ? 1 : 0];
    const std::uint64_t size =
        ptx::bytes_of(*type) * std::max<std::size_t>(data.elements.size(), 1);
    const Bytes bytes = {address.value, address.value + size};
    if (bytes.end > depot_.bytes) return false;
    uses_.push_back({&instruction, &address, bytes});

    // Anything else converts, or is volatile, or is a vector.
    const bool is_a_move = instruction.modifiers.size() == 1 && size >= 4 &&
                           (data.name.empty() || register_bytes(data.name) == size);
    if (!is_a_move) keep(bytes);
    for (std::uint64_t at = bytes.first; at < bytes.end; ++at) {
      if (slot_at_[at].end != 0 && slot_at_[at] != bytes) is_kept_[at] = true;
      slot_at_[at] = bytes;
    }
    return true;
  }

  [[nodiscard]] std::uint64_t register_bytes(const std::string& name) const {
    const auto family =
        function_.register_families.find(name.substr(0, name.find_last_not_of("0123456789") + 1));
    return family != function_.register_families.end() ? ptx::bytes_of(family->second) : 0;
  }

  // A temporary has no entry in the tables, so it may reach as far as the next variable.
  [[nodiscard]] Bytes object_at(std::uint64_t offset) const {
    std::uint64_t next = depot_.bytes;
    for (const SourceVariable* variable : variables_) {
      const Bytes bytes = {variable->number, variable->number + variable->type->size()};
      if (bytes.first <= offset && offset < bytes.end) return bytes;
      if (bytes.first > offset) next = std::min(next, bytes.first);
    }
    return {offset, next};
  }

  void keep(Bytes bytes) {
    for (std::uint64_t at = bytes.first; at < std::min(bytes.end, depot_.bytes); ++at) {
      is_kept_[at] = true;
    }
  }

  [[nodiscard]] std::uint64_t count_kept(Bytes bytes) const {
    const auto start = is_kept_.begin();
    return std::count(start + static_cast<std::ptrdiff_t>(bytes.first),
                      start + static_cast<std::ptrdiff_t>(bytes.end), true);
  }

  void keep_slots_that_overlap_kept_bytes() {
    for (bool has_grown = true; has_grown;) {
      has_grown = false;
      for (const Use& use : uses_) {
        const std::uint64_t kept = count_kept(use.bytes);
        if (kept == 0 || kept == use.bytes.end - use.bytes.first) continue;
        keep(use.bytes);
        has_grown = true;
      }
    }
  }

  // Closes the gaps, so that an index past a local array still leaves local memory and is found.
  void pack_kept_bytes() {
    new_offsets_.resize(depot_.bytes);
    std::uint64_t end = 0;
    for (std::uint64_t at = 0; at < depot_.bytes; ++at) {
      if (!is_kept_[at]) continue;
      end += (at - end) % depot_.alignment;
      new_offsets_[at] = end++;
    }
    end = round_up(end, depot_.alignment);
    if (function_.figures) {
      std::uint32_t& frame_bytes = function_.figures->frame_bytes;
      frame_bytes -= std::min<std::uint32_t>(frame_bytes, depot_.bytes - end);
    }
    depot_.bytes = end;
  }

  void rewrite() {
    for (const Use& use : uses_) {
      if (is_kept_[use.bytes.first]) {
        use.offset->value = new_offsets_[use.offset->value];
        continue;
      }
      const std::string name = register_for(use.bytes.first);
      const bool is_wide = use.bytes.end - use.bytes.first == 8;
      function_.registers[name] = is_wide ? ptx::Type::B64 : ptx::Type::B32;
      use.instruction->opcode = "mov";
      *use.offset = {.name = name};
    }
    for (SourceVariable* variable : variables_) {
      if (variable->number < is_kept_.size() && is_kept_[variable->number]) {
        variable->number = new_offsets_[variable->number];
      } else {
        variable->home = SourceVariable::Home::Register;
        variable->symbol = register_for(variable->number);
      }
    }
  }

  ptx::Function& function_;
  ptx::Variable& depot_;
  std::vector<SourceVariable*> variables_;
  std::vector<Use> uses_;
  // These three have an element for each byte of local memory.
  std::vector<bool> is_kept_;
  std::vector<Bytes> slot_at_;
  std::vector<std::uint64_t> new_offsets_;
};

}  // namespace

bool is_promoted(std::string_view name) { return name.starts_with(kPromotedPrefix); }

void promote_scalars(ptx::Function& function, Scopes& scopes) {
  const auto depot =
      std::ranges::find(function.variables, ptx::Space::Local, &ptx::Variable::space);
  if (depot != function.variables.end()) Promotion(function, scopes, *depot).run();
}

}  // namespace cudalabs::sim
