#include "grader/exercise_array.h"

#include <bit>
#include <iomanip>
#include <utility>

#include "grader/compare_elements.h"
#include "grader/compare_matrices.h"

namespace grading::practice {
namespace {

constexpr double kTolerance = 1e-5;

// As an integer too, it is far from any result.
std::int32_t blank_word() { return std::bit_cast<std::int32_t>(blank_floats(1).front()); }

std::string name_value(float value) { return concat(std::setprecision(4), value); }

}  // namespace

Array::Array(std::size_t number, DrawnArray drawn, std::vector<float> start,
             std::vector<float> expected)
    : number_(number),
      drawn_(std::move(drawn)),
      start_(std::move(start)),
      expected_(std::move(expected)) {}

float Array::or_zero(int row, int column) const {
  return drawn_.shape.has(row, column) ? (*this)(row, column) : 0;
}

void* Array::upload(bool as_floats) {
  if (on_device_) return on_device_->data();
  holds_floats_ = as_floats;
  std::vector<std::int32_t> words(drawn_.shape.size(), blank_word());
  for (std::size_t i = 0; i < start_.size(); ++i) {
    words.at(i) =
        as_floats ? std::bit_cast<std::int32_t>(start_[i]) : static_cast<std::int32_t>(start_[i]);
  }
  on_device_.emplace(drawn_.name, words.size(), blank_word());
  course::require(cudaMemcpy(on_device_->data(), words.data(), words.size() * sizeof(std::int32_t),
                             cudaMemcpyHostToDevice));
  return on_device_->data();
}

bool Array::is_at(std::uint64_t address) const {
  return on_device_ && reinterpret_cast<std::uint64_t>(on_device_->data()) == address;
}

std::optional<ElementTable> Array::check_result() {
  if (!on_device_) return std::nullopt;
  for (const std::int32_t word : on_device_->download()) {
    const bool is_float = holds_floats_ || word == blank_word();
    result_.push_back(is_float ? std::bit_cast<float>(word) : static_cast<float>(word));
  }
  if (expected_.empty()) return std::nullopt;

  ElementTable table = {"The values in " + drawn_.name, drawn_.shape};
  for (int i = 0; i < drawn_.shape.size(); ++i) {
    if (!is_unwritten(result_[i])) table.yours[i] = name_value(result_[i]);
    table.should[i] = name_value(expected_[i]);
    if (!is_near(result_[i], expected_[i], kTolerance)) table.differences.insert(i);
  }
  if (table.differences.empty()) return std::nullopt;
  const auto [rows, columns] = drawn_.shape;
  fail(rows == 1 ? describe_differences(drawn_.name, result_, expected_, kTolerance)
                 : describe_matrix_differences(drawn_.name, result_, expected_, rows, columns,
                                               {.relative = kTolerance}));
  return table;
}

}  // namespace grading::practice
