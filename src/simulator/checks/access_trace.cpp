#include "checks/access_trace.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "checks/source_names.h"
#include "checks/wording.h"
#include "machine/grid.h"
#include "report/json_report.h"

namespace cudalabs::sim {
namespace {

std::string_view traced_kind(AccessKind kind) {
  if (kind == AccessKind::Atomic) return "atomic";
  return kind == AccessKind::Load ? "load" : "store";
}

std::string_view traced_space(const Buffer& buffer) {
  if (buffer.is_shared()) return "shared";
  return buffer.kind == BufferKind::Constant ? "constant" : "global";
}

}  // namespace

std::string to_base64(std::span<const std::byte> bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string digits;
  std::uint32_t bits = 0;
  int bit_count = 0;
  for (const std::byte byte : bytes) {
    bits = bits << 8 | std::to_integer<std::uint32_t>(byte);
    for (bit_count += 8; bit_count >= 6; bit_count -= 6) {
      digits += kDigits[bits >> (bit_count - 6) & 63];
    }
  }
  if (bit_count > 0) digits += kDigits[bits << (6 - bit_count) & 63];
  digits.resize(round_up(digits.size(), 4), '=');
  return digits;
}

void write_trace_file(const std::string& path, const Json& content) {
  const std::string json = content.write() + "\n";
  std::FILE* file = std::fopen(path.c_str(), "w");
  bool written = file != nullptr && std::fputs(json.c_str(), file) >= 0;
  if (file != nullptr && std::fclose(file) != 0) written = false;
  if (!written) {
    std::fprintf(stderr, "warning: cannot write the trace %s: %s\n", path.c_str(),
                 std::strerror(errno));
  }
}

void AccessTrace::accessed(const Access& access) {
  finish_request();
  if (access.buffer.kind == BufferKind::Internal) return;
  if (requests_.size() == kMostRequests) {
    note_omission();
  } else {
    add_request(access, /*with_values=*/true);
  }
}

Json& AccessTrace::add_request(const Access& access, bool with_values) {
  finish_request();
  unfinished_ = {&access.buffer, {}, access.op.memory.bytes};
  std::vector<Json> offsets(kWarpSize);  // null for a lane that takes no part
  for (const int lane : EachLane(access.lanes())) {
    offsets[lane] = access.offset_of(lane);
    if (with_values) unfinished_->offsets.push_back(access.offset_of(lane));
  }
  Json& request = requests_.emplace_back(describe(access.op, access.step, access.buffer));
  return request.set("offsets", Json::array(std::move(offsets)).packed());
}

void AccessTrace::finish_request() {
  if (!unfinished_) return;
  const auto& [buffer, offsets, bytes] = *unfinished_;
  if (!offsets.empty() && !buffer->freed) {  // a kernel may call free()
    std::vector<std::byte> values;
    for (const std::uint64_t offset : offsets) {
      values.insert(values.end(), buffer->data + offset, buffer->data + offset + bytes);
    }
    requests_.back().set("values", to_base64(values));
  }
  requests_.back() = requests_.back().packed();
  unfinished_.reset();
}

void AccessTrace::bad_access(const BadAccess& bad) {
  // The other problems have no place beside an array. AddressCheck reports them.
  if (bad.problem != Problem::OutOfBounds || bad.buffer == nullptr) return;
  if (strays_.size() == kMostStrays) {
    complete_ = false;
    return;
  }
  Json stray = describe(bad.op, bad.step, *bad.buffer);
  strays_.push_back(stray.set("lane", bad.lane).set("offset", bad.offset).packed());
}

void AccessTrace::save(const std::string& path) {
  // Never destroyed: kernels that are still queued run after static destructors.
  static auto& launches = *new Json(Json::array());
  static bool has_every_launch = true;
  if (!has_every_launch) return;

  has_every_launch = launches.items().size() < kMostLaunches;
  if (has_every_launch) launches.add(launch_json().packed(2));
  write_trace_file(path, Json::object({{"format_version", kFormatVersion},
                                       {"complete", has_every_launch},
                                       {"launches", launches}}));
}

Json AccessTrace::describe(const Op& op, const Step& step, const Buffer& buffer) {
  return Json::object({{"instruction", instruction_number(op, step)},
                       {"array", array_number(buffer, op.type)},
                       {"block", step.warp->block->index},
                       {"warp", step.warp->index}});
}

std::size_t AccessTrace::array_number(const Buffer& buffer, Type type) {
  const auto [entry, is_new] = array_numbers_.try_emplace(buffer.address, arrays_.size());
  if (is_new) {
    arrays_.push_back(Json::object({{"name", buffer_name(grid_, buffer)},
                                    {"space", traced_space(buffer)},
                                    {"address", buffer.address},
                                    {"bytes", buffer.size},
                                    {"element_bytes", ptx::bytes_of(type)},
                                    {"type", ptx::kTypes[static_cast<int>(type)].name}}));
  }
  return entry->second;
}

std::size_t AccessTrace::instruction_number(const Op& op, const Step& step) {
  const Site& site = step.frame->user_site(op);
  const auto [entry, is_new] = instruction_numbers_.try_emplace({&op, &site}, instructions_.size());
  if (is_new) {
    instructions_.push_back(Json::object({{"file", site.line.file},
                                          {"line", site.line.line},
                                          {"kind", traced_kind(op.memory.kind)},
                                          {"bytes", op.memory.bytes}}));
  }
  return entry->second;
}

Json AccessTrace::parameters_json() const {
  const std::vector<std::string> declarations = parameter_declarations(grid_.program());
  Json parameters = Json::array();
  for (const Slot& slot : grid_.program().parameters) {
    std::uint64_t bits = 0;
    if (slot.bytes <= sizeof bits) std::memcpy(&bits, grid_.arguments() + slot.offset, slot.bytes);
    const std::string declaration =
        declarations.empty() ? "" : declarations[parameters.items().size()];
    parameters.add(Json::object({{"declaration", declaration}, {"bits", bits}}));
  }
  return parameters;
}

Json AccessTrace::launch_json() {
  finish_request();
  Json launch = Json::object({{"kernel", grid_.program().name},
                              {"grid", json_of(grid_.shape().grid)},
                              {"block", json_of(grid_.shape().block)},
                              {"complete", complete_ && !grid_.stopped()}});
  launch.set("parameters", parameters_json());
  launch.set("arrays", Json::array(arrays_));
  launch.set("instructions", Json::array(instructions_));
  launch.set("requests", Json::array(requests_));
  launch.set("out_of_bounds", Json::array(strays_));
  return launch;
}

}  // namespace cudalabs::sim
