#include "checks/address_check.h"

#include "checks/wording.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

struct Explanation {
  std::string what;  // follows the thread's name
  std::string advice;
};

Kind kind_of(const BadAccess& bad) {
  switch (bad.problem) {
    case Problem::Misaligned:
    case Problem::MisalignedStride: return Kind::Misaligned;
    case Problem::LanesDisagree: return Kind::WarpMask;
    case Problem::Freed: return Kind::UseAfterFree;
    case Problem::NotATexture:
      return bad.buffer != nullptr ? Kind::UseAfterFree : Kind::OutOfBounds;
    case Problem::HostPointer: return Kind::HostPointerOnDevice;
    case Problem::BadFree: return Kind::BadFree;
    case Problem::StackOverflow: return Kind::StackOverflow;
    default:
      return kSharedWindow.contains(bad.address) ||
                     (bad.buffer != nullptr && bad.buffer->is_shared())
                 ? Kind::SharedOutOfBounds
                 : Kind::OutOfBounds;
  }
}

std::string advice_on_bounds(const BadAccess& bad) {
  const Buffer& buffer = *bad.buffer;
  const LaunchShape& shape = bad.step.grid->shape();
  if (bad.op.memory.element_bytes != 0) {
    return "A fragment is always a whole tile, with no bounds check. Check the leading dimension, "
           "and pad a matrix whose size is not a multiple of the tile, or copy its edges through "
           "shared memory.";
  }
  const std::int64_t index = bad.offset / bad.op.memory.bytes;
  if (buffer.kind == BufferKind::DynamicShared) {
    return text("The launch gave it ", count_of(buffer.size, "byte"),
                ". An extern __shared__ array gets its size, in bytes, from the third value in "
                "<<<blocks, threads, bytes>>>.");
  }
  if (bad.offset < 0)
    return "The index is negative: does a thread at the edge reach for a neighbour?";
  if (index >= INT32_MAX)
    return "An index this large is usually an unsigned one that went below zero.";
  if (buffer.is_shared()) {
    return text(
        "The block has ", count_of(shape.block.volume(), "thread"),
        ". Is the array large enough, and is it indexed by the thread's place in its block?");
  }
  if (buffer.allocated_at.empty()) return "Check the index against the array's length.";
  if (buffer.size == sizeof(void*)) {
    return "8 bytes is the size of a pointer: was sizeof applied to one? If not, check the index.";
  }
  const std::uint64_t threads = shape.grid.volume() * shape.block.volume();
  const bool one_byte_for_each_thread =
      buffer.size <= threads && threads - buffer.size < shape.block.volume();
  if (bad.op.memory.bytes > 1 && one_byte_for_each_thread) {
    return text("The grid has ", count_of(threads, "thread"),
                ". Was the size given in elements instead of bytes, or is a bounds check missing?");
  }
  const bool is_flat = shape.block.volume() == shape.block.x && shape.grid.volume() == shape.grid.x;
  if (is_flat && static_cast<std::uint64_t>(index) < threads) {
    return text("The grid has ", count_of(threads, "thread"), ": is a bounds check missing?");
  }
  return "Check how the index is worked out, and that it is compared with the right length.";
}

Explanation explain(const BadAccess& bad) {
  const Grid& grid = *bad.step.grid;
  const std::string_view verb = verb_for(bad.op.memory.kind);
  switch (bad.problem) {
    case Problem::OutOfBounds:
      return {
          text(verb, " ", element_name(grid, *bad.buffer, bad.offset, bad.op), ", but ",
               buffer_name(grid, *bad.buffer), " holds ", element_count(bad.buffer->size, bad.op)),
          advice_on_bounds(bad)};
    case Problem::MisalignedStride:
      return {text(verb, " a matrix whose rows or columns are ", bad.offset,
                   " bytes apart, which is not a multiple of 16"),
              "The leading dimension must be a multiple of 8 halves, or of 4 floats. Pad it."};
    case Problem::LanesDisagree:
      return {text("gives another address or leading dimension for the matrix than lane ",
                   bad.offset, " does"),
              "A warp moves one tile together, so all its lanes must name the same one. Choose the "
              "tile by the warp's number, not the thread's."};
    case Problem::Misaligned:
      if (bad.op.memory.element_bytes != 0 && bad.buffer != nullptr) {
        return {text(verb, " a matrix from ", element_name(grid, *bad.buffer, bad.offset, bad.op),
                     ", which is not at a multiple of 16 bytes"),
                "Start tiles, and pad their rows, in steps of 8 halves or 4 floats."};
      }
      return {text(verb, " ", bad.op.memory.bytes, " bytes at byte ", bad.offset, " of ",
                   bad.buffer != nullptr ? buffer_name(grid, *bad.buffer) : "its local memory",
                   ", which is not a multiple of ", bad.op.memory.bytes),
              "A value's address must be a multiple of its size. Was a pointer moved and then cast "
              "to a wider type?"};
    case Problem::Freed:
      return {text(verb, " ", element_name(grid, *bad.buffer, bad.offset, bad.op), ", but ",
                   buffer_name(grid, *bad.buffer), " has been freed"),
              "Free a buffer only after the last kernel that uses it has been launched."};
    case Problem::NullPointer:
      return {text(verb, " through a null pointer (address ", hex(bad.address), ")"),
              "Was the pointer ever given to cudaMalloc, and did that succeed?"};
    case Problem::HostPointer:
      return {text(verb, " through a pointer to the host's memory"),
              "A kernel needs memory from cudaMalloc or cudaMallocManaged, also for pointers "
              "inside a structure. An object with virtual functions holds a hidden pointer, so "
              "construct it in a kernel."};
    case Problem::OutsideLocalMemory:
      if (bad.region_bytes == 0) {
        return {text(verb, " a local variable that is no longer there, or is another thread's"),
                "A local variable lasts only until its function returns."};
      }
      return {text(verb, " byte ", bad.offset, " of its local arrays, which hold ",
                   count_of(bad.region_bytes, "byte"), " together"),
              "Check the index against the array's length."};
    case Problem::NotATexture:
      return {text("uses a texture or surface object that ",
                   bad.buffer != nullptr ? "has been destroyed" : "was never created"),
              "Check the status of the call that creates it, and destroy the object after its last "
              "use."};
    case Problem::OutsideSurface:
      return {text(verb, " a surface at the coordinate ", bad.offset, ", outside 0 to ",
                   bad.region_bytes),
              "A surface's x is in bytes, and its other coordinates are not. Is a bounds check "
              "missing?"};
    case Problem::NotAFunction:
      return {"calls through a pointer that is not a device function's",
              "Take a function's address, and construct an object with virtual functions, in "
              "device code."};
    case Problem::StackOverflow:
      return {text("is ", count_of(bad.step.frame->depth + 1, "call"),
                   " deep, which overflows its stack of ", grid.device().stack_limit, " bytes"),
              "Does the recursion ever end? If it does, turn it into a loop, or call "
              "cudaDeviceSetLimit(cudaLimitStackSize, bytes) before the launch."};
    case Problem::BadFree:
      return {"frees memory that is not from malloc or new in a kernel, or is already freed",
              "Free each pointer once, on the side that allocated it."};
    case Problem::WildPointer: break;
  }
  return {text(verb, " address ", hex(bad.address), ", which is in no buffer"),
          "Was the pointer ever set?"};
}

bool has_null_argument(const Grid& grid) {
  return std::ranges::any_of(grid.program().parameters, [&](Slot slot) {
    constexpr Address kNull = 0;
    return slot.bytes == sizeof kNull &&
           std::memcmp(grid.arguments() + slot.offset, &kNull, sizeof kNull) == 0;
  });
}

// The failed malloc that a null pointer most likely came from, or null.
const DeviceHeap::Failure* failed_malloc_behind(const BadAccess& bad) {
  const Grid& grid = *bad.step.grid;
  const DeviceHeap* heap = grid.device().heap;
  if (heap == nullptr || !heap->last_failure || bad.buffer != nullptr) return nullptr;
  const DeviceHeap::Failure& failure = *heap->last_failure;
  if (bad.problem != Problem::NullPointer && bad.address >= failure.bytes) return nullptr;
  return failure.is_in_running_kernel || !has_null_argument(grid) ? &failure : nullptr;
}

void report_exhausted_heap(LaunchFindings& findings, const BadAccess& bad,
                           const DeviceHeap::Failure& failure) {
  const Step& step = bad.step;
  // Filed under the kernel's start, so that all uses of the pointer make one finding.
  auto* entry = findings.add(Kind::HeapExhausted, *step.grid->program().ops.front()->site,
                             *step.warp, lane_bit(bad.lane));
  if (entry == nullptr) return;
  entry->finding.where = failure.where;
  entry->finding.message =
      text("this allocation of ", count_of(failure.bytes, "byte"),
           " gives a null pointer, because the device heap holds ", step.grid->device().heap->size,
           " bytes and ", failure.used, " are in use");
  entry->finding.notes.push_back(
      {step.frame->user_site(bad.op).line,
       text(thread_name(step, bad.lane), " ", verb_for(bad.op.memory.kind), " through it here")});
  entry->advice =
      "Call cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes) before the first launch, free what "
      "is no longer needed, and test the pointer.";
}

}  // namespace

void AddressCheck::bad_access(const BadAccess& bad) {
  if (const DeviceHeap::Failure* failure = failed_malloc_behind(bad)) {
    report_exhausted_heap(findings_, bad, *failure);
    return;
  }
  const Step& step = bad.step;
  auto* entry =
      findings_.add(kind_of(bad), step.frame->user_site(bad.op), *step.warp, lane_bit(bad.lane));
  if (entry == nullptr) return;
  const Explanation explanation = explain(bad);
  entry->finding.message = text(thread_name(step, bad.lane), " ", explanation.what);
  entry->advice = explanation.advice;
  if (bad.buffer != nullptr) add_history(entry->finding, *bad.buffer);
}

}  // namespace cudalabs::sim
