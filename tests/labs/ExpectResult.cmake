# Assertions for the tests that are CMake scripts. A failure lets the script go on, and fails it.

function(expect_field json field expected)
  string(JSON actual GET "${json}" ${field})
  if(NOT actual STREQUAL expected)
    message(SEND_ERROR "${field} is '${actual}', expected '${expected}'")
  endif()
endfunction()

function(expect_text text part)
  string(FIND "${text}" "${part}" position)
  if(position EQUAL -1)
    message(SEND_ERROR "Expected to read: ${part}")
  endif()
endfunction()
