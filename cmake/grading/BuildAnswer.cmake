# Compiles the graded file once, and links it with a grader for each back end.

# Sets `result` to `path` as seen from the repository's root, if it is inside. Messages are then
# short, and editors can still follow them.
function(shorten_path result path)
  cmake_path(IS_PREFIX CUDALABS_ROOT "${path}" is_inside)
  if(is_inside)
    cmake_path(RELATIVE_PATH path BASE_DIRECTORY "${CUDALABS_ROOT}")
  endif()
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

# Sets `result` to the flags that ask for PTX, and for machine code for each GPU that is present.
function(architecture_flags result)
  set(ptx compute_${CUDALABS_PTX_ARCHITECTURE})
  set(flags -gencode arch=${ptx},code=${ptx})
  foreach(architecture IN LISTS architectures)
    if(architecture LESS CUDALABS_PTX_ARCHITECTURE)
      list(APPEND flags -gencode arch=compute_${architecture},code=sm_${architecture})
    else()
      # Made from the PTX that the simulator checks, which also saves compiling the file twice.
      list(APPEND flags -gencode arch=${ptx},code=sm_${architecture})
    endif()
  endforeach()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# Compiles SOURCE to answer.o and sets `warnings`. Only here is the file's text read, so this is
# the place for anything that must be done to it first.
function(compile_answer)
  shorten_path(source "${SOURCE}")
  shorten_path(include_dir "${lab_dir}")
  architecture_flags(targets)
  execute_process(
    COMMAND "${nvcc}" ${host_compiler_flag} ${CUDALABS_NVCC_FLAGS} ${targets} -I "${include_dir}"
            -x cu -c "${source}" -o "${work_dir}/answer.o"
    WORKING_DIRECTORY "${CUDALABS_ROOT}" TIMEOUT 300
    OUTPUT_VARIABLE log ERROR_VARIABLE log RESULT_VARIABLE status)

  # nvcc writes "file.cu(14): error", and most editors link only "file.cu:14: error".
  string(REGEX REPLACE "\\(([0-9]+)\\): (error|warning|catastrophic)" ":\\1: \\2" log "${log}")
  if(status EQUAL 0)
    set(warnings "${log}" PARENT_SCOPE)
  elseif(status MATCHES "^[0-9]+$" AND NOT log MATCHES "nvcc fatal|No space left|signal 9|Killed")
    outcome_without_checks(outcome failed "FAILED to compile" "${log}")
  else()
    set_up_fault(outcome "${nvcc} could not do its work (${status}).\n${log}")
  endif()
  set(outcome "${outcome}" PARENT_SCOPE)
endfunction()

# Links answer.o with the lab's grader and `inputs`, making `program` in the work folder.
function(link_answer program inputs)
  set(ENV{LC_ALL} C)  # The linker's messages are read below.
  execute_process(
    COMMAND "${linker}" ${link_flags} answer.o ${grader_objects} ${inputs} -o ${program}
    WORKING_DIRECTORY "${work_dir}"
    OUTPUT_VARIABLE log ERROR_VARIABLE log RESULT_VARIABLE status)
  if(status EQUAL 0)
    return()
  endif()

  string(REGEX MATCHALL "undefined reference to [`'][^\n]*'" missing "${log}")
  list(TRANSFORM missing REPLACE "^undefined reference to .(.*)'$" "\\1")
  list(REMOVE_DUPLICATES missing)
  list(JOIN missing "\n" missing_lines)
  set(cuda_function "(__)?cu(da|blas|fft|rand|sparse|dnn)?[A-Z][A-Za-z0-9_]*")

  if(log MATCHES "multiple definition of [`']main'")
    outcome_without_checks(outcome failed "FAILED to link: your file has a main()"
      "The grader brings its own. Put yours in another file and run it with `scripts/lab run`.")
  elseif(missing_lines MATCHES "(^|\n)${cuda_function}(\n|$)")
    outcome_without_checks(outcome unsupported
      "NOT GRADED: your code calls CUDA functions that the simulator does not have."
      "${missing_lines}")
  elseif(missing)
    outcome_without_checks(outcome failed "FAILED to link: these are used but not defined"
      "${missing_lines}\nDo the names and parameters in your file match ${lab_name}.h?")
  elseif(log MATCHES "multiple definition of")
    outcome_without_checks(outcome failed
      "FAILED to link: your file defines a name that the grader uses" "${log}")
  else()
    set_up_fault(outcome "The linker failed (${status}).\n${log}")
  endif()
  set(outcome "${outcome}" PARENT_SCOPE)
endfunction()
