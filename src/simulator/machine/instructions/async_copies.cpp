// Copies from global to shared memory that run beside the thread (cp.async). Here the data moves at
// once, and checks/async_copy_check.h reports a program that relies on that.
#include <array>

#include "machine/instructions/memory_barriers.h"
#include "machine/observer.h"

namespace cudalabs::sim {
namespace {

using ptx::Operand;

// Registers for `bytes` bytes, and the type with which to move them.
std::pair<Operand, std::string> staging_for(Lowering& code, std::uint64_t bytes) {
  std::vector<Operand> words(bytes / 4);
  std::ranges::generate(words, [&] { return code.temporary(Type::B32); });
  return {Lowering::vector(words),
          bytes == 4 ? "b32" : "v" + std::to_string(words.size()) + ".b32"};
}

Operand plus(Lowering& code, const Operand& address, const Operand& offset) {
  return Lowering::at(code.compute(Type::U64, "add.u64", {address, offset}));
}

// Copies `length` bytes, which may be none.
void copy_bytes(Lowering& code, const Operand& to, const Operand& from, const Operand& length) {
  const Operand byte = code.temporary(Type::B32);
  code.loop(length, 1, [&](const Operand& offset, const Operand& is_due) {
    code.emit_if(is_due, "ld.global.u8", {byte, plus(code, from, offset)});
    code.emit_if(is_due, "st.shared.u8", {plus(code, to, offset), byte}).memory.is_async = true;
  });
}

// A fourth operand says how much of the source to read, or to read none. Zeros fill the rest.
void decode_small_copy(Decoder& decoder, Lowering& code) {
  const bool has_policy = decoder.take("L2::cache_hint");
  decoder.ignore_starting_with("L2::");
  const std::uint64_t bytes = decoder.operand(2).value;
  if (decoder.take_space() != Space::Shared || decoder.take_space() != Space::Global ||
      (bytes != 4 && bytes != 8 && bytes != 16)) {
    decoder.unsupported();
  }
  const auto [words, type] = staging_for(code, bytes);
  const Operand& to = decoder.operand(0);
  const Operand& from = decoder.operand(1);
  const Operand& limit = decoder.operand(decoder.operand_count() > (has_policy ? 4 : 3) ? 3 : 2);
  if (limit.form == Operand::Form::Integer && limit.value == bytes) {
    code.emit("ld.global." + type, {words, from});
    code.emit("st.shared." + type, {to, words}).memory.is_async = true;
    return;
  }

  const std::optional<Register> given = decoder.builder().find_register(limit.name);
  const bool is_predicate = given && given->lane_bytes == 0;
  const Operand is_whole = is_predicate
                               ? code.test("not.pred", {limit})
                               : code.test("setp.ge.u32", {limit, Lowering::number(bytes)});
  for (const Operand& word : words.elements) {
    code.emit("mov.b32", {word, Lowering::number(0)});
  }
  code.emit_if(is_whole, "ld.global." + type, {words, from});
  code.emit("st.shared." + type, {to, words}).memory.is_async = true;
  if (is_predicate) return;
  copy_bytes(code, code.address_in(to), code.address_in(from),
             code.compute(Type::U32, "selp.u32", {Lowering::number(0), limit, is_whole}));
}

// cuda::memcpy_async uses this on compute capability 9.0. The forms with .tensor are TMA.
void decode_bulk_copy(Decoder& decoder, Lowering& code) {
  if (decoder.take_one_of({"commit_group", "wait_group", "prefetch"})) {
    // Copies out of shared memory are not followed.
    decoder.take_one_of({"read", "L2"});
    decoder.take_space();
    return;
  }
  const bool to_shared = decoder.take_space() == Space::Shared;
  if (decoder.take_space() != (to_shared ? Space::Global : Space::Shared)) decoder.unsupported();
  decoder.require_one_of({"mbarrier::complete_tx::bytes", "bulk_group"});
  decoder.take("L2::cache_hint");
  const Operand to = code.address_in(decoder.operand(0));
  const Operand from = code.address_in(decoder.operand(1));
  const Operand words = staging_for(code, 16).first;
  code.loop(decoder.operand(2), 16, [&](const Operand& offset, const Operand& is_due) {
    code.emit_if(is_due, to_shared ? "ld.global.v4.b32" : "ld.shared.v4.b32",
                 {words, plus(code, from, offset)});
    code.emit_if(is_due, to_shared ? "st.shared.v4.b32" : "st.global.v4.b32",
                 {plus(code, to, offset), words})
        .memory.is_async = to_shared;
  });
  if (to_shared) emit_copy_completion(code, decoder.operand(3), 0, decoder.operand(2));
}

void emit_step(Lowering& code, AsyncStep step, std::uint64_t count = 0) {
  code.emit({.run = announce_async_step,
             .mode = static_cast<std::uint32_t>(step),
             .target = static_cast<std::uint32_t>(count)},
            {}, {});
}

void decode_copy(Decoder& decoder) {
  Lowering code(decoder);
  if (!decoder.take("async")) decoder.unsupported();
  if (decoder.take("bulk")) {
    decode_bulk_copy(decoder, code);
  } else if (decoder.take_one_of({"ca", "cg"})) {
    decode_small_copy(decoder, code);
  } else if (decoder.take("commit_group")) {
    emit_step(code, AsyncStep::Commit);
  } else if (decoder.take("wait_group")) {
    emit_step(code, AsyncStep::Wait, decoder.operand(0).value);
  } else if (decoder.take("wait_all")) {
    emit_step(code, AsyncStep::Commit);
    emit_step(code, AsyncStep::Wait);
  } else if (decoder.take("mbarrier") && decoder.take("arrive")) {
    decoder.take_space();
    decoder.take("b64");
    emit_copy_completion(code, decoder.operand(0), decoder.take("noinc") ? 1 : 0,
                         Lowering::number(0));
  } else {
    decoder.unsupported();
  }
}

constexpr auto kAsyncOpcodes = std::to_array<Opcode>({
    {"cp", decode_copy},
    {"mbarrier", decode_memory_barrier},
});

}  // namespace

std::span<const Opcode> async_opcodes() { return kAsyncOpcodes; }

}  // namespace cudalabs::sim
