#include "course/watch_screen.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/practice_choice.h"
#include "system/text.h"
#include "terminal/screen.h"
#include "terminal/terminal.h"

namespace cudalabs::tool {
namespace {

// The keys, the gaps, the cursor's row, and the note that a verdict was cut.
constexpr std::size_t kRowsBesideFooter = 5;
constexpr std::size_t kFewestVerdictRows = 6;

void print_headline(Verdict verdict) {
  // The details of practice are a list of its exercises, which is nothing to come back for.
  const bool has_remarks = !verdict.is_practice() && !trim(verdict.details).empty();
  if (has_remarks) verdict.headline += "; `scripts/lab check` has remarks";
  verdict.details.clear();
  print_verdict(verdict);
}

/// Cuts the end off a long verdict, or the first failure would scroll out of sight.
std::string fitted_to_screen(const std::string& text, const Lab& lab, std::size_t rows_taken) {
  const std::optional<ScreenSize> screen = screen_size();
  if (!screen) return text;
  const std::size_t room = std::max(screen->rows, rows_taken + kFewestVerdictRows) - rows_taken;

  std::vector<std::string> rows;
  for (const std::string& line : split(trim(text), '\n')) {
    const std::vector<std::string> wrapped = wrap(line, screen->columns);
    rows.insert(rows.end(), wrapped.begin(), wrapped.end());
  }
  if (rows.size() > room) {
    rows.resize(room);
    rows.push_back(fmt::format("  ... `{}` shows the rest.", lab.grading_command()));
  }
  return join(rows, "\n");
}

/// One mark for each lab, which tells them apart even with no colour.
std::string progress_bar(const std::vector<LabProgress>& progress, const Lab& current) {
  std::string bar;
  for (const LabProgress& entry : progress) {
    if (entry.state == LabState::Passed) {
      bar += styled("##", Style::Green);
    } else if (entry.lab.folder == current.folder) {
      bar += styled(">>", Style::Yellow);
    } else {
      bar += styled("--", Style::Dim);
    }
  }
  const auto passed = std::ranges::count(progress, LabState::Passed, &LabProgress::state);
  return fmt::format("[{}] {} of {} labs passed", bar, passed, progress.size());
}

/// Practice gets a single line, to leave room for its picture.
std::string footer_for(const Checkout& checkout, const Lab& current) {
  if (current.is_practice) return "Edit " + display_path(current.source);
  const std::vector<LabProgress> progress = read_progress(checkout);
  const std::string bar = progress_bar(progress, current) + "\n";
  if (first_unfinished(progress) == nullptr) {
    return bar + styled("Every lab that can be graded here has passed. Well done!", Style::Green);
  }
  const std::string title = fmt::format("Lab {}: {}", current.number, current.title);
  return bar + styled(title, Style::Bold) + "\n" + files_to_open(checkout, current);
}

}  // namespace

void announce_move(const Verdict& finished, const Lab& next) {
  clear_screen();
  print_headline(finished);
  print_line(fmt::format("Moving on to lab {}: {}", next.number, next.title));
}

void draw_watch_screen(const Checkout& checkout, const std::vector<Verdict>& verdicts,
                       const Lab& current) {
  const std::string footer = footer_for(checkout, current);
  clear_screen();
  // In a pipe, what announce_move() printed is still there.
  const std::size_t finished = screen_size() ? verdicts.size() - 1 : 0;
  for (std::size_t i = 0; i < finished; ++i) {
    print_headline(verdicts[i]);
  }
  const std::size_t rows_taken = finished + split(footer, '\n').size() + kRowsBesideFooter;
  print_verdict_text(verdicts.back(),
                     fitted_to_screen(verdicts.back().text(), current, rows_taken));
  print_line("\n" + footer);
  print_watch_keys();
}

void print_watch_keys() {
  const auto key = [](std::string_view letter) { return styled(letter, Style::Bold); };
  print_line(fmt::format("\nSave to grade.  {}: hint  {}: list  {}: grade again  {}: quit",
                         key("h"), key("l"), key("r"), key("q")));
}

}  // namespace cudalabs::tool
