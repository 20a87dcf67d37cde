#include "course/seen_hints.h"

#include <algorithm>

#include "system/files.h"
#include "system/json.h"

namespace cudalabs::tool {
namespace {

constexpr int kHintCountFormat = 1;  // "shown": 2 means that the first two were seen.
constexpr int kHintListFormat = 2;   // "seen": [1, 4]

fs::path seen_hints_path(const Checkout& checkout, const Lab& lab) {
  return checkout.state() / "hints" / (lab.record_name() + ".json");
}

bool record_has_hint(const Json& record, double number) {
  const double format = record["format_version"].number();
  if (format == kHintCountFormat) return number <= record["shown"].number();
  if (format != kHintListFormat) return false;
  return std::ranges::count(record["seen"].items(), number, &Json::number) > 0;
}

}  // namespace

HintNumbers read_seen_hints(const Checkout& checkout, const Lab& lab, std::size_t hint_count) {
  const Json record = read_json(seen_hints_path(checkout, lab));
  HintNumbers seen;
  for (std::size_t number = 1; number <= hint_count; ++number) {
    if (record_has_hint(record, static_cast<double>(number))) seen.insert(number);
  }
  return seen;
}

void write_seen_hints(const Checkout& checkout, const Lab& lab, const HintNumbers& seen) {
  Json numbers = Json::array();
  for (const std::size_t number : seen) {
    numbers.add(number);
  }
  const Json record = Json::object({{"format_version", kHintListFormat}, {"seen", numbers}});
  write_file(seen_hints_path(checkout, lab), record.write(1) + "\n");
}

}  // namespace cudalabs::tool
