# Lets `ctest -R lab04` work from the repository's root, as it does from build/.

# Without this, CTest would find no tests in a fresh clone and report success.
if(NOT EXISTS build/CTestTestfile.cmake)
  message(FATAL_ERROR "NOT GRADED: build/ is not set up. Run `scripts/lab`, or `cmake -B build`.")
endif()
subdirs(build)
