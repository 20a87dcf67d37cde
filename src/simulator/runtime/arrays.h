// CUDA arrays. The handle of one is the address of a device buffer that holds its rows, unpadded.
#pragma once

#include "machine/texture.h"
#include "runtime/runtime.h"

namespace cudalabs::sim {

// These throw Refusal for bad arguments.

TexelLayout layout_for(const cudaChannelFormatDesc& format);
const TexelLayout& layout_of(Runtime& runtime, cudaArray_const_t array);

// The same copy, with any array given as pitched memory and all widths in bytes.
cudaMemcpy3DParms without_arrays(Runtime& runtime, cudaMemcpy3DParms copy);

}  // namespace cudalabs::sim
