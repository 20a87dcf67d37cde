#include "machine/instructions/device_printf.h"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "machine/address_resolution.h"
#include "machine/grid.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

// Each argument is aligned to its own size.
class Arguments {
 public:
  Arguments(const Op& op, const Step& step, int lane, Address first)
      : op_(op), step_(step), lane_(lane), next_(first) {}

  // Zero once they have run out.
  template <typename T>
  T take() {
    next_ = round_up(next_, sizeof(T));
    const Address address = std::exchange(next_, next_ + sizeof(T));
    const Region region = region_near(step_, address);
    uses.push_back({conversion, address, sizeof(T)});
    T value{};
    if (!region.holds(address, sizeof value)) return value;
    const std::byte* bytes = bytes_in(region, lane_, address, sizeof value);
    if (step_.warp->traced) step_.grid->announce(&Observer::printed, op_, step_, lane_, bytes);
    std::memcpy(&value, bytes, sizeof value);
    return value;
  }

  std::string take_string() {
    const auto address = take<Address>();
    return address == 0 ? "(null)" : read_device_string(op_, step_, lane_, address);
  }

  std::string_view conversion;  // that is taking arguments now
  std::vector<FormatUse> uses;

 private:
  const Op& op_;
  const Step& step_;
  int lane_;
  Address next_;
};

template <typename T>
std::string host_printf(const std::string& conversion, T value) {
  constexpr int kMaxBytes = 1 << 20;
  const int length = std::snprintf(nullptr, 0, conversion.c_str(), value);
  std::string result(std::clamp(length, 0, kMaxBytes), '\0');
  std::snprintf(result.data(), result.size() + 1, conversion.c_str(), value);
  return result;
}

// `options` holds the flags, width and precision; `size` holds "h", "ll" or the like.
std::string convert(std::string_view options, std::string_view size, char type,
                    Arguments& arguments) {
  // A GPU takes a width from the arguments, but not a precision.
  if (options.find(".*") != std::string_view::npos) {
    arguments.uses.push_back({arguments.conversion, 0, 0});
    return text("%", options, size, std::string(1, type));
  }
  std::string start = "%";
  for (const char c : options) {
    start += c == '*' ? std::to_string(arguments.take<int>()) : std::string(1, c);
  }
  const auto is_one_of = [&](std::string_view types) {
    return types.find(type) != std::string_view::npos;
  };
  if (type == '%') return "%";
  if (type == 's') return host_printf(start + type, arguments.take_string().c_str());
  if (type == 'p') return host_printf(start + type, arguments.take<void*>());
  if (type == 'c') return host_printf(start + type, arguments.take<int>());
  if (is_one_of("eEfFgGaA")) return host_printf(start + type, arguments.take<double>());
  if (!is_one_of("diouxX")) return start + std::string(size) + type;
  if (size.find_first_of("lzjt") != std::string_view::npos)
    return host_printf(start + "ll" + type, arguments.take<long long>());
  return host_printf(start + (size == "h" || size == "hh" ? std::string(size) : "") + type,
                     arguments.take<int>());
}

}  // namespace

std::string read_device_string(const Op& op, const Step& step, int lane, Address address) {
  std::string result;
  const Region region = region_near(step, address);
  for (; region.holds(address, 1); ++address) {
    const auto c = static_cast<char>(*bytes_in(region, lane, address, 1));
    if (c == '\0') return result;
    result += c;
  }
  reject_access(op, step, lane, address, region);
  return result;
}

Printed format_device_printf(const Op& op, const Step& step, int lane, Address format,
                             Address arguments) {
  if (format == 0) return {"", -1};
  const std::string whole = read_device_string(op, step, lane, format);
  Arguments values(op, step, lane, arguments);
  Printed printed;
  std::string_view rest = whole;
  for (;;) {
    const std::size_t percent = rest.find('%');
    const std::size_t size = percent == std::string_view::npos
                                 ? std::string_view::npos
                                 : rest.find_first_not_of("-+ #0123456789.*", percent + 1);
    const std::size_t type = rest.find_first_not_of("hlLzjt", size);
    if (type == std::string_view::npos) break;
    printed.text += rest.substr(0, percent);
    values.conversion = rest.substr(percent, type + 1 - percent);
    printed.text += convert(rest.substr(percent + 1, size - percent - 1),
                            rest.substr(size, type - size), rest[type], values);
    rest.remove_prefix(type + 1);
  }
  printed.text += rest;
  printed.arguments = static_cast<int>(
      std::ranges::count_if(values.uses, [](const FormatUse& use) { return use.bytes != 0; }));
  step.grid->announce(&Observer::formatted, op, step, lane, values.uses);
  return printed;
}

}  // namespace cudalabs::sim
