#include "libraries/cusparse/storage.h"

#include "report/text.h"

namespace cudalabs::sim {
namespace {

constexpr const char* kOffsetAdvice =
    "There is one offset more than there are rows (for CSC, columns). They start at the index "
    "base, "
    "never fall, and end at nnz plus the base.";

}  // namespace

SparseStorage::SparseStorage(Call& call, const SparseDescriptor& descriptor)
    : descriptor_(descriptor),
      is_by_columns_(descriptor.format == SparseFormat::Csc),
      minor_(call.array(is_by_columns_ ? "the array of row indices" : "the array of column indices",
                        descriptor.minor.start, descriptor.minor.type, descriptor.count)),
      values_(
          call.array("the array of values", descriptor.values, descriptor.type, descriptor.count)) {
  const auto& [start, type] = descriptor.major;
  if (descriptor.format == SparseFormat::Coo) {
    major_ = call.array("the array of row indices", start, type, descriptor.count);
    return;
  }
  major_ = call.array("the array of offsets", start, type,
                      (is_by_columns_ ? descriptor.columns : descriptor.rows) + 1);
  major_.size_advice = kOffsetAdvice;
}

std::vector<Index> SparseStorage::load_indices(Job& job, const Operand& array, Index limit) const {
  const Dense stored = job.load(array);
  std::vector<Index> indices(stored.size());
  for (Index i = 0; i < stored.size(); ++i) {
    const double index = stored.at(i).real() - descriptor_.base;
    if (index < 0 || index >= static_cast<double>(limit)) {
      job.abandon(
          Kind::OutOfBounds,
          text("finds ", std::llround(stored.at(i).real()), " in element ", i, " of ", array.name,
               ", which may hold ", descriptor_.base, " to ", limit - 1 + descriptor_.base),
          nullptr,
          "Check the index base, the type of the indices, and the order of the arrays and "
          "sizes in the descriptor.");
    }
    indices[i] = static_cast<Index>(index);
  }
  return indices;
}

// The row, or for CSC the column, of each element.
std::vector<Index> SparseStorage::expand_offsets(Job& job) const {
  const std::vector<Index> offsets = load_indices(job, major_, descriptor_.count + 1);
  if (offsets.front() != 0 || offsets.back() != descriptor_.count ||
      !std::ranges::is_sorted(offsets)) {
    job.abandon(Kind::BadArgument,
                text("needs offsets that rise from ", descriptor_.base, " to ",
                     descriptor_.count + descriptor_.base, ", and these do not"),
                nullptr, kOffsetAdvice);
  }
  std::vector<Index> lines;
  for (std::size_t line = 0; line + 1 < offsets.size(); ++line) {
    lines.resize(offsets[line + 1], static_cast<Index>(line));
  }
  return lines;
}

std::vector<SparseElement> SparseStorage::load(Job& job) const {
  if (descriptor_.count == 0) return {};
  const Dense values = job.load(values_);
  std::vector<Index> rows = descriptor_.format == SparseFormat::Coo
                                ? load_indices(job, major_, descriptor_.rows)
                                : expand_offsets(job);
  std::vector<Index> columns =
      load_indices(job, minor_, is_by_columns_ ? descriptor_.rows : descriptor_.columns);
  if (is_by_columns_) rows.swap(columns);

  std::vector<SparseElement> elements(descriptor_.count);
  for (Index i = 0; i < descriptor_.count; ++i) {
    elements[i] = {rows[i], columns[i], values.at(i)};
  }
  return elements;
}

std::vector<SparseElement> SparseStorage::elements_of(const Dense& dense) const {
  std::vector<SparseElement> elements;
  for (Index i = 0; i < dense.size(); ++i) {
    const Index row = is_by_columns_ ? i % dense.rows() : i / dense.columns();
    const Index column = is_by_columns_ ? i / dense.rows() : i % dense.columns();
    if (dense.at(row, column) != 0.0) elements.push_back({row, column, dense.at(row, column)});
  }
  return elements;
}

void SparseStorage::store_offsets(Job& job, const std::vector<SparseElement>& elements) const {
  if (descriptor_.format == SparseFormat::Coo) return;
  Dense offsets(major_.rows, 1, false);
  offsets.set(0, 0, descriptor_.base);
  for (const SparseElement& element : elements) {
    offsets.add((is_by_columns_ ? element.column : element.row) + 1, 0, 1);
  }
  for (Index i = 1; i < offsets.size(); ++i) {
    offsets.add(i, 0, offsets.at(i - 1));
  }
  job.store(major_, offsets);
}

void SparseStorage::store_elements(Job& job, const std::vector<SparseElement>& elements) const {
  const Index count = descriptor_.count;
  if (std::ssize(elements) != count) {
    job.abandon(Kind::BadArgument,
                text("finds ", elements.size(), " elements that are not 0, but nnz is ", count),
                nullptr,
                "Call cusparseDenseToSparse_analysis first, and then leave the matrix as it is.");
  }
  Dense rows(count, 1, false);
  Dense columns(count, 1, false);
  Dense values(count, 1, values_.type->is_complex);
  for (Index i = 0; i < count; ++i) {
    rows.set(i, 0, static_cast<double>(elements[i].row + descriptor_.base));
    columns.set(i, 0, static_cast<double>(elements[i].column + descriptor_.base));
    values.set(i, 0, elements[i].value);
  }
  if (descriptor_.format == SparseFormat::Coo) job.store(major_, rows);
  job.store(minor_, is_by_columns_ ? rows : columns);
  job.store(values_, values);
}

DenseStorage::DenseStorage(Call& call, const char* name, const DenseDescriptor& descriptor)
    : is_row_major_(descriptor.is_row_major),
      operand_(call.array(name, descriptor.values, descriptor.type, descriptor.rows)) {
  if (descriptor.is_vector) return;
  operand_.columns = descriptor.columns;
  operand_.column_step = descriptor.leading_dimension;
  if (is_row_major_) std::swap(operand_.rows, operand_.columns);
  operand_.layout = text("a ", descriptor.rows, " x ", descriptor.columns,
                         " matrix with ld = ", descriptor.leading_dimension);
  operand_.size_advice =
      text("The leading dimension is the distance from one ", is_row_major_ ? "row" : "column",
           " to the next: ", operand_.rows, " here, unless there is padding.");
}

Dense DenseStorage::load(Job& job, Operation operation) const {
  const bool transposes = (operation != Operation::AsStored) != is_row_major_;
  Dense values = job.load(operand_, transposes ? Operation::Transpose : Operation::AsStored);
  if (operation == Operation::ConjugateTranspose) values.conjugate();
  return values;
}

Dense DenseStorage::load_output(Job& job, Number beta) const {
  Dense values = job.load_output(beta, operand_);
  return is_row_major_ ? values.transposed() : std::move(values);
}

void DenseStorage::store(Job& job, const Dense& values) const {
  job.store(operand_, is_row_major_ ? values.transposed() : values);
}

}  // namespace cudalabs::sim
