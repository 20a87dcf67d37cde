// Surface objects, cube textures, and the filters whose last bits differ from a GPU's.

#include "case.h"

// Four floats by four, in each of `depth` planes. Each holds its own index.
struct Image {
  Image(int depth, unsigned flags) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMalloc3DArray(&resource.res.array.array, &format, make_cudaExtent(4, 4, depth), flags);
    const std::vector<int> indices = counting_to(16 * std::max(depth, 1));
    std::vector<float> values(indices.begin(), indices.end());
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(values.data(), 4 * sizeof(float), 4, 4);
    copy.dstArray = resource.res.array.array;
    copy.extent = make_cudaExtent(4, 4, std::max(depth, 1));
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    if ((flags & cudaArraySurfaceLoadStore) != 0) cudaCreateSurfaceObject(&surface, &resource);
  }
  ~Image() {
    cudaDeviceSynchronize();
    if (surface != 0) cudaDestroySurfaceObject(surface);
    cudaFreeArray(resource.res.array.array);
  }

  cudaResourceDesc resource = {};
  cudaSurfaceObject_t surface = 0;
};

__global__ void mark(cudaSurfaceObject_t surface, int x) {
  surf2Dwrite(100.0F + threadIdx.x, surface, x * 4, 2);  // <- past_a_row  // <- same_texel
}

__global__ void look_around(cudaSurfaceObject_t surface, float* out) {
  out[0] = surf2Dread<float>(surface, 4, 2);
  out[1] = surf2Dread<float>(surface, 40, -1, cudaBoundaryModeClamp);
  out[2] = surf2Dread<float>(surface, 4, 4, cudaBoundaryModeZero);
}

CORRECT(written_and_read) {
  const Image image(0, cudaArraySurfaceLoadStore);
  Array<float> out(3);
  mark<<<1, 1>>>(image.surface, 1);
  look_around<<<1, 1>>>(image.surface, out);
  REQUIRE(out.to_host() == std::vector<float>({100, 3, 0}));
}

__global__ void look_deep(cudaSurfaceObject_t volume, cudaSurfaceObject_t layers, float* out) {
  out[0] = surf3Dread<float>(volume, 4, 3, 2);
  out[1] = surf2DLayeredread<float>(layers, 8, 1, 2);
}

CORRECT(volumes_and_layers) {
  const Image volume(3, cudaArraySurfaceLoadStore);
  const Image layers(3, cudaArraySurfaceLoadStore | cudaArrayLayered);
  Array<float> out(2);
  look_deep<<<1, 1>>>(volume.surface, layers.surface, out);
  REQUIRE(out.to_host() == std::vector<float>({45, 38}));
}

CASE(past_a_row, "out-of-bounds", "a surface at the coordinate 16, outside 0 to 12") {
  const Image image(0, cudaArraySurfaceLoadStore);
  mark<<<1, 1>>>(image.surface, 4);
}

CASE(same_texel, "global-race", "writes") {
  const Image image(0, cudaArraySurfaceLoadStore);
  mark<<<1, 64>>>(image.surface, 1);
}

__global__ void look_at_faces(cudaTextureObject_t cube, float* out) {
  out[0] = texCubemap<float>(cube, 1, 0.75F, 0.25F);
  out[1] = texCubemap<float>(cube, 0.75F, -1, 0.25F);
  out[2] = texCubemap<float>(cube, 0.75F, -0.75F, -1);
}

CORRECT(cubemap) {
  const Image image(6, cudaArrayCubemap);
  cudaTextureDesc settings = {};
  settings.normalizedCoords = 1;
  cudaTextureObject_t cube = 0;
  cudaCreateTextureObject(&cube, &image.resource, &settings, nullptr);
  Array<float> out(3);
  look_at_faces<<<1, 1>>>(cube, out);
  REQUIRE(out.to_host() == std::vector<float>({1, 3 * 16 + 7, 5 * 16 + 12}));
  cudaDestroyTextureObject(cube);
}

__global__ void look_between(cudaTextureObject_t volume, cudaTextureObject_t bytes, float* out) {
  out[0] = tex3D<float>(volume, 1.75F, 2.0F, 1.25F);
  out[1] = tex1D<float>(bytes, 0.75F);
}

CORRECT(filtered_volume_and_bytes) {
  const Image image(3, cudaArrayDefault);
  cudaTextureDesc settings = {};
  settings.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t volume = 0;
  cudaCreateTextureObject(&volume, &image.resource, &settings, nullptr);

  const unsigned char ends[] = {0, 255};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned char>();
  cudaResourceDesc line = {};
  cudaMallocArray(&line.res.array.array, &format, 2);
  cudaMemcpy2DToArray(line.res.array.array, 0, 0, ends, 2, 2, 1, cudaMemcpyHostToDevice);
  settings.readMode = cudaReadModeNormalizedFloat;
  cudaTextureObject_t bytes = 0;
  cudaCreateTextureObject(&bytes, &line, &settings, nullptr);

  Array<float> out(2);
  look_between<<<1, 1>>>(volume, bytes, out);
  // A texel's centre is half a step past its index.
  REQUIRE(fabsf(out.at(0) - (1.25F + 4 * 1.5F + 16 * 0.75F)) < 0.1F);
  REQUIRE(fabsf(out.at(1) - 0.25F) < 0.01F);
  cudaDestroyTextureObject(volume);
  cudaDestroyTextureObject(bytes);
  cudaFreeArray(line.res.array.array);
}
