# Grades answers as editors on other systems save them.

cmake_minimum_required(VERSION 3.22...3.31)
include("${CMAKE_CURRENT_LIST_DIR}/../../../cmake/grading/Grade.cmake")
include("${CUDALABS_ROOT}/tests/labs/ApplyEdit.cmake")
include("${CUDALABS_ROOT}/tests/labs/ExpectResult.cmake")

set(LAB 04_vector_add)
set(GPU OFF)
set(SOURCE "${SCRATCH}/answer.cu")
set(RESULT "${SCRATCH}/result.json")
describe_lab(${LAB})

# Grades the solution with `old` replaced by `new`, saved in `encoding` with Windows line ends.
macro(grade_saved_as encoding old new)
  file(READ "${lab_solution}" code)
  replace_once(code "${old}" "${new}" "${CMAKE_CURRENT_LIST_FILE}")
  string(REPLACE "\n" "\r\n" code "${code}")
  file(WRITE "${SCRATCH}/utf8.txt" "${code}")
  execute_process(COMMAND iconv -f UTF-8 -t ${encoding} "${SCRATCH}/utf8.txt"
                  OUTPUT_FILE "${SOURCE}" COMMAND_ERROR_IS_FATAL ANY)
  grade_lab(result)
  string(JSON text GET "${result}" text)
  message(NOTICE "${text}")
endmacro()

# In Big5 this comment ends in a backslash byte, which would swallow the kernel's only statement.
grade_saved_as(BIG5 "if (i < n)" "// 成功\n  if (i < n)")
expect_field("${result}" status passed)
expect_field("${result}" warnings "")

string(ASCII 239 187 191 utf8_mark)
grade_saved_as(UTF-8 "#include <cuda_runtime.h>" "${utf8_mark}#include <cuda_runtime.h>")
expect_field("${result}" status passed)

# A finding names the learner's file, not the copy, and quotes its line legibly.
grade_saved_as(UTF-16 "if (i < n) " "/* 加法 */ ")
file(SHA256 "${SOURCE}" hash)
expect_field("${result}" source_sha256 ${hash})
expect_text("${text}" "Encodings/answer.cu:18: error:")
expect_text("${text}" "/* 加法 */ sum[i] = a[i] + b[i]")

grade_saved_as(GBK "if (i < n)" "if （i < n)")
expect_field("${result}" status failed)
expect_text("${text}" "Encodings/answer.cu:18: error: '（' is a full-width parenthesis (U+FF08)")
