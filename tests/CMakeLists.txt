include(labs/AnswerTests.cmake)
add_subdirectory(grading)
add_subdirectory(labs)

if(CUDALABS_PROJECT_TESTS AND EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/simulator/CMakeLists.txt")
  add_subdirectory(simulator)
endif()
