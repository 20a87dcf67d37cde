#include "doctor/evidence.h"

#include <algorithm>

#include "doctor/gpu_names.h"
#include "system/text.h"

namespace cudalabs::tool {
namespace {

/// Nothing that the doctor looks for is further along a line.
constexpr std::size_t kLongestLine = 2000;

bool starts_with_digit(std::string_view text) {
  return !text.empty() && text.front() >= '0' && text.front() <= '9';
}

/// The digits and dots at the start of `text`, after any spaces.
std::string leading_number(std::string_view text) {
  std::string number = trim(text);
  number.resize(std::min(number.find_first_not_of("0123456789."), number.size()));
  if (number.ends_with('.')) number.pop_back();
  return starts_with_digit(number) ? number : "";
}

/// Reads "12.4", or the 12040 that cudaDriverGetVersion gives.
std::optional<Version> parse_cuda_version(std::string_view number) {
  const std::optional<Version> version = parse_version(number);
  if (!version || version->major < 1000) return version;
  return Version{version->major / 1000, version->major % 1000 / 10};
}

/// Takes the lines in order, and remembers what it needs of the earlier ones.
class EvidenceReader {
 public:
  void read(const std::string& line) {
    original_ = line.substr(0, kLongestLine);
    line_ = lowercase(original_);
    read_platform();
    read_symptom();
    read_driver();
    read_toolkit();
    read_toolkit_folder();
    read_gpu();
    read_query_row();
    read_architectures();
    previous_ = line_;
  }

  Evidence finish() {
    if (!evidence_.capability) evidence_.capability = capability_of(evidence_.gpu);
    return evidence_;
  }

 private:
  [[nodiscard]] bool has(std::string_view phrase) const { return contains(line_, phrase); }

  /// The rest of the line after `label`, in its original case; empty without the label.
  [[nodiscard]] std::string after(std::string_view label) const {
    const std::size_t at = line_.find(label);
    return at == std::string::npos ? "" : trim(original_.substr(at + label.size()));
  }

  [[nodiscard]] std::string number_after(std::initializer_list<std::string_view> labels) const {
    for (const std::string_view label : labels) {
      std::string number = leading_number(after(label));
      if (!number.empty()) return number;
    }
    return "";
  }

  void show(Symptom symptom) { evidence_.symptoms.try_emplace(symptom, original_); }

  void read_platform() {
    evidence_.mentions_cuda |= has("cuda") || has("nvidia");
    evidence_.wsl |= has("wsl") || has("/mnt/c/");
    evidence_.windows |= has("c:\\") || has("d:\\") || has("wddm");
    evidence_.jetson |= has("jetson") || has("jetpack") || has("nv_tegra") || has("-tegra");
  }

  void read_symptom() {
    if (const std::optional<Symptom> symptom = symptom_in(line_)) show(*symptom);
    // Python prints the answer on the line after the question.
    if (line_ == "none" && contains(previous_, "torch.version.cuda")) show(Symptom::CpuOnlyBuild);
    if ((line_ == "false" && contains(previous_, "is_available")) || has("available: false")) {
      show(Symptom::OtherFailure);
    }
  }

  void read_driver() {
    const std::string api_version = number_after(
        {"cuda driver version:", "cuda driver version / runtime version", "(found version"});
    if (parse_version(api_version) == Version{}) {
      show(Symptom::DriverNotRunning);
    } else if (!api_version.empty()) {
      evidence_.driver_cuda = parse_cuda_version(api_version);
    }

    std::string driver = number_after(
        {"driver version:", "kmd version:", "驱动程序版本:", "kernel module for x86_64",
         "kernel module for aarch64", "kernel module has the version", "kernel module"});
    if (contains(driver, ".") && parse_version(driver) >= Version{100, 0}) {
      evidence_.driver = std::move(driver);
      lines_since_driver_ = 0;
      if (has("nvidia-smi")) forget_driver_failures();
    }
    // Frameworks print a "CUDA version" too, but theirs is not the driver's.
    const std::string cuda = number_after({"cuda version:", "cuda umd version:"});
    if (lines_since_driver_++ <= 1 && !cuda.empty()) evidence_.driver_cuda = parse_version(cuda);
  }

  void forget_driver_failures() {
    evidence_.symptoms.erase(Symptom::SmiMissing);
    evidence_.symptoms.erase(Symptom::DriverNotRunning);
    const auto mismatch = evidence_.symptoms.find(Symptom::DriverMismatch);
    if (mismatch != evidence_.symptoms.end() && contains(mismatch->second, "NVML")) {
      evidence_.symptoms.erase(mismatch);
    }
  }

  void read_toolkit() {
    if (has("nvcc -") || has("nvcc.exe -") || has("nvcc.exe\" -")) {
      nvcc_called_by_path_ = has("/nvcc") || has("\\nvcc");
    }
    const std::string release =
        number_after({"compilation tools, release", "cuda compiler identification is nvidia"});
    if (release.empty()) return;
    evidence_.toolkit = parse_version(release);
    if (!nvcc_called_by_path_) evidence_.symptoms.erase(Symptom::NvccMissing);
  }

  void read_toolkit_folder() {
    const bool lists_usr_local = (contains(previous_, "ls ") || contains(previous_, "ll ")) &&
                                 contains(previous_, "/usr/local");
    const bool is_complaint = has("no such file") || has("cannot access") || has("无法访问");
    evidence_.looked_for_toolkit |= lists_usr_local;
    // `ls` may print one name a line, so a listing lasts until the next prompt.
    const bool is_prompt = has("$ ") || has("# ") || has("% ") || line_.starts_with('!');
    in_listing_ = (in_listing_ || lists_usr_local) && !is_prompt;
    if (is_complaint || is_prompt) return;

    for (const std::string& word : split(original_, ' ')) {
      if (word.ends_with("/bin/nvcc") && word.starts_with('/')) {
        evidence_.toolkit_folder = word.substr(0, word.rfind("/bin/nvcc"));
      } else if (in_listing_ && (word == "nvcc" || word == "nvvm")) {
        evidence_.toolkit_folder = "/usr/local/cuda";
      } else if (in_listing_ && (word.starts_with("cuda") || word.starts_with("/usr/local/cuda"))) {
        evidence_.toolkit_folder = word.starts_with('/') ? word : "/usr/local/" + word;
      }
    }
    if (has("toolkit: installed in")) evidence_.toolkit_folder = after("installed in");
    if (has("\\nvidia gpu computing toolkit\\cuda") && evidence_.toolkit_folder.empty()) {
      evidence_.toolkit_folder = R"(C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v...)";
    }
  }

  /// From a row such as "| 0 Tesla T4 Off | 00000000:00:04.0 Off | 0 |".
  [[nodiscard]] std::string name_in_smi_table() const {
    const std::vector<std::string> cells = split(original_, '|');
    if (cells.size() < 3 || !starts_with_digit(trim(cells[1])) || !contains(cells[2], ":")) {
      return "";
    }
    // The first word is the GPU's number, and the last its mode.
    const std::vector<std::string> words = split(trim(cells[1]), ' ');
    if (words.size() < 3) return "";
    const std::string name = join({words.begin() + 1, words.end() - 1}, " ");
    return name.substr(0, name.find("..."));
  }

  void read_gpu() {
    const std::string capability =
        number_after({"major/minor version number:", "compute capability:", "of cuda capability"});
    if (!evidence_.capability) evidence_.capability = parse_version(capability);
    if (!evidence_.gpu.empty()) return;

    std::string name = name_in_smi_table();
    for (const char* label : {"device 0:", "gpu 0:", "product name:"}) {
      if (name.empty() && line_.starts_with(label)) name = after(label);
    }
    if (name.empty() && has("gpu models and configuration: gpu 0:")) name = after("gpu 0:");
    if (name.empty() && has(" with cuda capability sm_")) {
      name = original_.substr(0, line_.find(" with cuda capability sm_"));
    }
    std::erase(name, '"');
    evidence_.gpu = trim(name.substr(0, name.find(" (")));
  }

  /// Reads the row under the heading that `nvidia-smi --query-gpu=... --format=csv` prints.
  void read_query_row() {
    if (!contains(previous_, ", ") || contains(previous_, "--query")) return;
    const std::vector<std::string> headings = split(previous_, ',');
    const std::vector<std::string> cells = split(original_, ',');
    for (std::size_t i = 0; i < headings.size() && headings.size() == cells.size(); ++i) {
      const std::string heading = trim(headings[i]);
      if (heading == "compute_cap") evidence_.capability = parse_version(trim(cells[i]));
      if (heading == "driver_version") evidence_.driver = leading_number(cells[i]);
      if (heading == "name") evidence_.gpu = trim(cells[i]);
    }
  }

  /// Every sm_86 and compute_86 in the line, as 8.6.
  [[nodiscard]] std::vector<Version> architectures() const {
    std::vector<Version> found;
    for (const std::string_view prefix : {"sm_", "compute_"}) {
      for (auto at = line_.find(prefix); at != std::string::npos; at = line_.find(prefix, at + 1)) {
        const auto number = parse_version(std::string_view(line_).substr(at + prefix.size()));
        if (number) found.push_back({number->major / 10, number->major % 10});
      }
    }
    return found;
  }

  void read_architectures() {
    const std::vector<Version> named = architectures();
    if (named.empty()) return;
    if (symptom_in(line_) == Symptom::ArchitectureRejected) {
      evidence_.rejected = named.front();
    } else if (has("with cuda capability sm_")) {
      evidence_.capability = named.front();
    } else if (has("-arch") || has("-gencode") || has("supports cuda capabilit") || has("['sm_")) {
      evidence_.compiled_for = named;
    }
  }

  Evidence evidence_;
  std::string original_;
  std::string line_;  ///< In lower case, like the next.
  std::string previous_;
  std::size_t lines_since_driver_ = 2;
  bool nvcc_called_by_path_ = false;
  bool in_listing_ = false;
};

}  // namespace

Evidence read_evidence(const std::vector<std::string>& lines) {
  EvidenceReader reader;
  for (const std::string& line : lines) {
    reader.read(line);
  }
  return reader.finish();
}

}  // namespace cudalabs::tool
