#include "machine/instructions/memory_modifiers.h"

#include "machine/access.h"

namespace cudalabs::sim {

void take_memory_modifiers(Decoder& decoder, AccessKind kind) {
  Op& op = decoder.op;
  MemoryDetails& memory = op.memory;
  memory.kind = kind;
  memory.space = decoder.take_space().value_or(Space::Generic);
  memory.is_volatile = decoder.take("volatile");
  const bool does_both = decoder.take("acq_rel");
  memory.releases = decoder.take("release") || does_both;
  memory.acquires = decoder.take("acquire") || does_both;
  memory.is_atomic =
      decoder.take("relaxed") || memory.acquires || memory.releases || kind == AccessKind::Atomic;
  memory.block_scope = decoder.take("cta");
  memory.system_scope = decoder.take("sys");
  decoder.take("gpu");
  decoder.take("weak");
  memory.skips_l1 = decoder.take_one_of({"cg", "cv"}) || memory.is_volatile || memory.is_atomic;

  // Caches are not modelled.
  decoder.take("nc");
  decoder.take_one_of({"ca", "cs", "lu", "wb", "wt"});
  decoder.ignore_starting_with("L1::");
  decoder.ignore_starting_with("L2::");

  op.run = access_memory;
  op.dataflow = Dataflow::Memory;
  op.cost = kind == AccessKind::Atomic ? 150 : 20;
}

}  // namespace cudalabs::sim
