#include "support/program_run.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace cudalabs::sim::testing {
namespace {

std::string read_and_close(int descriptor) {
  std::string text = read_file("/proc/self/fd/" + std::to_string(descriptor));
  close(descriptor);
  return text;
}

// The 14 of "file.cu:14: error: ...".
int line_before(const std::string& row, std::size_t label) {
  const std::size_t colon = row.rfind(':', label - 1);
  return colon == std::string::npos ? 0 : std::atoi(row.c_str() + colon + 1);
}

std::vector<PrintedFinding> parse_findings(const std::string& text) {
  std::vector<PrintedFinding> findings;
  for (const std::string& row : split(text, '\n')) {
    const std::size_t error = row.find(": error: ");
    const std::size_t label = std::min(error, row.find(": warning: "));
    if (label != std::string::npos && row.ends_with(']')) {
      const std::size_t bracket = row.rfind('[');
      findings.push_back({row.substr(bracket + 1, row.size() - bracket - 2),
                          label == error,
                          {line_before(row, label)},
                          ""});
    } else if (const std::size_t note = row.find(": note: ");
               note != std::string::npos && !findings.empty()) {
      findings.back().lines.push_back(line_before(row, note));
    }
    if (!findings.empty()) findings.back().text += row + "\n";
  }
  return findings;
}

}  // namespace

ProgramRun run_program(std::vector<std::string> command,
                       const std::vector<std::string>& environment) {
  command.insert(command.begin(), environment.begin(), environment.end());
  command.insert(command.begin(), "env");
  std::vector<char*> arguments;
  for (std::string& word : command) {
    arguments.push_back(word.data());
  }
  arguments.push_back(nullptr);

  const int out = memfd_create("out", MFD_CLOEXEC);
  const int err = memfd_create("err", MFD_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, "env", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (failure != 0 || waitpid(child, &status, 0) != child)
    throw std::runtime_error("cannot run env");

  ProgramRun run{WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
                 read_and_close(out),
                 read_and_close(err),
                 {}};
  if (run.err.find("Sanitizer") != std::string::npos ||
      run.err.find("runtime error:") != std::string::npos) {
    throw std::runtime_error("a sanitizer objects:\n" + run.err);
  }
  run.findings = parse_findings(run.err);
  return run;
}

std::string read_file(const std::string& path) {
  const std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) {
    parts.push_back(part);
  }
  return parts;
}

std::vector<int> marked_lines(const std::string& source_path, const std::string& word) {
  std::vector<int> lines;
  int number = 0;
  for (const std::string& line : split(read_file(source_path), '\n')) {
    ++number;
    const std::size_t mark = line.find("// <- ");
    if (mark != std::string::npos && (line + " ").find(" " + word + " ", mark) != std::string::npos)
      lines.push_back(number);
  }
  return lines;
}

}  // namespace cudalabs::sim::testing
