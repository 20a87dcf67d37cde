# The target `cudalabs_warnings`, for the project's own C++. A learner's code never links it.

add_library(cudalabs_warnings INTERFACE)
target_compile_options(cudalabs_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wnon-virtual-dtor>")
# Designated initialisers leave out the members that keep their defaults, on purpose.
target_compile_options(cudalabs_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers>")
# GCC 12 wrongly gives this warning for "text" + std::string in optimised C++20. The second
# flag is for clang-tidy and clangd, which read these flags and do not know the first.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  target_compile_options(cudalabs_warnings INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict;-Wno-unknown-warning-option>")
endif()
if(CUDALABS_WERROR)
  target_compile_options(cudalabs_warnings INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-Werror>")
endif()
