// These tests use the real nvcc and the real simulator. Their programs are in debugger/.

#include <map>
#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>

#include "browser/browser.h"
#include "support/workspace.h"
#include "system/text.h"

namespace cudalabs::tool {
namespace {

class Debug : public Workspace {
 protected:
  // By their own paths, so that all the tests find one object in the cache.
  static constexpr const char* kValues = REPOSITORY "/tests/tool/debugger/values.cu";
  static constexpr const char* kSteps = REPOSITORY "/tests/tool/debugger/steps.cu";

  /// The values of one line, in the order in which each thread has them, by block and thread.
  using ValuesByThread = std::map<std::pair<int, int>, std::vector<double>>;

  [[nodiscard]] nlohmann::json stops(const std::string& what, int line, const std::string& names,
                                     const Arguments& more = {}) const {
    Arguments command = {"debug", what, "--at", std::to_string(line), "--print", names, "--json"};
    append(command, more);
    const Transcript debug = lab(command);
    EXPECT_EQ(debug.status, 0) << debug.err;
    return nlohmann::json::parse(debug.out).at("stops");
  }

  static const nlohmann::json& value(const nlohmann::json& stop, int lane, const char* name) {
    return stop.at("lanes").at(lane).at("values").at(name);
  }

  [[nodiscard]] ValuesByThread values_in_debugger(int line, const std::string& names) const {
    ValuesByThread found;
    for (const nlohmann::json& stop : stops(kValues, line, names)) {
      // No grid there has more than one block in both directions.
      const int block = stop.at("block").at(0).get<int>() + stop.at("block").at(1).get<int>();
      for (const nlohmann::json& lane : stop.at("lanes")) {
        const int thread = 32 * stop.at("warp").get<int>() + lane.at("lane").get<int>();
        for (const std::string& name : split(names, ',')) {
          const nlohmann::json& one = lane.at("values").at(trim(name));
          found[{block, thread}].push_back(one.is_boolean() ? static_cast<double>(one.get<bool>())
                                                            : one.get<double>());
        }
      }
    }
    return found;
  }

  [[nodiscard]] std::string refusal(const Arguments& options) const {
    Arguments command = {"debug", kSteps};
    append(command, options);
    const Transcript debug = lab(command);
    EXPECT_EQ(debug.status, 2);
    EXPECT_EQ(debug.out, "");
    return debug.err;
  }
};

TEST_F(Debug, AgreesWithPrintf) {
  const Transcript run = lab({"run", kValues});
  ASSERT_EQ(run.status, 0) << run.err;
  std::map<int, ValuesByThread> printed;
  std::istringstream output(run.out);
  double number = 0;
  for (int line = 0, block = 0, thread = 0; output >> line >> block >> thread >> number;) {
    printed[line][{block, thread}].push_back(number);
  }

  const std::vector<std::string> source = split(read_file(kValues).value(), '\n');
  ASSERT_EQ(printed.size(), 10U);
  for (const auto& [line, expected] : printed) {
    std::smatch show;
    ASSERT_TRUE(std::regex_search(source.at(line - 1), show, std::regex(R"(SHOW\((.*)\))")));
    EXPECT_EQ(values_in_debugger(line, show[1]), expected) << source.at(line - 1);
  }
}

// Lab 09's lesson has the transcript of cuda-gdb at this stop, on an H100.
TEST_F(Debug, AgreesWithTheRecordingOfCudaGdb) {
  const char* const unrepaired = REPOSITORY "/tests/labs/09_debugging/skeleton.cu";
  // With --machine, it is the demonstration that runs, and not a check.
  const Arguments options = {"--file", unrepaired, "--machine", "h100", "--warp", "5"};
  const nlohmann::json stop =
      stops("09", 35, "i,n,readings[i-2],readings[i-1],readings[i]", options).at(0);
  EXPECT_EQ(
      stop.at("lanes").at(7).at("values"),
      R"({"i": 167, "n": 168, "readings[i-2]": 5, "readings[i-1]": 3, "readings[i]": 2})"_json);
}

TEST_F(Debug, NeverShowsAValueFromAnEarlierLap) {
  const nlohmann::json laps =
      stops(kSteps, 21, "k,extra,mine,tile[t]", {"--block", "1", "--warp", "1"});
  ASSERT_EQ(laps.size(), 2U);
  EXPECT_EQ(laps[0].at("kernel"), "reverse");
  EXPECT_EQ(laps[0].at("block"), "[1, 0, 0]"_json);
  EXPECT_EQ(laps[0].at("lanes").at(2).at("thread"), "[34, 0, 0]"_json);
  EXPECT_EQ(laps[0].at("lanes").at(2).at("values"),
            R"({"k": 0, "extra": 100, "mine": "in + 98", "tile[t]": 34.5})"_json);
  EXPECT_EQ(value(laps[0], 3, "extra"), nullptr);
  EXPECT_EQ(value(laps[1], 2, "extra"), nullptr);
  EXPECT_EQ(value(laps[1], 3, "extra"), 100);

  // The same frame has served the warp before.
  for (const nlohmann::json& stop : stops(kSteps, 15, "total,tile[t]")) {
    EXPECT_EQ(stop.at("lanes").at(0).at("values"), R"({"total": null, "tile[t]": null})"_json);
  }
}

TEST_F(Debug, StopsOnceAtALineWhoseConstantIsUsedAgain) {
  const Arguments shares_constants = {"--", "a", "b"};
  const nlohmann::json first_use = stops(kSteps, 50, "scale", shares_constants);
  ASSERT_EQ(first_use.size(), 1U);
  EXPECT_EQ(value(first_use[0], 0, "scale"), nullptr);
  const nlohmann::json second_use = stops(kSteps, 52, "scale", shares_constants);
  ASSERT_EQ(second_use.size(), 1U);
  EXPECT_EQ(value(second_use[0], 0, "scale"), 7);
}

TEST_F(Debug, CalculatesAsAKernelWould) {
  const nlohmann::json expected = R"({
    "in[blockIdx.x * 64 + t + 1]": 4.5, "tile[63 - t]": 60.5, "mine[-2]": 1.5, "tile[t + 61]": null,
    "2 + t * 4 - 1": 13, "(2 + t) % 0x4": 1, "-7 / t": -2, "1 << t + 1 | 5 & 3 ^ 3": 18, "-t >> 1": -2,
    "t << 30": -1073741824, "threadIdx.x - 4": 4294967295, "t * 4294967296": 12884901888,
    "t / k": null, "t << 32": null})"_json;
  std::vector<std::string> names;
  for (const auto& [name, result] : expected.items()) {
    names.push_back(name);
  }
  const nlohmann::json laps = stops(kSteps, 22, join(names, ","), {"--block", "1"});
  EXPECT_EQ(laps.at(0).at("lanes").at(3).at("values"), expected);

  const std::string errors = refusal({"--at", "22", "--print", "total+1,t++,tile[(t],1.5,TILE"});
  EXPECT_THAT(errors, AllOf(HasSubstr("`total` is of type float"), HasSubstr("print `t++`"),
                            HasSubstr("print `tile[(t]`"), HasSubstr("print `1.5`"),
                            HasSubstr("no record of macros, template arguments")));
}

TEST_F(Debug, PrintsEveryVariableIfNoneIsNamed) {
  EXPECT_EQ(stops(kSteps, 17, "", {"--warp", "0"}).at(0).at("lanes").at(3).at("values"),
            R"({"in": "in + 0", "out": "out + 0", "t": 3, "mine": "in + 3", "total": null})"_json);
}

TEST_F(Debug, PrintsATableOfTheActiveLanes) {
  const Transcript debug =
      lab({"debug", kSteps, "--at", "steps.cu:22", "--print", "k,total", "--block", "0"});
  ASSERT_EQ(debug.status, 0) << debug.err;
  EXPECT_THAT(debug.out,
              HasSubstr("steps.cu:22  reverse (launch 2), block 0, warp 0: 8 lanes active\n"
                        "  k = 1 in every active lane\n"
                        "  lane  thread  total\n"
                        "     0       0  31.75\n"));
}

TEST_F(Debug, ListsWhatThereIs) {
  EXPECT_THAT(refusal({"--at", "10", "--print", "t"}),
              AllOf(HasSubstr("no kernel that ran has code at line 10"),
                    HasSubstr("4-5, 8, 13-18, 20-22")));
  EXPECT_THAT(
      refusal({"--at", "17", "--print", "t,totl"}),
      HasSubstr(
          "no variable `totl` at line 17. The variables there: in, out, t, mine, total, tile."));
  EXPECT_THAT(refusal({"--at", "17", "--print", "tile[64]"}),
              HasSubstr("only the elements 0 to 63"));
  EXPECT_THAT(refusal({"--at", "17", "--print", "t", "--block", "2"}),
              HasSubstr("no block 2. The run has:\n  launch 2, reverse: blocks 0-1, warps 0-1"));
  EXPECT_THAT(refusal({"--block", "100"}), HasSubstr("clash<float>: blocks 0-99"));
  EXPECT_THAT(refusal({"--launch", "5"}), HasSubstr("no launch 5. The run has 4 launches"));
  EXPECT_THAT(refusal({"--print", "t"}), HasSubstr("--print needs a line"));
}

TEST_F(Debug, KeepsALongRunWithinItsLimit) {
  const Transcript debug = lab({"debug", kSteps, "--out", "page.html", "--", "long"});
  ASSERT_EQ(debug.status, 0) << debug.err;
  EXPECT_THAT(debug.out, AllOf(HasSubstr("with some steps left out"), HasSubstr("--skip N")));
  EXPECT_LT(fs::file_size(here / "page.html"), 10'000'000U);

  // A line after the loop can still be printed.
  EXPECT_EQ(value(stops(kSteps, 40, "sum", {"--", "long"}).at(0), 1, "sum"), 1'249'975'000);
}

TEST_F(Debug, CanBeUsedInChromium) {
  if (!has_chromium()) GTEST_SKIP() << kNoChromium;
  const Transcript debug = lab({"debug", kSteps, "--out", "page.html"});
  ASSERT_EQ(debug.status, 0) << debug.err;
  EXPECT_THAT(debug.out,
              HasSubstr("clash<float>: 100 blocks of 64 threads. Recorded blocks 70, 90."));
  const Outcome checks = check_in_browser("debugger.js", here / "page.html");
  EXPECT_TRUE(checks.succeeded()) << checks.output;
}

TEST_F(Debug, OpensALabAtTheWriterOfItsFirstWrongElement) {
  std::string answer = read_file(REPOSITORY "/solutions/04_vector_add/vector_add.cu").value();
  const std::size_t kernel = answer.find("__global__");
  answer.insert(answer.find("a[i] + b[i]", kernel), "(n == 4096 && i >= 3000) + ");
  write("my try.cu", answer);

  const Transcript check = lab({"check", "04", "--file", "my try.cu"});
  EXPECT_EQ(check.status, 1);
  EXPECT_THAT(check.out, testing::EndsWith("scripts/lab debug 04 --file 'my try.cu'\n"));

  const Transcript debug = lab({"debug", "04", "--file", "my try.cu", "--out", "page.html"});
  ASSERT_EQ(debug.status, 0) << debug.err;
  EXPECT_THAT(debug.out,
              AllOf(HasSubstr("adds arrays that are on the device (n = 4096)"),
                    HasSubstr("opens at thread 184 of block 11, which wrote the first wrong")));
}

}  // namespace
}  // namespace cudalabs::tool
