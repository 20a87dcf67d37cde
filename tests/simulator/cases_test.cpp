// Runs the cases that cases/case.h describes, built with optimisation and built with -G.
#include <gmock/gmock.h>

#include "support/program_run.h"
#include "support/test_paths.h"
#include "system/text.h"

namespace cudalabs::sim::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Not;

// A small budget keeps the endless loops short.
ProgramRun run_case(const std::string& program, const std::string& name) {
  return run_program({program, name}, {{"CUDALABS_LOOP_BUDGET", "0.01"}});
}

void expect_finding(const ProgramRun& result, const std::string& kind, const std::string& words,
                    const std::vector<int>& lines) {
  EXPECT_THAT(result.err, Not(HasSubstr("not true")));
  ASSERT_FALSE(result.findings.empty()) << result.err;
  const PrintedFinding& first = result.findings.front();
  EXPECT_EQ(first.kind + (first.is_error ? "" : " warning"), kind) << result.err;
  EXPECT_THAT(first.text, HasSubstr(words));
  ASSERT_FALSE(lines.empty()) << "no line is marked";
  EXPECT_THAT(first.lines, IsSupersetOf(lines)) << result.err;
  if (kind == "unsupported") {
    EXPECT_EQ(result.exit_status, 2);
  } else {
    EXPECT_EQ(result.exit_status != 0, first.is_error);
  }
}

void check_cases(const std::string& file, const std::string& suffix) {
  const std::string program = program_path(file + suffix);
  const std::vector<std::string> listing = split(run_program({program}).out, '\n');
  ASSERT_FALSE(listing.empty());
  for (const std::string& row : listing) {
    const std::vector<std::string> fields = split(row + "\t", '\t');
    const std::string& name = fields[0];
    SCOPED_TRACE(name);
    const ProgramRun result = run_case(program, name);
    if (fields[1] == "none") {
      EXPECT_EQ(result.err, "");
      EXPECT_EQ(result.exit_status, 0);
      continue;
    }
    expect_finding(result, fields[1], fields[2],
                   marked_lines(source_path("cases/" + file + ".cu"), name));
    if (suffix.empty()) {
      EXPECT_EQ(run_case(program, name).err, result.err) << "the report changes from run to run";
    }
  }
}

class CaseFile : public ::testing::TestWithParam<std::string> {};

TEST_P(CaseFile, Optimised) {
  if (lacks_headers_for(GetParam())) GTEST_SKIP() << "this toolkit has no cuBLAS";
  check_cases(GetParam(), "");
}
TEST_P(CaseFile, Debug) {
  if (GetParam() == "libraries") GTEST_SKIP() << "Thrust is too slow to compile twice";
  if (GetParam().starts_with("library_")) GTEST_SKIP() << "-G does not change host code";
  check_cases(GetParam(), "_debug");
}

INSTANTIATE_TEST_SUITE_P(Cases, CaseFile, ::testing::ValuesIn(programs_in("cases")),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace cudalabs::sim::testing
