#include "judge/grader_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>
#include <vector>

namespace grading {
namespace {

constexpr off_t kOutputLimit = 16 << 20;
constexpr off_t kOutputKept = 4096;
constexpr int kMillisecondsBetweenLooks = 50;

int or_throw(int result, const char* action) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), action);
  return result;
}

/// The environment without GoogleTest's settings, which could shuffle or drop checks.
std::vector<char*> grader_environment() {
  std::vector<char*> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("GTEST_")) variables.push_back(*variable);
  }
  variables.push_back(nullptr);
  return variables;
}

[[noreturn]] void become_grader(const std::string& program, std::size_t first_check, int events,
                                int output) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // An endless loop must not outlive an interrupted judge.
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);

  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  dup2(events, kEventPipe);

  execle(program.c_str(), program.c_str(), std::to_string(first_check).c_str(), nullptr,
         grader_environment().data());
  send(Event::Type::Unusable, "cannot run " + program + ": " + std::strerror(errno));
  _exit(2);
}

}  // namespace

GraderProcess::GraderProcess(const std::string& program, std::size_t first_check) {
  output_ = or_throw(memfd_create("output", MFD_CLOEXEC), "cannot create a file for output");
  std::array<int, 2> pipe_ends{};
  or_throw(pipe2(pipe_ends.data(), O_CLOEXEC), "cannot create a pipe");
  events_ = pipe_ends[0];

  process_ = or_throw(fork(), "cannot start a process");
  if (process_ == 0) become_grader(program, first_check, pipe_ends[1], output_);
  close(pipe_ends[1]);
}

GraderProcess::~GraderProcess() {
  stop();
  close(events_);
  close(output_);
}

std::optional<Event> GraderProcess::next_event(Clock::time_point deadline) {
  while (true) {
    if (std::optional<Event> event = take_event(received_)) return event;

    const bool too_much_output = output_size() > kOutputLimit;
    if (too_much_output || Clock::now() > deadline) {
      ending_ = Ending{too_much_output ? Ending::Cause::TooMuchOutput : Ending::Cause::OutOfTime};
      return std::nullopt;
    }

    pollfd pipe{events_, POLLIN, 0};
    if (poll(&pipe, 1, kMillisecondsBetweenLooks) <= 0) continue;
    std::array<char, 4096> bytes{};
    const ssize_t count = read(events_, bytes.data(), bytes.size());
    if (count <= 0) return std::nullopt;
    received_.append(bytes.data(), static_cast<std::size_t>(count));
  }
}

Ending GraderProcess::stop() {
  if (process_ < 0) return *ending_;
  kill(process_, SIGKILL);  // A process that is already exiting keeps its own status.
  int status = 0;
  waitpid(process_, &status, 0);
  process_ = -1;

  if (!ending_) {
    ending_ = WIFSIGNALED(status) ? Ending{Ending::Cause::Signal, WTERMSIG(status)}
                                  : Ending{Ending::Cause::Exit, WEXITSTATUS(status)};
  }
  return *ending_;
}

std::string GraderProcess::take_output() {
  const off_t end = output_size();
  const off_t wanted = std::clamp<off_t>(end - output_taken_, 0, kOutputKept);
  std::string text(static_cast<std::size_t>(wanted), '\0');
  if (pread(output_, text.data(), text.size(), output_taken_) < 0) text.clear();
  output_taken_ = end;
  return text;
}

off_t GraderProcess::output_size() const {
  struct stat file {};
  or_throw(fstat(output_, &file), "cannot measure the output");
  return file.st_size;
}

}  // namespace grading
