// From a dense matrix to a sparse one, and back.
#include <memory>

#include "libraries/cusparse/storage.h"

namespace cudalabs::sim {
namespace {

struct Conversion {
  Call& call;
  cudaStream_t stream;
  SparseDescriptor& sparse;
  const DenseDescriptor& dense;
};

int conversion_call(const char* name, Handle handle, Handle sparse, Handle dense,
                    const std::function<void(const Conversion&)>& body) {
  return sparse_call(name, handle, [&](Call& call, const LibraryContext& context) {
    const Conversion both = {
        call, context.stream,
        SparseDescriptors::find(call, sparse, "the sparse matrix's descriptor"),
        DenseDescriptors::find(call, dense, "the dense matrix's descriptor")};
    call.require(both.sparse.rows == both.dense.rows && both.sparse.columns == both.dense.columns,
                 "the two matrices have different sizes");
    if (both.sparse.type != both.dense.type)
      call.refuse(kSparseNotSupported, "the two matrices have different types");
    body(both);
  });
}

// The host waits, since it needs the count in order to allocate the sparse matrix's arrays.
void count_elements(const Conversion& both) {
  const SparseStorage sparse(both.call, both.sparse);
  const DenseStorage dense(both.call, "the dense matrix", both.dense);
  const auto count = std::make_shared<Index>();
  const bool has_offsets = both.sparse.major.start != nullptr;
  const auto analyse = [=](Job& job) {
    const std::vector<SparseElement> elements = sparse.elements_of(dense.load(job));
    if (has_offsets) sparse.store_offsets(job, elements);
    *count = std::ssize(elements);
  };
  both.call.queue(both.stream, analyse, Call::Host::Waits);
  both.sparse.count = *count;
}

void compress(const Conversion& both) {
  const SparseStorage sparse(both.call, both.sparse);
  const DenseStorage dense(both.call, "the dense matrix", both.dense);
  both.call.queue(both.stream, [=](Job& job) {
    const std::vector<SparseElement> elements = sparse.elements_of(dense.load(job));
    sparse.store_offsets(job, elements);
    sparse.store_elements(job, elements);
  });
}

void expand(const Conversion& both) {
  const SparseStorage sparse(both.call, both.sparse);
  const DenseStorage dense(both.call, "the dense matrix", both.dense);
  both.call.queue(both.stream, [=](Job& job) {
    Dense values = dense.load_output(job, 0);
    for (const auto& [row, column, value] : sparse.load(job)) {
      values.set(row, column, value);
    }
    dense.store(job, values);
  });
}

}  // namespace

extern "C" {

int cusparseDenseToSparse_bufferSize(Handle handle, Handle dense, Handle sparse, int /*algorithm*/,
                                     std::size_t* bytes) {
  return conversion_call(__func__, handle, sparse, dense, [&](const Conversion& both) {
    both.call.give(bytes, kSparseWorkspaceBytes);
  });
}

int cusparseDenseToSparse_analysis(Handle handle, Handle dense, Handle sparse, int /*algorithm*/,
                                   void* /*buffer*/) {
  return conversion_call(__func__, handle, sparse, dense, count_elements);
}

int cusparseDenseToSparse_convert(Handle handle, Handle dense, Handle sparse, int /*algorithm*/,
                                  void* /*buffer*/) {
  return conversion_call(__func__, handle, sparse, dense, compress);
}

int cusparseSparseToDense_bufferSize(Handle handle, Handle sparse, Handle dense, int /*algorithm*/,
                                     std::size_t* bytes) {
  return conversion_call(__func__, handle, sparse, dense, [&](const Conversion& both) {
    both.call.give(bytes, kSparseWorkspaceBytes);
  });
}

int cusparseSparseToDense(Handle handle, Handle sparse, Handle dense, int /*algorithm*/,
                          void* /*buffer*/) {
  return conversion_call(__func__, handle, sparse, dense, expand);
}

}  // extern "C"

}  // namespace cudalabs::sim
