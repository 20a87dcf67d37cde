// Tests of practice, and of how the other commands treat it.

#include "support/workspace.h"

namespace cudalabs::tool {
namespace {

class Practice : public TinyCourse {
 protected:
  Practice() { add_practice_to_first_lab(); }
};

TEST_F(Practice, IsGradedApartFromTheLabAndEarnsNoPoints) {
  EXPECT_THAT(lab({"list"}).out, HasSubstr("not started; practice 0 of 10\n"));
  write(kPractice, kFails);
  const Transcript failing = lab({"practice", "1"});
  EXPECT_EQ(failing.status, 1);
  EXPECT_THAT(failing.out, HasSubstr("lab01 practice: 3 of 10 exercises passed"));
  EXPECT_THAT(lab({"list"}).out, HasSubstr("not started; practice 3 of 10\n"));

  EXPECT_EQ(lab({"practice", "1", "--solution"}).status, 0);
  EXPECT_THAT(lab({"list"}).out, HasSubstr("practice 3 of 10\n"));

  write(kPractice, kPasses);
  EXPECT_THAT(lab({"list"}).out, HasSubstr("practice 3 of 10, edited since\n"));
  const Transcript passing = lab({"practice", kPractice});
  EXPECT_EQ(passing.status, 0);
  EXPECT_THAT(passing.out, HasSubstr(kFirst));
  EXPECT_THAT(lab({"list"}).out, AllOf(HasSubstr("not started; practice 10 of 10\n"),
                                       HasSubstr("0 of 2 done, 0 of 20 points")));
  EXPECT_FALSE(fs::exists(here / ".lab/progress/lab01.json"));
}

TEST_F(Practice, HasNoSayInTheLabsVerdict) {
  write(kPractice, "This does not compile.");
  write(kFirst, kPasses);
  EXPECT_EQ(lab({"check", "1"}).status, 0);
}

TEST_F(Practice, NamesTheLabsThatHaveSome) {
  for (const Arguments& command : {Arguments{"practice", "2"},
                                   {"hint", "2", "--practice"},
                                   {"reset", "2", "--practice", "--yes"}}) {
    const Transcript refused = lab(command);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("lab 02 has no practice. These labs have: 01."));
  }
}

TEST_F(Practice, GetsTheHintsWhileItIsTheLatestWork) {
  write("labs/01_first/hints.md", "## Hint 1\nOn the task.\n");
  write("labs/01_first/practice_hints.md",
        "## Hint 1\nFor checks: `*/0`\n\nSolved.\n\n## Hint 2\nFor checks: `*/3`\n\nFailing.\n\n"
        "## Hint 3\nFor checks: `*/4`\n\nLater.\n");
  EXPECT_THAT(lab({"hint"}).out, HasSubstr("On the task."));

  write(kPractice, kFails);
  ASSERT_EQ(lab({"practice", "1"}).status, 1);
  EXPECT_THAT(lab({"hint"}).out, AllOf(HasSubstr("Failing."), Not(HasSubstr("Solved."))));
  EXPECT_THAT(lab({"hint", "1"}).out, AllOf(HasSubstr("Failing."), Not(HasSubstr("Later."))));

  ASSERT_EQ(lab({"check", "1"}).status, 1);
  EXPECT_THAT(lab({"hint", "1"}).out, HasSubstr("On the task."));
  EXPECT_THAT(lab({"hint", "1", "--practice"}).out, HasSubstr("Failing."));
}

TEST_F(Practice, IsResetOnlyWhenNamed) {
  write(kPractice, kFails);
  write(kFirst, kPasses);
  ASSERT_EQ(lab({"reset", "1", "--practice", "--yes"}).status, 0);
  EXPECT_EQ(read_file(here / kPractice), read_file(here / kPracticeSkeleton));
  EXPECT_EQ(read_file(here / kFirst), kPasses);
  const auto backups = find_paths(here / ".lab/backups", "lab01-practice/*/practice.cu");
  ASSERT_EQ(backups.size(), 1);
  EXPECT_EQ(read_file(backups.front()), kFails);

  write(kPractice, kFails);
  ASSERT_EQ(lab({"reset", "1", "--yes"}).status, 0);
  EXPECT_EQ(read_file(here / kPractice), kFails);
  EXPECT_EQ(read_file(here / kFirst), kSkeleton);
}

TEST_F(Practice, SaysHowToGetAMissingFileBack) {
  fs::remove(here / kPractice);
  EXPECT_THAT(lab({"practice", "1"}).err, HasSubstr("scripts/lab reset 01 --practice"));
  EXPECT_EQ(lab({"reset", "01", "--practice"}).status, 0);
  EXPECT_TRUE(fs::exists(here / kPractice));
}

TEST_F(Practice, IsOfferedAndThenContinuedByThePlainCommand) {
  EXPECT_THAT(lab({}).out, AllOf(HasSubstr("lab01 first:"), HasSubstr("scripts/lab practice 01")));
  write(kPractice, kFails);
  EXPECT_THAT(lab({}).out, AllOf(HasSubstr("lab01 practice: 3 of"), Not(HasSubstr("lab01 first"))));
  write(kPractice, kPasses);
  EXPECT_THAT(lab({}).out, AllOf(HasSubstr("lab01 practice: 10 of"), HasSubstr("lab01 first:"),
                                 Not(HasSubstr("scripts/lab practice 01"))));
}

TEST_F(Practice, ShowsItsAnswersOnRequest) {
  EXPECT_THAT(lab({"solution", "1", "--practice", "--yes"}).out, HasSubstr("7 + 3"));
  EXPECT_THAT(lab({"solution", "1", "--yes"}).out, Not(HasSubstr("7 + 3")));
}

}  // namespace
}  // namespace cudalabs::tool
