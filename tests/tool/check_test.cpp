#include <future>
#include <nlohmann/json.hpp>

#include "support/workspace.h"

namespace cudalabs::tool {
namespace {

using Check = TinyCourse;
using CommandLine = TinyCourse;
using NoCommand = TinyCourse;

TEST_F(Check, ExitStatusFollowsTheVerdict) {
  const std::vector<std::tuple<std::string, int, std::string>> cases = {
      {kPasses, 0, "10 of 10 checks passed (simulator; no GPU found)\n"},
      {kFails, 1, "3 of 10 checks passed"},
      {kIsSkipped, 77, "0 of 10 checks passed"},
      {kIsUnsupported, 2, "NOT GRADED: your code calls CUDA functions"},
      {kIsUnreadable, 2, "NOT GRADED: labs/01_first/first.cu starts like UTF-16"}};
  for (const auto& [answer, status, headline] : cases) {
    write(kFirst, answer);
    const Transcript check = lab({"check", "1"});
    EXPECT_EQ(check.status, status) << headline;
    EXPECT_THAT(check.out, testing::StartsWith("lab01 first: " + headline));
  }
}

TEST_F(Check, AcceptsEveryWayOfNamingALab) {
  for (const std::string& name : Arguments{"2", "02", "lab02", "Lab2", "second", "02_second",
                                           "labs/02_second/", kSecond, here / kSecond}) {
    EXPECT_THAT(lab({"check", name}).out, HasSubstr("lab02 second: 0 of 10")) << name;
  }
}

TEST_F(Check, ShowsTheVerdictEvenIfItCannotBeRemembered) {
  write(kFirst, kPasses);
  write(".lab", "a file is in the way");
  const Transcript check = lab({"check", "1"});
  EXPECT_EQ(check.status, 0);
  EXPECT_THAT(check.out, HasSubstr("10 of 10 checks passed"));
  EXPECT_THAT(check.err, HasSubstr("will not be remembered"));
}

TEST_F(Check, AGpuThatCudaCannotUseIsANoteAndNotAFailure) {
  ASSERT_THAT(lab({"check", "1", "--solution"}).out, HasSubstr("no GPU found"));
  environment["FAKE_GPU"] = "99000 8 6";
  const Transcript check = lab({"check", "1", "--solution"});
  EXPECT_EQ(check.status, 0);
  EXPECT_THAT(check.out, HasSubstr("the GPU could not be used. `scripts/lab doctor`"));
}

TEST_F(Check, AnAnswerGetsALaterArchitectureOnlyIfItOrItsLabNeedsOne) {
  const std::string passes_on_turing =
      "int checks_to_pass() { return __CUDA_ARCH_LIST__ == 750 ? 10 : 0; }\n";
  write(kFirst, passes_on_turing);
  EXPECT_EQ(lab({"check", "1"}).status, 0);

  environment["FAKE_GPU"] = "99000 7 5";
  const std::string passes_on_ampere =
      "int checks_to_pass() { return __CUDA_ARCH_LIST__ == 800 ? 10 : 0; }\n";
  const auto kept_off_the_gpu = AllOf(HasSubstr("10 of 10"), HasSubstr("this code needs 8.0"));
  write(kFirst, passes_on_ampere + "__global__ void k(int* p) { *p = __reduce_add_sync(1, *p); }");
  EXPECT_THAT(lab({"check", "1"}).out, kept_off_the_gpu);

  write("labs/01_first/lab.json", R"({"points": 10, "architecture": 80})");
  write(kFirst, passes_on_ampere);
  EXPECT_THAT(lab({"check", "1"}).out, kept_off_the_gpu);
  write("labs/01_first/lab.json", R"({"points": 10, "architecture": "8.0"})");
  EXPECT_THAT(lab({"check", "1"}).err, HasSubstr("as 75, 80"));
}

TEST_F(Check, NamesALibraryThatItDoesNotKnow) {
  write("labs/01_first/lab.json", R"({"title": "A", "points": 10, "libraries": ["cutensor"]})");
  EXPECT_THAT(lab({"check", "1"}).out, HasSubstr("there is no library named 'cutensor'"));
}

TEST_F(Check, DoesNotTakeAnotherFileForTheLearners) {
  write("labs/02_second/other.cu", kPasses);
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
  write(kFirst, kPasses);
  write(kSecond, kIsSkipped);
  const Transcript check = lab({"check"});
  EXPECT_EQ(check.status, 77);
  EXPECT_THAT(check.out, HasSubstr("1 of 2 labs passed, 1 NOT GRADED."));

  write(kFirst, kFails);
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
  write(kFirst, kFails);
  EXPECT_EQ(lab({"check", "1", "--solution"}).status, 0);
  EXPECT_EQ(read_file(here / kFirst), kFails);
  EXPECT_FALSE(fs::exists(here / ".lab"));
}

TEST_F(Check, ABrokenGraderIsNotTheLearnersFailure) {
  write("tests/labs/01_first/grader.cpp", "#error the grader broke");
  const Transcript check = lab({"check", "1"});
  EXPECT_EQ(check.status, 2);
  EXPECT_THAT(check.out, HasSubstr("the grader broke"));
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
  EXPECT_THAT(start.out, AllOf(HasSubstr("lab01 first: 0 of 10"), HasSubstr("Start lab 01"),
                               HasSubstr(kFirst), Not(HasSubstr("lab02"))));

  write(kFirst, kPasses);
  EXPECT_THAT(lab({}).out, AllOf(HasSubstr("lab01 first: 10 of 10"), HasSubstr("Start lab 02")));

  write(kSecond, kPasses);
  EXPECT_THAT(lab({}).out, AllOf(Not(HasSubstr("lab01")), HasSubstr("Every lab has passed")));
}

TEST_F(NoCommand, FailsOnlyIfTheSetUpDoes) {
  write(kFirst, kIsUnreadable);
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
