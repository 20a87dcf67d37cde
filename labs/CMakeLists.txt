# Targets and CTest tests for the learner's files. You need not read this to do the labs.
#
# No target here is part of the default build, so a mistake in one lab cannot break the rest.

# As in grading, the build type adds nothing to nvcc's flags.
set(CMAKE_CUDA_FLAGS_DEBUG "")
set(CMAKE_CUDA_FLAGS_RELEASE "")  # Its -DNDEBUG would remove a learner's assert().
set(CMAKE_CUDA_FLAGS_RELWITHDEBINFO "")

foreach(architecture IN LISTS gpu_architectures)
  list(APPEND CMAKE_CUDA_ARCHITECTURES ${architecture}-real)
endforeach()

set(runtime cudalabs_simulator)
if(gpu_architectures)
  set(runtime ${CUDALABS_CUDART})
endif()

# Adds the program `target`: the current lab's demonstration with the answer in `source`.
function(add_demonstration target source)
  add_library(${target}_answer OBJECT EXCLUDE_FROM_ALL "${source}")
  target_include_directories(${target}_answer PRIVATE "${lab_dir}")
  target_compile_options(${target}_answer PRIVATE ${CUDALABS_NVCC_FLAGS})

  add_executable(${target} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${target}_answer>)
  target_link_libraries(${target} PRIVATE ${lab_id}_demo_main ${runtime})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()

list_labs(labs)
foreach(lab IN LISTS labs)
  describe_lab("${lab}")
  add_library(${lab_id}_demo_main OBJECT EXCLUDE_FROM_ALL "${lab_dir}/demo.cpp")
  target_link_libraries(${lab_id}_demo_main PRIVATE CUDA::toolkit cudalabs_warnings)
  target_compile_features(${lab_id}_demo_main PRIVATE cxx_std_20)

  # `scripts/lab show` builds this itself. The target is for editors and for the project's tests.
  if(EXISTS "${lab_dir}/small_input.cpp")
    add_library(${lab_id}_small_input OBJECT EXCLUDE_FROM_ALL "${lab_dir}/small_input.cpp")
    target_link_libraries(${lab_id}_small_input PRIVATE CUDA::toolkit cudalabs_warnings)
    target_compile_features(${lab_id}_small_input PRIVATE cxx_std_20)
    if(CUDALABS_PROJECT_TESTS)
      set_target_properties(${lab_id}_small_input PROPERTIES EXCLUDE_FROM_ALL OFF)
    endif()
  endif()

  # A learner who deletes one lab's file can still work on the others.
  if(EXISTS "${lab_source}")
    add_demonstration(${lab_id}_demo "${lab_source}")
  endif()

  if(CUDALABS_PROJECT_TESTS)
    add_demonstration(${lab_id}_solution_demo "${lab_solution}")
    set_target_properties(${lab_id}_solution_demo PROPERTIES EXCLUDE_FROM_ALL OFF)
    add_test(NAME ${lab}.demonstration COMMAND ${lab_id}_solution_demo)
    file(STRINGS "${lab_tests_dir}/demo.regex" expected_output)
    set_tests_properties(${lab}.demonstration PROPERTIES
      PASS_REGULAR_EXPRESSION "${expected_output}")
  else()
    add_test(NAME ${lab_id}_${lab_name}
      COMMAND "${CMAKE_COMMAND}" "-DBUILD_DIR=${PROJECT_BINARY_DIR}" -DLAB=${lab}
              -P "${PROJECT_SOURCE_DIR}/cmake/ctest/TestLab.cmake")
  endif()
endforeach()

if(CUDALABS_PROJECT_TESTS)
  file(REMOVE "${PROJECT_BINARY_DIR}/CTestCustom.cmake")
else()
  configure_file("${PROJECT_SOURCE_DIR}/cmake/ctest/CTestCustom.cmake.in"
                 "${PROJECT_BINARY_DIR}/CTestCustom.cmake" @ONLY)
endif()
