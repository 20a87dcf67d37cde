#include "checks/memset_check.h"

#include "checks/wording.h"
#include "report/source_files.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

constexpr const char* kMemsetAdvice =
    "It suits only 0, and -1 for integers. For another value, fill the array in a kernel or copy "
    "it from the host.";

std::string describe_filling(int value) {
  const std::uint32_t word = static_cast<std::uint8_t>(value) * 0x01010101U;
  std::array<char, 80> numbers{};
  std::snprintf(numbers.data(), numbers.size(), "an int becomes %d and a float %.2g",
                static_cast<int>(word), std::bit_cast<float>(word));
  return text("cudaMemset sets every byte, not every element, to ", value, ": ", numbers.data());
}

bool counts_wide_elements(const std::string& line) {
  return std::ranges::any_of(
      std::array{"int", "unsigned", "unsigned int", "float", "double", "long", "long long",
                 "size_t"},
      [&](const char* type) { return line.find(text("sizeof(", type, ")")) != std::string::npos; });
}

}  // namespace

bool is_odd_filler(int value) {
  return (value > 0 && value <= 100 && value != 0x3F && value != 0x55) ||
         (value < -1 && value >= -128);
}

std::optional<Finding> check_memset(int value, const CallStack& stack) {
  const bool is_byte = value >= -128 && value <= 255;
  // 0x3F3F3F3F and its like give just what they say.
  if (static_cast<std::uint8_t>(value) * 0x01010101U == static_cast<std::uint32_t>(value))
    return std::nullopt;
  if (is_byte && !(is_odd_filler(value) && counts_wide_elements(read_line(stack.user_line()))))
    return std::nullopt;
  return Finding{Kind::MemsetValue,
                 Severity::Warning,
                 stack.user_line(),
                 describe_filling(value),
                 {{{}, kMemsetAdvice}}};
}

void MemsetCheck::accessed(const Access& access) {
  Buffer& buffer = access.buffer;
  if (buffer.odd_filler == 0 || access.op.memory.kind == AccessKind::Store) return;
  const int bytes = ptx::bytes_of(access.op.type);
  const std::byte* element = buffer.data + access.offset;
  if (bytes < 2 ||
      std::count(element, element + bytes, static_cast<std::byte>(buffer.odd_filler)) != bytes)
    return;

  const int lane = first_lane(access.lanes());
  const Site& site = access.step.frame->user_site(access.op);
  const int value = std::exchange(buffer.odd_filler, 0);
  auto* entry = findings_.add(Kind::MemsetValue, site, *access.step.warp, lane_bit(lane));
  if (entry == nullptr) return;
  entry->finding = {Kind::MemsetValue,
                    Severity::Warning,
                    buffer.filled_at->user_line(),
                    describe_filling(value),
                    {{site.line, text(thread_name(access.step, lane), " reads ", bytes,
                                      " of them as one value here")}}};
  entry->advice = kMemsetAdvice;
}

}  // namespace cudalabs::sim
