// Runs `watch` on a pseudo-terminal, as a learner's terminal would.

#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "course/save_detector.h"
#include "support/workspace.h"
#include "terminal/screen.h"

namespace cudalabs::tool {
namespace {

class Watch : public TinyCourse {
 protected:
  ~Watch() override {
    if (child_ > 0 && kill(child_, SIGKILL) == 0) wait_for_exit();
    close(terminal_);
  }

  void start() {
    environment["TERM"] = "xterm";
    const winsize size = {.ws_row = 24, .ws_col = 80, .ws_xpixel = 0, .ws_ypixel = 0};
    child_ = forkpty(&terminal_, nullptr, nullptr, &size);
    ASSERT_GE(child_, 0);
    if (child_ > 0) return;
    for (const auto& [name, value] : environment) {
      setenv(name.c_str(), value.c_str(), 1);
    }
    execl(LAB_PROGRAM, "lab", "watch", nullptr);
    _exit(127);
  }

  /// What is printed up to and including `text`. Fails the test if that never comes.
  std::string read_until(const std::string& text) {
    constexpr int kPatienceMilliseconds = 60'000;
    std::string seen;
    pollfd output = {.fd = terminal_, .events = POLLIN, .revents = 0};
    char letter = 0;
    while (!seen.ends_with(text) && poll(&output, 1, kPatienceMilliseconds) == 1 &&
           read(terminal_, &letter, 1) == 1) {
      seen += letter;
    }
    EXPECT_THAT(seen, testing::EndsWith(text));
    return seen;
  }

  std::string next_screen() { return read_until(": quit"); }
  void press(char key) const { ASSERT_EQ(::write(terminal_, &key, 1), 1); }

  int wait_for_exit() {
    int state = 0;
    waitpid(std::exchange(child_, 0), &state, 0);
    return state;
  }

  [[nodiscard]] bool terminal_is_as_usual() const {
    termios mode = {};
    return tcgetattr(terminal_, &mode) == 0 && (mode.c_lflag & (ECHO | ICANON)) == (ECHO | ICANON);
  }

 private:
  pid_t child_ = 0;
  int terminal_ = -1;
};

TEST_F(Watch, GradesPracticeWhenItIsSavedAndThenMovesOnToItsLab) {
  add_practice_to_first_lab();
  write("labs/01_first/practice_hints.md", "## Hint 1\nA nudge.\n");
  start();
  EXPECT_THAT(next_screen(), AllOf(HasSubstr("lab01 first: 0 of"), HasSubstr("practice.cu")));
  write(kPractice, kFails);
  EXPECT_THAT(next_screen(), HasSubstr("lab01 practice: 3 of 10"));
  press('h');
  EXPECT_THAT(next_screen(), HasSubstr("A nudge."));
  write(kPractice, kPasses);
  EXPECT_THAT(next_screen(), AllOf(HasSubstr("lab01 practice: 10 of 10"),
                                   HasSubstr("lab01 first: 0 of 10"), Not(HasSubstr("remarks"))));
}

TEST_F(Watch, GradesEachSaveAndMovesOn) {
  environment["NO_COLOR"] = "1";
  write("labs/02_second/hints.md", "## Hint 1\nA nudge.\n");
  start();
  EXPECT_THAT(next_screen(), AllOf(HasSubstr("lab01 first: 0 of 10"), Not(HasSubstr("\x1b[0m")),
                                   HasSubstr("[>>--] 0 of 2 labs passed")));

  write(kFirst, kPasses);  // This saves by renaming.
  EXPECT_THAT(next_screen(), AllOf(HasSubstr("lab01 first: 10 of 10"), HasSubstr("[##>>] 1 of 2"),
                                   HasSubstr("lab02 second: 0 of 10")));
  press('h');
  EXPECT_THAT(next_screen(), HasSubstr("A nudge."));
  press('l');
  EXPECT_THAT(next_screen(), HasSubstr("1 of 2 done"));

  std::ofstream(here / kSecond) << kPasses;
  EXPECT_THAT(next_screen(), HasSubstr("Well done!"));
  press('q');
  EXPECT_EQ(wait_for_exit(), 0);
  EXPECT_TRUE(terminal_is_as_usual());
}

TEST_F(Watch, OutlastsABrokenGradingAndGivesTheTerminalBackAfterControlC) {
  write("tests/labs/01_first/grader.cpp", "#error the grader broke");
  start();
  EXPECT_THAT(next_screen(), AllOf(HasSubstr("the grader broke"), HasSubstr("\x1b[0m")));
  fs::remove(here / kFirst);
  EXPECT_THAT(next_screen(), HasSubstr("scripts/lab reset 01"));
  EXPECT_FALSE(terminal_is_as_usual());

  press('\x03');
  EXPECT_EQ(WTERMSIG(wait_for_exit()), SIGINT);
  EXPECT_TRUE(terminal_is_as_usual());
}

TEST(Wrapping, BreaksBetweenWordsAndNeverInsideACharacter) {
  EXPECT_THAT(wrap("  thread 232 reads a[1000]", 20),
              testing::ElementsAre("  thread 232 reads", "    a[1000]"));
  EXPECT_THAT(wrap("x一二三四五六七八九十", 20),
              testing::ElementsAre("x一二三四五六七八九", "  十"));
}

using Saves = Workspace;

TEST_F(Saves, AreSeenEvenIfTheTimeAndSizeStayTheSame) {
  write("a.cu", "one");
  const fs::file_time_type time = fs::last_write_time(here / "a.cu");
  SaveDetector saves({here / "other.cu", here / "a.cu"});
  write("a.cu", "two");
  fs::last_write_time(here / "a.cu", time);
  EXPECT_EQ(saves.next_saved(), std::nullopt);
  EXPECT_EQ(saves.next_saved(), 1U);
  EXPECT_EQ(saves.next_saved(), std::nullopt);
}

TEST_F(Saves, DoNotIncludeTheMomentInWhichAnEditorHasRemovedTheFile) {
  write("a.cu", "one");
  SaveDetector saves({here / "a.cu"});
  fs::remove(here / "a.cu");
  EXPECT_EQ(saves.next_saved(), std::nullopt);
  write("a.cu", "one");
  EXPECT_EQ(saves.next_saved(), std::nullopt);
  EXPECT_EQ(saves.next_saved(), std::nullopt);
}

}  // namespace
}  // namespace cudalabs::tool
