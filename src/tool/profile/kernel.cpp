#include "profile/kernel.h"

#include <algorithm>
#include <cmath>

#include "system/error.h"
#include "system/files.h"
#include "system/text.h"

namespace cudalabs::tool::profiling {
namespace {

constexpr int kKnownLogVersion = 1;

int whole(const Json& number) { return static_cast<int>(number.number()); }

Place place_in(const Json& object) {
  return {fs::path(object["file"].string()).lexically_normal(), whole(object["line"])};
}

std::array<int, 3> shape_in(const Json& shape) {
  return {whole(shape.items().at(0)), whole(shape.items().at(1)), whole(shape.items().at(2))};
}

void read_resources(const Json& details, Kernel& kernel) {
  using Resource = BlockLimit::Resource;
  kernel.registers = whole(details["registers"]);
  kernel.stack_bytes = whole(details["stack_bytes"]);
  kernel.static_shared_bytes = whole(details["static_shared_bytes"]);
  kernel.dynamic_shared_bytes = whole(details["dynamic_shared_bytes"]);
  kernel.blocks_per_sm = whole(details["blocks_per_sm"]);
  const Json& limits = details["block_limits"];
  kernel.block_limits = {
      {Resource::Warps, "warps", limits["warps"].number()},
      {Resource::Blocks, "blocks", limits["blocks"].number()},
      {Resource::Registers, "registers", limits["registers"].number()},
      {Resource::SharedMemory, "shared memory", limits["shared_memory"].number()}};
}

void read_costs(const Json& details, Kernel& kernel) {
  for (const Json& item : details["lines"].items()) {
    Line line = {place_in(item), {}};
    for (const CostField& field : kCostFields) {
      line.costs.*field.member = item[field.name].number();
    }
    kernel.total += line.costs;
    kernel.lines.push_back(line);
  }
  for (const Json& array : details["arrays"].items()) {
    const Json& earlier = array["earlier"];
    kernel.arrays.push_back({array["name"].string(), array["bytes_read"].number(),
                             array["bytes_written"].number(), earlier["kernel"].string(),
                             earlier["bytes_read"].number(), earlier["bytes_written"].number()});
    kernel.dram_bytes_read += kernel.arrays.back().bytes_read;
    kernel.dram_bytes_written += kernel.arrays.back().bytes_written;
  }
  kernel.load_waits = details["load_waits"].number();
  kernel.instructions_before_waits = details["instructions_before_waits"].number();
  kernel.copies_asynchronously = details["copies_asynchronously"].is_true();
  kernel.hottest_atomic_requests = details["hottest_atomic_requests"].number();
}

Kernel kernel_in(const Json& details) {
  Kernel kernel;
  kernel.name = details["kernel"].string();
  kernel.is_from_library = details["is_library_kernel"].is_true();
  kernel.launched_at = place_in(details["launched_at"]);
  kernel.defined_at = place_in(details["defined_at"]);
  if (kernel.defined_at.line == 0) kernel.defined_at = kernel.launched_at;
  if (kernel.launched_at.line == 0) kernel.launched_at = kernel.defined_at;
  kernel.device = Device::from(details["device"]);
  kernel.grid = shape_in(details["grid"]);
  kernel.block = shape_in(details["block"]);
  read_resources(details, kernel);
  read_costs(details, kernel);
  return kernel;
}

}  // namespace

double Kernel::warps_per_block() const { return std::ceil(threads_per_block() / kLanes); }

double Kernel::occupancy() const {
  return share(blocks_per_sm * warps_per_block(), device.warps_per_sm);
}

const BlockLimit& Kernel::tightest_limit() const {
  return *std::ranges::min_element(block_limits, {}, &BlockLimit::blocks);
}

double Kernel::bytes_in_flight() const {
  return share(total.load_bytes, load_waits) * blocks_per_sm * warps_per_block();
}

Place Kernel::line_with_most(double LineCosts::*cost) const {
  Place place = defined_at;
  double most = 0;
  for (const Line& line : lines) {
    if (line.place.line == 0 || line.costs.*cost <= most) continue;
    most = line.costs.*cost;
    place = line.place;
  }
  return place;
}

std::vector<Kernel> read_kernels(const std::string& log) {
  std::vector<Kernel> kernels;
  for (const std::string& text : split(log, '\n')) {
    const Json launch = Json::parse(text).value_or(Json());
    if (launch["format_version"].number() != kKnownLogVersion) {
      throw Error(
          "the simulator's counts are damaged, or in a format that this tool does not know.");
    }
    const std::string symbol = launch["symbol"].string();
    auto kernel = std::ranges::find(kernels, symbol, &Kernel::symbol);
    if (kernel == kernels.end()) kernel = kernels.emplace(kernel);

    const std::size_t ordinal = kernel->launches;
    if (launch["details"].kind() == Json::Kind::Object) *kernel = kernel_in(launch["details"]);
    kernel->symbol = symbol;
    kernel->launches = ordinal + 1;
    if (launch["is_like_heaviest"].is_true()) kernel->heaviest_launches.push_back(ordinal);
  }
  return kernels;
}

}  // namespace cudalabs::tool::profiling
