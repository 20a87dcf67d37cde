#include "stages.h"

#include <algorithm>
#include <string>

#include "grader/check.h"

namespace grading {
namespace {

std::string explain(const sim::Ordering& ordering) {
  const std::string call = concat(ordering.call == "cudaLaunchKernel" ? "launch" : ordering.call,
                                  " on line ", ordering.where.line);
  using Cause = sim::Ordering::Cause;
  switch (ordering.cause) {
    case Cause::SameStream:
      return "both are in one stream, which runs its work in order. Does each call name its "
             "stream?";
    case Cause::DefaultStream:
      return concat("the ", call, " uses the default stream, which waits for the other streams ",
                    "and makes them wait. Give that call a stream.");
    case Cause::EventWait:
      return concat("the ", call, " makes one wait for the other. A stage should wait only for ",
                    "the stage before it, in its own chunk.");
    case Cause::HostWait:
      return concat("the host waits in the ", call, " before it queues the later one. Queue ",
                    "everything first, with calls that do not wait.");
    case Cause::PageableCopy: break;
  }
  return concat("the ", call, " copies to memory that is not pinned, so it makes the host wait.");
}

void expect_unordered(const std::string& copy_name, sim::QueuePlace copy, std::size_t kernel_number,
                      sim::QueuePlace kernel) {
  const auto ordering = simulator()->order_between(copy, kernel);
  if (!ordering || has_failed()) return;
  miss_point("The ", copy_name, " cannot run beside the kernel of chunk ", kernel_number, ":\n",
             explain(*ordering));
}

}  // namespace

Stages stages_so_far() {
  Stages stages;
  for (const sim::Launch& launch : simulator()->launches()) {
    stages.kernels.push_back({launch.stream, launch.sequence});
  }
  for (const sim::Copy& copy : simulator()->copies()) {
    const sim::QueuePlace place{copy.stream, copy.sequence};
    if (copy.direction == sim::Direction::HostToDevice) stages.uploads.push_back(place);
    if (copy.direction == sim::Direction::DeviceToHost) stages.downloads.push_back(place);
  }
  for (auto* places : {&stages.uploads, &stages.kernels, &stages.downloads}) {
    std::ranges::sort(*places, {}, &sim::QueuePlace::sequence);
  }
  return stages;
}

bool expect_every_stage(const Stages& stages, std::size_t chunks) {
  const auto& [uploads, kernels, downloads] = stages;
  if (uploads.size() == chunks && kernels.size() == chunks && downloads.size() == chunks) {
    return true;
  }
  const std::string found =
      concat("The GPU ran ", count_of(uploads.size(), "upload"), ", ",
             count_of(kernels.size(), "kernel"), " and ", count_of(downloads.size(), "download"),
             " for ", count_of(chunks, "chunk"), ". A chunk needs one of each");
  if (std::min({uploads.size(), kernels.size(), downloads.size()}) < chunks) {
    miss_point(found, ",\nso that its copies can run beside its neighbours' kernels.");
  } else {
    fail(found, ".");
  }
  return false;
}

void expect_overlap(const Stages& stages) {
  for (std::size_t k = 1; k < stages.kernels.size(); ++k) {
    expect_unordered(concat("upload of chunk ", k), stages.uploads[k], k - 1,
                     stages.kernels[k - 1]);
    expect_unordered(concat("download of chunk ", k - 1), stages.downloads[k - 1], k,
                     stages.kernels[k]);
  }
}

}  // namespace grading
