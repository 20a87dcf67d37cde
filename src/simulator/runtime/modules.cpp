#include "runtime/modules.h"

#include "ptx/error.h"
#include "ptx/fatbin.h"
#include "ptx/parser.h"
#include "report/text.h"
#include "report/unsupported.h"
#include "runtime/debugger.h"

namespace cudalabs::sim {
namespace {

std::string_view fatbin_at(const char* start) { return {start, ptx::fatbin_size(start)}; }

// Leaves out the parts with no PTX to read, such as NVIDIA's device runtime, unless all are so.
std::vector<std::string_view> ptx_of(const Modules::Source& source) {
  if (source.parts.empty()) return {ptx::find_ptx(fatbin_at(source.fatbin))};
  std::vector<std::string_view> texts;
  for (const char* const& part : source.parts) {
    try {
      texts.push_back(ptx::find_ptx(fatbin_at(part)));
    } catch (const ptx::Error&) {
      if (texts.empty() && &part == &source.parts.back()) throw;
    }
  }
  return texts;
}

void show_to_debugger(Modules::Source& source) {
  if (debugger() == nullptr) return;
  for (ptx::Module& module : source.modules) {
    debugger()->prepare(module);
  }
}

const std::vector<ptx::Module>& modules_of(Modules::Source& source) {
  if (!source.modules.empty()) return source.modules;
  try {
    std::vector<ptx::Module> modules;
    for (const std::string_view code : ptx_of(source)) {
      ptx::add_figures(fatbin_at(source.fatbin), modules.emplace_back(ptx::parse(code)));
    }
    source.modules = std::move(modules);
    show_to_debugger(source);
    return source.modules;
  } catch (const ptx::Error& error) {
    throw Unsupported(text("this program's device code: ", error.what()));
  }
}

}  // namespace

Modules::Source& Modules::add(const char* fatbin, std::vector<const char*> parts) {
  return sources_.emplace_back(Source{fatbin, std::move(parts)});
}

Modules::Source& Modules::add(ptx::Module module) {
  Source& source = sources_.emplace_back();
  source.modules.push_back(std::move(module));
  show_to_debugger(source);
  return source;
}

void Modules::forget_symbols(const Source& source) {
  std::erase_if(names_, [&](const auto& entry) { return entry.second.source == &source; });
}

void Modules::add_symbol(Source& source, const void* host_address, std::string name) {
  names_.try_emplace(host_address, Name{&source, std::move(name)});
}

void Modules::add_stand_in(Address address, std::size_t bytes, std::string name) {
  stand_ins_[address + bytes] = {address, std::move(name)};
}

std::optional<Finding> Modules::check_for_stand_in(Address address, std::string_view use) const {
  const auto found = stand_ins_.upper_bound(address);
  if (found == stand_ins_.end() || address < found->second.first) return std::nullopt;
  return Finding{
      .kind = Kind::SymbolOnHost,
      .message = text(use, " is the host's stand-in for ", variable_name(found->second.second),
                      ", not the variable on the device"),
      .notes = {{{},
                 "In host code, a __device__ or __constant__ variable is only a name. Copy with "
                 "cudaMemcpyToSymbol "
                 "or cudaMemcpyFromSymbol, or get a device pointer from cudaGetSymbolAddress."}}};
}

Image& Modules::image_of(Source& source, int device) {
  std::unique_ptr<Image>& image = images_[{device, &source}];
  if (!image) {
    std::vector<const ptx::Module*> modules;
    for (const ptx::Module& module : modules_of(source)) {
      modules.push_back(&module);
    }
    image = std::make_unique<Image>(modules, memory_, device, managed_variables_);
  }
  return *image;
}

const Symbol* Modules::find(const Name& name, int device) {
  const Image& image = image_of(*name.source, device);
  for (const ptx::Module& module : name.source->modules) {
    if (const Symbol* symbol = image.find(module, name.name)) return symbol;
  }
  return nullptr;
}

void Modules::bind_managed_variables(Source& source) {
  for (const auto& [pointer, name] : source.managed_pointers) {
    if (const Symbol* symbol = find({&source, name}, 0))
      *pointer = reinterpret_cast<void*>(symbol->address);
  }
}

const Program* Modules::find_kernel(const void* host_address, int device) {
  const auto named = names_.find(host_address);
  const Symbol* symbol = named != names_.end() ? find(named->second, device) : nullptr;
  if (symbol == nullptr || symbol->function == nullptr) return nullptr;
  return &image_of(*named->second.source, device).program(*symbol);
}

const Program* Modules::find_kernel_at(Address address, const Program& parent, int device) {
  for (const auto& [key, image] : images_) {
    if (key.first != device || !image || !image->has_program(parent)) continue;
    if (const Symbol* symbol = image->kernel_at(address)) return &image->program(*symbol);
  }
  return nullptr;
}

Buffer* Modules::find_variable(const void* host_address, int device) {
  const auto named = names_.find(host_address);
  if (named == names_.end()) {  // a __managed__ variable is its own stand-in
    Buffer* buffer = memory_.find(reinterpret_cast<Address>(host_address));
    return buffer != nullptr && buffer->kind == BufferKind::ManagedVariable ? buffer : nullptr;
  }
  const Symbol* symbol = find(named->second, device);
  return symbol != nullptr && symbol->variable != nullptr ? memory_.find(symbol->address) : nullptr;
}

void Modules::unload(int device) {
  std::erase_if(images_, [&](const auto& entry) { return entry.first.first == device; });
}

}  // namespace cudalabs::sim
