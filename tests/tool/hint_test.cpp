// Tests of hint, and of the real course's hints.

#include <regex>

#include "course/hint_file.h"
#include "grading/course/practice.h"
#include "grading/verdict.h"
#include "support/workspace.h"
#include "system/text.h"

namespace cudalabs::tool {
namespace {

class Hint : public TinyCourse {
 protected:
  Hint() {
    write("labs/01_first/hints.md",
          "# Hints\n\n## Hint 1\n\nA nudge.\n\n## Hint 2\n\n```cpp\nthe_answer();\n```\n");
  }
};

TEST_F(Hint, GivesOneMoreEachTime) {
  EXPECT_THAT(lab({"hint"}).out, AllOf(HasSubstr("Hint 1 of 2"), Not(HasSubstr("the_answer"))));
  const std::string second = lab({"hint", "1"}).out;
  EXPECT_THAT(second, AllOf(HasSubstr("A nudge."), HasSubstr("\n    the_answer();"),
                            HasSubstr("scripts/lab solution 01"), Not(HasSubstr("```"))));
  EXPECT_EQ(lab({"hint", "1"}).out, second);
}

TEST_F(Hint, StartsAgainIfItsRecordIsDamagedOrInAnotherFormat) {
  for (const char* record : {"\xff{", "[]", R"({"format_version": 1, "shown": -1})",
                             R"({"format_version": 3, "shown": 1, "seen": [1]})",
                             R"({"format_version": 2, "seen": [0, -1, "1", 1e30]})"}) {
    write(".lab/hints/lab01.json", record);
    EXPECT_THAT(lab({"hint", "1"}).out, AllOf(HasSubstr("A nudge."), Not(HasSubstr("the_answer"))));
  }
}

TEST_F(Hint, SaysWhenALabHasNone) {
  const Transcript hint = lab({"hint", "2"});
  EXPECT_EQ(hint.status, 2);
  EXPECT_THAT(hint.err, HasSubstr("lab 02 has no hints"));
}

TEST_F(Hint, WithNoMarksTakesNoNoticeOfTheVerdict) {
  ASSERT_EQ(lab({"check", "1"}).status, 1);
  write(kFirst, kFails);
  EXPECT_EQ(lab({"hint", "1"}).out,
            "Hint 1 of 2 for lab 01\nA nudge.\n\nTry that first. Ask again for a stronger hint.\n");
}

/// The tiny course's checks are Each/Tiny.Counts/0 to 9, and kFails passes the first three.
class MarkedHint : public TinyCourse {
 protected:
  MarkedHint() {
    write("labs/01_first/hints.md",
          "# Hints\n\n"
          "## Hint 1: the start\n\nFor checks: `Counts/0`\n\nAbout zero.\n\n"
          "## Hint 2\n\nFor checks: `Counts/1`,\n`Counts/3`\n\nGently about three.\n\n"
          "## Hint 3\n\nFor checks: `*Tiny.Counts/7`\n\nAbout seven.\n\n"
          "## Hint 4\n\nFor checks: `C*3`\n\nAll about three.\n");
  }

  [[nodiscard]] std::string hint() const { return lab({"hint", "1"}).out; }

  /// Leaves a failing verdict where `ctest` does.
  void record(const std::vector<CheckVerdict>& checks,
              const std::vector<CheckVerdict>& gpu_checks = {}) const {
    Verdict verdict;
    verdict.lab = "lab01";
    verdict.status = Status::Failed;
    verdict.checks = checks;
    verdict.gpu_checks = gpu_checks;
    write_verdict(here / "build/results/lab01.json", verdict);
  }

  static CheckVerdict failed(const std::string& id, const std::string& name) {
    return {.id = id, .name = name, .status = CheckStatus::Failed, .input = "", .message = ""};
  }

  const CheckVerdict three = failed("Each/Tiny.Counts/3", "third");
  const CheckVerdict seven = failed("Each/Tiny.Counts/7", "seventh");
};

TEST_F(MarkedHint, FollowsTheFailureFromOneGradingToTheNext) {
  ASSERT_EQ(lab({"check", "1"}).status, 1);
  EXPECT_THAT(hint(), AllOf(HasSubstr("Failing check: "), HasSubstr("About zero.")));

  write(kFirst, kFails);
  ASSERT_EQ(lab({"check", "1"}).status, 1);
  EXPECT_THAT(hint(), AllOf(HasSubstr("Hint 2 of 4 for lab 01\nGently about three.\n\nTry that"),
                            Not(HasSubstr("About")), Not(HasSubstr("has changed"))));

  write(kFirst, kPasses);
  EXPECT_THAT(hint(), AllOf(HasSubstr("has changed"), HasSubstr("All about three.")));
  fs::remove(here / kFirst);
  EXPECT_THAT(hint(), AllOf(HasSubstr("has changed"), HasSubstr("About seven.")));
}

TEST_F(MarkedHint, MovesOnWhenACheckHasNoneLeftAndSparesThoseThatPass) {
  record({three, failed("Each/Tiny.Counts/4", "has no hint"), seven});
  EXPECT_THAT(hint(), AllOf(HasSubstr("Failing check: third\n"), Not(HasSubstr("All about"))));
  EXPECT_THAT(hint(), AllOf(HasSubstr("Gently"), HasSubstr("All about three."),
                            HasSubstr("last hint for this check"), Not(HasSubstr("seven"))));
  EXPECT_THAT(hint(), AllOf(HasSubstr("every hint for the failing check: third\n"),
                            HasSubstr("Also failing: seventh\n"), HasSubstr("About seven."),
                            HasSubstr("scripts/lab solution 01")));
  EXPECT_THAT(hint(), AllOf(HasSubstr("Gently"), HasSubstr("All about three."),
                            HasSubstr("last hint for what fails now"), Not(HasSubstr("zero"))));
}

TEST_F(MarkedHint, FollowsAFailureOnTheGpuAlone) {
  record({}, {seven});
  EXPECT_THAT(hint(), HasSubstr("About seven."));
}

TEST_F(MarkedHint, WithoutAMarkOfItsOwnIsForEveryCheck) {
  write("labs/01_first/hints.md", "## Hint 1\nFor checks: `Other`\n\nNo.\n\n## Hint 2\nYes.\n");
  record({seven});
  EXPECT_THAT(hint(), AllOf(HasSubstr("Yes."), Not(HasSubstr("No."))));
}

TEST_F(MarkedHint, GoesInOrderUnlessAFailingCheckHasHints) {
  const auto is_plain = [](const char* title) {
    return AllOf(HasSubstr(title), Not(HasSubstr("check")));
  };
  EXPECT_THAT(hint(), is_plain("Hint 1 of 4"));
  record({});  // As after a compile error.
  EXPECT_THAT(hint(), is_plain("Hint 2 of 4"));
  record({failed("", "Counts/3")});
  EXPECT_THAT(hint(), is_plain("Hint 3 of 4"));
  record({failed("Each/Tiny.Counts/4", "has no hint")});
  EXPECT_THAT(hint(), is_plain("Hint 4 of 4"));
}

TEST_F(MarkedHint, ReadsACountAsTheFirstHintsAndKeepsThem) {
  write(".lab/hints/lab01.json", R"({"format_version": 1, "shown": 2})");
  record({three});
  EXPECT_THAT(hint(), HasSubstr("All about three."));
  EXPECT_EQ(read_json(here / ".lab/hints/lab01.json").write(),
            R"({"format_version":2,"seen":[1,2,4]})");
}

/// The ids of the checks, read from the grader's source so that nothing has to be built.
std::vector<std::string> check_ids_of(const Lab& lab) {
  const std::regex test(R"(\nTEST(?:_F)?\(\s*(\w+),\s*(\w+)\))");
  std::vector<std::string> ids;
  for (const fs::path& file : find_paths(lab.tests(), "*.cpp")) {
    const std::string code = read_file(file).value();
    for (std::sregex_iterator match(code.begin(), code.end(), test), end; match != end; ++match) {
      ids.push_back(match->format("$1.$2"));
    }
  }
  return ids;
}

TEST(HintsOfTheCourse, NameOnlyChecksThatExist) {
  for (const Lab& lab : with_practice(find_labs({.root = REPOSITORY}))) {
    const std::vector<std::string> ids = check_ids_of(lab);
    for (const LabHint& hint : read_hints(lab)) {
      EXPECT_FALSE(contains(hint.text, "For checks")) << lab.hints() << " has a stray mark";
      for (const std::string& pattern : hint.check_patterns) {
        const auto fits = [&](const std::string& id) { return pattern_fits_check(pattern, id); };
        EXPECT_TRUE(std::ranges::any_of(ids, fits)) << lab.hints() << ": " << pattern;
      }
    }
  }
}

TEST(HintsOfTheCourse, CoverEveryCheck) {
  for (const Lab& lab : with_practice(find_labs({.root = REPOSITORY}))) {
    const std::vector<LabHint> hints = read_hints(lab);
    const std::vector<std::string> ids = check_ids_of(lab);
    EXPECT_FALSE(ids.empty()) << lab.id();
    if (lab.is_practice) {
      EXPECT_EQ(std::ssize(ids), count_exercises(lab)) << lab.skeleton;
    }
    for (const std::string& id : ids) {
      const auto helps = [&](const LabHint& hint) { return hint.is_for(id); };
      EXPECT_TRUE(std::ranges::any_of(hints, helps)) << lab.hints() << " has no hint for " << id;
    }
  }
}

}  // namespace
}  // namespace cudalabs::tool
