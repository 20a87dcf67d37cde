// Reads and writes the matrices that cuSPARSE's descriptors describe.
#pragma once

#include "libraries/cusparse/descriptors.h"

namespace cudalabs::sim {

struct SparseElement {
  Index row;
  Index column;
  Number value;
};

class SparseStorage {
 public:
  SparseStorage(Call& call, const SparseDescriptor& descriptor);

  // Abandons the job if an offset or an index is out of range.
  std::vector<SparseElement> load(Job& job) const;

  // The elements that are not 0, in the order of this format.
  [[nodiscard]] std::vector<SparseElement> elements_of(const Dense& dense) const;

  // The first does nothing for COO, which has no offsets.
  void store_offsets(Job& job, const std::vector<SparseElement>& elements) const;
  void store_elements(Job& job, const std::vector<SparseElement>& elements) const;

 private:
  std::vector<Index> load_indices(Job& job, const Operand& array, Index limit) const;
  std::vector<Index> expand_offsets(Job& job) const;

  SparseDescriptor descriptor_;
  bool is_by_columns_;
  Operand major_;
  Operand minor_;
  Operand values_;
};

class DenseStorage {
 public:
  DenseStorage(Call& call, const char* name, const DenseDescriptor& descriptor);

  Dense load(Job& job, Operation operation = Operation::AsStored) const;
  Dense load_output(Job& job, Number beta) const;
  void store(Job& job, const Dense& values) const;

 private:
  bool is_row_major_;
  Operand operand_;  // of the transpose, if the matrix is row-major
};

}  // namespace cudalabs::sim
