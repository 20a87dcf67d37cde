#include "profile/profile_page.h"

#include <set>

#include "picture/page.h"
#include "profile/profile_json.h"
#include "profile/summary.h"

namespace cudalabs::tool::profiling {
namespace {

std::vector<std::string> files_named_in(const Profile& profile) {
  std::set<std::string> files;
  for (const KernelProfile& one : profile.kernels) {
    for (const Line& line : one.kernel.lines) {
      files.insert(line.place.file);
    }
    for (const Advice& advice : one.advice) {
      files.insert(advice.place.file);
    }
  }
  return {files.begin(), files.end()};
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
                                  {"sources", sources_of(files_named_in(profile))},
                                  {"output", shortened_output(profile.output)}});
  return assemble_page(
      checkout, {.styles = {"../profile/page/profile.css"},
                 .scripts = {"html.js", "../profile/page/roofline.js", "../profile/page/listing.js",
                             "../profile/page/terms.js", "../profile/page/profile.js"},
                 .data = data.write()});
}

}  // namespace cudalabs::tool::profiling
