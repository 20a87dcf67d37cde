// cuRAND's host API.
#include "libraries/curand/sequences.h"
#include "libraries/handles.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

constexpr int kRandTypeError = 103;
constexpr int kRandOutOfRange = 104;
constexpr int kRandLengthNotMultiple = 105;
constexpr StatusCodes kRandCodes = {
    .no_device = 203, .bad_handle = 101, .invalid_value = kRandOutOfRange, .execution_failed = 201};

// curandRngType_t.
enum GeneratorType : int {
  kPseudoDefault = 100,
  kXorwow = 101,
  kMrg32k3a = 121,
  kMtgp32 = 141,
  kMt19937 = 142,
  kPhilox = 161,
  kQuasiDefault = 200,
  kSobol32 = 201,
  kScrambledSobol64 = 204,
};

struct Generator {
  int type;
  Engine engine;
  bool is_on_host;
  std::uint64_t seed = 0;
  std::uint64_t offset = 0;
  unsigned dimensions = 1;
  cudaStream_t stream = nullptr;
  // Null until it is needed. Work that is queued shares it, and so outlasts a new seed.
  std::shared_ptr<RandomSequence> sequence;
};

Engine engine_for(const Call& call, int type) {
  if (type >= kQuasiDefault && type <= kScrambledSobol64) return Engine::Sobol;
  if (type == kMrg32k3a) return Engine::Mrg32k3a;
  if (type == kPhilox) return Engine::Philox;
  // Only a GPU can run the Mersenne twisters of NVIDIA's header, so XORWOW stands in for them.
  if (type == kPseudoDefault || type == kXorwow || type == kMtgp32 || type == kMt19937)
    return Engine::Xorwow;
  call.refuse(kRandTypeError, "the type is not a curandRngType_t");
}

int create_generator(const char* name, Handle* handle, int type, bool is_on_host) {
  return library_call(name, kRandCodes, [&](Call& call) {
    if (!is_on_host) call.require_device();
    Handles<Generator>::create(call, handle, {type, engine_for(call, type), is_on_host});
  });
}

int with_generator(const char* name, Handle handle,
                   const std::function<void(Call&, Generator&)>& body) {
  return library_call(name, kRandCodes, [&](Call& call) {
    body(call, Handles<Generator>::find(call, handle, "the generator"));
  });
}

void check_request(const Call& call, const Generator& generator, const RandomRequest& request,
                   Index count) {
  if (generator.type > kSobol32 || generator.dimensions > 1) {
    throw Unsupported(
        text("quasirandom numbers other than one dimension of CURAND_RNG_QUASI_SOBOL32 (",
             call.name(), ")"));
  }
  call.require_sizes({{"the count", count}});
  call.require(request.distribution != Distribution::Poisson || request.mean > 0,
               "lambda must be more than 0");
  const bool makes_pairs =
      generator.engine == Engine::Xorwow || generator.engine == Engine::Mrg32k3a;
  if (request.is_normal() && makes_pairs && generator.type != kMtgp32 && count % 2 != 0) {
    call.reject(kRandLengthNotMultiple, Kind::BadArgument, text("the count, ", count, ", is odd"),
                "Normal numbers are made in pairs. Allocate, and ask for, an even number.");
  }
}

int generate(const char* name, Handle handle, void* output, cudaDataType type, Index count,
             RandomRequest request) {
  request.is_double = type == CUDA_R_64F;
  return with_generator(name, handle, [&](Call& call, Generator& generator) {
    check_request(call, generator, request, count);
    if (count == 0) return;
    if (!generator.sequence)
      generator.sequence = start_sequence(generator.engine, generator.seed, generator.offset);
    if (generator.is_on_host) {
      call.require_on_host("the output", output,
                           "A generator from curandCreateGeneratorHost fills host memory.");
      const Dense values = generator.sequence->draw(request, count);
      const ElementType& element = element_type(type);
      for (Index i = 0; i < count; ++i) {
        element.write(static_cast<std::byte*>(output) + i * element.bytes, values.at(i));
      }
      return;
    }
    const Operand array = call.array("the output", output, type, count);
    call.queue(generator.stream, [=, sequence = generator.sequence](Job& job) {
      job.locate(array, AccessKind::Store);
      job.store(array, sequence->draw(request, count));
    });
  });
}

}  // namespace

extern "C" {

int curandCreateGenerator(Handle* handle, int type) {
  return create_generator(__func__, handle, type, false);
}
int curandCreateGeneratorHost(Handle* handle, int type) {
  return create_generator(__func__, handle, type, true);
}

int curandDestroyGenerator(Handle handle) {
  return library_call(__func__, kRandCodes, [&](Call& call) {
    Handles<Generator>::destroy(call, handle, "the generator");
  });
}

int curandSetStream(Handle handle, cudaStream_t stream) {
  return with_generator(__func__, handle,
                        [&](Call&, Generator& generator) { generator.stream = stream; });
}

int curandSetPseudoRandomGeneratorSeed(Handle handle, std::uint64_t seed) {
  return with_generator(__func__, handle, [&](Call& call, Generator& generator) {
    if (generator.engine == Engine::Sobol)
      call.refuse(kRandTypeError, "a quasirandom generator has no seed");
    generator.seed = seed;
    generator.sequence = nullptr;
  });
}

int curandSetGeneratorOffset(Handle handle, std::uint64_t offset) {
  return with_generator(__func__, handle, [&](Call&, Generator& generator) {
    generator.offset = offset;
    generator.sequence = nullptr;
  });
}

// Every ordering gives the default one here.
int curandSetGeneratorOrdering(Handle handle, int /*ordering*/) {
  return with_generator(__func__, handle,
                        [](Call&, Generator& generator) { generator.sequence = nullptr; });
}

int curandSetQuasiRandomGeneratorDimensions(Handle handle, unsigned dimensions) {
  return with_generator(__func__, handle, [&](Call& call, Generator& generator) {
    if (generator.engine != Engine::Sobol)
      call.refuse(kRandTypeError, "only a quasirandom generator has dimensions");
    call.require(dimensions >= 1 && dimensions <= 20000, "there must be 1 to 20000 dimensions");
    generator.dimensions = dimensions;
  });
}

int curandGenerateSeeds(Handle handle) {
  return with_generator(__func__, handle, [](Call&, Generator&) {});
}

int curandGenerate(Handle handle, void* output, Index count) {
  return generate(__func__, handle, output, CUDA_R_32U, count, {Distribution::Bits});
}

int curandGeneratePoisson(Handle handle, void* output, Index count, double lambda) {
  return generate(__func__, handle, output, CUDA_R_32U, count,
                  {.distribution = Distribution::Poisson, .mean = lambda});
}

#define DEFINE_DISTRIBUTIONS(Suffix, Real, type)                                                   \
  int curandGenerateUniform##Suffix(Handle handle, void* output, Index count) {                    \
    return generate(__func__, handle, output, type, count, {Distribution::Uniform});               \
  }                                                                                                \
  int curandGenerateNormal##Suffix(Handle handle, void* output, Index count, Real mean,            \
                                   Real deviation) {                                               \
    return generate(__func__, handle, output, type, count,                                         \
                    {.distribution = Distribution::Normal, .mean = mean, .deviation = deviation}); \
  }                                                                                                \
  int curandGenerateLogNormal##Suffix(Handle handle, void* output, Index count, Real mean,         \
                                      Real deviation) {                                            \
    return generate(                                                                               \
        __func__, handle, output, type, count,                                                     \
        {.distribution = Distribution::LogNormal, .mean = mean, .deviation = deviation});          \
  }

DEFINE_DISTRIBUTIONS(, float, CUDA_R_32F)
DEFINE_DISTRIBUTIONS(Double, double, CUDA_R_64F)

}  // extern "C"

}  // namespace cudalabs::sim
