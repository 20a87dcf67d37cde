# Turns a source file into UTF-8, whatever an editor saved it as.
#
# nvcc rejects UTF-16. It accepts GBK and Big5 as bytes, but the second byte of some characters is a
# backslash, and at the end of a comment that silently swallows the next line.

# Sets `result` to the encodings that `source` may be in, the likeliest first. ASCII needs none.
function(possible_encodings result source)
  file(READ "${source}" start LIMIT 2 HEX)
  file(READ "${source}" text)
  if(start MATCHES "^(fffe|feff)$")
    set(${result} UTF-16 PARENT_SCOPE)
  elseif(start MATCHES "^..00$")
    set(${result} UTF-16LE PARENT_SCOPE)
  elseif(start MATCHES "^00..$")
    set(${result} UTF-16BE PARENT_SCOPE)
  elseif(text MATCHES "[^\t\r\n -~]")
    # GBK refuses Big5's punctuation and commonest characters. If it takes a short Big5 comment, it
    # still pairs the bytes rightly. ISO-8859-1 refuses nothing.
    set(${result} UTF-8 GBK BIG5 GB18030 WINDOWS-1252 ISO-8859-1 PARENT_SCOPE)
  else()
    set(${result} "" PARENT_SCOPE)
  endif()
endfunction()

# Sets `result` to a file with the text of `source` in UTF-8: `source` itself if it is that already,
# or else `copy`, which is written. If there is no such text, sets `problem` to the reason.
function(source_as_utf8 result problem source copy)
  set(${result} "${source}" PARENT_SCOPE)
  set(${problem} "" PARENT_SCOPE)
  possible_encodings(encodings "${source}")
  if(NOT encodings)
    return()
  endif()

  cmake_path(GET copy PARENT_PATH folder)
  file(MAKE_DIRECTORY "${folder}")
  foreach(encoding IN LISTS encodings)
    execute_process(COMMAND iconv -f ${encoding} -t UTF-8
                    INPUT_FILE "${source}" OUTPUT_FILE "${copy}" ERROR_QUIET RESULT_VARIABLE status)
    if(status EQUAL 0 AND NOT encoding STREQUAL "UTF-8")
      set(${result} "${copy}" PARENT_SCOPE)
      return()
    endif()
    file(REMOVE "${copy}")
    if(status EQUAL 0)
      return()
    elseif(NOT status MATCHES "^[0-9]+$")
      set(${problem} "is not ASCII, and iconv, which would read it, is not installed" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  set(${problem} "starts like UTF-16 but is damaged or is not text. Save it as UTF-8" PARENT_SCOPE)
endfunction()
