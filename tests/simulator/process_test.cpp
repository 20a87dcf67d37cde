// What a whole run gives: the exit status, the report, and the effect of the settings.
#include <gmock/gmock.h>

#include <csignal>

#include "support/report_reader.h"
#include "support/test_paths.h"
#include "system/files.h"

namespace cudalabs::sim::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

std::vector<std::string> scenario(const std::string& name) {
  return {program_path("scenarios"), name};
}

TEST(Process, AnErrorTurnsOnlySuccessIntoFailure) {
  EXPECT_EQ(run_program(scenario("overrun")).exit_status, 1);
  EXPECT_EQ(run_program(scenario("overrun-and-return-7")).exit_status, 7);
}

TEST(Process, TheReportIsWrittenHoweverTheProgramEnds) {
  for (const char* name : {"overrun", "overrun-and-abort", "overrun-and-quit"}) {
    const Json report = run_with_report(scenario(name)).report;
    EXPECT_EQ(table_of(report["findings"], {"kind", "severity"}), "out-of-bounds\terror\n") << name;
  }
}

TEST(Process, AFindingAfterStaticDestructorsIsInTheReport) {
  const Json report = run_with_report(scenario("leak")).report;
  const int line = marked_lines(source_path("process/scenarios.cu"), "leak").at(0);
  EXPECT_EQ(table_of(report["findings"], {"kind", "line"}), "leak\t" + std::to_string(line) + "\n");
}

TEST(Process, TheTraceHasEachLanesOffset) {
  const TemporaryFolder folder;
  const fs::path path = folder.path() / "trace.json";
  run_program(scenario("overrun"), {{"CUDALABS_TRACE", path}});
  const Json trace = Json::parse(read_file(path).value()).value();
  EXPECT_EQ(table_of(trace["launches"], {"kernel", "block"}), "touch\t[5,1,1]\n");

  const Json& launch = trace["launches"].items().at(0);
  EXPECT_EQ(table_of(launch["arrays"], {"name", "space", "bytes"}), "memory\tglobal\t4\n");
  EXPECT_EQ(table_of(launch["instructions"], {"kind", "bytes"}), "store\t1\n");
  EXPECT_THAT(table_of(launch["requests"], {"offsets"}), StartsWith("[0,1,2,3,null,"));
  EXPECT_EQ(table_of(launch["out_of_bounds"], {"lane", "offset"}), "4\t4\n");
}

TEST(Process, ACrashThatIsNotAboutCudaIsLeftAlone) {
  const ReportedRun crash = run_with_report(scenario("crash"));
  EXPECT_EQ(crash.run.exit_status, 128 + SIGSEGV);
  EXPECT_EQ(crash.report["findings"].write(), "[]");
}

TEST(Process, TheReportCountsEachLaunch) {
  const Json report = run_with_report(scenario("count")).report;
  EXPECT_EQ(table_of(report["launches"], {"kernel", "stream", "global_atomics",
                                          "divergent_branches", "fp64_instructions"}),
            "counted::mixed<float>\t1\t16\t2\t64\n");
  EXPECT_EQ(table_of(report["launches"], {"grid", "block"}), "[1,1,1]\t[64,1,1]\n");
  EXPECT_EQ(table_of(report["copies"], {"direction", "bytes", "stream", "asynchronous"}),
            "host-to-device\t256\t1\ttrue\n");
}

TEST(Process, TheReportCountsEachLine) {
  const int line = marked_lines(source_path("process/scenarios.cu"), "doubles").at(0);
  const Json report = run_with_report(scenario("count")).report;
  EXPECT_THAT(table_of(report["launches"].items().at(0)["lines"],
                       {"line", "global_store_sectors", "own_fp64_instructions"}),
              HasSubstr(std::to_string(line) + "\t16\t64\n"));
}

TEST(Process, UntouchedMemoryCostsNothing) {
  EXPECT_EQ(run_program(scenario("allocate"), {{"CUDALABS_MEMORY_LIMIT_MIB", "4096"}}).out,
            "cudaSuccess small\n");
}

TEST(Process, AnAllocationOverTheLimitFailsWithANote) {
  const ProgramRun run = run_program(scenario("allocate"), {{"CUDALABS_MEMORY_LIMIT_MIB", "1024"}});
  EXPECT_EQ(run.out, "cudaErrorMemoryAllocation small\n");
  EXPECT_THAT(run.err, HasSubstr("the simulator's limit is 1024 MiB"));
}

TEST(Process, EachDeviceHasItsOwnVariables) {
  EXPECT_EQ(run_program(scenario("devices"), {{"CUDALABS_MACHINE", "two-gpus"}}).out,
            "cudaSuccess\n2\n3\n");
}

TEST(Process, BrokenMachinesGiveTheRealRuntimesErrors) {
  EXPECT_EQ(run_program(scenario("devices"), {{"CUDALABS_MACHINE", "no-driver"}}).out,
            "cudaErrorInsufficientDriver\n");
  EXPECT_EQ(run_program(scenario("devices"), {{"CUDALABS_MACHINE", "old-driver"}}).out,
            "cudaErrorInsufficientDriver\n");
  EXPECT_EQ(run_program(scenario("devices"), {{"CUDALABS_MACHINE", "no-device"}}).out,
            "cudaErrorNoDevice\n");
}

TEST(Process, ABadSettingIsNamed) {
  for (const std::string name :
       {"CUDALABS_MACHINE", "CUDALABS_LOOP_BUDGET", "CUDALABS_MEMORY_LIMIT_MIB"}) {
    const ProgramRun run = run_program(scenario("devices"), {{name, "lots"}});
    EXPECT_EQ(run.exit_status, 2);
    EXPECT_THAT(run.err, HasSubstr(name + " is 'lots', but must be"));
  }
}

TEST(Process, AFunctionThatIsMissingStillLinks) {
  const ProgramRun run = run_program(scenario("driver"));
  EXPECT_EQ(run.exit_status, 2);
  EXPECT_THAT(run.err, HasSubstr("does not support this part of the Driver API "
                                 "(cuCtxResetPersistingL2Cache) [unsupported]"));
}

TEST(Process, ALongLaunchPrintsItsFindingsEarlyAndCanBeStopped) {
  const ReportedRun stopped = run_with_report(scenario("long"));
  EXPECT_EQ(stopped.run.exit_status, 128 + SIGTERM);
  EXPECT_THAT(stopped.run.err, HasSubstr("stopped in race_for_hours after"));
  EXPECT_THAT(table_of(stopped.report["findings"], {"kind"}), StartsWith("shared-race\n"));
}

TEST(Process, AProgramIsToldOnceThatItsTimesAreNotAGpus) {
  EXPECT_EQ(run_program(scenario("timed"), {{"CUDALABS_QUIET", "0"}}).err,
            "note: the times that this program measures are the simulator's, not a GPU's.\n");
  EXPECT_EQ(run_program(scenario("devices"), {{"CUDALABS_QUIET", "0"}}).err, "");
}

TEST(Process, DeviceCodeLinksAcrossFiles) {
  EXPECT_EQ(run_program({program_path("linked")}).out, "121 100\n");
}

TEST(Process, AChildPrintsAndIsInTheReport) {
  const ReportedRun nested = run_with_report({program_path("linked"), "nested"});
  EXPECT_EQ(nested.run.out, "1 0\n121 100\n");
  EXPECT_EQ(table_of(nested.report["launches"], {"kernel", "depth"}),
            "launch_another\t0\nprint_sum\t1\nprint_sum\t0\n");
}

TEST(Process, TheReportTellsAGraphsLaunchesFromPlainOnes) {
  const Json report =
      run_with_report({program_path("graphs"), "update_leaves_queued_launches_alone"}).report;
  EXPECT_EQ(table_of(report["launches"], {"kernel", "graph_launch"}),
            "fill\t1\nadd\t1\nfill\t2\nadd\t2\n");
  EXPECT_EQ(table_of(report["copies"], {"graph_launch"}), "0\n0\n");
}

}  // namespace
}  // namespace cudalabs::sim::testing
