# CTest runs this before the learner's tests, whose own output it hides.

cmake_minimum_required(VERSION 3.22...3.31)
include("${CMAKE_CURRENT_LIST_DIR}/../grading/Grade.cmake")

announce_first_build()

# An interrupted run may have left verdicts, which must not be shown as this run's.
file(GLOB verdicts "${BUILD_DIR}/results/*.unread")
if(verdicts)
  file(REMOVE ${verdicts})
endif()
