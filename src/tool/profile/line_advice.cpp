#include <fmt/format.h>

#include <algorithm>

#include "profile/advice.h"
#include "profile/quantities.h"

namespace cudalabs::tool::profiling {
namespace {

// A stride of two doubles an access's traffic, and the same line may also hold two that are ideal.
constexpr double kExcessive = 1.3;
constexpr double kCrowd = 16;  // Atomic updates of one address.
constexpr std::size_t kMostLinesOfOneKind = 3;

/// One line of a kernel, as each rule sees it.
struct Subject {
  const Kernel& kernel;
  const Bounds& bounds;
  const LineCosts& line;

  [[nodiscard]] double share_of_bound(double seconds) const {
    return share(seconds, bounds.seconds);
  }
};

struct Waste {
  std::string message;
  double weight = 0;
};

using Verdict = std::optional<Waste>;

/// A line's accesses of one kind to global memory.
struct Requests {
  const char* kind;
  double count;
  double sectors;
  double ideal_sectors;
};

Requests most_scattered(const LineCosts& line) {
  return std::ranges::max(
      {Requests{"store", line.store_requests, line.store_sectors, line.store_ideal_sectors},
       Requests{"load", line.load_requests, line.load_sectors, line.load_ideal_sectors},
       Requests{"atomic", line.atomic_requests, line.atomic_sectors, line.atomic_ideal_sectors}},
      {}, [](const Requests& requests) { return requests.sectors - requests.ideal_sectors; });
}

Verdict check_coalescing(const Subject& subject) {
  const LineCosts& line = subject.line;
  const LineCosts& total = subject.kernel.total;
  const Requests requests = most_scattered(line);
  const double all_sectors = total.load_sectors + total.store_sectors + total.atomic_sectors;
  const double weight = subject.share_of_bound(line.excessive_sectors * kSectorBytes /
                                               subject.kernel.device.dram_bytes_per_second);
  const bool matters = weight >= 0.1 && line.excessive_sectors >= 0.05 * all_sectors &&
                       total.excessive_sectors >= 0.15 * total.load_sectors;
  if (requests.sectors < kExcessive * requests.ideal_sectors || !matters) return {};
  // Then they are slow wherever they lie, and the advice on contention applies.
  if (line.atomic_updates > 0 && line.atomic_updates >= kCrowd * total.atomic_addresses) return {};

  const char* cure =
      line.irregular_sectors > line.excessive_sectors / 2
          ? "Its addresses have no fixed stride. If they come from data, sort or group that data "
            "so that neighbouring threads get nearby elements, or let a whole warp share one row."
          : "Make neighbouring threads use neighbouring elements: let threadIdx.x run along a row, "
            "keep each field of a struct in an array of its own, or pass a tile through shared "
            "memory.";
  return Waste{
      fmt::format("A warp's {} touches {} sectors of 32 bytes, where {} would hold its data. {}",
                  requests.kind, amount(share(requests.sectors, requests.count)),
                  amount(share(requests.ideal_sectors, requests.count)), cure),
      weight};
}

Verdict check_banks(const Subject& subject) {
  const LineCosts& line = subject.line;
  // Random addresses put three or four lanes in the busiest bank, and a histogram has no others.
  constexpr double kBeyondChance = 6;
  const bool is_atomic = line.shared_atomic_wavefronts > line.shared_wavefronts;
  const double requests = is_atomic ? line.shared_atomic_requests : line.shared_requests;
  const double wavefronts = is_atomic ? line.shared_atomic_wavefronts : line.shared_wavefronts;
  const double ideal = is_atomic ? requests : line.shared_ideal_wavefronts;
  const double excess = wavefronts - ideal - line.shared_chance_wavefronts;
  const double weight = subject.share_of_bound(seconds_on_sms(subject.kernel, excess));
  if (ideal + excess < (is_atomic ? kBeyondChance : kExcessive) * ideal) return {};
  if (weight < 0.02 || excess < 0.1 * l1_wavefronts(subject.kernel.total)) return {};

  // One stray lane, as in a padded tile of 16 by 16, matters only if the banks are the limit.
  const bool is_slight = !is_atomic && line.shared_colliding_words < 0.2 * line.shared_words;
  if (is_slight && subject.bounds.busiest().unit != Unit::L1) return {};
  return Waste{
      fmt::format(
          "A warp's access to shared memory takes {} wavefronts, where {} would do, because "
          "its lanes want different words of the same bank. Pad each row by one element, "
          "as in tile[32][33], or let neighbouring threads use neighbouring words.",
          amount(share(wavefronts, requests)), amount(share(ideal, requests))),
      weight};
}

Verdict check_global_atomics(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const LineCosts& line = subject.line;
  const bool has_a_crowd = line.atomic_updates >= kCrowd * kernel.total.atomic_addresses ||
                           kernel.hottest_atomic_requests >= 0.25 * line.atomic_requests;
  // These two are what the cure looks like.
  const bool is_once_a_warp = line.atomic_updates <= 2 * kernel.warps();
  const bool merges_a_block =
      line.atomic_repeats == 0 &&
      kernel.total.shared_requests + kernel.total.shared_atomic_requests > 0;
  if (!has_a_crowd || is_once_a_warp || merges_a_block) return {};

  const double each = share(line.atomic_updates, kernel.total.atomic_addresses);
  // The eight words of a sector queue together.
  const double turns =
      std::max(kernel.hottest_atomic_requests, std::min(8 * each, line.atomic_updates));
  const double weight = subject.share_of_bound(turns / kernel.device.cycles_per_second);
  if (weight < 0.25 || turns < kCrowd * kLanes) return {};
  const double addresses = kernel.total.atomic_addresses;
  return Waste{
      fmt::format("{} atomic updates go to {} of global memory, and those on one address take "
                  "turns. Combine values first, in a register, with warp shuffles or in shared "
                  "memory, and then make one atomic update of each address for the whole block.",
                  amount(line.atomic_updates),
                  addresses == 1 ? "one address" : amount(addresses) + " addresses"),
      weight};
}

Verdict check_shared_atomics(const Subject& subject) {
  const LineCosts& line = subject.line;
  const double lanes = share(line.shared_atomic_turns, line.shared_atomic_requests);
  // Each turn of a loop is a load and a compare-and-swap.
  const double passes = 1 + share(line.shared_atomic_loops, line.shared_atomic_requests);
  const double weight =
      subject.share_of_bound(seconds_on_sms(subject.kernel, passes * line.shared_atomic_turns));
  if (passes * lanes < 12 || weight < 0.5) return {};
  return Waste{fmt::format("{} lanes of a warp update the same address of shared memory, and take "
                           "turns. Combine their values with warp shuffles, and let one lane make "
                           "the atomic update.",
                           amount(lanes)),
               weight};
}

Verdict check_divergence(const Subject& subject) {
  const LineCosts& line = subject.line;
  const double weight = share(line.diverged_idle_lanes, kLanes * subject.kernel.total.instructions);
  const double lanes = share(line.diverged_active_lanes, line.diverged_instructions);
  // As in `if (lane == 0) out[row] = sum`, or the last steps of a tree. They have no better form.
  const bool is_short = line.diverged_instructions <= 16 * line.divergent_branches;
  const bool is_errand =
      is_short && (lanes <= 4 || line.divergent_branches <= 6 * subject.kernel.blocks());
  const bool is_brief = line.diverged_idle_lanes < 6 * kLanes * subject.kernel.warps();
  // A bounds check parts one warp, which in a tiny launch is a large share.
  const bool is_edge = line.divergent_branches == 1 && subject.kernel.warps() > 1;
  if (weight < 0.15 || lanes > 24 || is_errand || is_brief || is_edge) return {};
  return Waste{
      fmt::format("A warp's lanes part at this branch, and the code behind it runs with {} of 32 "
                  "lanes on average. That wastes {} of the kernel's instructions. Give the threads "
                  "of a warp the same path: branch on the warp's number, keep the working threads "
                  "next to each other, or sort the work by kind or length.",
                  amount(lanes), percent(weight)),
      weight};
}

Verdict check_doubles(const Subject& subject) {
  const Device& device = subject.kernel.device;
  const LineCosts& line = subject.line;
  const LineCosts& total = subject.kernel.total;
  const double part = share(line.fp64_instructions, total.fp64_instructions);
  const double busy = subject.share_of_bound(subject.bounds.seconds_of(Unit::Fp64));
  const double slowdown = device.fp32_lanes / device.fp64_lanes;
  if (part < 0.15) return {};

  constexpr const char* kCure =
      "Unless you need the precision, write 0.5f for 0.5, call sinf and powf for sin and pow, and "
      "declare variables as float.";
  // A double that only gathers a sum of floats is widened often, and narrowed once.
  const bool makes_round_trips = total.widenings > 0 && total.narrowings >= total.widenings / 4;
  if ((makes_round_trips && busy >= 0.02) || (total.widenings > 0 && busy >= 0.5)) {
    return Waste{
        fmt::format("Floats are converted to double for this line, and FP64 runs at 1/{} of FP32's "
                    "rate on this GPU. {}",
                    amount(slowdown), kCure),
        busy * part};
  }
  // sinf of a huge angle uses one double among a hundred instructions, which nobody can change.
  const bool is_frequent = total.fp64_instructions >= 0.03 * total.instructions;
  if (total.widenings == 0 && total.fp64_requests == 0 && is_frequent && busy >= 0.05) {
    return Waste{
        fmt::format("This line computes in double, though the kernel loads and stores no doubles, "
                    "and FP64 runs at 1/{} of FP32's rate on this GPU. {}",
                    amount(slowdown), kCure),
        busy * part};
  }
  if (slowdown < 16 || busy < 1) return {};
  return Waste{fmt::format("FP64 bounds the kernel, and runs at 1/{} of FP32's rate on this GPU. "
                           "Use float where about seven digits are enough.",
                           amount(slowdown)),
               part};
}

struct Rule {
  const char* kind;
  Verdict (*check)(const Subject& subject);
};

constexpr auto kRules = std::to_array<Rule>({{"uncoalesced", check_coalescing},
                                             {"bank-conflict", check_banks},
                                             {"atomic-contention", check_global_atomics},
                                             {"atomic-contention", check_shared_atomics},
                                             {"divergence", check_divergence},
                                             {"fp64", check_doubles}});

}  // namespace

std::vector<Advice> advise_on_lines(const Kernel& kernel, const Bounds& bounds) {
  std::vector<Advice> all;
  for (const Rule& rule : kRules) {
    std::vector<Advice> found;
    for (const Line& line : kernel.lines) {
      const Verdict waste = rule.check({kernel, bounds, line.costs});
      const Place place = line.place.line != 0 ? line.place : kernel.defined_at;
      if (waste) found.push_back({rule.kind, place, waste->message, waste->weight});
    }
    std::ranges::stable_sort(found, std::greater{}, &Advice::weight);
    found.resize(std::min(found.size(), kMostLinesOfOneKind));
    all.insert(all.end(), found.begin(), found.end());
  }
  return all;
}

}  // namespace cudalabs::tool::profiling
