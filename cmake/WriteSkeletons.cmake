# Makes each lab's skeleton, and that of its practice, from the solution: an author edits one file.
#
#   cmake -P cmake/WriteSkeletons.cmake                   writes them
#   cmake -DCHECK=pristine -P cmake/WriteSkeletons.cmake  checks the copies in tests/labs/
#   cmake -DCHECK=all -P cmake/WriteSkeletons.cmake       checks those in labs/ too
#
# With -DLAB=04_vector_add, it leaves the other labs alone.

cmake_minimum_required(VERSION 3.22...3.31)
include("${CMAKE_CURRENT_LIST_DIR}/LabLayout.cmake")

# Sets `result` to the text of the file `solution` without the lines from each "// BEGIN SOLUTION"
# to its "// END SOLUTION". A line "// SKELETON: code" between the two stays, as "code".
function(cut_skeleton result solution)
  file(READ "${solution}" rest)
  set(skeleton "")
  set(opened_at "")
  set(number 0)
  # Not foreach: a CMake list would split C++ at its semicolons.
  while(rest MATCHES "^([^\n]*\n)(.*)$")
    set(line "${CMAKE_MATCH_1}")
    set(rest "${CMAKE_MATCH_2}")
    math(EXPR number "${number} + 1")
    if(NOT opened_at AND line MATCHES "^ *// BEGIN SOLUTION\n")
      set(opened_at ${number})
    elseif(opened_at AND line MATCHES "^ *// END SOLUTION\n")
      set(opened_at "")
    elseif(opened_at AND line MATCHES "^( *)// SKELETON: (.*)$")
      string(APPEND skeleton "${CMAKE_MATCH_1}${CMAKE_MATCH_2}")
    elseif(line MATCHES "(BEGIN|END) SOLUTION|SKELETON:")
      message(FATAL_ERROR "${solution}:${number}: this marker is misplaced or misspelt")
    elseif(NOT opened_at)
      string(APPEND skeleton "${line}")
    endif()
  endwhile()
  if(opened_at)
    message(FATAL_ERROR "${solution}:${opened_at}: BEGIN SOLUTION has no END SOLUTION")
  endif()
  set(${result} "${skeleton}${rest}" PARENT_SCOPE)
endfunction()

function(read_if_present result file)
  set(text "")
  if(EXISTS "${file}")
    file(READ "${file}" text)
  endif()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Writes or checks the skeleton of `solution`: its pristine `copy`, and the learner's `source`.
function(update_skeleton solution copy source)
  cut_skeleton(skeleton "${solution}")
  read_if_present(pristine "${copy}")
  read_if_present(learners "${source}")

  if(DEFINED CHECK)
    if(NOT pristine STREQUAL skeleton)
      message(SEND_ERROR "${copy} is out of date: run cmake -P cmake/WriteSkeletons.cmake")
    endif()
    if(CHECK STREQUAL "all" AND NOT learners STREQUAL skeleton)
      message(SEND_ERROR "${source} is not the skeleton that its solution gives")
    endif()
    return()
  endif()

  file(WRITE "${copy}" "${skeleton}")
  if(learners STREQUAL "" OR learners STREQUAL pristine OR learners STREQUAL skeleton)
    file(WRITE "${source}" "${skeleton}")
  else()
    message(NOTICE "${source} holds someone's work, so it was left as it is.")
  endif()
endfunction()

if(DEFINED CHECK AND NOT CHECK MATCHES "^(pristine|all)$")
  message(FATAL_ERROR "CHECK is '${CHECK}'; it must be 'pristine' or 'all'.")
endif()

list_labs(labs)
if(DEFINED LAB)
  set(labs "${LAB}")
endif()
foreach(lab IN LISTS labs)
  describe_lab("${lab}")
  update_skeleton("${lab_solution}" "${lab_skeleton}" "${lab_source}")
  if(EXISTS "${lab_tests_dir}/practice")
    update_skeleton("${lab_practice_solution}" "${lab_practice_skeleton}" "${lab_practice_source}")
  endif()
endforeach()
