# The simulator: a shared library that stands in for cudart. docs/architecture.md describes it.

include(CheckCXXSourceRuns)
include(ToolkitLists.cmake)

find_path(CUDALABS_TOOLKIT_INCLUDE cuda_runtime_api.h PATHS ${CUDAToolkit_INCLUDE_DIRS}
          NO_DEFAULT_PATH NO_CACHE REQUIRED)
set(missing_functions "${CMAKE_CURRENT_BINARY_DIR}/missing_functions.cpp")
cudalabs_write_error_names("${CUDALABS_TOOLKIT_INCLUDE}" "${CMAKE_CURRENT_BINARY_DIR}/error_names.inc")
cudalabs_write_missing_functions("${CUDALABS_TOOLKIT_INCLUDE}" "${missing_functions}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(cudalabs_simulator SHARED ${sources} "${missing_functions}")
target_include_directories(cudalabs_simulator PUBLIC include PRIVATE . "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(cudalabs_simulator SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(cudalabs_simulator PRIVATE CUDALABS_TOOLKIT_INCLUDE="${CUDALABS_TOOLKIT_INCLUDE}")
target_link_libraries(cudalabs_simulator PRIVATE cudalabs_warnings)
target_compile_options(cudalabs_simulator PRIVATE
  -ffp-contract=off  # a multiply and an add must round twice unless the PTX fuses them
  -fno-math-errno
  -fno-semantic-interposition
  -Wno-missing-field-initializers)  # designated initialisers leave out what keeps its default
target_link_options(cudalabs_simulator PRIVATE LINKER:-Bsymbolic-functions)
# GCC 12 wrongly gives this warning for a Finding that is built with designated initialisers.
target_compile_options(cudalabs_simulator PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
set_source_files_properties("${missing_functions}" PROPERTIES COMPILE_OPTIONS "-O0;-g0;-fno-sanitize=all")

option(CUDALABS_PORTABLE "Build a simulator that also runs on processors without AVX2" OFF)
check_cxx_source_runs([[
  int main() { return !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("bmi2")); }]] CUDALABS_HOST_HAS_AVX2)
if(CUDALABS_HOST_HAS_AVX2 AND NOT CUDALABS_PORTABLE)
  target_compile_options(cudalabs_simulator PRIVATE -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
endif()
