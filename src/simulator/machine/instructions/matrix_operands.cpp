#include "machine/instructions/matrix_operands.h"

namespace cudalabs::sim {
namespace {

constexpr auto kMatrixElements = std::to_array<MatrixElement>({
    {"f16", 16, MatrixElement::Kind::Float, Type::F16},
    {"bf16", 16, MatrixElement::Kind::Float, Type::BF16},
    {"tf32", 32, MatrixElement::Kind::Float, Type::TF32},
    {"f32", 32, MatrixElement::Kind::Float, Type::F32},
    {"f64", 64, MatrixElement::Kind::Float, Type::F64},
    {"e4m3", 8, MatrixElement::Kind::Float, Type::E4M3x2},
    {"e5m2", 8, MatrixElement::Kind::Float, Type::E5M2x2},
    {"s32", 32, MatrixElement::Kind::Signed},
    {"s8", 8, MatrixElement::Kind::Signed},
    {"s4", 4, MatrixElement::Kind::Signed},
    {"u8", 8, MatrixElement::Kind::Unsigned},
    {"u4", 4, MatrixElement::Kind::Unsigned},
    {"b1", 1, MatrixElement::Kind::Unsigned},
});

Fragment factor(const MatrixElement& element, int lines, int depth, bool is_left) {
  Fragment fragment = {element, lines, depth, 0, is_left ? std::min(lines, 16) : 8};
  fragment.run = fragment.elements_in_register();
  return fragment;
}

}  // namespace

Fragment MatrixShape::a(const MatrixElement& element) const {
  return factor(element, m, k, !is_swapped());
}

Fragment MatrixShape::b(const MatrixElement& element) const {
  return factor(element, n, k, is_swapped());
}

Fragment MatrixShape::sums(const MatrixElement& element) const {
  const int lines = is_swapped() ? n : m;
  return {element, lines, is_swapped() ? m : n, 2, std::min(lines, 16)};
}

MatrixShape take_matrix_shape(Decoder& decoder) {
  decoder.take("sync");
  decoder.take("aligned");
  for (const auto& [m, n] : {std::pair{8, 8}, {16, 8}, {16, 16}, {32, 8}, {8, 32}}) {
    for (int k = 4; k <= (m * n > 128 ? 16 : 256); k *= 2) {
      const std::string name =
          "m" + std::to_string(m) + "n" + std::to_string(n) + "k" + std::to_string(k);
      if (decoder.take(name)) return {m, n, k};
    }
  }
  decoder.unsupported();
}

std::vector<MatrixElement> take_matrix_elements(Decoder& decoder) {
  std::vector<MatrixElement> elements;
  for (const std::string& modifier : decoder.all_modifiers()) {
    const auto found = std::ranges::find(kMatrixElements, modifier, &MatrixElement::name);
    if (found != kMatrixElements.end() && decoder.take(modifier)) elements.push_back(*found);
  }
  if (elements.empty()) decoder.unsupported();
  return elements;
}

std::vector<ptx::Operand> elements_of(const ptx::Operand& operand) {
  return operand.form == ptx::Operand::Form::Vector ? operand.elements : std::vector{operand};
}

}  // namespace cudalabs::sim
