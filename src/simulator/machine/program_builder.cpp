#include "machine/program_builder.h"

#include <algorithm>

#include "machine/flow_analysis.h"
#include "machine/pointer_sources.h"
#include "machine/routine_builder.h"
#include "machine/sites.h"
#include "report/text.h"
#include "report/unsupported.h"

namespace cudalabs::sim {
namespace {

// A GPU allows a thread 512 KiB.
constexpr std::uint64_t kMaxPrivateBytes = std::uint64_t{1} << 22;

// ptxas decides where arrays go. Assuming the best avoids calling a float4 access misaligned.
constexpr std::uint64_t kSharedAlignment = 16;

}  // namespace

Slot place(const ptx::Variable& variable, std::uint32_t& end) {
  const std::uint64_t offset = round_up(end, variable.alignment);
  if (offset + variable.bytes > kMaxPrivateBytes) {
    throw Unsupported(text("a thread with more than ", kMaxPrivateBytes, " bytes of its own"));
  }
  end = static_cast<std::uint32_t>(offset + variable.bytes);
  return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(variable.bytes)};
}

ProgramBuilder::ProgramBuilder(const Image& image, Program& program, const ptx::Function& kernel)
    : image_(image), program_(program) {
  program.name = function_name(kernel.name);
  program.max_threads = kernel.max_threads;
  program.figures = kernel.figures;
  for (const ptx::Variable& parameter : kernel.parameters) {
    program.parameters.push_back(place(parameter, program.parameter_bytes));
  }
  // The compiler may read a structure's last bytes with a load that is wider than they are.
  program.parameter_bytes = round_up(program.parameter_bytes, 16);
}

void ProgramBuilder::decode(const Symbol& kernel) {
  program_.symbol = kernel.function->name;
  program_.target = kernel.module->target;
  if (!kernel.function->locations.empty()) {
    const Site start = site_of(*kernel.module, *kernel.function, {.location = 0});
    program_.defined_at = start.line;
    program_.is_library_kernel = start.in_library && start.line.line == 0;
  }
  include(kernel);
  // Decoding a function adds those that it calls to the list.
  while (program_.routines.size() < functions_.size()) {
    const Symbol& function = *functions_[program_.routines.size()];
    Routine& routine = program_.routines.emplace_back();
    routine.index = program_.routines.size() - 1;
    routine.stack_frame_bytes = function.function->figures.value_or(ptx::Figures()).frame_bytes;
    RoutineBuilder(*this, function, routine).build();
    analyse_flow(routine);
    trace_written_pointers(routine, program_);
    program_.routine_at[function.address] = &routine;
    for (Op& op : routine.ops) {
      op.index = static_cast<std::uint32_t>(program_.ops.size());
      program_.ops.push_back(&op);
    }
  }
}

void ProgramBuilder::include(const Symbol& function) {
  if (included_.insert(&function).second) functions_.push_back(&function);
}

void ProgramBuilder::include_pointer_targets() {
  if (std::exchange(has_pointer_targets_, true)) return;
  for (const Symbol* function : image_.functions_with_address_taken()) {
    include(*function);
  }
}

std::size_t ProgramBuilder::note_dynamic_name(const std::string& name) {
  std::vector<std::string>& names = program_.dynamic_shared_names;
  if (std::ranges::count(names, name) == 0) names.push_back(name);
  return std::ranges::find(names, name) - names.begin();
}

Address ProgramBuilder::reserved_shared_address() {
  if (reserved_shared_ == 0) {
    program_.shared_arrays.push_back({"reserved_shared_memory", 1024});
    reserved_shared_ = program_.shared_address(program_.shared_arrays.size() - 1);
  }
  return reserved_shared_;
}

Address ProgramBuilder::shared_address(const ptx::Variable& variable) {
  // Every `extern __shared__` array is another name for the same memory.
  const bool is_dynamic = variable.is_extern;
  const auto [entry, is_new] =
      shared_arrays_.try_emplace(is_dynamic ? nullptr : &variable, program_.shared_arrays.size());
  if (is_new) {
    SharedArray array{variable.name, variable.bytes, is_dynamic};
    if (!is_dynamic) {
      const std::uint64_t alignment = std::max(variable.alignment, kSharedAlignment);
      const std::uint64_t packed = round_up(program_.static_shared_bytes, variable.alignment);
      array.packed_offset = round_up(packed, alignment);
      program_.static_shared_bytes = packed + variable.bytes;
    }
    program_.shared_arrays.push_back(array);
  }
  if (entry->second >= kMaxSharedArrays) {
    throw Unsupported(text("more than ", kMaxSharedArrays, " shared arrays in one kernel"));
  }
  return program_.shared_address(entry->second);
}

}  // namespace cudalabs::sim
