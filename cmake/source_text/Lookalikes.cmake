# Finds characters that look like C++ punctuation but are not. Web pages, word processors and
# Chinese input methods put them in, and the compiler's own message does not name them.

set(CUDALABS_MOST_LOOKALIKES 5)

# Sets `result` to a list of the comments, literals, line ends and other non-ASCII characters in
# `text`. A character inside a comment or a literal is thus not an item of its own.
function(split_for_lookalikes result text)
  string(ASCII 2 comment_end)
  string(ASCII 128 lowest_trail)
  string(ASCII 191 highest_trail)
  string(ASCII 194 lowest_lead)
  string(ASCII 244 highest_lead)
  string(ASCII 239 187 191 utf8_mark)

  if(text MATCHES "^${utf8_mark}")
    string(SUBSTRING "${text}" 3 -1 text)
  endif()
  string(REGEX REPLACE "\\\\[\\\"']" "_" text "${text}")  # An escaped quote ends no literal.
  string(REGEX REPLACE "[][;\\]" "_" text "${text}")      # These would upset a CMake list.
  string(REPLACE "*/" "*${comment_end}" text "${text}")

  set(comment "//[^\n]*|/\\*[^${comment_end}]*")
  set(literal "\"[^\"\n]*\"|'[^'\n]'")
  set(character "[${lowest_lead}-${highest_lead}][${lowest_trail}-${highest_trail}]+")
  string(REGEX MATCHALL "${comment}|${literal}|${character}|\n" items "${text}")
  set(${result} "${items}" PARENT_SCOPE)
endfunction()

# Sets `result` to an error message for each lookalike in the UTF-8 file `source`, calling that file
# `name`. It is empty if there is none.
function(describe_lookalikes result source name)
  file(READ "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/lookalikes.json" table)
  file(READ "${source}" text)
  split_for_lookalikes(items "${text}")

  set(messages "")
  set(count 0)
  set(line 1)
  foreach(item IN LISTS items)
    if(item MATCHES "^[\n/\"']")
      string(REGEX REPLACE "[^\n]" "" line_ends "${item}")
      string(LENGTH "${line_ends}" lines)
      math(EXPR line "${line} + ${lines}")
      continue()
    endif()
    string(JSON description ERROR_VARIABLE unlisted GET "${table}" "${item}")
    if(unlisted)
      continue()  # A name may be in any script.
    endif()
    math(EXPR count "${count} + 1")
    if(count LESS_EQUAL CUDALABS_MOST_LOOKALIKES)
      string(APPEND messages "${name}:${line}: error: '${item}' is ${description}\n")
    endif()
  endforeach()

  if(count GREATER CUDALABS_MOST_LOOKALIKES)
    math(EXPR more "${count} - ${CUDALABS_MOST_LOOKALIKES}")
    string(APPEND messages "note: the file has ${more} more like these.\n")
  endif()
  if(count GREATER 0)
    string(APPEND messages
      "note: such characters come from pasting, or from an input method in full-width mode.\n")
  endif()
  set(${result} "${messages}" PARENT_SCOPE)
endfunction()
