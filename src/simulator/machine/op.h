// An instruction, decoded once into the form in which it is run.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "cudalabs/finding.h"
#include "ptx/module.h"

namespace cudalabs::sim {

struct Op;
struct Step;
struct Pattern;
struct Watch;
using ptx::Space;
using ptx::Type;

// An operand's place in a frame's registers. Constants live there too, repeated for every lane, so
// that no instruction needs a second form for them.
struct Register {
  std::uint32_t offset = 0;
  std::uint8_t lane_bytes = 0;  // 4 or 8; 0 for a predicate, which is a single LaneMask
  bool is_constant = false;
};

// Where an instruction came from.
struct Site {
  SourceLine line;              // the user's; empty in a function that is wholly someone else's
  bool in_library = false;      // inside Thrust, CUB or the like, which that line called
  bool in_header = false;       // inside any function that is not the user's
  bool enters_atomics = false;  // the outermost of those functions is cuda::atomic's
  std::uint64_t path = 0;       // equal for copies of one piece of code, inlined by the same calls
};

// What happens to the lanes afterwards.
enum class Flow : std::uint8_t { Next, Branch, Switch, Call, Return, Exit, Barrier, Collective };

// Which counter an instruction adds to. None is for those that the decoder made up.
enum class Unit : std::uint8_t { None, Fp32, Fp64, Tensor, Other };

// What kind of work an instruction is for a GPU, which decides what it costs there.
enum class OpClass : std::uint8_t {
  Move,     // mostly gone from the machine code
  Integer,  // also comparisons, selections, branches and most conversions
  FloatArithmetic,
  FloatMultiplyAdd,
  FloatDivision,
  FloatFunction,
  Widening,   // from float to double
  Narrowing,  // and back
  Other,      // accesses, barriers, shuffles, products of matrices
};

// How undefined inputs affect the outputs; see checks/undefined_values.h.
enum class Dataflow : std::uint8_t {
  Compute,  // arithmetic: any undefined input spoils the result
  Copy,     // moves bits about, as copying a structure's padding does
  Merge,    // puts pieces together: one defined piece may be all that is used later
  Select,   // in[2] chooses between in[0] and in[1]
  And,      // of predicates: a defined false decides
  Or,       // of predicates: a defined true decides
  Opaque,   // the outputs count as defined
  Memory,
  Shuffle,
  Transpose,  // of a tile; see first_source_in_transposition()
  Product,    // of matrices, whose registers are in Routine::products
};

// The sum that a load's result goes into; see accumulators.h.
enum class Feeds : std::uint8_t { Nothing, Arithmetic, Product };

enum class Rounding : std::uint8_t { Nearest, Zero, Down, Up };

enum class AccessKind : std::uint8_t { Load, Store, Atomic };

// The operands of a memory instruction are the address, in in[0], and then the values to store.
struct MemoryDetails {
  AccessKind kind = AccessKind::Load;
  Space space = Space::Generic;
  std::uint8_t bytes = 0;  // for one lane, all elements of a vector together
  bool is_volatile = false;
  bool is_atomic = false;  // also for loads and stores with .relaxed, .acquire or .release
  bool releases = false;
  bool acquires = false;
  bool skips_l1 = false;  // so it cannot find a stale copy there
  bool is_kernel_argument = false;
  bool block_scope = false;
  bool system_scope = false;       // the host may take part
  bool accumulates = false;        // an atomic add, increment or decrement
  bool overwrites = false;         // an atomic exchange
  bool is_async = false;           // the store of an asynchronous copy
  bool continues_request = false;  // in shared memory, a GPU does this together with the op before
  std::uint8_t element_bytes = 0;  // of the matrix that this is a piece of, if it is
  std::uint64_t offset = 0;

  // Moves the data of the pattern's lanes between their registers and base + pattern.delta[lane].
  void (*transfer)(const Op& op, Step& step, std::byte* base, const Pattern& pattern) = nullptr;
};

// One lane's operands, for the instructions that are too rare to be worth vectorising.
struct LaneValues {
  std::array<std::uint64_t, 5> in{};
  std::array<std::uint64_t, 4> out{};
};

using Handler = void (*)(const Op& op, Step& step);
using LaneHandler = void (*)(const Op& op, LaneValues& lane);

struct Op {
  [[nodiscard]] std::span<const Register> inputs() const { return {in.data(), in_count}; }
  [[nodiscard]] std::span<const Register> outputs() const { return {out.data(), out_count}; }

  Handler run = nullptr;
  Flow flow = Flow::Next;
  bool guarded = false;
  bool guard_negated = false;
  bool joins = false;       // lanes that took different paths can meet here
  std::uint32_t index = 0;  // unique in the program
  std::uint32_t cost = 1;   // roughly the time that simulating it takes
  Register guard;
  std::array<Register, 4> out;
  std::array<Register, 5> in;
  std::uint8_t out_count = 0;
  std::uint8_t in_count = 0;

  // Modifiers. Each family of instructions gives `mode` its own meaning.
  Type type = Type::B32;
  Type source_type = Type::B32;
  Rounding rounding = Rounding::Nearest;
  bool flushes_subnormals = false;
  bool saturates = false;
  bool needs_whole_warp = false;
  bool rectifies = false;  // .relu
  std::uint32_t mode = 0;
  std::uint32_t target = 0;  // an op to branch to, or an entry in one of the routine's tables
  LaneHandler run_lane = nullptr;
  MemoryDetails memory;

  Unit unit = Unit::Other;
  OpClass op_class = OpClass::Move;
  Dataflow dataflow = Dataflow::Compute;
  bool compares_integers = false;
  const Site* site = nullptr;

  // Filled in by flow_analysis.h.
  std::uint32_t rank = 0;  // of two diverged groups of lanes, the lower rank runs first
  std::uint8_t loop_depth = 0;
  bool result_is_used = false;
  bool steers = false;     // a branch depends on the result
  bool ends_loop = false;  // leaving a loop depends on the result

  // Filled in by accumulators.h.
  Feeds feeds = Feeds::Nothing;
  Watch* watch = nullptr;
};

}  // namespace cudalabs::sim
