#include "libraries/cusparse/descriptors.h"

#include "report/text.h"

namespace cudalabs::sim {
namespace {

constexpr int kIndex32 = 2;  // of cusparseIndexType_t
constexpr int kIndex64 = 3;
constexpr int kColumnOrder = 1;  // of cusparseOrder_t
constexpr int kRowOrder = 2;

// The descriptors of the older API. Programs make them beside a handle, often for no use.
struct OldDescriptor {};

// As the caller gives it.
struct Indices {
  void* start;
  int type;
};

IndexArray index_array(const Call& call, Indices indices) {
  if (indices.type != kIndex32 && indices.type != kIndex64)
    call.refuse(kSparseNotSupported, "indices must have 32 or 64 bits");
  return {indices.start, indices.type == kIndex32 ? CUDA_R_32I : CUDA_R_64I};
}

int create_sparse(const char* name, Handle* result, SparseFormat format, Index rows, Index columns,
                  Index count, Indices major, Indices minor, void* values, int base,
                  cudaDataType type) {
  return library_call(name, kSparseCodes, [&](Call& call) {
    call.require_sizes({{"rows", rows}, {"cols", columns}, {"nnz", count}});
    call.require_choice({"idxBase", base}, 2);
    call.require(
        static_cast<double>(count) <= static_cast<double>(rows) * static_cast<double>(columns),
        "nnz is more than rows times cols");
    SparseDescriptors::create(call, result,
                              {format, rows, columns, count, index_array(call, major),
                               index_array(call, minor), values, type, base});
  });
}

int with_sparse(const char* name, Handle handle,
                const std::function<void(const Call&, SparseDescriptor&)>& body) {
  return library_call(name, kSparseCodes, [&](Call& call) {
    body(call, SparseDescriptors::find(call, handle, "the descriptor"));
  });
}

int set_pointers(const char* name, Handle handle, void* major, void* minor, void* values) {
  return with_sparse(name, handle, [&](const Call&, SparseDescriptor& matrix) {
    matrix.major.start = major;
    matrix.minor.start = minor;
    matrix.values = values;
  });
}

int create_vector(const char* name, Handle* result, Index size, void* values, cudaDataType type) {
  return library_call(name, kSparseCodes, [&](Call& call) {
    call.require_sizes({{"size", size}});
    call.require(values != nullptr || size == 0, "values is a null pointer");
    DenseDescriptors::create(call, result, {size, 1, size, values, type, false, true});
  });
}

int create_matrix(const char* name, Handle* result, Index rows, Index columns, Index step,
                  void* values, cudaDataType type, int order) {
  return library_call(name, kSparseCodes, [&](Call& call) {
    call.require_sizes({{"rows", rows}, {"cols", columns}});
    call.require(order == kRowOrder || order == kColumnOrder, "order is not a cusparseOrder_t");
    const bool by_rows = order == kRowOrder;
    if (const Index length = by_rows ? columns : rows; step < length) {
      call.reject(kSparseCodes.invalid_value, Kind::BadArgument,
                  text("ld is ", step, ", but a ", by_rows ? "row" : "column", " has ",
                       count_of(length, "element")),
                  "The leading dimension is the length of a row with CUSPARSE_ORDER_ROW, and of a "
                  "column with CUSPARSE_ORDER_COL, plus any padding.");
    }
    DenseDescriptors::create(call, result, {rows, columns, step, values, type, by_rows});
  });
}

int with_dense(const char* name, Handle handle,
               const std::function<void(const Call&, DenseDescriptor&)>& body) {
  return library_call(name, kSparseCodes, [&](Call& call) {
    body(call, DenseDescriptors::find(call, handle, "the descriptor"));
  });
}

}  // namespace

// `Const` is empty, or makes the name of the form that takes pointers to constants.
#define DEFINE_CREATORS(Const)                                                                    \
  int cusparseCreate##Const##Csr(Handle* result, Index rows, Index columns, Index count,          \
                                 void* offsets, void* indices, void* values, int offset_type,     \
                                 int index_type, int base, cudaDataType type) {                   \
    return create_sparse(__func__, result, SparseFormat::Csr, rows, columns, count,               \
                         {offsets, offset_type}, {indices, index_type}, values, base, type);      \
  }                                                                                               \
  int cusparseCreate##Const##Csc(Handle* result, Index rows, Index columns, Index count,          \
                                 void* offsets, void* indices, void* values, int offset_type,     \
                                 int index_type, int base, cudaDataType type) {                   \
    return create_sparse(__func__, result, SparseFormat::Csc, rows, columns, count,               \
                         {offsets, offset_type}, {indices, index_type}, values, base, type);      \
  }                                                                                               \
  int cusparseCreate##Const##Coo(Handle* result, Index rows, Index columns, Index count,          \
                                 void* row_indices, void* column_indices, void* values,           \
                                 int index_type, int base, cudaDataType type) {                   \
    return create_sparse(__func__, result, SparseFormat::Coo, rows, columns, count,               \
                         {row_indices, index_type}, {column_indices, index_type}, values, base,   \
                         type);                                                                   \
  }                                                                                               \
  int cusparseCreate##Const##DnVec(Handle* result, Index size, void* values, cudaDataType type) { \
    return create_vector(__func__, result, size, values, type);                                   \
  }                                                                                               \
  int cusparseCreate##Const##DnMat(Handle* result, Index rows, Index columns, Index step,         \
                                   void* values, cudaDataType type, int order) {                  \
    return create_matrix(__func__, result, rows, columns, step, values, type, order);             \
  }

#define DEFINE_ACCESSORS(Name, Descriptor, with)                                                   \
  int cusparseDestroy##Name(Handle handle) {                                                       \
    return library_call(__func__, kSparseCodes, [&](Call& call) {                                  \
      Handles<Descriptor>::destroy(call, handle, "the descriptor");                                \
    });                                                                                            \
  }                                                                                                \
  int cusparse##Name##GetValues(Handle handle, void** values) {                                    \
    return with(__func__, handle,                                                                  \
                [&](const Call& call, Descriptor& found) { call.give(values, found.values); });    \
  }                                                                                                \
  int cusparse##Name##SetValues(Handle handle, void* values) {                                     \
    return with(__func__, handle, [&](const Call&, Descriptor& found) { found.values = values; }); \
  }

extern "C" {

DEFINE_CREATORS()
DEFINE_CREATORS(Const)
DEFINE_ACCESSORS(SpMat, SparseDescriptor, with_sparse)
DEFINE_ACCESSORS(DnVec, DenseDescriptor, with_dense)
DEFINE_ACCESSORS(DnMat, DenseDescriptor, with_dense)

int cusparseCsrSetPointers(Handle handle, void* offsets, void* indices, void* values) {
  return set_pointers(__func__, handle, offsets, indices, values);
}

int cusparseCscSetPointers(Handle handle, void* offsets, void* indices, void* values) {
  return set_pointers(__func__, handle, offsets, indices, values);
}

int cusparseCooSetPointers(Handle handle, void* rows, void* columns, void* values) {
  return set_pointers(__func__, handle, rows, columns, values);
}

int cusparseSpMatGetSize(Handle handle, Index* rows, Index* columns, Index* count) {
  return with_sparse(__func__, handle, [&](const Call& call, SparseDescriptor& matrix) {
    call.give(rows, matrix.rows);
    call.give(columns, matrix.columns);
    call.give(count, matrix.count);
  });
}

int cusparseSpMatGetFormat(Handle handle, int* format) {
  return with_sparse(__func__, handle, [&](const Call& call, SparseDescriptor& matrix) {
    call.give(format, matrix.format);
  });
}

int cusparseCreateMatDescr(Handle* result) {
  return library_call(__func__, kSparseCodes,
                      [&](Call& call) { Handles<OldDescriptor>::create(call, result, {}); });
}

int cusparseDestroyMatDescr(Handle handle) {
  return library_call(__func__, kSparseCodes,
                      [&](Call& call) { Handles<OldDescriptor>::destroy(call, handle); });
}

int cusparseSetMatType(Handle /*handle*/, int /*type*/) { return 0; }
int cusparseSetMatIndexBase(Handle /*handle*/, int /*base*/) { return 0; }

}  // extern "C"

}  // namespace cudalabs::sim
