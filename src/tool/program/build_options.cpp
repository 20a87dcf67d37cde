#include "program/build_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "system/error.h"
#include "system/text.h"
#include "terminal/terminal.h"

namespace cudalabs::tool {
namespace {

Arguments items_of(const std::string& list) {
  Arguments items = split(replace_all(list, " ", ","), ',');
  std::erase(items, "");
  return items;
}

/// These are linked, really or as simulated, if the program's calls show that it needs them.
bool is_linked_on_demand(std::string_view library) {
  return contains(
      " cuda cudart cudart_static cudadevrt cublas cublasLt cudnn cufft curand cusolver cusparse "
      "nccl nvrtc nvToolsExt ",
      fmt::format(" {} ", library));
}

void add_libraries(const NvccWord& word, Program& program) {
  for (const std::string& library : items_of(word.value)) {
    if (!is_linked_on_demand(library)) program.link_flags.push_back("-l" + library);
  }
}

bool is_true(const NvccWord& word) {
  if (word.value == "true" || word.value == "false") return word.value == "true";
  throw Error(fmt::format("{} takes true or false, not `{}`.", word.name, word.value));
}

/// The compiler runs in another folder. A name that is not here is one to search for.
std::string path_for_compiler(const std::string& typed) {
  return fs::exists(typed) ? fs::absolute(typed).string() : typed;
}

void apply_word(const NvccWord& word, Program& program) {
  switch (word.role) {
    case NvccRole::Compile: append(program.compile_flags, word.as_typed); break;
    case NvccRole::CompileWithPath:
      append(program.compile_flags, {word.name, path_for_compiler(word.value)});
      break;
    case NvccRole::HostCompiler:
      append(program.compile_flags, word.as_typed);
      append(program.link_flags, items_of(word.value));
      break;
    case NvccRole::Linker:
      program.link_flags.push_back("-Wl," + join(items_of(word.value), ","));
      break;
    case NvccRole::Library: add_libraries(word, program); break;
    case NvccRole::LibraryFolder: {
      const std::string folder = fs::absolute(word.value);
      append(program.link_flags, {"-L" + folder, "-Xlinker", "-rpath=" + folder});
      break;
    }
    case NvccRole::Definition: program.definitions.push_back(word.value); break;
    case NvccRole::IncludeFolder:
      if (!fs::is_directory(word.value)) {
        throw Error(fmt::format("-I {}: no such folder.", word.value));
      }
      program.include_folders.push_back(fs::canonical(word.value));
      break;
    case NvccRole::Standard: program.standard = word.value; break;
    case NvccRole::Language:
      if (word.value != "cu") throw Error("-x takes only cu here. Other files go by their names.");
      program.is_all_cuda = true;
      break;
    case NvccRole::Optimisation: program.optimise_host = word.value != "0"; break;
    case NvccRole::HostDebug: program.compile_flags.emplace_back("-Xcompiler=-g2"); break;
    case NvccRole::DeviceDebug: program.debug = true; break;
    case NvccRole::Relocatable:
      program.relocatable = is_true(word);
      program.files_stand_alone = !program.relocatable;
      break;
    case NvccRole::Phase:
      throw Error(fmt::format(
          "{0} makes no program to run. Use `scripts/lab exec -- nvcc {0} ...`.", word.name));
    default: break;
  }
}

}  // namespace

void BuildOptions::take_from(Arguments& arguments) {
  for (const NvccWord& word : read_nvcc_words(std::exchange(arguments, {}))) {
    // The tool's own --debug is nvcc's -G.
    if (word.role == NvccRole::Other || word.as_typed.front() == "--debug") {
      append(arguments, word.as_typed);
    } else {
      words_.push_back(word);
    }
  }
}

void BuildOptions::apply_to(Program& program) const {
  for (const NvccWord& word : words_) {
    apply_word(word, program);
  }
}

TargetNeeds BuildOptions::needs_of(const Program& program) const {
  return {.asked = asked_architectures(words_), .lab_architecture = program.lab_architecture};
}

fs::path BuildOptions::output() const {
  const auto word = std::ranges::find(words_, NvccRole::Output, &NvccWord::role);
  return word == words_.end() ? "" : word->value;
}

void warn_of_unused_openmp(const Program& program) {
  if (contains(join(program.compile_flags, " "), "-fopenmp")) return;
  for (const SourceFile& source : read_sources(program.sources)) {
    if (!contains(source.text, "#pragma omp")) continue;
    tell(fmt::format("note: the OpenMP pragmas in {} do nothing without -Xcompiler -fopenmp.",
                     display_path(source.path)));
  }
}

}  // namespace cudalabs::tool
