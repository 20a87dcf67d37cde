# Writes to OUTPUT the functions that nvcc's device link would define for OBJECTS, as `lab run` does.
execute_process(COMMAND nm --undefined-only ${OBJECTS} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "__cudaRegisterLinkedBinary_[A-Za-z0-9_]+" names "${symbols}")
list(TRANSFORM names REPLACE ".+"
  "void \\0(void* a, void* b, void* c, void* d) { return cudalabs_register_relocatable(a, b, c, d)@ }")
list(JOIN names "\n" text)
string(REPLACE "@" ";" text "${text}")
file(WRITE "${OUTPUT}"
  "extern \"C\" {\nvoid cudalabs_register_relocatable(void*, void*, void*, void*);\n${text}\n}\n")
