if(CUDALABS_PROJECT_TESTS AND EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/simulator/CMakeLists.txt")
  add_subdirectory(simulator)
endif()
