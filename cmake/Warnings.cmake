# The target `cudalabs_warnings`, for the project's own C++. A learner's code never links it.

add_library(cudalabs_warnings INTERFACE)
target_compile_options(cudalabs_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wnon-virtual-dtor>")
if(CUDALABS_WERROR)
  target_compile_options(cudalabs_warnings INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-Werror>")
endif()
