# The least that the tool expects of the course's build.
cmake_minimum_required(VERSION 3.22)
project(TinyCourse NONE)

add_custom_target(cudalabs_simulator
  COMMAND "${CMAKE_COMMAND}" -E make_directory simulator
  COMMAND "${CMAKE_COMMAND}" -E touch simulator/libcudalabs_simulator.so)
