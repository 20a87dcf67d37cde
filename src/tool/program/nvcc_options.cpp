#include "program/nvcc_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "system/error.h"

namespace cudalabs::tool {
namespace {

/// A value follows a space or an equals sign. A joined one may also follow at once, as in -lm.
enum class Value : std::uint8_t { None, Separate, Joined };

struct Spelling {
  std::string_view name;
  std::string_view long_name;
  Value value;
  NvccRole role;
};

/// Those with joined values come last, or -lineinfo would be a library.
constexpr Spelling kSpellings[] = {
    {"-arch", "--gpu-architecture", Value::Separate, NvccRole::Architecture},
    {"-gencode", "--generate-code", Value::Separate, NvccRole::Architecture},
    {"-code", "--gpu-code", Value::Separate, NvccRole::Packaging},
    {"-Xfatbin", "--fatbin-options", Value::Separate, NvccRole::Packaging},
    {"-compress-mode", "--compress-mode", Value::Separate, NvccRole::Packaging},
    {"-no-compress", "--no-compress", Value::None, NvccRole::Packaging},
    {"-dlto", "--dlink-time-opt", Value::None, NvccRole::Packaging},
    {"-lineinfo", "--generate-line-info", Value::None, NvccRole::Packaging},
    {"-run", "--run", Value::None, NvccRole::Unneeded},
    {"-link", "--link", Value::None, NvccRole::Unneeded},
    {"-m64", "--m64", Value::None, NvccRole::Unneeded},
    {"-t", "--threads", Value::Separate, NvccRole::Unneeded},
    {"-cudart", "--cudart", Value::Separate, NvccRole::Unneeded},
    {"-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets", Value::None,
     NvccRole::Unneeded},
    {"-ccbin", "--compiler-bindir", Value::Separate, NvccRole::Unneeded},
    {"-use_fast_math", "--use_fast_math", Value::None, NvccRole::Compile},
    {"-ftz", "--ftz", Value::Separate, NvccRole::Compile},
    {"-fmad", "--fmad", Value::Separate, NvccRole::Compile},
    {"-prec-div", "--prec-div", Value::Separate, NvccRole::Compile},
    {"-prec-sqrt", "--prec-sqrt", Value::Separate, NvccRole::Compile},
    {"-maxrregcount", "--maxrregcount", Value::Separate, NvccRole::Compile},
    {"-default-stream", "--default-stream", Value::Separate, NvccRole::Compile},
    {"-Xptxas", "--ptxas-options", Value::Separate, NvccRole::Compile},
    {"-Xcudafe", "--cudafe-options", Value::Separate, NvccRole::Compile},
    {"-res-usage", "--resource-usage", Value::None, NvccRole::Compile},
    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", Value::None, NvccRole::Compile},
    {"-expt-extended-lambda", "--expt-extended-lambda", Value::None, NvccRole::Compile},
    {"-extended-lambda", "--extended-lambda", Value::None, NvccRole::Compile},
    {"-extra-device-vectorization", "--extra-device-vectorization", Value::None, NvccRole::Compile},
    {"-restrict", "--restrict", Value::None, NvccRole::Compile},
    {"-src-in-ptx", "--source-in-ptx", Value::None, NvccRole::Unneeded},
    {"-allow-unsupported-compiler", "--allow-unsupported-compiler", Value::None, NvccRole::Compile},
    {"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler", Value::None,
     NvccRole::Compile},
    {"-w", "--disable-warnings", Value::None, NvccRole::Compile},
    {"-Werror", "--Werror", Value::Separate, NvccRole::Compile},
    {"-Wreorder", "--Wreorder", Value::None, NvccRole::Compile},
    {"-Wno-deprecated-declarations", "--Wno-deprecated-declarations", Value::None,
     NvccRole::Compile},
    {"-diag-suppress", "--diag-suppress", Value::Separate, NvccRole::Compile},
    {"-include", "--pre-include", Value::Separate, NvccRole::CompileWithPath},
    {"-isystem", "--system-include", Value::Separate, NvccRole::CompileWithPath},
    {"-Xcompiler", "--compiler-options", Value::Separate, NvccRole::HostCompiler},
    {"-Xlinker", "--linker-options", Value::Separate, NvccRole::Linker},
    {"-std", "--std", Value::Separate, NvccRole::Standard},
    {"-x", "--x", Value::Separate, NvccRole::Language},
    {"-g", "--debug", Value::None, NvccRole::HostDebug},
    {"-G", "--device-debug", Value::None, NvccRole::DeviceDebug},
    {"-rdc", "--relocatable-device-code", Value::Separate, NvccRole::Relocatable},
    {"-o", "--output-file", Value::Separate, NvccRole::Output},
    {"-c", "--compile", Value::None, NvccRole::Phase},
    {"-dc", "--device-c", Value::None, NvccRole::Phase},
    {"-dlink", "--device-link", Value::None, NvccRole::Phase},
    {"-ptx", "--ptx", Value::None, NvccRole::Phase},
    {"-cubin", "--cubin", Value::None, NvccRole::Phase},
    {"-fatbin", "--fatbin", Value::None, NvccRole::Phase},
    {"-lib", "--lib", Value::None, NvccRole::Phase},
    {"-shared", "--shared", Value::None, NvccRole::Phase},
    {"-E", "--preprocess", Value::None, NvccRole::Phase},
    {"-lto", "--lto", Value::None, NvccRole::Packaging},
    {"-ltoir", "--ltoir", Value::None, NvccRole::Phase},
    {"-ldir", "--libdevice-directory", Value::Separate, NvccRole::Compile},
    {"-l", "--library", Value::Joined, NvccRole::Library},
    {"-L", "--library-path", Value::Joined, NvccRole::LibraryFolder},
    {"-D", "--define-macro", Value::Joined, NvccRole::Definition},
    {"-U", "--undefine-macro", Value::Joined, NvccRole::Compile},
    {"-I", "--include-path", Value::Joined, NvccRole::IncludeFolder},
    {"-O", "--optimize", Value::Joined, NvccRole::Optimisation},
};

const Spelling* spelling_of(std::string_view argument) {
  const std::string_view name = argument.substr(0, argument.find('='));
  for (const Spelling& spelling : kSpellings) {
    if (name == spelling.name || name == spelling.long_name) return &spelling;
    if (spelling.value == Value::Joined && argument.starts_with(spelling.name)) return &spelling;
  }
  return nullptr;
}

/// The value in the option's own argument. Nothing if the next argument holds it.
std::optional<std::string> value_within(const std::string& argument, const Spelling& spelling) {
  const bool is_long = argument.starts_with("--");
  const std::string rest = argument.substr((is_long ? spelling.long_name : spelling.name).size());
  if (rest.empty() && spelling.value != Value::None) return std::nullopt;
  return rest.starts_with('=') ? rest.substr(1) : rest;
}

/// Reads "sm_80", "compute_90a" or "arch=compute_80,code=sm_86".
AskedArchitecture read_architecture(const NvccWord& word) {
  const std::string& text = word.value;
  const std::size_t start = std::min(text.find("sm_"), text.find("compute_"));
  AskedArchitecture asked;
  if (start != std::string::npos) {
    const char* digits = text.c_str() + text.find('_', start) + 1;
    const char* rest = std::from_chars(digits, text.c_str() + text.size(), asked.number).ptr;
    asked.is_specific = *rest == 'a';
  }
  if (asked.number < 10) {
    throw Error(fmt::format("`{}` names no architecture. Write one as in -arch=sm_80.", text));
  }
  return asked;
}

}  // namespace

std::vector<NvccWord> read_nvcc_words(const Arguments& arguments) {
  std::vector<NvccWord> words;
  for (std::size_t next = 0; next < arguments.size();) {
    const std::string& argument = arguments[next++];
    NvccWord& word = words.emplace_back(NvccWord{NvccRole::Other, "", "", {argument}});
    const Spelling* spelling = spelling_of(argument);
    if (spelling == nullptr) continue;
    word.role = spelling->role;
    word.name = spelling->name;
    if (const std::optional<std::string> value = value_within(argument, *spelling)) {
      word.value = *value;
      continue;
    }
    if (next == arguments.size()) throw Error(fmt::format("{} needs a value.", argument));
    word.value = arguments[next++];
    word.as_typed.push_back(word.value);
  }
  return words;
}

std::vector<AskedArchitecture> asked_architectures(const std::vector<NvccWord>& words) {
  std::vector<AskedArchitecture> asked;
  for (const NvccWord& word : words) {
    if (word.role != NvccRole::Architecture) continue;
    if (word.value == "native" || word.value == "all" || word.value == "all-major") return {};
    asked.push_back(read_architecture(word));
  }
  return asked;
}

}  // namespace cudalabs::tool
