# Runs GradeLab.cmake as the tool does, with good and bad settings and on odd machines.

cmake_minimum_required(VERSION 3.22...3.31)
include("${CMAKE_CURRENT_LIST_DIR}/../../../cmake/LabLayout.cmake")
include("${CUDALABS_ROOT}/tests/labs/ApplyEdit.cmake")
include("${CUDALABS_ROOT}/tests/labs/ExpectResult.cmake")
describe_lab(04_vector_add)
file(REMOVE_RECURSE "${SCRATCH}")

# Sets `result` and `text`. The arguments after `source` are NAME=VALUE for the environment.
function(grade build_dir source)
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env ${ARGN}
            "${CMAKE_COMMAND}" "-DBUILD_DIR=${build_dir}" -DLAB=04_vector_add "-DSOURCE=${source}"
            "-DRESULT=${SCRATCH}/result.json" -P "${CUDALABS_ROOT}/cmake/GradeLab.cmake"
    OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  message(NOTICE "${text}")
  file(READ "${SCRATCH}/result.json" result)
  expect_field("${result}" text "${text}")
  set(result "${result}" PARENT_SCOPE)
  set(text "${text}" PARENT_SCOPE)
endfunction()

# A fault of the set-up is named, and is not a grade.
grade("${SCRATCH}/nowhere" "${lab_solution}")
expect_field("${result}" status error)
expect_text("${text}" "is not a configured build folder")

grade("${BUILD_DIR}" "${SCRATCH}/missing.cu")
expect_field("${result}" status error)
expect_text("${text}" "there is no file")

grade("${BUILD_DIR}" "${lab_solution}" CUDALABS_SEED=abc)
expect_field("${result}" status error)
expect_text("${text}" "CUDALABS_SEED is 'abc'")

# A partly right answer gets part of the points, whatever GoogleTest is told to do.
file(READ "${lab_solution}" code)
apply_edit("${lab_tests_dir}/wrong/no_copy_back.edit" code unused)
file(WRITE "${SCRATCH}/answer.cu" "${code}")
file(SHA256 "${SCRATCH}/answer.cu" hash)
grade("${BUILD_DIR}" "${SCRATCH}/answer.cu" CUDALABS_SEED=7 GTEST_SHUFFLE=1 GTEST_FILTER=None)
expect_field("${result}" format_version 1)
expect_field("${result}" lab lab04)
expect_field("${result}" passed 3)
expect_field("${result}" score 7.5)
expect_field("${result}" seed 7)
expect_field("${result}" source_sha256 ${hash})

# The seed alone decides the data.
set(text_of_seed_7 "${text}")
grade("${BUILD_DIR}" "${SCRATCH}/answer.cu" CUDALABS_SEED=7)
expect_field("${result}" text "${text_of_seed_7}")
grade("${BUILD_DIR}" "${SCRATCH}/answer.cu" CUDALABS_SEED=8)
if(text STREQUAL text_of_seed_7)
  message(SEND_ERROR "Another seed gave the same data")
endif()

# A GPU that the driver lists but CUDA cannot use is a note, not a failure.
file(WRITE "${SCRATCH}/bin/nvidia-smi" "#!/bin/sh\necho 8.6\n")
file(CHMOD "${SCRATCH}/bin/nvidia-smi" PERMISSIONS OWNER_READ OWNER_EXECUTE)
grade("${BUILD_DIR}" "${lab_solution}" "PATH=${SCRATCH}/bin:$ENV{PATH}" CUDA_VISIBLE_DEVICES=-1)
expect_field("${result}" status passed)
expect_field("${result}" backends [=[[ "simulator" ]]=])
expect_text("${text}" "the GPU could not be used. `scripts/lab doctor`")
