// As instructions.cu, for the forms of later GPUs.
#define FORMS "instruction_forms_sm90.inc"
#include "instructions.cu"
