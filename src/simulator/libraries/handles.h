// The objects that the libraries hand out: contexts, descriptors, plans and generators.
#pragma once

#include <map>

#include "libraries/call.h"

namespace cudalabs::sim {

// A program holds it as an opaque pointer, or for cuFFT as an int.
using Handle = std::uintptr_t;

// No number is given twice, so a handle that has been destroyed is never taken for another.
Handle new_handle();

// `what` is the argument's name.
[[noreturn]] void refuse_handle(const Call& call, Handle handle, const char* what, int status);

template <typename Object>
class Handles {
 public:
  template <typename Result>
  static void create(const Call& call, Result* result, Object object) {
    const Handle handle = new_handle();
    call.give(result, handle);
    live().emplace(handle, std::move(object));
  }

  static Object& find(const Call& call, Handle handle, const char* what = "the handle") {
    const auto found = live().find(handle);
    if (found == live().end()) refuse_handle(call, handle, what, call.codes().bad_handle);
    return found->second;
  }

  static void destroy(const Call& call, Handle handle, const char* what = "the handle") {
    // Cleaning up what was never made does no harm.
    if (handle == 0) throw Call::Failed{call.codes().bad_handle};
    find(call, handle, what);
    live().erase(handle);
  }

 private:
  // Never destroyed: static destructors may still call a library.
  static std::map<Handle, Object>& live() {
    static auto& objects = *new std::map<Handle, Object>;
    return objects;
  }
};

using Contexts = Handles<LibraryContext>;

}  // namespace cudalabs::sim
