# Builds and grades one answer to one lab. docs/grading.md describes the settings and the result.
#
#   cmake -DBUILD_DIR=build -DLAB=04_vector_add [-DSOURCE=other.cu] [-DGPU=OFF] \
#         -DRESULT=result.json -P cmake/GradeLab.cmake

cmake_minimum_required(VERSION 3.22...3.31)
include("${CMAKE_CURRENT_LIST_DIR}/grading/Grade.cmake")

if(NOT BUILD_DIR OR NOT LAB OR NOT RESULT)
  message(FATAL_ERROR "Set BUILD_DIR, LAB and RESULT, before -P. For example:\n"
    "  cmake -DBUILD_DIR=build -DLAB=04_vector_add -DRESULT=result.json -P cmake/GradeLab.cmake")
endif()

grade_lab(result)
string(JSON text GET "${result}" text)
print_text("${text}")
