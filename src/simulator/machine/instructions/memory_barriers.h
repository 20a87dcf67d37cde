// The barriers in shared memory (mbarrier) behind cuda::barrier and cuda::pipeline.
#pragma once

#include "machine/instructions/lowering.h"

namespace cudalabs::sim {

// Has the barrier at `address` wait for the thread's asynchronous copies. They count as `arrivals`
// arrivals, and as `bytes` of the bytes that it expects.
void emit_copy_completion(Lowering& code, const ptx::Operand& address, int arrivals,
                          const ptx::Operand& bytes);

// The handler that announces the AsyncStep in Op::mode, with the count in Op::target.
void announce_async_step(const Op& op, Step& step);

void decode_memory_barrier(Decoder& decoder);

}  // namespace cudalabs::sim
