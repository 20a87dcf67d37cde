// A kernel and the functions that it can call, decoded and ready to run.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "machine/address_map.h"
#include "machine/fragment.h"
#include "machine/lanes.h"
#include "machine/op.h"
#include "ptx/module.h"

namespace cudalabs::sim {

// A parameter's place in a kernel's arguments, or in one lane's private memory.
struct Slot {
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
};

struct CallSite {
  Address callee = 0;  // 0 if it is in a register
  std::vector<Slot> arguments;
  std::vector<Slot> results;
};

struct Constant {
  Register place;
  std::uint64_t bits = 0;
  std::optional<std::size_t> dynamic_shared_name;  // if it is the address of one of the program's
};

// What an op does with the registers that accumulators.h watches, which it numbers from 0.
struct Watch {
  struct Sum {
    Register place;
    std::uint32_t number = 0;
  };

  std::vector<Sum> sums;  // that it adds to
  std::vector<std::uint32_t> written;
  std::optional<std::uint32_t> copied;  // into the written one
};

// What a routine was decoded from. The debugger needs it, so it is kept for code built with -G.
struct RoutineSource {
  const ptx::Module* module = nullptr;
  const ptx::Function* function = nullptr;
  std::vector<std::uint32_t> first_op_of;  // each instruction, and then the end
  std::map<std::string, Register> registers;
};

// One decoded function.
struct Routine {
  std::size_t index = 0;
  std::vector<Op> ops;
  std::uint32_t register_bytes = 0;
  std::vector<Constant> constants;
  std::map<Row<std::uint32_t>, Register> lane_constants;

  // A lane's private memory holds the local variables, and then all parameters of calls.
  std::uint32_t local_bytes = 0;
  std::uint32_t private_bytes = 0;
  std::uint32_t stack_frame_bytes = 0;  // on a GPU; 0 if ptxas has not told
  std::vector<Slot> parameters;
  std::vector<Slot> results;

  std::vector<CallSite> calls;
  std::vector<MatrixProduct> products;
  std::vector<std::vector<std::uint32_t>> switch_tables;
  std::vector<std::string> unsupported_features;
  std::deque<Site> sites;
  std::deque<Watch> watches;
  std::uint32_t watched_registers = 0;
  RoutineSource source;
};

struct SharedArray {
  std::string name;
  std::uint64_t bytes = 0;
  bool is_dynamic = false;
  std::uint64_t packed_offset = 0;  // where it would be if there were no gaps between arrays
};

// The 64-bit values that an address is computed from.
struct PointerSources {
  auto operator<=>(const PointerSources&) const = default;

  std::set<std::uint64_t> arguments;  // offsets in the kernel's
  std::set<Address> constants;
  bool is_unknown = false;
};

struct Program {
  [[nodiscard]] const Routine& kernel() const { return routines.front(); }

  // The packed offset keeps the array in the banks that it would have on a GPU.
  [[nodiscard]] Address shared_address(std::size_t array) const {
    return (array + 1) * kSharedStride + shared_arrays[array].packed_offset;
  }

  std::string name;    // demangled
  std::string symbol;  // as in the PTX
  SourceLine defined_at;
  bool is_library_kernel = false;
  bool calls_device_runtime = false;
  int target = 0;
  std::uint64_t max_threads = 0;
  std::optional<ptx::Figures> figures;
  std::vector<Slot> parameters;
  std::uint32_t parameter_bytes = 0;
  Address parameter_address = 0;
  std::vector<SharedArray> shared_arrays;
  std::vector<std::string> dynamic_shared_names;  // of the extern __shared__ arrays
  std::uint64_t static_shared_bytes = 0;
  std::deque<Routine> routines;
  std::map<Address, const Routine*> routine_at;
  std::set<PointerSources> written_pointers;
  std::vector<const Op*> ops;  // by Op::index
};

}  // namespace cudalabs::sim
