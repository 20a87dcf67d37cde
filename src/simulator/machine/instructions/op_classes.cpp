#include "machine/instructions/op_classes.h"

#include <algorithm>
#include <initializer_list>

namespace cudalabs::sim {
namespace {

bool is_opcode_among(std::string_view opcode, std::initializer_list<std::string_view> opcodes) {
  return std::ranges::find(opcodes, opcode) != opcodes.end();
}

OpClass class_of_conversion(const Op& op) {
  if (op.type == Type::F64 && op.source_type == Type::F32) return OpClass::Widening;
  if (op.type == Type::F32 && op.source_type == Type::F64) return OpClass::Narrowing;
  return ptx::is_float(op.type) || ptx::is_float(op.source_type) ? OpClass::Integer : OpClass::Move;
}

OpClass class_of_float_work(std::string_view opcode) {
  if (is_opcode_among(opcode, {"fma", "mad"})) return OpClass::FloatMultiplyAdd;
  if (is_opcode_among(opcode, {"add", "sub", "mul"})) return OpClass::FloatArithmetic;
  if (opcode == "div") return OpClass::FloatDivision;
  if (is_opcode_among(opcode, {"rcp", "sqrt", "rsqrt", "sin", "cos", "lg2", "ex2", "tanh"}))
    return OpClass::FloatFunction;
  // These become modifiers of another instruction's operand.
  return is_opcode_among(opcode, {"neg", "abs"}) ? OpClass::Move : OpClass::Integer;
}

}  // namespace

OpClass class_of(std::string_view opcode, const Op& op) {
  if (is_opcode_among(opcode, {"mov", "cvta", "ret"})) return OpClass::Move;
  if (is_opcode_among(opcode, {"ld", "st"})) {
    const bool is_operand = op.memory.space == Space::Param || op.memory.space == Space::Const ||
                            op.memory.is_kernel_argument;
    return is_operand ? OpClass::Move : OpClass::Other;
  }
  if (op.unit == Unit::Tensor || op.flow == Flow::Barrier || op.flow == Flow::Collective ||
      is_opcode_among(opcode, {"atom", "red", "cp", "ldmatrix", "wmma", "tex"})) {
    return OpClass::Other;
  }
  if (opcode == "cvt") return class_of_conversion(op);
  return ptx::is_float(op.type) ? class_of_float_work(opcode) : OpClass::Integer;
}

}  // namespace cudalabs::sim
