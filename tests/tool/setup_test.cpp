#include "program/target.h"
#include "setup/toolkit.h"
#include "support/workspace.h"

namespace cudalabs::tool {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

const Gpu kCurrentGpu = {"current", {8, 6}, {13, 0}};
const Gpu kOldGpu = {"old", {6, 1}, {13, 0}};
const Gpu kOldDriver = {"behind an old driver", {8, 6}, {12, 4}};
const Gpu kAncientGpu = {"ancient", {3, 5}, {11, 4}};
const Toolkit kCuda11 = {"11/nvcc", {11, 5}};
const Toolkit kCuda12 = {"12/nvcc", {12, 9}};
const Toolkit kCuda13 = {"13/nvcc", {13, 0}};

TEST(ToolkitChoice, SkipsToolkitsThatCannotBuildTheLabs) {
  EXPECT_EQ(best_toolkit({kCuda11, kCuda13, kCuda12}, std::nullopt).value().nvcc, "13/nvcc");
  EXPECT_FALSE(best_toolkit({kCuda11}, kCurrentGpu));
}

TEST(ToolkitChoice, PrefersOneThatCanUseTheGpu) {
  EXPECT_EQ(best_toolkit({kCuda13, kCuda12}, kCurrentGpu).value().nvcc, "13/nvcc");
  EXPECT_EQ(best_toolkit({kCuda13, kCuda12}, kOldGpu).value().nvcc, "12/nvcc");
  EXPECT_EQ(best_toolkit({kCuda13, kCuda12}, kOldDriver).value().nvcc, "12/nvcc");
  EXPECT_EQ(best_toolkit({kCuda13}, kOldGpu).value().nvcc, "13/nvcc");
}

TEST(ToolkitChoice, InstallsOnlyWhatWouldHelp) {
  EXPECT_THAT(routes_to_try(kCuda13, kCurrentGpu, true, true), IsEmpty());
  EXPECT_THAT(routes_to_try(kCuda12, kOldGpu, true, true), IsEmpty());
  EXPECT_THAT(routes_to_try(kCuda13, kAncientGpu, true, true), IsEmpty());
  EXPECT_THAT(routes_to_try(kCuda13, kOldDriver, true, true), ElementsAre(Route::Conda12));
  EXPECT_THAT(routes_to_try({}, kOldGpu, true, false), ElementsAre(Route::Wheels13));
  EXPECT_THAT(routes_to_try({}, {}, true, true), ElementsAre(Route::Wheels13, Route::Conda13));
}

TEST(ToolkitChoice, CompilesForTheNearestKnownArchitecture) {
  const std::vector<int> known = {75, 80, 86, 90};
  EXPECT_EQ(gencode_for({8, 6}, known), "arch=compute_86,code=sm_86");
  EXPECT_EQ(gencode_for({8, 9}, known), "arch=compute_86,code=sm_86");
  EXPECT_EQ(gencode_for({12, 0}, known), "arch=compute_90,code=compute_90");
}

using SetUpCommand = TinyCourse;

TEST_F(SetUpCommand, SaysHowToGetAnUnusableGpuWorking) {
  environment["FAKE_GPU"] = "12040 8 6";
  const Transcript setup = lab({"setup"});
  EXPECT_EQ(setup.status, 0);
  EXPECT_THAT(setup.err, AllOf(HasSubstr("its driver supports CUDA 12.4"),
                               HasSubstr("graded on the simulator"), HasSubstr("version 580")));
}

TEST_F(SetUpCommand, FollowsAChangeOfCudacxx) {
  ASSERT_THAT(lab({"check", "1"}).err, HasSubstr("Using CUDA 13.0"));
  EXPECT_EQ(lab({"check", "1"}).err, "");
  environment["CUDACXX"] = add_program("other-nvcc", pretend_nvcc("12.9"));
  EXPECT_THAT(lab({"check", "1"}).err, HasSubstr("Using CUDA 12.9"));
}

TEST_F(SetUpCommand, RefusesACudacxxThatIsTooOld) {
  environment["CUDACXX"] = add_program("nvcc", pretend_nvcc("11.5"));
  const Transcript setup = lab({"setup"});
  EXPECT_EQ(setup.status, 2);
  EXPECT_THAT(setup.err, HasSubstr("CUDACXX is"));
}

TEST_F(SetUpCommand, RecoversWhenTheCheckoutHasMoved) {
  ASSERT_EQ(lab({"check", "1", "--solution"}).status, 0);
  fs::rename(here, temporary.path() / "moved");
  here = temporary.path() / "moved";
  environment["CUDALABS_ROOT"] = here;
  const Transcript check = lab({"check", "1", "--solution"});
  EXPECT_EQ(check.status, 0);
  EXPECT_THAT(check.err, HasSubstr("Configuring"));
}

/// A machine with no toolkit, whose pip and conda install a pretend nvcc.
class Installation : public TinyCourse {
 protected:
  Installation() {
    write("cmake/NvccSearch.cmake", "# Finds nothing.");
    environment["NVCC_TO_INSTALL"] = environment["CUDACXX"];
    environment["CUDACXX"] = "";
    add_program("python3", R"(
      [ "$3" = install ] || exit 0
      while [ "$1" != --target ]; do shift; done
      case "$3" in "$UNREACHABLE"==*) echo "connection reset"; exit 1;; esac
      mkdir -p "$2/nvidia/cu13/bin" "$2/nvidia/cu13/lib"
      case "$3" in
        nvidia-cuda-nvcc==*) cp "$NVCC_TO_INSTALL" "$2/nvidia/cu13/bin/nvcc";;
        nvidia-cuda-runtime==*) touch "$2/nvidia/cu13/lib/libcudart.so.13";;
      esac)");
    add_program("micromamba", R"(
      [ -z "$UNREACHABLE" ] || exit 1
      while [ "$1" != --prefix ]; do shift; done
      mkdir -p "$2/bin" && cp "$NVCC_TO_INSTALL" "$2/bin/nvcc")");
  }
};

TEST_F(Installation, ResumesAfterAFailedDownload) {
  const fs::path prefix = here / ".toolkit/cuda-13-wheels";
  environment["UNREACHABLE"] = "nvidia-cuda-runtime";
  const Transcript interrupted = lab({"setup"});
  EXPECT_EQ(interrupted.status, 2);
  EXPECT_THAT(interrupted.err, HasSubstr("connection reset"));
  EXPECT_FALSE(fs::exists(prefix / ".complete"));

  environment["UNREACHABLE"] = "";
  const Transcript resumed = lab({"setup"});
  EXPECT_EQ(resumed.status, 0) << resumed.err;
  EXPECT_THAT(resumed.err,
              AllOf(HasSubstr("nvidia-cuda-runtime"), Not(HasSubstr("nvidia-cuda-nvcc"))));
  EXPECT_TRUE(fs::exists(prefix / ".complete"));
  EXPECT_TRUE(fs::exists(prefix / "lib64/libcudart.so"));
}

TEST_F(Installation, FallsBackOnCondaWithoutPip) {
  add_program("python3", "exit 1");
  EXPECT_THAT(lab({"setup"}).err, HasSubstr("(.toolkit/cuda-13-conda/bin/nvcc)"));
}

TEST_F(Installation, FetchesCuda12ForAnOldGpu) {
  environment["FAKE_GPU"] = "13000 6 1";
  environment["NVCC_TO_INSTALL"] = add_program("nvcc", pretend_nvcc("12.9"));
  EXPECT_THAT(lab({"setup"}).err,
              AllOf(HasSubstr("cuda-nvcc=12.9"), HasSubstr("and on the Test GPU")));
}

}  // namespace
}  // namespace cudalabs::tool
