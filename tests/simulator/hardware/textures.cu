// Texture objects: every kind of resource, address mode, filter and read mode, and their errors.
#include <cuda_fp16.h>

#include <cstring>

#include "recording.h"

constexpr int kWidth = 16, kHeight = 5, kDepth = 3;
constexpr int kSamples = 512;

enum class Shape { Linear, Line, Plane, Pitched, Volume, Layers };

// The coordinates reach well outside the texture, in steps of 1/16 of a texel.
template <typename Result>
__global__ void sample(cudaTextureObject_t texture, Shape shape, float3 scale, Result* results) {
  const int i = threadIdx.x;
  const float x = (i * 37 % 640 - 180) / 16.0F * scale.x;
  const float y = (i * 11 % 200 - 60) / 16.0F * scale.y;
  const float z = (i * 7 % 90 - 20) / 16.0F * scale.z;
  if (shape == Shape::Linear) results[i] = tex1Dfetch<Result>(texture, i % 24 - 3);
  if (shape == Shape::Line) results[i] = tex1D<Result>(texture, x);
  if (shape == Shape::Plane || shape == Shape::Pitched) results[i] = tex2D<Result>(texture, x, y);
  if (shape == Shape::Volume) results[i] = tex3D<Result>(texture, x, y, z);
  if (shape == Shape::Layers) results[i] = tex2DLayered<Result>(texture, x, y, i % 5);
}

struct Texels {
  Texels(Shape shape, cudaChannelFormatDesc format, const void* data, std::size_t texel_bytes) {
    const std::size_t row = kWidth * texel_bytes;
    if (shape == Shape::Linear) {
      cudaMalloc(&memory, row);
      cudaMemcpy(memory, data, row, cudaMemcpyHostToDevice);
      resource.resType = cudaResourceTypeLinear;
      resource.res.linear = {memory, format, row};
    } else if (shape == Shape::Pitched) {
      std::size_t pitch = 0;
      cudaMallocPitch(&memory, &pitch, row, kHeight);
      cudaMemcpy2D(memory, pitch, data, row, row, kHeight, cudaMemcpyHostToDevice);
      resource.resType = cudaResourceTypePitch2D;
      resource.res.pitch2D = {memory, format, kWidth, kHeight, pitch};
    } else if (shape == Shape::Line || shape == Shape::Plane) {
      const int height = shape == Shape::Line ? 0 : kHeight;
      cudaMallocArray(&array, &format, kWidth, height);
      cudaMemcpy2DToArray(array, 0, 0, data, row, row, std::max(height, 1), cudaMemcpyHostToDevice);
    } else {
      cudaMemcpy3DParms copy = {};
      copy.extent = make_cudaExtent(kWidth, kHeight, kDepth);
      cudaMalloc3DArray(&array, &format, copy.extent,
                        shape == Shape::Layers ? cudaArrayLayered : 0);
      copy.srcPtr = make_cudaPitchedPtr(const_cast<void*>(data), row, kWidth, kHeight);
      copy.dstArray = array;
      copy.kind = cudaMemcpyHostToDevice;
      cudaMemcpy3D(&copy);
    }
    if (array != nullptr) resource.res.array.array = array;
  }
  ~Texels() {
    cudaFree(memory);
    cudaFreeArray(array);
  }

  cudaResourceDesc resource = {};
  void* memory = nullptr;
  cudaArray_t array = nullptr;
};

template <typename Texel, typename Channel, typename Result>
void try_texture(const char* types, Shape shape, cudaTextureDesc settings) {
  std::vector<Channel> data(kWidth * kHeight * kDepth * sizeof(Texel) / sizeof(Channel));
  std::uint64_t state = 1;
  for (Channel& channel : data) {
    channel = static_cast<Channel>(static_cast<int>(next_random(state) >> 56) - 128);
  }
  const cudaChannelFormatDesc format =
      std::is_same_v<Texel, half> ? cudaCreateChannelDescHalf() : cudaCreateChannelDesc<Texel>();
  const Texels texels(shape, format, data.data(), sizeof(Texel));
  cudaTextureObject_t texture = 0;
  const cudaError_t status =
      cudaCreateTextureObject(&texture, &texels.resource, &settings, nullptr);
  cudaGetLastError();

  std::vector<std::uint64_t> outcome(1, status);
  if (status == cudaSuccess) {
    Result* results = nullptr;
    cudaMallocManaged(&results, kSamples * sizeof(Result));
    const float3 scale =
        settings.normalizedCoords != 0 ? float3{0.0625F, 0.25F, 0.25F} : float3{1, 1, 1};
    sample<<<1, kSamples>>>(texture, shape, scale, results);
    cudaDeviceSynchronize();
    const auto* words = reinterpret_cast<const unsigned*>(results);
    outcome.assign(words, words + kSamples * sizeof(Result) / 4);
    cudaFree(results);
    cudaDestroyTextureObject(texture);
  }
  char name[100];
  std::snprintf(name, sizeof name, "%s shape %d address %d filter %d normalized %d read %d", types,
                static_cast<int>(shape), settings.addressMode[0], settings.filterMode,
                settings.normalizedCoords, settings.readMode);
  // A GPU filters volumes and narrow types with fewer bits. cases/surfaces.cu tests those.
  const bool is_rounded = shape == Shape::Volume || sizeof(Channel) < sizeof(float);
  if (status == cudaSuccess && settings.filterMode == cudaFilterModeLinear && is_rounded) return;
  print_exact(name, outcome);
}

#define TRY(Texel, Channel, Result, ...) \
  try_texture<Texel, Channel, Result>(#Texel " as " #Result, __VA_ARGS__)

cudaTextureDesc settings_for(int address, int filter, int normalized, int read = 0) {
  cudaTextureDesc settings = {};
  for (cudaTextureAddressMode& mode : settings.addressMode) {
    mode = static_cast<cudaTextureAddressMode>(address);
  }
  settings.filterMode = static_cast<cudaTextureFilterMode>(filter);
  settings.normalizedCoords = normalized;
  settings.readMode = static_cast<cudaTextureReadMode>(read);
  return settings;
}

int main() {
  for (int shape = 0; shape <= static_cast<int>(Shape::Layers); ++shape) {
    for (int modes = 0; modes < 16; ++modes) {
      TRY(float, float, float, Shape(shape), settings_for(modes / 4, modes / 2 % 2, modes % 2));
    }
  }
  for (int filter = 0; filter < 2; ++filter) {
    for (int read = 0; read < 2; ++read) {
      const cudaTextureDesc settings = settings_for(cudaAddressModeClamp, filter, 0, read);
      TRY(float2, float, float4, Shape::Plane, settings);
      TRY(half, half, float, Shape::Plane, settings);
      TRY(int, int, int4, Shape::Plane, settings);
      TRY(uchar4, unsigned char, float4, Shape::Plane, settings);
      TRY(char1, signed char, int, Shape::Plane, settings);
      TRY(unsigned short, unsigned short, float, Shape::Line, settings);
      TRY(short, short, float, Shape::Linear, settings);
    }
  }
  cudaTextureDesc coloured = settings_for(cudaAddressModeBorder, cudaFilterModeLinear, 0);
  coloured.borderColor[0] = 9;
  coloured.borderColor[3] = 2;
  TRY(float4, float, float4, Shape::Plane, coloured);
}
