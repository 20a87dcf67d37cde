// The device code that nvcc's start-up code registers, and its images on each device.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "machine/image.h"

namespace cudalabs::sim {

class Modules {
 public:
  // One .cu file, all those of one device link, or one module of the Driver API's.
  struct Source {
    const char* fatbin = nullptr;
    // A device link has only machine code. The PTX is in the fatbins of the files that it joins.
    std::vector<const char*> parts;
    std::vector<ptx::Module> modules;  // not parsed until they are needed
    std::vector<std::pair<void**, std::string>> managed_pointers;
  };

  explicit Modules(DeviceMemory& memory) : memory_(memory) {}

  Source& add(const char* fatbin, std::vector<const char*> parts);
  Source& add(ptx::Module module);

  // The host names a kernel by the address of its stub, and a variable by that of a stand-in.
  void add_symbol(Source& source, const void* host_address, std::string name);

  void add_stand_in(Address address, std::size_t bytes, std::string name);

  // The finding for `use` of an address that lies in a stand-in. Nothing for any other address.
  [[nodiscard]] std::optional<Finding> check_for_stand_in(Address address,
                                                          std::string_view use) const;

  // Makes a module's kernels and variables unknown. Its code stays, for work that is still queued.
  void forget_symbols(const Source& source);

  // Points the host at the source's __managed__ variables.
  void bind_managed_variables(Source& source);

  // Null if `host_address` names no such thing.
  const Program* find_kernel(const void* host_address, int device);
  Buffer* find_variable(const void* host_address, int device);

  // The same for the address by which the kernel `parent` names a kernel.
  const Program* find_kernel_at(Address address, const Program& parent, int device);

  // After a reset has freed the device's variables.
  void unload(int device);

 private:
  struct Name {
    Source* source;
    std::string name;
  };

  Image& image_of(Source& source, int device);
  const Symbol* find(const Name& name, int device);

  DeviceMemory& memory_;
  std::deque<Source> sources_;
  std::map<const void*, Name> names_;
  std::map<Address, std::pair<Address, std::string>> stand_ins_;  // by their ends: start and name
  std::map<std::pair<int, const Source*>, std::unique_ptr<Image>> images_;
  Image::ManagedVariables managed_variables_;
};

}  // namespace cudalabs::sim
