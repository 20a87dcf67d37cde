# Asks the driver which GPUs there are, so that the project needs no list of architectures.

# Sets `architectures` to those of the GPUs here that `nvcc` can serve, such as 86 or 90. If there
# are none, sets `reason` to a few words that say why.
function(detect_gpu nvcc architectures reason)
  set(${architectures} "" PARENT_SCOPE)
  find_program(nvidia_smi nvidia-smi PATHS /usr/lib/wsl/lib NO_CACHE)
  if(NOT nvidia_smi)
    set(${reason} "no GPU found" PARENT_SCOPE)
    return()
  endif()

  execute_process(COMMAND "${nvidia_smi}" --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE answer RESULT_VARIABLE status ERROR_QUIET TIMEOUT 20)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]\n" capabilities "${answer}")
  if(NOT status EQUAL 0 OR NOT capabilities)
    set(${reason} "the driver shows no GPU: `scripts/lab doctor` can tell you why" PARENT_SCOPE)
    return()
  endif()
  string(REGEX REPLACE "[.\n]" "" present "${capabilities}")
  list(REMOVE_DUPLICATES present)

  execute_process(COMMAND "${nvcc}" --list-gpu-code OUTPUT_VARIABLE known ERROR_QUIET)
  set(served "")
  foreach(architecture IN LISTS present)
    if(known MATCHES "sm_${architecture}\n")
      list(APPEND served ${architecture})
    elseif(architecture GREATER CUDALABS_PTX_ARCHITECTURE)
      # A GPU that is newer than the toolkit compiles the PTX for itself.
      list(APPEND served ${CUDALABS_PTX_ARCHITECTURE})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES served)
  set(${architectures} "${served}" PARENT_SCOPE)
  set(${reason} "the GPU needs an older toolkit: `scripts/lab doctor` can tell you which"
      PARENT_SCOPE)
endfunction()
