/// @file
/// Runs the checks in this folder on pages that the tool has made, with node, and jsdom or
/// Chromium.
#pragma once

#include <string>

#include "system/files.h"
#include "system/process.h"

namespace cudalabs::tool {

inline constexpr const char* kNoBrowser = "This needs the packages nodejs and node-jsdom.";
inline constexpr const char* kNoChromium = "This needs the packages nodejs and chromium.";

inline Outcome run_node(const Arguments& arguments) {
  Arguments command = {"node"};
  append(command, arguments);
  // Only Debian's own node looks in Debian's folder unasked.
  const std::string path = "/usr/share/nodejs:" + environment_variable("NODE_PATH");
  return capture({command, {{"NODE_PATH", path}}});
}

inline bool has_browser() { return run_node({"-e", "require.resolve('jsdom')"}).succeeded(); }

/// For the scripts that use chromium.js.
inline bool has_chromium() { return is_installed("node") && is_installed("chromium"); }

/// Runs `script`, which fails unless `page` behaves as it expects.
inline Outcome check_in_browser(const std::string& script, const fs::path& page) {
  return run_node({REPOSITORY "/tests/tool/browser/" + script, page});
}

}  // namespace cudalabs::tool
