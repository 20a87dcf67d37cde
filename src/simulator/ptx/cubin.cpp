#include "ptx/cubin.h"

#include <elf.h>

#include <algorithm>

#include "ptx/bytes.h"

namespace cudalabs::ptx {
namespace {

// NVIDIA does not document .nv.info. It is a list of records, each of which starts with this.
struct InfoHeader {
  std::uint8_t format;
  std::uint8_t attribute;
  std::uint16_t value;  // or, in the sized format, the bytes that follow
};

constexpr std::uint8_t kSizedFormat = 4;
// Each of these is followed by the index of a function's symbol, and a number.
constexpr std::uint8_t kFrameBytes = 0x11;
constexpr std::uint8_t kStackBytes = 0x12;
constexpr std::uint8_t kRegisters = 0x2f;

// From sm_90 on, a kernel's shared memory starts with the driver's.
constexpr std::uint64_t kDriversSharedBytes = 1024;

class Cubin {
 public:
  explicit Cubin(std::string_view bytes) : bytes_(bytes) {
    const auto header = read_at<Elf64_Ehdr>(bytes);
    const auto section_at = [&](std::size_t index) {
      return read_at<Elf64_Shdr>(bytes, header.e_shoff + index * sizeof(Elf64_Shdr));
    };
    const std::string_view names = content_of(section_at(header.e_shstrndx));
    for (std::size_t index = 0; index < header.e_shnum; ++index) {
      sections_[string_at(names, section_at(index).sh_name)] = section_at(index);
    }
  }

  // Both take a section that is not there for an empty one.
  [[nodiscard]] std::uint64_t size(std::string_view name) const { return section(name).sh_size; }
  [[nodiscard]] std::string_view content(std::string_view name) const {
    return content_of(section(name));
  }

  [[nodiscard]] Elf64_Sym symbol(std::uint32_t index) const {
    return read_at<Elf64_Sym>(content(".symtab"), index * sizeof(Elf64_Sym));
  }
  [[nodiscard]] std::string_view name_of(const Elf64_Sym& symbol) const {
    return string_at(content(".strtab"), symbol.st_name);
  }

 private:
  static std::string_view string_at(std::string_view table, std::uint64_t offset) {
    const std::string_view rest = slice(table, offset, table.size() - offset);
    return rest.substr(0, rest.find('\0'));
  }

  [[nodiscard]] Elf64_Shdr section(std::string_view name) const {
    const auto found = sections_.find(name);
    return found != sections_.end() ? found->second : Elf64_Shdr{};
  }
  [[nodiscard]] std::string_view content_of(const Elf64_Shdr& section) const {
    return slice(bytes_, section.sh_offset, section.sh_size);
  }

  std::string_view bytes_;
  std::map<std::string_view, Elf64_Shdr> sections_;
};

std::uint32_t read_leb128(std::string_view bytes) {
  std::uint32_t value = 0;
  for (std::size_t index = 0; index < sizeof value; ++index) {
    const auto byte = read_at<std::uint8_t>(bytes, index);
    value |= (byte & 0x7Fu) << (7 * index);
    if (byte < 0x80) break;
  }
  return value;
}

// For a function that ptxas has copied into a kernel, only the unwinding table has the frame's
// size.
std::uint32_t unwound_frame_bytes(std::string_view table, const Elf64_Sym& function) {
  struct [[gnu::packed]] Entry {
    std::uint32_t mark_of_64_bits;
    std::uint64_t length;  // of what follows
    std::uint64_t parent;
    std::uint64_t start;
    std::uint64_t code_bytes;
  };
  constexpr std::string_view kMoveStackPointer = "\x0c\x81\x80\x80\x28";  // DW_CFA_def_cfa R1
  while (!table.empty()) {
    const auto entry = read_at<Entry>(table);
    const std::string_view whole = slice(table, 0, offsetof(Entry, parent) + entry.length);
    if (whole.size() < sizeof entry) throw Error("the CUBIN's unwinding table is damaged");
    table.remove_prefix(whole.size());
    if (entry.start != function.st_value || entry.code_bytes != function.st_size) continue;
    const std::size_t move = whole.find(kMoveStackPointer, sizeof entry);
    if (move == std::string_view::npos) return 0;
    return read_leb128(whole.substr(move + kMoveStackPointer.size()));
  }
  return 0;
}

using FiguresByName = std::map<std::string_view, Figures>;

void note_figure(const Cubin& cubin, std::uint8_t attribute, std::string_view record,
                 FiguresByName& all) {
  if (attribute != kFrameBytes && attribute != kStackBytes && attribute != kRegisters) return;
  const Elf64_Sym symbol = cubin.symbol(read_at<std::uint32_t>(record));
  const auto number = read_at<std::uint32_t>(record, sizeof(std::uint32_t));
  const std::string_view name = cubin.name_of(symbol);
  if (name.starts_with('$')) {  // $kernel$function
    // The copies may differ, and the smallest frame accuses no correct program.
    const std::uint32_t bytes = unwound_frame_bytes(cubin.content(".debug_frame"), symbol);
    const auto [entry, is_new] = all.try_emplace(name.substr(name.find('$', 1) + 1));
    entry->second.frame_bytes = is_new ? bytes : std::min(bytes, entry->second.frame_bytes);
  } else if (attribute == kRegisters) {
    all[name].registers = number;
  } else if (attribute == kFrameBytes) {
    all[name].frame_bytes = number;
  } else if (number != UINT32_MAX) {  // which stands for recursion
    all[name].stack_bytes = number;
  }
}

FiguresByName read_info(const Cubin& cubin) {
  FiguresByName all;
  for (std::string_view records = cubin.content(".nv.info"); !records.empty();) {
    const auto header = read_at<InfoHeader>(records);
    const std::size_t size = header.format == kSizedFormat ? header.value : 0;
    note_figure(cubin, header.attribute, slice(records, sizeof header, size), all);
    records.remove_prefix(sizeof header + size);
  }
  return all;
}

}  // namespace

void read_figures(std::string_view cubin_bytes, int target, Module& module) {
  const Cubin cubin(cubin_bytes);
  const FiguresByName all = read_info(cubin);
  for (Function& function : module.functions) {
    const auto found = all.find(function.name);
    if (found == all.end()) continue;
    Figures figures = found->second;
    figures.stack_bytes = std::max(figures.stack_bytes, figures.frame_bytes);
    figures.constant_bytes = cubin.size(".nv.constant3");
    figures.shared_bytes = cubin.size(".nv.shared." + function.name);
    if (target >= 90 && figures.shared_bytes >= kDriversSharedBytes) {
      figures.shared_bytes -= kDriversSharedBytes;
    }
    function.figures = figures;
  }
}

}  // namespace cudalabs::ptx
