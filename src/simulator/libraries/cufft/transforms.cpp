// Runs cuFFT's plans.
#include "libraries/cufft/plans.h"
#include "libraries/fourier.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

constexpr int kForward = -1;
constexpr int kInverse = 1;

// The input or the output of a plan.
class FftData {
 public:
  FftData(Call& call, const char* name, const void* start, cudaDataType type, const FftPlan& plan,
          const std::optional<FftLayout>& given, bool is_in_place)
      : shape_(plan.shape), used_(plan.shape[2]) {
    // The spectrum of real numbers is symmetric, so only its first half is stored.
    const bool has_real_side = plan.type->input != plan.type->output;
    const bool is_real = !element_type(type).is_complex;
    const Index frequencies = shape_[2] / 2 + 1;
    if (has_real_side && !is_real) used_ = frequencies;
    const Index row = is_real && is_in_place ? 2 * frequencies : used_;
    const FftLayout layout =
        given.value_or(FftLayout{{shape_[0], shape_[1], row}, 1, shape_[0] * shape_[1] * row});
    distance_ = layout.distance;
    slice_step_ = layout.stored[1] * layout.stored[2] * layout.stride;

    slice_ = call.array(name, start, type, used_);
    slice_.columns = shape_[1];
    slice_.row_step = layout.stride;
    slice_.column_step = layout.stored[2] * layout.stride;
    slice_.layout = count_of(shape_[0] * shape_[1] * used_, slice_.type->noun);
    if (plan.batch > 1) slice_.layout += text(" for each of ", plan.batch, " transforms");
    slice_.size_advice = "Allocate every element of every transform in the batch.";
    if (has_real_side) {
      slice_.size_advice += text(" A row of ", shape_[2], " real numbers has ", frequencies,
                                 " complex frequencies, and in place it needs room for those.");
    }

    whole_ = slice_;
    whole_.columns = 1;
    whole_.row_step = 1;
    whole_.rows = (plan.batch - 1) * distance_ + (shape_[0] - 1) * slice_step_ +
                  (shape_[1] - 1) * slice_.column_step + (used_ - 1) * layout.stride + 1;
  }

  void check_bounds(Job& job, AccessKind kind) const { job.locate(whole_, kind); }

  // All the elements of one transform, row after row.
  std::vector<Number> load(Job& job, Index transform) const {
    std::vector<Number> values(shape_[0] * shape_[1] * shape_[2]);
    for (Index z = 0; z < shape_[0]; ++z) {
      const Dense slice = job.load(slice_at(transform, z));
      for (Index y = 0; y < shape_[1]; ++y) {
        for (Index x = 0; x < used_; ++x) {
          values[index_of(z, y, x)] = slice.at(x, y);
          const bool stands_for_two = x > 0 && shape_[2] - x >= used_;
          if (stands_for_two) values[opposite_of(z, y, x)] = std::conj(slice.at(x, y));
        }
      }
    }
    return values;
  }

  void store(Job& job, Index transform, const std::vector<Number>& values) const {
    Dense slice(used_, shape_[1], slice_.type->is_complex);
    for (Index z = 0; z < shape_[0]; ++z) {
      for (Index y = 0; y < shape_[1]; ++y) {
        for (Index x = 0; x < used_; ++x) {
          slice.set(x, y, values[index_of(z, y, x)]);
        }
      }
      job.store(slice_at(transform, z), slice);
    }
  }

 private:
  [[nodiscard]] Operand slice_at(Index transform, Index z) const {
    return slice_.shifted(transform * distance_ + z * slice_step_);
  }
  [[nodiscard]] Index index_of(Index z, Index y, Index x) const {
    return (z * shape_[1] + y) * shape_[2] + x;
  }
  [[nodiscard]] Index opposite_of(Index z, Index y, Index x) const {
    return index_of((shape_[0] - z) % shape_[0], (shape_[1] - y) % shape_[1], shape_[2] - x);
  }

  FftShape shape_;
  Index used_;  // how many elements of each row are stored
  Index distance_;
  Index slice_step_;
  Operand slice_;  // the first; its columns are the transform's rows
  Operand whole_;  // from the first element of the batch to the last
};

void run_transforms(Job& job, const FftPlan& plan, int sign, const FftData& input,
                    const FftData& output) {
  input.check_bounds(job, AccessKind::Load);
  output.check_bounds(job, AccessKind::Store);
  const auto [slices, rows, length] = plan.shape;
  const FourierTransform along_rows(length, sign);
  const FourierTransform across_rows(rows, sign);
  const FourierTransform across_slices(slices, sign);
  for (Index transform = 0; transform < plan.batch; ++transform) {
    std::vector<Number> values = input.load(job, transform);
    along_rows.apply(values, 1);
    if (rows > 1) across_rows.apply(values, length);
    if (slices > 1) across_slices.apply(values, rows * length);
    output.store(job, transform, values);
  }
}

int execute(const char* name, int handle, const FftType& type, void* from, void* to, int sign) {
  return library_call(name, kFftCodes, [&](Call& call) {
    const FftPlan plan = find_plan(call, handle);
    if (plan.type == nullptr)
      call.refuse(kFftCodes.bad_handle, "no cufftMakePlan has made the plan");
    if (plan.type != &type) {
      call.reject(kFftCodes.invalid_value, Kind::BadArgument,
                  text("the plan is for CUFFT_", plan.type->name),
                  "Each type of transform needs its own plan.");
    }
    call.require(sign == kForward || sign == kInverse,
                 "the direction is not CUFFT_FORWARD or CUFFT_INVERSE");
    const Index alignment =
        std::max(element_type(type.input).bytes, element_type(type.output).bytes);
    call.require((address_of(from) | address_of(to)) % alignment == 0,
                 "idata and odata must be aligned as complex numbers, even if they are real");
    const FftData input(call, "idata", from, type.input, plan, plan.input, from == to);
    const FftData output(call, "odata", to, type.output, plan, plan.output, from == to);
    call.queue(plan.stream, [=](Job& job) { run_transforms(job, plan, sign, input, output); });
  });
}

}  // namespace

extern "C" {
int cufftExecC2C(int plan, void* from, void* to, int direction) {
  return execute(__func__, plan, kC2C, from, to, direction);
}
int cufftExecZ2Z(int plan, void* from, void* to, int direction) {
  return execute(__func__, plan, kZ2Z, from, to, direction);
}
int cufftExecR2C(int plan, void* from, void* to) {
  return execute(__func__, plan, kR2C, from, to, kForward);
}
int cufftExecD2Z(int plan, void* from, void* to) {
  return execute(__func__, plan, kD2Z, from, to, kForward);
}
int cufftExecC2R(int plan, void* from, void* to) {
  return execute(__func__, plan, kC2R, from, to, kInverse);
}
int cufftExecZ2D(int plan, void* from, void* to) {
  return execute(__func__, plan, kZ2D, from, to, kInverse);
}
}

}  // namespace cudalabs::sim
