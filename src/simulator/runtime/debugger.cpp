#include "runtime/debugger.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace cudalabs::sim {
namespace {

Debugger* load_debugger() {
  const char* const file = std::getenv("CUDALABS_DEBUGGER");
  if (file == nullptr || *file == '\0') return nullptr;
  void* const library = dlopen(file, RTLD_NOW);
  void* const make = library != nullptr ? dlsym(library, "cudalabs_make_debugger") : nullptr;
  if (make == nullptr) {
    std::fprintf(stderr, "error: cannot load the debugger: %s\n", dlerror());
    _exit(2);
  }
  return reinterpret_cast<Debugger* (*)()>(make)();
}

}  // namespace

Debugger* debugger() {
  // Never destroyed: kernels that are still queued run after static destructors.
  static Debugger* const loaded = load_debugger();
  return loaded;
}

}  // namespace cudalabs::sim
