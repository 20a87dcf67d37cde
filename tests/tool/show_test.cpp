// These tests use the real nvcc and the real simulator.

#include <nlohmann/json.hpp>

#include "support/workspace.h"

namespace cudalabs::tool {
namespace {

class Show : public Workspace {
 protected:
  /// The data from which page.html draws itself.
  [[nodiscard]] nlohmann::json page_data() const {
    const std::string page = read_file(here / "page.html").value();
    const std::string opening = "type=\"application/json\">";
    const std::size_t start = page.find(opening) + opening.size();
    return nlohmann::json::parse(page.substr(start, page.find("</script>") - start));
  }
};

TEST_F(Show, RecordsWhoTouchedWhatAndStopsAtItsLimits) {
  write("spread.cu", R"(#include <cstdlib>
    __global__ void spread(float* out, int stride) {
      out[(blockIdx.x * blockDim.x + threadIdx.x) * stride] = 1;  // </script>
    }
    int main(int, char** argv) {
      const int launches = std::atoi(argv[1]), blocks = std::atoi(argv[2]);
      float* out = nullptr;
      cudaMalloc(&out, 14 * sizeof(float));
      for (int i = 0; i < launches; ++i) spread<<<blocks, 4>>>(out, std::atoi(argv[3]));
      cudaFree(out);
    })");
  const Transcript show = lab({"show", "spread.cu", "--out", "page.html", "--", "1", "2", "2"});
  ASSERT_EQ(show.status, 0) << show.err;
  EXPECT_THAT(show.out, HasSubstr("spread: 2 blocks of 4 threads, with accesses out of bounds."));

  const nlohmann::json data = page_data();
  const nlohmann::json& launch = data.at("trace").at("launches").at(0);
  EXPECT_EQ(launch.at("complete"), true);
  EXPECT_EQ(launch.at("arrays").at(0).at("name"), "out");
  EXPECT_EQ(launch.at("instructions").at(0).at("line"), 3);
  ASSERT_EQ(launch.at("requests").size(), 2U);
  for (const nlohmann::json& request : launch.at("requests")) {
    EXPECT_EQ(request.at("offsets").at(1), request.at("block") == 0 ? 8 : 40);
    EXPECT_EQ(request.at("offsets").at(4), nullptr);
  }
  EXPECT_EQ(launch.at("out_of_bounds"), R"([{"instruction": 0, "array": 0, "block": 1, "warp": 0,
                                             "lane": 3, "offset": 56}])"_json);
  EXPECT_THAT(data.at("output").get<std::string>(), HasSubstr("[out-of-bounds]"));

  ASSERT_EQ(lab({"show", "spread.cu", "--out", "page.html", "--", "9", "1", "1"}).status, 0);
  EXPECT_EQ(page_data().at("trace").at("complete"), false);
  EXPECT_EQ(page_data().at("trace").at("launches").size(), 8U);

  EXPECT_THAT(lab({"show", "spread.cu", "--out", "page.html", "--", "1", "5000", "0"}).out,
              HasSubstr("only the start was recorded"));
  EXPECT_EQ(page_data().at("trace").at("launches").at(0).at("requests").size(), 4096U);

  EXPECT_THAT(lab({"show", "spread.cu", "--out", "page.html", "--", "0", "1", "1"}).out,
              HasSubstr("No kernel ran"));
}

TEST_F(Show, BuildsAsRunDoes) {
  write("headers/size.h", "constexpr int kThreads = 2 * HALF;");
  write("kept.cu", R"(#include "size.h"
    __global__ void kept(int* out) {
      out[threadIdx.x] = 1;  // The optimiser drops this store.
      out[threadIdx.x] = 2;
    }
    int main() {
      int* out = nullptr;
      cudaMalloc(&out, kThreads * sizeof(int));
      kept<<<1, kThreads>>>(out);
      cudaFree(out);
    })");
  const Transcript show =
      lab({"show", "kept.cu", "-DHALF=3", "-I", "headers", "--debug", "--out", "page.html"});
  ASSERT_EQ(show.status, 0) << show.err;
  EXPECT_THAT(show.out, HasSubstr("kept: 1 block of 6 threads."));
  EXPECT_EQ(page_data().at("trace").at("launches").at(0).at("requests").size(), 2U);
}

TEST_F(Show, RunsALabOnItsSmallInput) {
  const Transcript show = lab({"show", "04", "--solution", "--out", "page.html"});
  ASSERT_EQ(show.status, 0) << show.err;
  EXPECT_THAT(show.out, HasSubstr("add: 2 blocks of 256 threads.\n"));
  EXPECT_EQ(page_data().at("status"), 0);
}

TEST_F(Show, WillNotWriteOverCode) {
  write("a.cu", "mine");
  EXPECT_EQ(lab({"show", "--out", "a.cu", "04"}).status, 2);
  EXPECT_EQ(read_file(here / "a.cu"), "mine");
}

}  // namespace
}  // namespace cudalabs::tool
