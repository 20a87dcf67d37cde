// The debugger's side of one run: it chooses the launches to follow, and writes the results. These
// are recording.json or stops.json, and outline.json, which is small, for the tool to read.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <set>

#include "debugger/kernel_name.h"
#include "debugger/line_printer.h"
#include "debugger/marks.h"
#include "debugger/step_recorder.h"
#include "debugger/variables/promotion.h"
#include "ptx/error.h"
#include "report/json_report.h"
#include "runtime/debugger.h"

namespace cudalabs::sim {
namespace {

constexpr std::size_t kMostLaunchesRecorded = 12;
constexpr std::size_t kMostLaunchesOfKernel = 4;
constexpr std::size_t kMostLaunchesListed = 32;
constexpr std::size_t kMostMarks = 16;

// Follows every launch, which is cheap, since any of them may have written what a later one reads.
class WriterWatch : public Observer {
 public:
  WriterWatch(LastWriters& writers, std::uint64_t launch) : writers_(writers), launch_(launch) {}

  [[nodiscard]] bool watches_accesses() const override { return true; }
  void accessed(const Access& access) override {
    if (access.op.memory.kind != AccessKind::Load && !access.buffer.is_shared())
      writers_.note_store(launch_, access);
  }

 private:
  LastWriters& writers_;
  std::uint64_t launch_;
};

struct RunningLaunch {
  RunningLaunch(Grid& its_grid, LaunchFindings& its_findings, RoutineMaps its_maps,
                LastWriters& writers, std::uint64_t number)
      : grid(its_grid),
        findings(its_findings),
        maps(std::move(its_maps)),
        writer_watch(writers, number) {}

  Grid& grid;
  LaunchFindings& findings;
  RoutineMaps maps;
  WriterWatch writer_watch;
  FindingTimes times;
  std::optional<StepRecorder> recorder;
  std::optional<LinePrinter> printer;
};

// All that starts afresh when a grader comes to the input that was asked for.
struct Results {
  std::uint64_t launch_count = 0;
  std::uint64_t library_launch_count = 0;  // of those that were found to have no steps
  std::vector<Json> listed_launches;
  std::vector<Json> recorded_launches;
  std::map<std::string, std::size_t> recordings_of_kernel;
  std::set<std::string> files;
  std::vector<Json> marks;
  Allowances allowances;
  Printout printout;
  LastWriters writers;
};

class Session : public Debugger {
 public:
  Session() { save(); }

  void prepare(ptx::Module& module) override {
    if (!module.is_debug) return;
    try {
      DebugInfo& info = modules_.try_emplace(&module, module).first->second;
      for (ptx::Function& function : module.functions) {
        const auto scopes = info.functions.find(&function);
        if (scopes != info.functions.end()) promote_scalars(function, scopes->second);
      }
    } catch (const ptx::Error& error) {
      std::fprintf(stderr, "warning: the debugger cannot follow this code: %s\n", error.what());
    }
    module.sections.clear();
  }

  void launch_started(Grid& grid, LaunchFindings& findings) override {
    const std::uint64_t number = ++results_.launch_count;
    running_ = std::make_unique<RunningLaunch>(grid, findings, RoutineMaps(modules_),
                                               results_.writers, number);
    RunningLaunch& launch = *running_;
    if (is_on_input_ && plan_.line != 0) {
      start_printing(launch, number);
    } else if (is_on_input_ && is_worth_recording(grid, number)) {
      grid.add_observer(launch.recorder.emplace(grid, number, plan_, launch.maps, results_.writers,
                                                results_.allowances));
    }
    // It comes second, so that the recorder finds the writers of before an access.
    grid.add_observer(launch.writer_watch);
    findings.on_new_entry = [&launch](const LaunchFindings::Entry& entry, const Warp& warp) {
      launch.times.emplace_back(
          &entry, launch.recorder ? launch.recorder->note_finding(warp) : std::nullopt);
    };
  }

  void launch_ended() override {
    RunningLaunch& launch = *running_;
    const std::uint64_t number = results_.launch_count;
    launch.findings.on_new_entry = nullptr;
    bool has_news = launch.printer && results_.printout.stops.size() != stops_saved_;
    for (Json& mark : marks_of_findings(number, launch.findings, launch.times)) {
      has_news |= add_mark(std::move(mark));
    }
    Json entry = Json::object({{"number", number},
                               {"kernel", shown_name(launch.grid.program())},
                               {"grid", json_of(launch.grid.shape().grid)},
                               {"block", json_of(launch.grid.shape().block)},
                               {"has_line", launch.printer && launch.printer->is_needed()}});
    if (launch.recorder) keep_recording(launch.recorder->finish(), entry);
    if (has_news || launch.recorder || number == plan_.launch || number <= kMostLaunchesListed) {
      results_.listed_launches.push_back(entry.packed());
      save();
    }
    running_.reset();
  }

  void overwritten(Address to, Address from, std::span<const std::byte> bytes) override {
    results_.writers.note_copy(to, from, bytes);
  }

  void begin_input(const std::string& input, bool has_failed) override {
    if (!plan_.input) return;
    if (has_begun_input_ && (input != *plan_.input || has_failed)) end_process();
    is_on_input_ = has_begun_input_ = input == *plan_.input;
    results_ = Results();
    stops_saved_ = SIZE_MAX;
    launches_saved_ = SIZE_MAX;
    save();
  }

  void note_wrong_element(const WrongElement& element) override {
    if (element.index >= element.array.size() / element.element_bytes) return;
    if (!is_on_input_) return;
    results_.marks.push_back(mark_of_wrong_element(element, results_.writers));
    end_process();  // what a grader launches next is only to explain the mistake
  }

  // It is called after each launch that adds something, so that the results survive a crash.
  void save() {
    const Printout& printout = results_.printout;
    if (plan_.line != 0 &&
        std::exchange(stops_saved_, printout.stops.size()) != printout.stops.size()) {
      Json stops = Json::object(
          {{"format_version", 1}, {"complete", !printout.is_full && !printout.left_out_blocks}});
      write_trace_file(plan_.folder + "/stops.json",
                       stops.set("stops", Json::array(printout.stops)));
    }
    const std::size_t recorded = results_.recorded_launches.size();
    if (plan_.line == 0 && std::exchange(launches_saved_, recorded) != recorded) {
      Json trace =
          Json::object({{"format_version", AccessTrace::kFormatVersion}, {"complete", true}});
      trace.set("launches", Json::array(results_.recorded_launches));
      write_trace_file(plan_.folder + "/recording.json", trace);
    }
    const Json files = Json::array({results_.files.begin(), results_.files.end()});
    write_trace_file(plan_.folder + "/outline.json",
                     Json::object({{"format_version", 1},
                                   {"launch_count", results_.launch_count},
                                   {"library_launch_count", results_.library_launch_count},
                                   {"launches", Json::array(results_.listed_launches)},
                                   {"marks", Json::array(results_.marks)},
                                   {"files", files},
                                   {"printout", printout.outline()}}));
  }

 private:
  [[noreturn]] void end_process() {
    save();
    std::fflush(nullptr);
    _exit(0);
  }

  // A kernel that is launched in a loop must leave room for those that follow.
  bool is_worth_recording(const Grid& grid, std::uint64_t number) {
    const Plan::Blocks blocks = plan_.blocks_of(number, grid.shape().grid);
    if (blocks.chosen.empty()) return false;
    if (blocks.are_focus || plan_.launch != 0) return true;
    return results_.recorded_launches.size() < kMostLaunchesRecorded &&
           results_.recordings_of_kernel[grid.program().name]++ < kMostLaunchesOfKernel;
  }

  void start_printing(RunningLaunch& launch, std::uint64_t number) {
    if (results_.printout.is_full || (plan_.launch != 0 && plan_.launch != number)) return;
    launch.printer.emplace(launch.grid, number, plan_, launch.maps, results_.printout);
    if (launch.printer->is_needed()) launch.grid.add_observer(*launch.printer);
  }

  void keep_recording(const StepRecorder::Result& result, Json& entry) {
    // A library's kernel that calls nothing of the user's has no line to stop at.
    if (result.steps == 0 && running_->grid.program().is_library_kernel) {
      ++results_.library_launch_count;
      return;
    }
    results_.recorded_launches.push_back(result.launch.packed());
    entry.set("steps", result.steps);
    entry.set("blocks", Json::array({result.blocks.begin(), result.blocks.end()}));
    entry.set("cut_blocks", Json::array({result.cut_blocks.begin(), result.cut_blocks.end()}));
    for (const Json& place : result.launch["places"].items()) {
      results_.files.insert(place["file"].string());
    }
  }

  // A mistake that is made in many launches gets one mark.
  bool add_mark(Json mark) {
    const auto is_same = [&](const Json& other) {
      return other["kind"].string() == mark["kind"].string() &&
             other["file"].string() == mark["file"].string() &&
             other["line"].number() == mark["line"].number() &&
             other["rival"]["line"].number() == mark["rival"]["line"].number();
    };
    std::vector<Json>& marks = results_.marks;
    if (marks.size() >= kMostMarks || std::ranges::any_of(marks, is_same)) return false;
    marks.push_back(std::move(mark));
    return true;
  }

  const Plan plan_ = Plan::from_environment();
  std::map<const ptx::Module*, DebugInfo> modules_;
  bool is_on_input_ = plan_.input.value_or("").empty();
  bool has_begun_input_ = false;
  Results results_;
  std::size_t stops_saved_ = SIZE_MAX;
  std::size_t launches_saved_ = SIZE_MAX;
  std::unique_ptr<RunningLaunch> running_;
};

}  // namespace
}  // namespace cudalabs::sim

extern "C" cudalabs::sim::Debugger* cudalabs_make_debugger() {
  static auto* const session = new cudalabs::sim::Session;
  std::atexit([] { session->save(); });  // for the count of the launches that added nothing
  return session;
}
