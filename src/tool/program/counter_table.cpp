#include "program/counter_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>

#include "system/error.h"
#include "system/files.h"
#include "system/json.h"
#include "system/text.h"

namespace cudalabs::tool {
namespace {

struct CounterColumn {
  const char* field;
  std::array<const char*, 3> heading;
};

constexpr auto kCounterColumns = std::to_array<CounterColumn>({
    {"global_load_requests", {"global", "load", "requests"}},
    {"global_load_sectors", {"global", "load", "sectors"}},
    {"global_store_requests", {"global", "store", "requests"}},
    {"global_store_sectors", {"global", "store", "sectors"}},
    {"shared_load_requests", {"shared", "load", "requests"}},
    {"shared_load_wavefronts", {"shared", "load", "wavefronts"}},
    {"shared_store_requests", {"shared", "store", "requests"}},
    {"shared_store_wavefronts", {"shared", "store", "wavefronts"}},
    {"global_atomics", {"", "global", "atomics"}},
    {"shared_atomics", {"", "shared", "atomics"}},
    {"divergent_branches", {"", "divergent", "branches"}},
    {"fp32_instructions", {"", "FP32", "instr."}},
    {"fp64_instructions", {"", "FP64", "instr."}},
    {"other_instructions", {"", "other", "instr."}},
    {"tensor_multiply_adds", {"tensor", "multiply-", "adds"}},
});

using Counts = std::array<std::uint64_t, kCounterColumns.size()>;

struct KernelCounts {
  std::string name;
  std::size_t launches = 0;
  Counts total = {};
  std::map<std::pair<std::string, int>, Counts> lines = {};  ///< By file and line number.
};

void add_counts(Counts& counts, const Json& source) {
  for (std::size_t i = 0; i < counts.size(); ++i) {
    counts[i] += static_cast<std::uint64_t>(source[kCounterColumns[i].field].number());
  }
}

/// In the order of their first launches.
std::vector<KernelCounts> count_by_kernel(const Json& report) {
  std::vector<KernelCounts> kernels;
  for (const Json& launch : report["launches"].items()) {
    const std::string name = launch["kernel"].string();
    auto kernel = std::ranges::find(kernels, name, &KernelCounts::name);
    if (kernel == kernels.end()) kernel = kernels.insert(kernel, {name});

    ++kernel->launches;
    add_counts(kernel->total, launch);
    for (const Json& line : launch["lines"].items()) {
      const fs::path file = line["file"].string();
      add_counts(kernel->lines[{file.filename(), static_cast<int>(line["line"].number())}], line);
    }
  }
  return kernels;
}

/// Pads `cells` to one width and adds them to the ends of `rows`.
void add_column(std::vector<std::string>& rows, const std::vector<std::string>& cells, char align) {
  const std::size_t width = std::ranges::max_element(cells, {}, &std::string::size)->size();
  rows.resize(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    rows[i] += align == '<' ? fmt::format("  {:<{}}", cells[i], width)
                            : fmt::format("  {:>{}}", cells[i], width);
  }
}

std::string table_for(const KernelCounts& kernel) {
  std::vector<std::string> labels = {"", "", "line"};
  for (const auto& [place, counts] : kernel.lines) {
    const auto& [file, line] = place;
    labels.push_back(line == 0 ? "(no line)" : fmt::format("{}:{}", file, line));
  }
  labels.emplace_back("total");
  std::vector<std::string> rows;
  add_column(rows, labels, '<');

  for (std::size_t i = 0; i < kCounterColumns.size(); ++i) {
    if (kernel.total[i] == 0) continue;
    const auto& heading = kCounterColumns[i].heading;
    std::vector<std::string> cells(heading.begin(), heading.end());
    for (const auto& [place, counts] : kernel.lines) {
      cells.push_back(counts[i] == 0 ? "." : std::to_string(counts[i]));
    }
    cells.push_back(std::to_string(kernel.total[i]));
    add_column(rows, cells, '>');
  }
  return fmt::format("{}: {}\n{}", kernel.name, counted(kernel.launches, "launch", "launches"),
                     join(rows, "\n"));
}

}  // namespace

std::string counter_table(const std::string& report) {
  const std::optional<Json> json = Json::parse(report);
  if (!json) throw Error("the simulator's report is damaged.");
  std::vector<std::string> tables;
  for (const KernelCounts& kernel : count_by_kernel(*json)) {
    tables.push_back(table_for(kernel));
  }
  return tables.empty() ? "No kernel ran, so there are no counters." : join(tables, "\n\n");
}

}  // namespace cudalabs::tool
