// Shows two small products. On a GPU it then times your dense product, and finds how sparse a
// matrix must be for cuSPARSE to beat cuBLAS: scripts/lab run 16

#include <cstdio>
#include <random>
#include <stdexcept>
#include <vector>

#include "../support/demonstration.h"
#include "../support/timing.h"
#include "linear_algebra.h"

using namespace course;

namespace {

/// A matrix in which about `density` of the elements are 1, and the rest 0.
std::vector<float> random_matrix(int rows, int columns, double density) {
  std::minstd_rand random;
  const double threshold = density * std::minstd_rand::max();
  std::vector<float> matrix(static_cast<std::size_t>(rows) * columns);
  for (float& element : matrix) {
    element = static_cast<double>(random()) < threshold ? 1.0F : 0.0F;
  }
  return matrix;
}

/// cuBLAS's product of a square matrix and a vector, for comparison.
void multiply_dense(cublasHandle_t cublas, const float* a, const float* x, float* y, int n) {
  const float one = 1;
  const float zero = 0;
  // y = one * transpose(a) * x + zero * y, where cuBLAS sees the row-major a as its transpose.
  require(cublasSgemv(cublas, CUBLAS_OP_T, n, n, &one, a, n, x, 1, &zero, y, 1));
}

void print_values(const char* name, const std::vector<float>& values) {
  std::printf("%s =", name);
  for (const float value : values) {
    std::printf(" %g", value);
  }
  std::puts("");
}

void show_small_products(cublasHandle_t cublas, cusparseHandle_t cusparse) {
  const DeviceArray a(std::vector<float>{1, 2, 3, 4, 5, 6});
  const DeviceArray c(std::vector<float>(4));
  multiply(cublas, a.data(), a.data(), c.data(), 2, 2, 3);
  print_values("[1 2 3; 4 5 6] * [1 2; 3 4; 5 6]", c.download());
  if (c.download() != std::vector<float>{22, 28, 49, 64}) {
    throw std::runtime_error("multiply is not right yet. `scripts/lab check 16` says why.");
  }

  const DeviceCsrMatrix sparse(compress({0, 5, 0, 7, 0, 1}, 2, 3));
  const DeviceArray y(std::vector<float>(2));
  multiply_sparse(cusparse, sparse, a.data(), y.data());
  print_values("[0 5 0; 7 0 1] * [1; 2; 3]", y.download());
}

void time_dense_products(cublasHandle_t cublas) {
  std::printf("\nDense products on %s\n%8s %14s %10s\n", gpu_name().c_str(), "size", "microseconds",
              "TFLOP/s");
  for (const int n : {64, 256, 1024, 4096}) {
    const DeviceArray square(random_matrix(n, n, 0.5));
    const DeviceArray<float> product(square.size());
    const double time = median_time(gpu_microseconds, [&] {
      multiply(cublas, square.data(), square.data(), product.data(), n, n, n);
    });
    std::printf("%8d %14.1f %10.2f\n", n, time, 2.0 * n * n * n / time / 1e6);
  }
}

void compare_sparse_with_dense(cublasHandle_t cublas, cusparseHandle_t cusparse) {
  constexpr int kSize = 8192;
  const DeviceArray x(random_matrix(kSize, 1, 0.5));
  const DeviceArray dense_y(std::vector<float>(kSize, 0.0F));
  const DeviceArray sparse_y(std::vector<float>(kSize, 0.0F));

  std::printf("\nA %d x %d matrix times a vector, in microseconds\n", kSize, kSize);
  std::printf("%10s %10s %10s\n", "not zero", "cuBLAS", "cuSPARSE");
  for (const double density : {0.001, 0.01, 0.1, 0.5}) {
    const std::vector<float> matrix = random_matrix(kSize, kSize, density);
    const DeviceArray dense(matrix);
    const DeviceCsrMatrix sparse(compress(matrix, kSize, kSize));
    const double dense_time = median_time(gpu_microseconds, [&] {
      multiply_dense(cublas, dense.data(), x.data(), dense_y.data(), kSize);
    });
    const double sparse_time = median_time(
        gpu_microseconds, [&] { multiply_sparse(cusparse, sparse, x.data(), sparse_y.data()); });
    // The sums are of whole numbers, so the order of adding cannot change them.
    if (sparse_y.download() != dense_y.download()) {
      throw std::runtime_error("The sparse product is wrong. `scripts/lab check 16` says why.");
    }
    std::printf("%9.1f%% %10.1f %10.1f\n", 100 * density, dense_time, sparse_time);
  }
}

void demonstrate() {
  const CublasHandle cublas;
  const CusparseHandle cusparse = make_cusparse_handle();
  show_small_products(cublas.get(), cusparse.get());
  if (is_simulated()) {
    std::puts("The simulator's speed says nothing about a GPU's; the lesson has a GPU's times.");
    return;
  }
  time_dense_products(cublas.get());
  compare_sparse_with_dense(cublas.get(), cusparse.get());
}

}  // namespace

int main() { return run_demonstration(demonstrate); }
