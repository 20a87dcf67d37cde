// Does what a learner does with plain CMake and CTest, in a copy of the repository with two labs.

#include "answer_folder.h"
#include "grading/toolchain/toolchain.h"
#include "system/concat.h"

namespace cudalabs {
namespace {

class CTestRoute : public AnswerFolder {
 protected:
  CTestRoute() {
    for (const char* path :
         {"CMakeLists.txt", "CTestCustom.cmake", "CTestTestfile.cmake", "cmake", "src/grading",
          "src/system", "src/simulator/include", "labs/CMakeLists.txt", "labs/support",
          "labs/01_environment_check", "labs/04_vector_add", "tests/labs"}) {
      fs::create_directories((copy / path).parent_path());
      fs::copy(checkout.root / path, copy / path, fs::copy_options::recursive);
    }
    // The copy borrows this build's simulator, which takes longer to build than all the rest.
    write_file(copy / "src/simulator/CMakeLists.txt",
               concat("add_library(cudalabs_simulator SHARED IMPORTED GLOBAL)\n"
                      "set_target_properties(cudalabs_simulator PROPERTIES IMPORTED_LOCATION [[",
                      toolchain.simulator.string(),
                      "]])\n"
                      "add_library(cudalabs_simulator_libraries ALIAS cudalabs_simulator)\n"
                      "add_library(cudalabs_debugger ALIAS cudalabs_simulator)\n"));
  }

  /// Returns what `command` has printed.
  std::string run(bool should_succeed, const Arguments& command,
                  const Environment& environment = {}, const char* folder = ".") {
    const Outcome outcome = capture({command, environment, copy / folder});
    EXPECT_EQ(outcome.succeeded(), should_succeed) << outcome.output;
    return outcome.output;
  }

  /// With the tools that this build has found. It is not optimised, to save time.
  void configure() {
    run(true, {toolchain.cmake, "-B", "build", "-DCMAKE_BUILD_TYPE=None",
               "-DCMAKE_CXX_COMPILER=" + toolchain.cxx, "-DCMAKE_CUDA_COMPILER=" + toolchain.nvcc,
               "-DCMAKE_CUDA_HOST_COMPILER=" + toolchain.host_compiler,
               concat("-DGTest_DIR=", GOOGLETEST_PACKAGE),
               concat("-DFETCHCONTENT_SOURCE_DIR_GOOGLETEST=", GOOGLETEST_SOURCE)});
  }

  /// The file is dated so far back that make would see no change.
  void save_as_the_learners(const fs::path& source) const {
    const fs::path file = copy / "labs/04_vector_add/vector_add.cu";
    fs::copy_file(source, file, fs::copy_options::overwrite_existing);
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(24 * 365));
  }

  Toolchain toolchain = read_toolchain(checkout);
  fs::path copy = temporary.path() / "my labs, 课程";
  Arguments test_lab_04 = {CTEST_PROGRAM, "-R", "lab04"};
};

// It is one long test because the build is slow.
TEST_F(CTestRoute, ShowsEveryKindOfVerdict) {
  save_as_the_learners(lab.solution);
  write_file(copy / "labs/01_environment_check/environment_check.cu", "This does not compile.\n");

  // With no build folder and no way to make one, CTest fails rather than finding no tests.
  EXPECT_THAT(run(false, test_lab_04, {{"CXX", "/no/compiler"}}),
              HasSubstr("NOT GRADED: build/ is not set up"));
  fs::remove_all(copy / "build");
  configure();

  // Side by side, with nothing built yet, and with one lab broken.
  EXPECT_THAT(run(false, {CTEST_PROGRAM, "-j", "2"}),
              AllOf(HasSubstr("lab01 environment_check: FAILED to compile"),
                    HasSubstr("lab04 vector_add: 8 of 8 checks passed"),
                    HasSubstr("1 tests failed out of 2")));
  run(true,
      {toolchain.cmake, "--build", "build", "--target", "all", "lab04_grading", "lab04_demo"});
  EXPECT_TRUE(fs::exists(copy / "build/labs/lab04_demo"));
  run(true, test_lab_04);

  // The next verdict is about the file as it is now, and is shown from build/ as well.
  save_as_the_learners(lab.skeleton);
  EXPECT_THAT(run(false, test_lab_04, {}, "build"),
              HasSubstr("FAILED  adds on the CPU (n = 1000)"));
  EXPECT_EQ(read_verdict(copy / "build/results/lab04.json").value().source_sha256,
            sha256_by_cmake(lab.skeleton));

  // A lab that cannot be graded here is skipped, and is not passed off as graded.
  write_file(copy / "labs/04_vector_add/lab.json", R"({"points": 20, "needs_gpu": true})");
  EXPECT_THAT(run(true, test_lab_04, {{"CUDA_VISIBLE_DEVICES", "-1"}}),
              AllOf(HasSubstr("lab04_vector_add (Skipped)"),
                    HasSubstr("lab04 vector_add: NOT GRADED, skipped: needs a GPU")));

  // CTest calls it a success when no test matches, so at least the learner is told.
  EXPECT_THAT(capture({{CTEST_PROGRAM, "-R", "lab4"}, {}, copy}).output,
              HasSubstr("NOT GRADED: no lab ran"));
}

}  // namespace
}  // namespace cudalabs
