#include "course/grading.h"

#include <fmt/format.h>

#include "course/encoding_name.h"
#include "course/progress.h"
#include "course/sha256.h"
#include "setup/build_tree.h"
#include "system/error.h"
#include "terminal/terminal.h"

namespace cudalabs::tool {
namespace {

Verdict grade_showing_progress(const BuildTree& build, const Lab& lab, const fs::path& source,
                               const AnswerChoice& answer) {
  Request request;
  try {
    request = tool_request_for(build.checkout(), lab, source);
  } catch (const Error& error) {
    return set_up_fault(lab, error.what());
  }
  if (!fs::exists(build.toolchain().simulator))
    tell("Building the simulator. This is done once...");

  request.answer_option = answer.as_option();

  StatusLine status;
  const std::string grading = fmt::format("Grading {} {}...", lab.id(), lab.label());
  status.show(grading);
  request.on_build_line = [&](std::string_view line) {
    // Ninja and make both start a line of progress with a count in brackets.
    const std::string_view count = line.starts_with('[') ? line.substr(0, line.find(']') + 1) : "";
    status.show(fmt::format("{} {}", grading, count));
  };
  return grade(request);
}

}  // namespace

Request tool_request_for(const Checkout& checkout, const Lab& lab, const fs::path& source) {
  Request request = request_for(checkout, lab, source);
  request.detect_encoding = detect_encoding;
  request.sha256 = [](const fs::path& file) { return sha256_of_files({file}).front(); };
  return request;
}

Verdict grade_lab(const Checkout& checkout, const Lab& lab, const AnswerChoice& answer) {
  const fs::path source = answer.path(lab);
  Verdict verdict = grade_showing_progress(BuildTree::prepare(checkout), lab, source, answer);
  try {
    if (answer.is_learners()) record_progress(checkout, lab, verdict);
  } catch (const std::runtime_error& error) {
    tell(fmt::format("lab: this verdict will not be remembered: {}", error.what()));
  }
  return verdict;
}

}  // namespace cudalabs::tool
