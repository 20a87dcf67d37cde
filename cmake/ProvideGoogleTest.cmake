# Provides GTest::gtest, GTest::gmock and GTest::gtest_main: the system's, or else a pinned copy.

if(NOT FETCHCONTENT_SOURCE_DIR_GOOGLETEST)
  find_package(GTest 1.11 CONFIG QUIET)
endif()

if(NOT GTest_FOUND)
  message(STATUS "GoogleTest is not installed (the package is libgmock-dev or gmock-devel), "
                 "so it will be built from source")
  include(FetchContent)
  set(INSTALL_GTEST OFF)
  FetchContent_Declare(googletest
    URL https://github.com/google/googletest/archive/refs/tags/v1.14.0.tar.gz
    URL_HASH SHA256=8ad598c73ad796e0d8280b082cebd82a630d73e73cd3c70057938a6501bba5d7)
  FetchContent_MakeAvailable(googletest)
  # Build only the parts that something links: the graders need no gmock.
  set_property(DIRECTORY "${googletest_SOURCE_DIR}" PROPERTY EXCLUDE_FROM_ALL ON)
elseif(CUDALABS_PROJECT_TESTS AND NOT TARGET GTest::gmock)
  message(FATAL_ERROR "The project's tests need GoogleMock as well as GoogleTest. "
                      "Install libgmock-dev (Debian, Ubuntu) or gmock-devel (Fedora).")
endif()
