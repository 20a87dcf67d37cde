#include "picture/page.h"

#include <fmt/format.h>

#include <array>

#include "course/encoding_name.h"
#include "grading/compile/source_text.h"
#include "system/error.h"
#include "system/json.h"
#include "system/text.h"

namespace cudalabs::tool {
namespace {

constexpr std::size_t kMostOutputShown = 20'000;
constexpr const char* kFooter =
    R"(<footer aria-live="polite">Point at a square to read about it.</footer>)";
constexpr const char* kEmptyTrace = R"({"complete":true,"launches":[]})";

/// Each uses only those before it.
constexpr std::array kScripts = {
    "html.js",         "threads.js",     "values.js",       "shapes.js",   "arrays.js",
    "requests.js",     "picture.js",     "timeline.js",     "memory.js",   "cursor.js",
    "source_panel.js", "lanes_panel.js", "memory_panel.js", "debugger.js", "page.js"};

/// A "</script>" in the learner's code or output must not end the element that holds the data.
std::string script_safe(const std::string& json) { return replace_all(json, "<", "\\u003c"); }

std::string read_page_part(const Checkout& checkout, std::string_view name) {
  const fs::path file = checkout.root / "src/tool/picture" / name;
  const std::optional<std::string> content = read_file(file);
  if (!content) throw Error(fmt::format("cannot read {}", display_path(file)));
  return *content;
}

std::string read_page_parts(const Checkout& checkout, const std::vector<std::string>& names) {
  std::string all;
  for (const std::string& name : names) {
    all += read_page_part(checkout, name);
  }
  return all;
}

}  // namespace

Json sources_of(const std::vector<std::string>& files) {
  Json sources = Json::object();
  for (const std::string& file : files) {
    if (!fs::is_regular_file(file)) continue;
    const std::vector<std::string> lines = split(read_source(file, detect_encoding), '\n');
    sources.set(file, Json::array({lines.begin(), lines.end()}));
  }
  return sources;
}

// Findings come last, so it is the middle of a long output that is left out.
std::string shortened_output(std::string output) {
  if (output.size() <= kMostOutputShown) return output;
  return output.replace(kMostOutputShown / 2, output.size() - kMostOutputShown, "\n[...]\n");
}

std::string assemble_page(const Checkout& checkout, const PageParts& parts) {
  return fmt::format(fmt::runtime(read_page_part(checkout, "page.html")),
                     fmt::arg("style", read_page_parts(checkout, parts.styles)),
                     fmt::arg("scripts", read_page_parts(checkout, parts.scripts)),
                     fmt::arg("data", script_safe(parts.data)), fmt::arg("footer", parts.footer));
}

std::string make_page(const Checkout& checkout, const TracedRun& run,
                      const std::vector<std::string>& files) {
  const std::string rest = Json::object({{"title", run.title},
                                         {"sources", sources_of(files)},
                                         {"output", shortened_output(run.outcome.output)},
                                         {"status", run.outcome.status},
                                         {"debugger", run.debugger}})
                               .write();
  // The trace is JSON already, and too large to be worth reading and writing again.
  const std::string data =
      "{\"trace\":" + (run.trace.empty() ? kEmptyTrace : run.trace) + "," + rest.substr(1);
  return assemble_page(checkout, {.styles = {"page.css", "debugger.css"},
                                  .scripts = {kScripts.begin(), kScripts.end()},
                                  .data = data,
                                  .footer = kFooter});
}

void require_page_name(const std::string& out, const fs::path& output) {
  if (!out.empty() && fs::path(out).extension() != ".html") {
    throw Error(fmt::format("--out takes a name that ends in .html, not `{}`.", out));
  }
  if (!output.empty()) throw Error("name the page with --out, not with -o.");
}

fs::path page_file(const std::string& out, const fs::path& folder, const std::string& program,
                   const AnswerChoice& answer) {
  if (!out.empty()) return fs::absolute(out);
  if (answer.is_learners()) return folder / (program + ".html");
  const std::string whose = answer.solution ? "solution" : fs::path(answer.file).stem().string();
  return folder / fmt::format("{}_{}.html", program, whose);
}

}  // namespace cudalabs::tool
