#include "report/call_stack.h"

#include <unwind.h>

#include <algorithm>

#include "report/host_lines.h"
#include "report/source_files.h"

namespace cudalabs::sim {

CallStack CallStack::capture() { return unwind(false); }

CallStack CallStack::capture_at_signal() { return unwind(true); }

CallStack CallStack::unwind(bool from_signal) {
  struct Walk {
    CallStack stack;
    bool in_handler;
  } walk{{}, from_signal};

  const auto visit = [](_Unwind_Context* context, void* argument) {
    auto& [stack, in_handler] = *static_cast<Walk*>(argument);
    int was_interrupted = 0;
    const std::uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
    if (was_interrupted != 0) in_handler = false;
    if (in_handler || address == 0) return _URC_NO_REASON;
    // A return address may already belong to the next line; one byte less is inside the call.
    stack.addresses_[stack.depth_++] = was_interrupted != 0 ? address : address - 1;
    return stack.depth_ < kMaxDepth ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(visit, &walk);
  return walk.stack;
}

SourceLine CallStack::user_line() const {
  for (const SourceLine& line : host_lines(std::span(addresses_).first(depth_))) {
    if (classify_file(line.file) == FileOwner::User) return line;
  }
  return {};
}

bool CallStack::comes_through(std::span<const std::string_view> headers) const {
  for (const SourceLine& line : host_lines(std::span(addresses_).first(depth_))) {
    if (classify_file(line.file) == FileOwner::User) break;
    const std::string name = line.file.substr(line.file.rfind('/') + 1);
    if (std::ranges::count(headers, name) != 0) return true;
  }
  return false;
}

bool CallStack::starts_outside_program() const {
  return host_lines(std::span(addresses_).first(1)).empty();
}

}  // namespace cudalabs::sim
