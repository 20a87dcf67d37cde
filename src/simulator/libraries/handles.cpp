#include "libraries/handles.h"

#include "report/text.h"

namespace cudalabs::sim {
namespace {

constexpr Handle kFirstHandle = 0x100000;
Handle next_handle = kFirstHandle;

}  // namespace

Handle new_handle() { return next_handle++; }

void refuse_handle(const Call& call, Handle handle, const char* what, int status) {
  if (handle >= kFirstHandle && handle < next_handle) {
    call.reject(status, Kind::UseAfterFree, text(what, " has been destroyed"),
                "Destroy it once, after its last use.");
  }
  call.refuse(status, text(what, " has not been created"));
}

}  // namespace cudalabs::sim
