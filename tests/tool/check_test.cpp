#include <future>
#include <nlohmann/json.hpp>

#include "support/workspace.h"

namespace cudalabs::tool {
namespace {

using Check = TinyCourse;
using CommandLine = TinyCourse;
using NoCommand = TinyCourse;

TEST_F(Check, ExitStatusFollowsTheVerdict) {
  const std::map<std::string, int> statuses = {
      {"passed", 0}, {"failed", 1}, {"skipped", 77}, {"unsupported", 2}, {"error", 2}};
  for (const auto& [verdict, status] : statuses) {
    write(kFirst, verdict);
    const Transcript check = lab({"check", "1"});
    EXPECT_EQ(check.status, status) << verdict;
    EXPECT_EQ(check.out, "lab01 first: " + verdict + "\n");
  }
}

TEST_F(Check, AcceptsEveryWayOfNamingALab) {
  for (const std::string& name : Arguments{"2", "02", "lab02", "Lab2", "second", "02_second",
                                           "labs/02_second/", kSecond, here / kSecond}) {
    EXPECT_EQ(lab({"check", name}).out, "lab02 second: failed\n") << name;
  }
}

TEST_F(Check, DoesNotTakeAnotherFileForTheLearners) {
  write("labs/02_second/other.cu", "passed");
  for (const char* name : {"labs/02_second/other.cu", "solutions/02_second/second.cu", "0", "9"}) {
    const Transcript check = lab({"check", name});
    EXPECT_EQ(check.status, 2) << name;
    EXPECT_THAT(check.err, HasSubstr("there is no lab"));
  }
}

TEST_F(Check, SuggestsTheLabThatWasMeant) {
  EXPECT_THAT(lab({"check", "secnod"}).err, HasSubstr("Did you mean `second`?"));
  EXPECT_THAT(lab({"check", "zebra"}).err, Not(HasSubstr("Did you mean")));
}

TEST_F(Check, GradesAllLabsAndCountsNoSkipAsAPass) {
  write(kFirst, "passed");
  write(kSecond, "skipped");
  const Transcript check = lab({"check"});
  EXPECT_EQ(check.status, 77);
  EXPECT_THAT(check.out, HasSubstr("1 of 2 labs passed, 1 NOT GRADED."));

  write(kFirst, "failed");
  EXPECT_EQ(lab({"check"}).status, 1);
}

TEST_F(Check, JsonIsAllThatStandardOutputHolds) {
  EXPECT_EQ(nlohmann::json::parse(lab({"check", "1", "--json"}).out)["status"], "failed");
  const auto all = nlohmann::json::parse(lab({"check", "--json", "--solution"}).out);
  ASSERT_EQ(all.size(), 2U);
  EXPECT_EQ(all[1]["lab"], "lab02");
  EXPECT_EQ(all[1]["status"], "passed");
}

TEST_F(Check, TheSolutionLeavesTheLearnersWorkAndProgressAlone) {
  write(kFirst, "failed, but mine");
  EXPECT_EQ(lab({"check", "1", "--solution"}).status, 0);
  EXPECT_EQ(read_file(here / kFirst), "failed, but mine");
  EXPECT_FALSE(fs::exists(here / ".lab"));
}

TEST_F(Check, ABrokenGraderIsNotTheLearnersFailure) {
  write(kFirst, "crash");
  const Transcript check = lab({"check", "1"});
  EXPECT_EQ(check.status, 2);
  EXPECT_THAT(check.err, HasSubstr("the grader broke"));
}

TEST_F(Check, NamesAMissingOrDamagedFile) {
  fs::remove(here / kFirst);
  EXPECT_THAT(lab({"check", "1"}).err, HasSubstr("labs/01_first/first.cu is missing"));
  write("labs/02_second/lab.json", "{");
  EXPECT_THAT(lab({"check", "2"}).err, HasSubstr("labs/02_second/lab.json must hold"));
}

TEST_F(Check, CommandsStartedTogetherConfigureOnce) {
  auto other = std::async(std::launch::async, [&] { return lab({"check", "2", "--solution"}); });
  const Transcript first = lab({"check", "1", "--solution"});
  const Transcript second = other.get();
  EXPECT_EQ(first.status, 0) << first.err;
  EXPECT_EQ(second.status, 0) << second.err;
  const std::string both = first.err + second.err;
  EXPECT_THAT(both, HasSubstr("Configuring"));
  EXPECT_EQ(both.find("Configuring"), both.rfind("Configuring"));
}

TEST_F(NoCommand, GradesTheFirstUnfinishedLabAndSaysWhatToDo) {
  const Transcript start = lab({});
  EXPECT_EQ(start.status, 0);
  EXPECT_THAT(start.out, AllOf(HasSubstr("lab01 first: failed"), HasSubstr("Start lab 01"),
                               HasSubstr(kFirst), Not(HasSubstr("lab02"))));

  write(kFirst, "passed");
  EXPECT_THAT(lab({}).out, AllOf(HasSubstr("lab01 first: passed"), HasSubstr("Start lab 02")));

  write(kSecond, "passed");
  EXPECT_THAT(lab({}).out, AllOf(Not(HasSubstr("lab01")), HasSubstr("Every lab has passed")));
}

TEST_F(NoCommand, FailsOnlyIfTheSetUpDoes) {
  write(kFirst, "error");
  EXPECT_EQ(lab({}).status, 2);
}

TEST_F(CommandLine, EveryCommandHasHelpWithAnExample) {
  for (const char* command : {"watch", "check", "run", "list", "hint", "show", "solution", "reset",
                              "doctor", "setup", "test"}) {
    const Transcript help = lab({command, "--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr("Examples:\n  scripts/"));
    EXPECT_THAT(lab({"--help"}).out, HasSubstr(command));
  }
}

TEST_F(CommandLine, WrongUsageExitsWith2AndNamesTheMistake) {
  const std::map<Arguments, std::string> mistakes = {
      {{"chekc"}, "Did you mean `check`?"},     {{"check", "--bogus"}, "--bogus"},
      {{"check", "1", "2"}, "not expected: 2"}, {{"check", ""}, "empty"},
      {{"run"}, "name a lab or a source file"},
  };
  for (const auto& [arguments, complaint] : mistakes) {
    const Transcript refusal = lab(arguments);
    EXPECT_EQ(refusal.status, 2);
    EXPECT_EQ(refusal.out, "");
    EXPECT_THAT(refusal.err, HasSubstr(complaint));
  }
}

}  // namespace
}  // namespace cudalabs::tool
