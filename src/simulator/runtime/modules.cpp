#include "runtime/modules.h"

#include "ptx/error.h"
#include "ptx/fatbin.h"
#include "ptx/parser.h"
#include "report/text.h"
#include "report/unsupported.h"

namespace cudalabs::sim {
namespace {

const ptx::Module& module_of(Modules::Source& source) {
  try {
    if (!source.module)
      source.module = ptx::parse(ptx::find_ptx({source.fatbin, ptx::fatbin_size(source.fatbin)}));
  } catch (const ptx::Error& error) {
    throw Unsupported(text("this program's device code: ", error.what()));
  }
  return *source.module;
}

}  // namespace

Modules::Source& Modules::add(const char* fatbin, bool is_relocatable) {
  return sources_.emplace_back(Source{fatbin, is_relocatable});
}

Modules::Source& Modules::add(ptx::Module module) {
  return sources_.emplace_back(Source{.module = std::move(module)});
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
  std::unique_ptr<Image>& image = images_[{device, source.is_relocatable ? nullptr : &source}];
  if (!image) {
    std::vector<const ptx::Module*> modules;
    for (Source& other : sources_) {
      if (&other == &source || (source.is_relocatable && other.is_relocatable))
        modules.push_back(&module_of(other));
    }
    image = std::make_unique<Image>(modules, memory_, device, managed_variables_);
  }
  return *image;
}

const Symbol* Modules::find(const Name& name, int device) {
  return image_of(*name.source, device).find(module_of(*name.source), name.name);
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

const Program* Modules::find_kernel_at(Address address, int device) {
  const auto image = images_.find({device, nullptr});
  const Symbol* symbol = image != images_.end() ? image->second->kernel_at(address) : nullptr;
  return symbol != nullptr ? &image->second->program(*symbol) : nullptr;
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
