# CTest runs this after the learner's tests. It shows the verdicts that TestLab.cmake has left.

cmake_minimum_required(VERSION 3.22...3.31)
include("${CMAKE_CURRENT_LIST_DIR}/../grading/Result.cmake")

file(GLOB verdicts "${BUILD_DIR}/results/*.unread")
foreach(verdict IN LISTS verdicts)
  file(READ "${verdict}" text)
  print_text("\n${text}")
  file(REMOVE "${verdict}")
endforeach()

# CTest itself succeeds when no test matches.
if(NOT verdicts)
  print_text("\nNOT GRADED: no lab ran. Name one with two digits, as in `ctest -R lab04`.\n")
endif()
