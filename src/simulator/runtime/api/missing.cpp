// Where every function that the simulator lacks ends up; see ToolkitLists.cmake.
#include <algorithm>
#include <array>

#include "report/text.h"
#include "runtime/runtime.h"

using namespace cudalabs::sim;

namespace {

struct Feature {
  std::string_view part_of_name;
  std::string_view name;
};

// The first that matches counts.
constexpr auto kFeatures = std::to_array<Feature>({
    {"cublas", "this part of cuBLAS"},
    {"cufft", "this part of cuFFT"},
    {"curand", "this part of cuRAND"},
    {"cusparse", "this part of cuSPARSE"},
    {"cusolver", "cuSOLVER, one of NVIDIA's binary libraries"},
    {"cudnn", "cuDNN, one of NVIDIA's binary libraries"},
    {"Graphics", "graphics interoperability"},
    {"Conditional", "conditional nodes in graphs"},
    {"Texture", "this part of textures"},
    {"ChannelDesc", "this part of textures"},
    {"Array", "this part of textures"},
    {"Surface", "surfaces"},
    {"cuda", "this part of the runtime API"},
    {"", "this part of the Driver API"},
});

}  // namespace

extern "C" [[noreturn]] void cudalabs_missing_function(const char* function) {
  const std::string_view name = function;
  const auto feature = std::ranges::find_if(kFeatures, [&](const Feature& known) {
    return name.find(known.part_of_name) != std::string_view::npos;
  });
  Runtime& runtime = Runtime::get();
  const std::lock_guard lock(runtime.mutex);
  runtime.queue.run_ahead();  // mistakes made before this call are still worth knowing
  runtime.end_as_unsupported(
      Unsupported(text(feature->name, " (", name.substr(0, name.rfind("_v")), ")")));
}
