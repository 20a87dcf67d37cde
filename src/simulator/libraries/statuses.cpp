// The words that cuBLAS and cuSPARSE have for their statuses.
#include <algorithm>
#include <array>
#include <span>

namespace {

struct StatusWords {
  int number;
  const char* name;
  const char* description;
};

// The last of each table is for any other number.
constexpr auto kBlasStatuses = std::to_array<StatusWords>({
    {0, "CUBLAS_STATUS_SUCCESS", "success"},
    {1, "CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"},
    {3, "CUBLAS_STATUS_ALLOC_FAILED", "the resource allocation failed"},
    {7, "CUBLAS_STATUS_INVALID_VALUE",
     "an unsupported value or parameter was passed to the function"},
    {8, "CUBLAS_STATUS_ARCH_MISMATCH",
     "the function requires an architectural feature absent from the device"},
    {11, "CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory space failed"},
    {13, "CUBLAS_STATUS_EXECUTION_FAILED", "the function failed to launch on the GPU"},
    {14, "CUBLAS_STATUS_INTERNAL_ERROR", "an internal operation failed"},
    {15, "CUBLAS_STATUS_NOT_SUPPORTED", "the requested functionality is not supported"},
    {16, "CUBLAS_STATUS_LICENSE_ERROR", "the license check failed"},
    {-1, "unrecognized status", "unrecognized status"},
});

constexpr auto kSparseStatuses = std::to_array<StatusWords>({
    {0, "CUSPARSE_STATUS_SUCCESS", "success"},
    {1, "CUSPARSE_STATUS_NOT_INITIALIZED", "initialization error"},
    {2, "CUSPARSE_STATUS_ALLOC_FAILED", "out of memory"},
    {3, "CUSPARSE_STATUS_INVALID_VALUE", "invalid value"},
    {4, "CUSPARSE_STATUS_ARCH_MISMATCH", "architecture mismatch"},
    {5, "CUSPARSE_STATUS_MAPPING_ERROR", "texture memory mapping error"},
    {6, "CUSPARSE_STATUS_EXECUTION_FAILED", "kernel launch failure"},
    {7, "CUSPARSE_STATUS_INTERNAL_ERROR", "internal error"},
    {8, "CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED", "matrix type not supported"},
    {9, "CUSPARSE_STATUS_ZERO_PIVOT", "zero pivot"},
    {10, "CUSPARSE_STATUS_NOT_SUPPORTED", "operation not supported"},
    {11, "CUSPARSE_STATUS_INSUFFICIENT_RESOURCES", "insufficient resources"},
    {-1, "unrecognized error code", "unrecognized error code"},
});

const StatusWords& words_for(std::span<const StatusWords> table, int status) {
  return *std::ranges::find(table.begin(), table.end() - 1, status, &StatusWords::number);
}

}  // namespace

extern "C" {
const char* cublasGetStatusName(int status) { return words_for(kBlasStatuses, status).name; }
const char* cublasGetStatusString(int status) {
  return words_for(kBlasStatuses, status).description;
}
const char* cusparseGetErrorName(int status) { return words_for(kSparseStatuses, status).name; }
const char* cusparseGetErrorString(int status) {
  return words_for(kSparseStatuses, status).description;
}
}
