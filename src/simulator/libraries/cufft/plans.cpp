#include "libraries/cufft/plans.h"

namespace cudalabs::sim {
namespace {

constexpr int kFftInvalidType = 3;
constexpr int kFftInvalidSize = 8;

// As the caller gives them.
struct LayoutArguments {
  const int* embed = nullptr;
  int stride = 1;
  int distance = 0;
};

struct PlanArguments {
  int rank;
  const int* sizes;
  int type;
  int batch = 1;
  LayoutArguments input;
  LayoutArguments output;
};

FftShape shape_from(int rank, const int* sizes) {
  FftShape shape = {1, 1, 1};
  std::copy_n(sizes, rank, shape.end() - rank);
  return shape;
}

FftPlan plan_for(const Call& call, const PlanArguments& given) {
  call.require_device();
  if (given.rank < 1 || given.rank > 3 || given.sizes == nullptr)
    call.refuse(kFftInvalidSize, "the rank must be 1, 2 or 3, with a size for each");
  FftPlan plan{.shape = shape_from(given.rank, given.sizes), .batch = given.batch};
  if (std::ranges::min(plan.shape) < 1 || plan.batch < 1)
    call.refuse(kFftInvalidSize, "every size, and the batch, must be at least 1");
  for (const FftType* type : {&kR2C, &kC2R, &kC2C, &kD2Z, &kZ2D, &kZ2Z}) {
    if (type->code == given.type) plan.type = type;
  }
  if (plan.type == nullptr) call.refuse(kFftInvalidType, "the type is not a cufftType");

  // Without both of these, cuFFT ignores the strides and the distances.
  if (given.input.embed == nullptr || given.output.embed == nullptr) return plan;
  const auto layout_from = [&](const LayoutArguments& layout) {
    call.require(layout.stride > 0 && layout.distance >= 0, "a stride or a distance is too small");
    FftShape stored = shape_from(given.rank, layout.embed);
    stored.at(3 - given.rank) = plan.shape.at(3 - given.rank);  // the outermost has no effect
    call.require(std::ranges::min(stored) > 0, "inembed and onembed must be at least 1");
    return FftLayout{stored, layout.stride, layout.distance};
  };
  plan.input = layout_from(given.input);
  plan.output = layout_from(given.output);
  return plan;
}

int create_plan(const char* name, int* handle, const PlanArguments& given) {
  return library_call(name, kFftCodes, [&](Call& call) {
    Handles<FftPlan>::create(call, handle, plan_for(call, given));
  });
}

// The simulator needs no work area.
int make_plan(const char* name, int handle, const PlanArguments& given, std::size_t* work_bytes) {
  return library_call(name, kFftCodes, [&](Call& call) {
    FftPlan& plan = find_plan(call, handle);
    FftPlan made = plan_for(call, given);
    made.stream = plan.stream;
    plan = made;
    if (work_bytes != nullptr) *work_bytes = 0;
  });
}

int estimate_work(const char* name, const PlanArguments& given, std::size_t* work_bytes) {
  return library_call(name, kFftCodes, [&](Call& call) {
    plan_for(call, given);
    call.give(work_bytes, 0);
  });
}

}  // namespace

// The four functions that take one description of a transform. `parameters` are in parentheses.
#define WITHOUT_PARENTHESES(...) __VA_ARGS__
#define DEFINE_PLANNERS(Form, parameters, ...)                                                    \
  int cufftPlan##Form(int* plan, WITHOUT_PARENTHESES parameters) {                                \
    return create_plan(__func__, plan, {__VA_ARGS__});                                            \
  }                                                                                               \
  int cufftMakePlan##Form(int plan, WITHOUT_PARENTHESES parameters, std::size_t* work_bytes) {    \
    return make_plan(__func__, plan, {__VA_ARGS__}, work_bytes);                                  \
  }                                                                                               \
  int cufftEstimate##Form(WITHOUT_PARENTHESES parameters, std::size_t* work_bytes) {              \
    return estimate_work(__func__, {__VA_ARGS__}, work_bytes);                                    \
  }                                                                                               \
  int cufftGetSize##Form(int /*plan*/, WITHOUT_PARENTHESES parameters, std::size_t* work_bytes) { \
    return estimate_work(__func__, {__VA_ARGS__}, work_bytes);                                    \
  }

extern "C" {

DEFINE_PLANNERS(1d, (int nx, int type, int batch), 1, &nx, type, batch)
DEFINE_PLANNERS(2d, (int nx, int ny, int type), 2, std::array{nx, ny}.data(), type)
DEFINE_PLANNERS(3d, (int nx, int ny, int nz, int type), 3, std::array{nx, ny, nz}.data(), type)
DEFINE_PLANNERS(Many,
                (int rank, const int* sizes, const int* inembed, int istride, int idist,
                 const int* onembed, int ostride, int odist, int type, int batch),
                rank, sizes, type, batch, {inembed, istride, idist}, {onembed, ostride, odist})

int cufftCreate(int* plan) {
  return library_call(__func__, kFftCodes, [&](Call& call) {
    call.require_device();
    Handles<FftPlan>::create(call, plan, {});
  });
}

int cufftDestroy(int plan) {
  return library_call(__func__, kFftCodes,
                      [&](Call& call) { Handles<FftPlan>::destroy(call, plan, "the plan"); });
}

int cufftSetStream(int plan, cudaStream_t stream) {
  return library_call(__func__, kFftCodes,
                      [&](Call& call) { find_plan(call, plan).stream = stream; });
}

int cufftGetSize(int plan, std::size_t* work_bytes) {
  return library_call(__func__, kFftCodes, [&](Call& call) {
    find_plan(call, plan);
    call.give(work_bytes, 0);
  });
}

int cufftSetAutoAllocation(int plan, int /*allocates*/) {
  return library_call(__func__, kFftCodes, [&](Call& call) { find_plan(call, plan); });
}

int cufftSetWorkArea(int plan, void* /*area*/) {
  return library_call(__func__, kFftCodes, [&](Call& call) { find_plan(call, plan); });
}

}  // extern "C"

}  // namespace cudalabs::sim
