// The lesson's example: what a bakery needs for its orders, and what it has left.

#include <cublas_v2.h>
#include <cusparse.h>

#include <cstdio>
#include <vector>

#include "../support/cublas_handle.h"
#include "../support/demonstration.h"
#include "../support/device_array.h"
#include "cusparse_objects.h"

using course::DeviceArray;
using course::require;

constexpr int kProducts = 4;
constexpr int kIngredients = 3;
constexpr int kDays = 2;
constexpr int kToppings = 3;

void show_needs() {
  const DeviceArray<float> recipes(std::vector<float>{5, 0, 0,    // bread
                                                      1, 1, 0,    // bun
                                                      3, 2, 4,    // cake
                                                      2, 1, 1});  // biscuit
  const DeviceArray<float> orders(std::vector<float>{10, 20,      // bread
                                                     4, 6,        // bun
                                                     1, 2,        // cake
                                                     3, 5});      // biscuit
  const DeviceArray<float> needs(kDays * kIngredients);

  const course::CublasHandle cublas;
  const float alpha = 1;
  const float beta = 0;
  // cuBLAS must compute transpose(needs) = transpose(recipes) * orders.
  require(cublasSgemm(cublas.get(), CUBLAS_OP_N, CUBLAS_OP_T,  // how to use the two inputs
                      kIngredients, kDays, kProducts,          // m, n, k
                      &alpha, recipes.data(), kIngredients,    // A and lda
                      orders.data(), kDays,                    // B and ldb
                      &beta, needs.data(), kIngredients));     // C and ldc

  const std::vector<float> amounts = needs.download();
  for (int day = 0; day < kDays; ++day) {
    const float* const row = &amounts[day * kIngredients];
    std::printf("day %d needs: flour %.0f, sugar %.0f, butter %.0f\n", day, row[0], row[1], row[2]);
  }
}

void show_stock() {
  const DeviceArray<float> values(std::vector<float>{5, 7, 2, 9, 4});
  const DeviceArray<int> column_indices(std::vector<int>{0, 3, 1, 2, 3});
  const DeviceArray<int> row_offsets(std::vector<int>{0, 2, 2, 5});
  const DeviceArray<float> baked(std::vector<float>{10, 4, 1, 3});
  const DeviceArray<float> stock(std::vector<float>{200, 50, 40});

  cusparseSpMatDescr_t created = nullptr;
  require(cusparseCreateCsr(&created, kToppings, kProducts, static_cast<int>(values.size()),
                            row_offsets.data(), column_indices.data(), values.data(),
                            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                            CUDA_R_32F));
  const course::MatrixDescriptor toppings(created);
  const course::VectorDescriptor x = course::describe_vector(baked.data(), kProducts);
  const course::VectorDescriptor y = course::describe_vector(stock.data(), kToppings);

  const course::CusparseHandle cusparse = course::make_cusparse_handle();
  const float alpha = -1;
  const float beta = 1;
  size_t bytes = 0;
  require(cusparseSpMV_bufferSize(cusparse.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &alpha,
                                  toppings.get(), x.get(), &beta, y.get(), CUDA_R_32F,
                                  CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
  const DeviceArray<char> workspace(bytes);

  require(cusparseSpMV(cusparse.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &alpha, toppings.get(),
                       x.get(), &beta, y.get(), CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT,
                       workspace.data()));

  const std::vector<float> left = stock.download();
  std::printf("left in stock: seeds %.0f, nuts %.0f, icing %.0f\n", left[0], left[1], left[2]);
}

int main() {
  return course::run_demonstration([] {
    show_needs();
    show_stock();
  });
}
