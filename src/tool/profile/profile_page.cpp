#include "profile/profile_page.h"

#include <fmt/format.h>

#include "course/encoding_name.h"
#include "grading/compile/source_text.h"
#include "profile/profile_json.h"
#include "profile/summary.h"
#include "system/error.h"
#include "system/text.h"

namespace cudalabs::tool::profiling {
namespace {

constexpr std::size_t kOutputLinesShown = 200;

void add_source(const std::string& file, Json& sources) {
  if (sources[file].kind() != Json::Kind::Null || !fs::is_regular_file(file)) return;
  const std::vector<std::string> lines = split(read_source(file, detect_encoding), '\n');
  sources.set(file, Json::array({lines.begin(), lines.end()}));
}

Json sources_of(const Profile& profile) {
  Json sources = Json::object();
  for (const KernelProfile& one : profile.kernels) {
    for (const Line& line : one.kernel.lines) {
      add_source(line.place.file, sources);
    }
    for (const Advice& advice : one.advice) {
      add_source(advice.place.file, sources);
    }
  }
  return sources;
}

/// The terminal's sentences, so that the two never differ.
Json words_for(const KernelProfile& profile) {
  Json rows = Json::array();
  for (const SummaryRow& row : summarise(profile)) {
    rows.add(Json::array({row.label, row.text}));
  }
  return Json::object({{"launch", describe_launch(profile.kernel)},
                       {"health", describe_health(profile.kernel)},
                       {"rows", rows}});
}

}  // namespace

std::string page_of(const Checkout& checkout, const Profile& profile) {
  Json words = Json::array();
  for (const KernelProfile& kernel : profile.kernels) {
    words.add(words_for(kernel));
  }
  const Json data = Json::object({{"title", profile.title},
                                  {"machine", describe_machine(profile)},
                                  {"profile", json_of(profile)},
                                  {"words", words},
                                  {"sources", sources_of(profile)},
                                  {"output", last_lines(profile.output, kOutputLinesShown)}});
  const auto part = [&](const char* name) {
    return read_file(checkout.root / "src/tool" / name).value();
  };
  return fmt::format(
      fmt::runtime(part("profile/page/page.html")),
      fmt::arg("style", part("profile/page/profile.css")),
      fmt::arg("data", replace_all(data.write(), "<", "\\u003c")),
      fmt::arg("scripts", part("picture/html.js") + part("profile/page/roofline.js") +
                              part("profile/page/listing.js") + part("profile/page/profile.js")));
}

}  // namespace cudalabs::tool::profiling
