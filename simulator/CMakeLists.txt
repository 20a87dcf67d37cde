# The simulator: a shared library that stands in for cudart. docs/architecture.md describes it.

include(CheckCXXSourceRuns)
include(ToolkitLists.cmake)

find_path(toolkit_include cuda_runtime_api.h PATHS ${CUDAToolkit_INCLUDE_DIRS}
          NO_DEFAULT_PATH NO_CACHE REQUIRED)
set(missing_functions "${CMAKE_CURRENT_BINARY_DIR}/missing_functions.cpp")
cudalabs_write_error_names("${toolkit_include}" "${CMAKE_CURRENT_BINARY_DIR}/error_names.inc")
cudalabs_write_missing_functions("${toolkit_include}" "${missing_functions}")

# What code needs in order to include the simulator's own headers. Its tests use this too.
add_library(simulator_internals INTERFACE)
target_include_directories(simulator_internals INTERFACE include . "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(simulator_internals SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(simulator_internals INTERFACE CUDALABS_TOOLKIT_INCLUDE="${toolkit_include}")
target_link_libraries(simulator_internals INTERFACE cudalabs_warnings)
target_compile_options(simulator_internals INTERFACE
  -ffp-contract=off  # a multiply and an add must round twice unless the PTX fuses them
  -fno-math-errno
  -fno-semantic-interposition
  -Wno-missing-field-initializers  # designated initialisers leave out what keeps its default
  $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)  # and GCC 12 then wrongly gives this warning

option(CUDALABS_PORTABLE "Build a simulator that also runs on processors without AVX2" OFF)
check_cxx_source_runs([[
  int main() { return !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("bmi2")); }]] CUDALABS_HOST_HAS_AVX2)
if(CUDALABS_HOST_HAS_AVX2 AND NOT CUDALABS_PORTABLE)
  target_compile_options(simulator_internals INTERFACE -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
endif()

add_library(cudalabs_simulator SHARED "${missing_functions}")
target_include_directories(cudalabs_simulator PUBLIC include)
target_compile_options(cudalabs_simulator PRIVATE -O0 -g0 -fno-sanitize=all)
target_link_options(cudalabs_simulator PRIVATE LINKER:-Bsymbolic-functions)

# Every learner waits for this build once. So each part is compiled as one file, which reads the
# standard library's headers far fewer times. The project's own build keeps the files apart, because
# clang-tidy needs a command for each.
function(add_simulator_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "FILES;OPTIONS")
  file(GLOB sources CONFIGURE_DEPENDS ${part_FILES})
  list(REMOVE_ITEM sources ${sources_taken} "")
  set(sources_taken ${sources_taken} ${sources} PARENT_SCOPE)
  add_library(simulator_${name} OBJECT ${sources})
  target_link_libraries(simulator_${name} PRIVATE simulator_internals)
  target_compile_options(simulator_${name} PRIVATE ${part_OPTIONS})
  set_target_properties(simulator_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD_BATCH_SIZE 0)
  if(NOT CUDALABS_PROJECT_TESTS)
    set_target_properties(simulator_${name} PROPERTIES UNITY_BUILD ON)
  endif()
  target_sources(cudalabs_simulator PRIVATE $<TARGET_OBJECTS:simulator_${name}>)
endfunction()

# Only what runs for every simulated instruction is worth optimising fully. A file belongs to the
# first part that names it.
add_simulator_part(instructions FILES
  machine/instructions/bits.cpp machine/instructions/com*.cpp machine/instructions/conversions.cpp
  machine/instructions/float_*.cpp machine/instructions/integer_*.cpp machine/instructions/loads_*.cpp
  machine/instructions/moves.cpp machine/instructions/warp_*.cpp)
add_simulator_part(execution FILES
  machine/access.cpp machine/barriers.cpp machine/buffer.cpp machine/byte_set.cpp machine/collectives.cpp
  machine/step.cpp machine/warp.cpp checks/access_history.cpp checks/race_check.cpp
  checks/thread_order.cpp checks/unwritten_memory.cpp)
add_simulator_part(machine FILES machine/*.cpp machine/instructions/*.cpp OPTIONS -O1)
add_simulator_part(checks FILES checks/*.cpp OPTIONS -O1)
add_simulator_part(runtime FILES runtime/*.cpp runtime/api/*.cpp OPTIONS -Og)
add_simulator_part(text FILES ptx/*.cpp report/*.cpp OPTIONS -Og)
