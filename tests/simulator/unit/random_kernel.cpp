#include "random_kernel.h"

#include <array>
#include <random>

#include "report/text.h"

namespace cudalabs::sim::testing {
namespace {

class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}
  int below(int limit) { return static_cast<int>(engine_() % limit); }

  // A few threads, so that they often meet: lanes of one warp, of two warps and of two blocks.
  int thread() { return std::array{0, 1, 2, 32, 33, 64, 96}[below(7)]; }

 private:
  std::mt19937 engine_;
};

Statement random_access(Dice& dice, bool is_shared) {
  Statement access{.type = Statement::Type::Access, .is_shared = is_shared, .first = dice.thread()};
  access.kind = std::array{AccessKind::Load, AccessKind::Load, AccessKind::Store,
                           AccessKind::Atomic}[dice.below(4)];
  access.bytes = access.kind == AccessKind::Atomic ? 4 : 2 << dice.below(3);
  access.offset = dice.below(16) / access.bytes * access.bytes;
  if (dice.below(4) == 0) {
    access.count = access.first == 0 ? 64 : 32;  // two warps can make one run
    access.stride = access.kind == AccessKind::Store || dice.below(2) == 0 ? access.bytes : 0;
  }
  return access;
}

std::string ptx_of_access(const Statement& access, int line) {
  const std::string space = access.is_shared ? ".shared" : ".global";
  const std::string type = text(".u", 8 * access.bytes);
  std::string ptx =
      text("sub.u32 i, thread, ", access.first, "; setp.lt.u32 p, i, ", access.count, ";\n",
           "mov.u64 address, ", access.is_shared ? "tile" : "data", "; mad.wide.u32 address, i, ",
           access.stride, ", address; add.u32 i, thread, ", line * kThreads,
           "; cvt.u64.u32 value, i;\n", "mul.lo.u64 value, value, 0x0001000100010001;\n");
  const std::string place = text("[address+", access.offset, "]");
  if (access.kind == AccessKind::Load)
    return ptx + text("@p ld", space, type, " value, ", place, ";\n");
  if (access.kind == AccessKind::Store)
    return ptx + text("@p st", space, type, " ", place, ", value;\n");
  return ptx + text("@p red", space, ".add.u32 ", place, ", 0;\n");
}

std::string ptx_of_statement(const Statement& statement, int line) {
  const std::string flag = text("[flags+", 4 * line, "]");
  switch (statement.type) {
    case Statement::Type::Access: return ptx_of_access(statement, line);
    case Statement::Type::Barrier: return "bar.sync 0;\n";
    case Statement::Type::SyncWarp:
      return text("mov.u32 i, %lanemask_eq; and.b32 i, i, ", statement.mask,
                  "; setp.ne.u32 p, i, 0;\n", "@p bar.warp.sync ", statement.mask, ";\n");
    case Statement::Type::Handover: break;
  }
  return text("setp.eq.u32 p, thread, ", statement.first,
              "; @p membar.gl; @p st.volatile.global.u32 ", flag, ", 1;\n",
              "{ setp.ne.u32 p, thread, ", statement.receiver, "; @p bra done;\n",
              "wait: ld.volatile.global.u32 i, ", flag,
              "; setp.eq.u32 p, i, 0; @p bra wait; membar.gl; done: }\n");
}

}  // namespace

Kernel random_kernel(std::uint32_t seed, bool anything_goes) {
  Dice dice(seed);
  const bool is_shared = dice.below(2) == 0;
  Kernel kernel;
  for (int accesses = 2 + dice.below(5); accesses > 0;) {
    const int choice = dice.below(anything_goes ? 12 : 6);
    if (choice < 3) {
      kernel.push_back(random_access(dice, is_shared));
      --accesses;
    } else if (choice == 3) {
      kernel.push_back({.type = Statement::Type::Barrier});
    } else if (choice < 6) {
      kernel.push_back({.type = Statement::Type::SyncWarp, .mask = UINT32_MAX});
    } else if (choice < 8) {
      kernel.push_back(
          {.type = Statement::Type::SyncWarp, .mask = std::array{3U, 5U, 6U}[dice.below(3)]});
    } else {
      kernel.push_back(
          {.type = Statement::Type::Handover, .first = dice.thread(), .receiver = dice.thread()});
    }
  }
  return kernel;
}

std::string ptx_of(const Kernel& kernel) {
  std::string ptx = text(".file 1 \"random.cu\"\n.global .align 8 .b8 data[", kDataBytes,
                         "];\n.global .u32 flags[", kernel.size() + 1,
                         "];\n.entry kernel() {\n.shared .align 8 .b8 tile[", kDataBytes, "];\n",
                         ".reg .pred p; .reg .u32 thread, i; .reg .u64 address, value;\n",
                         "mov.u32 thread, %tid.x; mov.u32 i, %ctaid.x; mad.lo.u32 thread, i, ",
                         kBlockThreads, ", thread;\n");
  int line = 0;
  for (const Statement& statement : kernel) {
    ++line;
    ptx += text(".loc 1 ", line, " 1\n", ptx_of_statement(statement, line));
  }
  return ptx + "ret; }\n";
}

}  // namespace cudalabs::sim::testing
