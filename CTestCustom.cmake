# CTest reads this first when it is run from the repository's root. It configures build/ if that is
# still to do, and takes the settings there that make CTest show each lab's verdict.

if(NOT EXISTS "${CMAKE_CURRENT_LIST_DIR}/build/CTestTestfile.cmake")
  message(NOTICE "Configuring build/ first.")
  execute_process(COMMAND cmake -S . -B build
                  WORKING_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}" OUTPUT_QUIET)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/build/CTestCustom.cmake" OPTIONAL)
