# Lists that come from the installed toolkit's headers, so that they fit whichever version it is.

# Writes the entries of a table of the statuses in `header` whose names match `pattern`.
function(cudalabs_write_error_names header pattern output)
  file(STRINGS "${header}" lines REGEX "^ +${pattern} += +[0-9]+")
  set(entries "")
  foreach(line IN LISTS lines)
    if(line MATCHES "([A-Za-z0-9_]+) += +([0-9]+)")
      string(APPEND entries "{${CMAKE_MATCH_2}, \"${CMAKE_MATCH_1}\"},\n")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT "${output}" CONTENT "${entries}")
endfunction()

# Writes the functions that `header` renames under --default-stream per-thread, with their suffixes.
function(cudalabs_write_per_thread_functions header output)
  file(READ "${header}" text)
  string(REGEX MATCHALL "API_PT(DS|SZ)\\(cuda[A-Za-z0-9_]+" entries "${text}")
  list(REMOVE_DUPLICATES entries)
  list(TRANSFORM entries REPLACE "API_PTDS\\((.+)" "PER_THREAD(\\1, _ptds)")
  list(TRANSFORM entries REPLACE "API_PTSZ\\((.+)" "PER_THREAD(\\1, _ptsz)")
  list(JOIN entries "\n" entries)
  file(CONFIGURE OUTPUT "${output}" CONTENT "${entries}\n")
endfunction()

# Appends to `names` the functions that start with `prefix` in the headers that match the patterns.
function(cudalabs_list_functions include_dir prefix)
  list(TRANSFORM ARGN PREPEND "${include_dir}/")
  file(GLOB headers ${ARGN})
  foreach(header IN LISTS headers)
    file(READ "${header}" text)
    string(REGEX MATCHALL "(API|define +${prefix}[A-Za-z0-9_]+)[ \n(_A-Z]+${prefix}[A-Z][A-Za-z0-9_]*" found "${text}")
    list(TRANSFORM found REPLACE "^.*[ \n(]" "")
    list(APPEND names ${found})
  endforeach()
  set(names "${names}" PARENT_SCOPE)
endfunction()

# Writes a stand-in for every function of the runtime, the driver and NVIDIA's libraries. A program
# that calls one still links, and is told which feature the simulator lacks, and on which line. The
# stand-ins are weak, so the functions that the simulator does have replace them.
function(cudalabs_write_missing_functions include_dir output)
  set(names "")
  cudalabs_list_functions("${include_dir}" cuda cuda_runtime_api.h)
  cudalabs_list_functions("${include_dir}" cu cuda.h)
  cudalabs_list_functions("${include_dir}" cublas cublas_api.h cublasLt.h)
  cudalabs_list_functions("${include_dir}" cufft cufft.h cufftXt.h)
  cudalabs_list_functions("${include_dir}" curand curand.h)
  cudalabs_list_functions("${include_dir}" cusparse cusparse.h)
  cudalabs_list_functions("${include_dir}" cusolver cusolverDn.h cusolverSp.h)
  cudalabs_list_functions("${include_dir}" cudnn cudnn*.h)
  list(REMOVE_DUPLICATES names)
  list(TRANSFORM names REPLACE ".+" "MISSING(\\0)")
  list(JOIN names "\n" stand_ins)
  file(CONFIGURE OUTPUT "${output}" CONTENT [[
extern "C" void cudalabs_missing_function(const char* name);
#define MISSING(name) \
  extern "C" __attribute__((weak)) void name() { cudalabs_missing_function(#name); }
${stand_ins}
]])
endfunction()
