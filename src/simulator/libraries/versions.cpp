// The simulated libraries give the version of the simulated runtime, each in its own encoding.
#include "libraries/cublas/blas_call.h"

namespace cudalabs::sim {
namespace {

int version_part(int part) {
  const int version = Runtime::get().machine.runtime_version;
  if (part == MAJOR_VERSION) return version / 1000;
  return part == MINOR_VERSION ? version % 1000 / 10 : 0;
}

int give_number(const char* name, int* result, int number) {
  return library_call(name, kBlasCodes, [&](Call& call) { call.give(result, number); });
}

int give_version(const char* name, int* version, int major_place) {
  return give_number(name, version,
                     version_part(MAJOR_VERSION) * major_place + version_part(MINOR_VERSION) * 100);
}

}  // namespace

extern "C" {

int cublasGetVersion_v2(Handle /*handle*/, int* version) {
  return give_version(__func__, version, 10000);
}
int cusparseGetVersion(Handle /*handle*/, int* version) {
  return give_version(__func__, version, 1000);
}
int cufftGetVersion(int* version) { return give_version(__func__, version, 1000); }
int curandGetVersion(int* version) { return give_version(__func__, version, 1000); }

int cublasGetProperty(int part, int* value) {
  return give_number(__func__, value, version_part(part));
}
int cusparseGetProperty(int part, int* value) {
  return give_number(__func__, value, version_part(part));
}
int cufftGetProperty(int part, int* value) {
  return give_number(__func__, value, version_part(part));
}
int curandGetProperty(int part, int* value) {
  return give_number(__func__, value, version_part(part));
}

}  // extern "C"

}  // namespace cudalabs::sim
