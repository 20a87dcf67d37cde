// Wrong on purpose: row-major matrices are passed as if cuBLAS read rows.

#include <cublas_v2.h>

#include <cstdio>
#include <vector>

#include "../support/cublas_handle.h"
#include "../support/device_array.h"

int main() {
  const course::DeviceArray<float> a(std::vector<float>{1, 2, 3, 4});
  const course::DeviceArray<float> b(std::vector<float>{0, 1, 1, 0});
  const course::DeviceArray<float> c(4);
  const course::CublasHandle cublas;
  const float alpha = 1;
  const float beta = 0;
  course::require(cublasSgemm(cublas.get(), CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &alpha, a.data(), 2,
                              b.data(), 2, &beta, c.data(), 2));

  const std::vector<float> product = c.download();
  std::printf("%.0f %.0f\n%.0f %.0f\n", product[0], product[1], product[2], product[3]);
}
