#include "system/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "system/error.h"
#include "system/terminal.h"
#include "system/text.h"

namespace cudalabs::tool {
namespace {

constexpr int kOwnOutput = -1;

std::vector<std::string> environment_of(const Process& process) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (!process.environment.contains(name)) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : process.environment) {
    entries.push_back(fmt::format("{}={}", name, value));
  }
  return entries;
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  for (std::string& string : strings) {
    pointers.push_back(string.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

pid_t start_child(const Process& process, int output) {
  // All is prepared first, because the child of a program with threads must not allocate.
  Arguments arguments = process.arguments;
  std::vector<std::string> environment = environment_of(process);
  const std::vector<char*> argv = null_terminated(arguments);
  const std::vector<char*> envp = null_terminated(environment);
  const std::string complaint = fmt::format("cannot run {}\n", arguments.front());

  const pid_t child = fork();
  if (child < 0) throw Error(fmt::format("cannot start a process: {}", std::strerror(errno)));
  if (child > 0) return child;

  prctl(PR_SET_PDEATHSIG, SIGTERM);  // Whoever stops the tool means to stop its work as well.
  if (output != kOwnOutput) {
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
  }
  execvpe(argv.front(), argv.data(), envp.data());
  [[maybe_unused]] const auto written = write(STDERR_FILENO, complaint.data(), complaint.size());
  _exit(127);
}

Outcome wait_for_child(pid_t child) {
  int state = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &state, 0)) < 0) {
    throw Error(fmt::format("cannot wait for a process: {}", std::strerror(errno)));
  }
  Outcome outcome;
  outcome.signal = WIFSIGNALED(state) ? WTERMSIG(state) : 0;
  outcome.status = WIFSIGNALED(state) ? 128 + outcome.signal : WEXITSTATUS(state);
  return outcome;
}

std::string last_lines(std::string_view text, std::size_t count) {
  std::vector<std::string> lines = split(text, '\n');
  if (lines.size() > count) lines.erase(lines.begin(), lines.end() - std::ptrdiff_t(count));
  return join(lines, "\n");
}

}  // namespace

Outcome capture(const Process& process, const std::function<void(std::string_view)>& on_line) {
  std::array<int, 2> ends = {};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw Error(fmt::format("cannot create a pipe: {}", std::strerror(errno)));
  }
  const auto [read_end, write_end] = ends;
  const pid_t child = start_child(process, write_end);
  close(write_end);

  std::string output;
  std::size_t line_start = 0;
  std::array<char, 4096> buffer = {};
  while (true) {
    const ssize_t size = TEMP_FAILURE_RETRY(read(read_end, buffer.data(), buffer.size()));
    if (size <= 0) break;
    output.append(buffer.data(), static_cast<std::size_t>(size));
    while (on_line) {
      const std::size_t line_end = output.find('\n', line_start);
      if (line_end == std::string::npos) break;
      on_line(std::string_view(output).substr(line_start, line_end - line_start));
      line_start = line_end + 1;
    }
  }
  close(read_end);

  Outcome outcome = wait_for_child(child);
  outcome.output = std::move(output);
  return outcome;
}

Outcome run_attached(const Process& process) {
  const pid_t child = start_child(process, kOwnOutput);
  const auto usual_handler = std::signal(SIGINT, SIG_IGN);
  Outcome outcome = wait_for_child(child);
  std::signal(SIGINT, usual_handler);
  return outcome;
}

void run_step(const Process& process, std::string_view failure) {
  StatusLine status;
  const Outcome outcome = capture(process, [&](std::string_view line) { status.show(line); });
  if (!outcome.succeeded()) {
    throw Error(fmt::format("{}:\n{}", failure, last_lines(outcome.output, 40)));
  }
}

bool is_installed(std::string_view program) {
  return std::ranges::any_of(split(environment_variable("PATH"), ':'), [&](const auto& folder) {
    return access(fmt::format("{}/{}", folder, program).c_str(), X_OK) == 0;
  });
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::size_t usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof(cores), &cores) != 0) return 1;
  return static_cast<std::size_t>(CPU_COUNT(&cores));
}

void append(Arguments& arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
}

}  // namespace cudalabs::tool
