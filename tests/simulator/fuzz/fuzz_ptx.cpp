// A libFuzzer target for all that reads device code: the fatbin reader, the parser and the decoder.
// `run` in this folder builds and starts it.
#include <cstdint>
#include <string_view>

#include "machine/image.h"
#include "ptx/error.h"
#include "ptx/fatbin.h"
#include "ptx/parser.h"
#include "report/unsupported.h"

namespace {

using namespace cudalabs;

void decode_kernels(const ptx::Module& module) {
  sim::DeviceMemory memory(1 << 20);
  sim::Image::ManagedVariables managed;
  sim::Image image({&module}, memory, 0, managed);
  for (const ptx::Function& function : module.functions) {
    const sim::Symbol* symbol = image.find(module, function.name);
    if (function.is_kernel && symbol->function == &function) image.program(*symbol);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  try {
    const bool is_fatbin = input.starts_with("\x50\xED");
    decode_kernels(ptx::parse(is_fatbin ? ptx::find_ptx(input) : input));
  } catch (const ptx::Error&) {  // refusing bad input is right; only a crash is a fault
  } catch (const sim::Unsupported&) {
  }
  return 0;
}
