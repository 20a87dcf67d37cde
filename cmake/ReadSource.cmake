# Lets the `lab` tool read a source file just as grading does.
#
#   cmake -DSOURCE=kernel.cu -DCOPY=utf8.cu -P cmake/ReadSource.cmake
#
# Writes COPY if SOURCE is not in UTF-8, and prints an error for each character that only looks like
# punctuation. Fails if SOURCE is not text.

cmake_minimum_required(VERSION 3.22...3.31)
include("${CMAKE_CURRENT_LIST_DIR}/source_text/Encoding.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/source_text/Lookalikes.cmake")

source_as_utf8(readable problem "${SOURCE}" "${COPY}")
if(problem)
  message(NOTICE "${SOURCE} ${problem}.")
  message(FATAL_ERROR "Unreadable source")
endif()
describe_lookalikes(messages "${readable}" "${SOURCE}")
message(NOTICE "${messages}")
