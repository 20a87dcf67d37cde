/// @file
/// Puts a run's trace into one HTML file, with the styles and scripts in this folder that draw it.
/// `show` and `debug` both write this page. The second gives it steps too.
#pragma once

#include <string>
#include <vector>

#include "course/lab_choice.h"
#include "grading/course/checkout.h"
#include "system/process.h"

namespace cudalabs::tool {

/// What any page is made of. Styles and scripts are named from this folder.
struct PageParts {
  std::vector<std::string> styles;
  std::vector<std::string> scripts;
  std::string data;         ///< JSON, which the scripts find in the element `run`.
  std::string footer = {};  ///< HTML.
};

std::string assemble_page(const Checkout& checkout, const PageParts& parts);

/// The lines of each file, by its name.
Json sources_of(const std::vector<std::string>& files);

/// As much of a program's output as a page should hold.
std::string shortened_output(std::string output);

struct TracedRun {
  std::string title;
  std::string trace;  ///< As docs/trace.md describes. Empty if no kernel ran.
  Outcome outcome;
  Json debugger = {};  ///< What debugger.js needs beside the trace.
};

/// `files` are the source files that the trace names.
std::string make_page(const Checkout& checkout, const TracedRun& run,
                      const std::vector<std::string>& files);

/// `out` is from --out, and `output` from -o. @throws Error if the page might replace other work.
void require_page_name(const std::string& out, const fs::path& output);

/// The file that --out names, or else one in `folder`.
fs::path page_file(const std::string& out, const fs::path& folder, const std::string& program,
                   const AnswerChoice& answer);

}  // namespace cudalabs::tool
