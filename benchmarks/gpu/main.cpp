// Checks one lab's versions on awkward cases (--check), runs each once (--profile), or checks and
// times them at full size and prints the rates as JSON. `scripts/lab bench` builds and runs this.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <string_view>

#include "support/demonstration.h"
#include "support/timing.h"
#include "workload.h"

using namespace course;

namespace {

constexpr int kRounds = 11;
// A sample holds launches for this long, so that the gap before the first one hardly counts.
constexpr double kSampleMicroseconds = 5000;

void check(Workload& workload, const Version& version) {
  workload.spoil_output();
  version.launch();
  require(cudaGetLastError());
  require(cudaDeviceSynchronize());
  if (!workload.output_is_right()) {
    throw std::runtime_error(workload.title + ": \"" + version.name + "\" gives a wrong result");
  }
}

void check_awkward_cases() {
  const std::vector<std::unique_ptr<Workload>> cases = awkward_cases();
  for (const std::unique_ptr<Workload>& workload : cases) {
    for (const Version& version : workload->versions()) {
      check(*workload, version);
    }
  }
  std::printf("%zu versions are right in %zu cases.\n", cases.front()->versions().size(),
              cases.size());
}

void run_each_once() {
  const std::unique_ptr<Workload> workload = profiled_size();
  std::printf("%s\n", workload->title.c_str());
  for (const Version& version : workload->versions()) {
    check(*workload, version);
  }
}

double sample_microseconds(const Version& version) {
  const double warm_up = gpu_microseconds(version.launch);
  const int launches = static_cast<int>(std::ceil(kSampleMicroseconds / warm_up));
  const double all = gpu_microseconds([&] {
    for (int i = 0; i < launches; ++i) {
      version.launch();
    }
  });
  return all / launches;
}

/// The versions take turns, so that a GPU that heats up and slows down is fair to them all.
std::vector<double> median_microseconds(const std::vector<Version>& versions) {
  std::vector<std::vector<double>> samples(versions.size());
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t i = 0; i < versions.size(); ++i) {
      samples[i].push_back(sample_microseconds(versions[i]));
    }
  }
  std::vector<double> medians(versions.size());
  std::transform(samples.begin(), samples.end(), medians.begin(), median);
  return medians;
}

void time_full_size() {
  if (is_simulated()) throw std::runtime_error("The simulator's speed is not a GPU's.");
  const std::unique_ptr<Workload> workload = full_size();
  std::vector<Version> versions = workload->versions();
  versions.push_back(workload->peer());
  for (const Version& version : versions) {
    check(*workload, version);
  }

  const std::vector<double> times = median_microseconds(versions);
  const bool counts_bytes = workload->bytes > 0;
  const double amount = counts_bytes ? workload->bytes / 1e3 : workload->operations / 1e6;
  const auto print_version = [&](std::size_t i) {
    std::printf(R"({"name": "%s", "microseconds": %.2f, "rate": %.3f, "ratio": %.4f})",
                versions[i].name.c_str(), times[i], amount / times[i], times.back() / times[i]);
  };
  std::printf(R"({"work": "%s", "unit": "%s", "peer": )", workload->title.c_str(),
              counts_bytes ? "GB/s" : "TFLOP/s");
  print_version(versions.size() - 1);
  for (std::size_t i = 0; i + 1 < versions.size(); ++i) {
    std::printf(i == 0 ? R"(, "versions": [)" : ", ");
    print_version(i);
  }
  std::puts("]}");
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view option = argc > 1 ? argv[1] : "";
  if (option == "--check") return run_demonstration(check_awkward_cases);
  return run_demonstration(option == "--profile" ? run_each_once : time_full_size);
}
