#include "grading/link_failure.h"

#include <algorithm>

#include "grading/compile/linker.h"
#include "system/concat.h"
#include "system/error.h"
#include "system/text.h"

namespace cudalabs {
namespace {

/// NVIDIA's functions are C functions, with names like cudaMalloc and cublasSgemm.
bool is_cuda_function(std::string_view name) {
  if (contains(name, "(")) return false;
  if (name.starts_with("__")) name.remove_prefix(2);
  const std::string_view prefix = name.substr(0, name.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
  const Arguments libraries = {"cu", "cublas", "cuda", "cudnn", "cufft", "curand", "cusparse"};
  return prefix != name && std::ranges::find(libraries, prefix) != libraries.end();
}

}  // namespace

Verdict explain_link_failure(const Workbench& bench, const Lab& lab, const Arguments& inputs,
                             const fs::path& folder, const std::string& log) {
  const LinkDiagnosis diagnosis = diagnose_link(bench, inputs, folder);
  const std::string missing = join({diagnosis.undefined.begin(), diagnosis.undefined.end()}, "\n");
  const bool calls_cuda = std::ranges::any_of(diagnosis.undefined, is_cuda_function);
  if (calls_cuda && lab.needs_gpu) {
    return verdict_without_checks(
        lab, Status::Failed, "FAILED to link: your code calls a library that this lab does not use",
        missing);
  }
  if (calls_cuda) {
    return verdict_without_checks(
        lab, Status::Unsupported,
        "NOT GRADED: your code calls CUDA functions that the simulator does not have.", missing);
  }
  if (!missing.empty()) {
    const std::string model = lab.is_practice ? "those that you were given" : lab.name + ".h";
    return verdict_without_checks(
        lab, Status::Failed, "FAILED to link: these are used but not defined",
        concat(missing, "\nDo the names and parameters in your file match ", model, "?"));
  }
  if (diagnosis.defined_twice) {
    return verdict_without_checks(
        lab, Status::Failed, "FAILED to link: your file defines a name that the grader uses", log);
  }
  throw Error("The linker failed.\n" + log);
}

}  // namespace cudalabs
