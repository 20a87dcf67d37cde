# Chooses nvcc, and a host compiler that it accepts. Include it before enabling the CUDA language.
#
# -DCMAKE_CUDA_COMPILER and CUDACXX are obeyed. Otherwise the first nvcc of CUDA 12 or later wins.

include("${CMAKE_CURRENT_LIST_DIR}/NvccSearch.cmake")

# Sets `result` to the CUDA release of `nvcc`, such as 13.0, or to 0 if it does not run.
function(cudalabs_nvcc_version result nvcc)
  execute_process(COMMAND "${nvcc}" --version OUTPUT_VARIABLE banner ERROR_QUIET)
  if(banner MATCHES "release ([0-9]+\\.[0-9]+)")
    set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
  else()
    set(${result} 0 PARENT_SCOPE)
  endif()
endfunction()

function(cudalabs_choose_nvcc)
  if(CMAKE_CUDA_COMPILER)
    set(requested "${CMAKE_CUDA_COMPILER}")
  else()
    set(requested "$ENV{CUDACXX}")
  endif()
  cudalabs_find_nvccs(candidates "${requested}")

  set(rejected "")
  foreach(nvcc IN LISTS candidates)
    cudalabs_nvcc_version(version "${nvcc}")
    if(version VERSION_GREATER_EQUAL 12)
      set(CMAKE_CUDA_COMPILER "${nvcc}" CACHE FILEPATH "The CUDA compiler" FORCE)
      return()
    elseif(version)
      string(APPEND rejected "  ${nvcc} is from CUDA ${version}\n")
    else()
      string(APPEND rejected "  ${nvcc} does not run\n")
    endif()
  endforeach()

  message(FATAL_ERROR
    "The labs need nvcc from CUDA 12 or later, and none was found.\n"
    "${rejected}"
    "Run scripts/lab, which installs one without root, or set CUDACXX to the path of yours.")
endfunction()

# Each nvcc refuses compilers newer than itself, so the default one may not do.
function(cudalabs_choose_host_compiler)
  if(NOT CMAKE_CUDA_HOST_COMPILER AND DEFINED ENV{CUDAHOSTCXX})
    # Cached, so that `scripts/lab run` makes the same choice.
    set(CMAKE_CUDA_HOST_COMPILER "$ENV{CUDAHOSTCXX}" CACHE STRING "The compiler that nvcc calls" FORCE)
  endif()
  if(CMAKE_CUDA_HOST_COMPILER OR CUDALABS_TRIED_NVCC STREQUAL CMAKE_CUDA_COMPILER)
    return()
  endif()

  set(probe "${CMAKE_BINARY_DIR}/CMakeFiles/host_compiler_probe.cu")
  file(WRITE "${probe}" "")
  set(try_nvcc "${CMAKE_CUDA_COMPILER}" -E "${probe}")
  execute_process(COMMAND ${try_nvcc} RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE complaint)
  if(status EQUAL 0)
    set(CUDALABS_TRIED_NVCC "${CMAKE_CUDA_COMPILER}" CACHE INTERNAL "Accepts the default compiler")
    return()
  endif()

  # conda puts a suitable compiler beside nvcc, and distributions keep older ones as g++-N.
  get_filename_component(nvcc_folder "${CMAKE_CUDA_COMPILER}" DIRECTORY)
  file(GLOB from_conda "${nvcc_folder}/*-conda-linux-gnu-g++")
  file(GLOB numbered "/usr/bin/g++-[0-9]*")
  list(SORT numbered COMPARE NATURAL ORDER DESCENDING)
  foreach(compiler IN LISTS CMAKE_CXX_COMPILER from_conda numbered)
    execute_process(COMMAND ${try_nvcc} -ccbin "${compiler}"
                    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    if(status EQUAL 0)
      message(STATUS "nvcc cannot use the default compiler; using ${compiler}")
      set(CMAKE_CUDA_HOST_COMPILER "${compiler}" CACHE FILEPATH "The compiler that nvcc calls" FORCE)
      return()
    endif()
  endforeach()

  message(FATAL_ERROR
    "${CMAKE_CUDA_COMPILER} accepts none of the C++ compilers on this machine. It says:\n"
    " ${complaint}"
    "Install a version of g++ that it accepts, or set CUDAHOSTCXX to one, and run scripts/lab.")
endfunction()

cudalabs_choose_nvcc()
cudalabs_choose_host_compiler()
