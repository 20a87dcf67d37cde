#include "libraries/call.h"

#include "report/text.h"
#include "runtime/library_work.h"

namespace cudalabs::sim {

void Call::refuse(int status, const std::string& problem) const {
  runtime_.report({.kind = Kind::BadArgument,
                   .severity = Severity::Warning,
                   .message = text(name_, " fails and does nothing: ", problem),
                   .notes = {{{}, "Check the status that each of the library's calls returns."}}});
  throw Failed{status};
}

void Call::reject(int status, Kind kind, const std::string& problem, std::string advice) const {
  runtime_.report({.kind = kind,
                   .message = text(name_, " fails and does nothing: ", problem),
                   .notes = {{{}, std::move(advice)}}});
  throw Failed{status};
}

void Call::require(bool condition, const char* problem) const {
  if (!condition) refuse(codes_.invalid_value, problem);
}

void Call::require_sizes(std::initializer_list<Named> sizes) const {
  for (const auto& [name, value] : sizes) {
    if (value < 0) refuse(codes_.invalid_value, text(name, " is ", value, ", which is negative"));
  }
}

void Call::require_choice(Named choice, int count) const {
  if (choice.value >= 0 && choice.value < count) return;
  refuse(codes_.invalid_value,
         text(choice.name, " is ", choice.value, ", which is not a value of its enumeration"));
}

void Call::require_device() const {
  if (runtime_.machine_status() != cudaSuccess) throw Failed{codes_.no_device};
}

void Call::require_on_host(const char* name, const void* pointer, std::string advice) const {
  if (pointer == nullptr) refuse(codes_.invalid_value, text(name, " is a null pointer"));
  const Buffer* buffer = runtime_.memory.nearest(address_of(pointer));
  if (buffer == nullptr || buffer->is_host_visible()) return;
  reject(codes_.invalid_value, Kind::DevicePointerOnHost,
         text("it uses ", name, " on the host, but that is a device pointer"), std::move(advice));
}

Operand Call::array(std::string name, const void* start, cudaDataType type, Index count) {
  pointers_.push_back(start);
  const ElementType& element = element_type(type);
  return {.name = std::move(name),
          .start = address_of(start),
          .type = &element,
          .rows = count,
          .layout = count_of(count, element.noun),
          .size_advice =
              "The library counts in elements, not bytes. Allocate the count times sizeof the "
              "element."};
}

Operand Call::vector(const char* name, const void* start, cudaDataType type, Index count,
                     Named increment) {
  Operand operand = array(name, start, type, count);
  operand.row_step = increment.value;
  if (increment.value == 1) return operand;
  operand.layout += text(" with ", increment.name, " = ", increment.value);
  operand.size_advice =
      text(increment.name, " is the step from one element to the next: 1 for a plain array.");
  return operand;
}

Operand Call::matrix(const char* name, const void* start, cudaDataType type, Index rows,
                     Index columns, Named leading_dimension) {
  const auto& [step_name, step] = leading_dimension;
  Operand operand = array(name, start, type, rows);
  operand.columns = columns;
  operand.column_step = step;
  operand.layout = text("a ", rows, " x ", columns, " matrix with ", step_name, " = ", step);
  operand.size_advice = text(
      "The leading dimension ", step_name, " is the distance from one column to the next: ", rows,
      " here, unless there is padding. It describes the matrix as it is stored, before ",
      "any transpose. A row-major matrix looks transposed, and its ", step_name,
      " is the length of a row.");
  if (step < std::max<Index>(rows, 1)) {
    reject(codes_.invalid_value, Kind::BadArgument,
           text(step_name, " is ", step, ", but a column of ", name, " has ",
                count_of(rows, "element")),
           operand.size_advice);
  }
  return operand;
}

std::optional<Operand> Call::scalar_on_device(const char* name, const void* pointer,
                                              cudaDataType type, const LibraryContext& context) {
  if (!context.scalars_are_on_device || pointer == nullptr) {
    require_on_host(
        name, pointer,
        "Pass the address of a host variable, or set the handle's pointer mode to DEVICE.");
    return std::nullopt;
  }
  Operand operand = array(name, pointer, type, 1);
  operand.advice_if_on_host =
      "The handle's pointer mode is DEVICE, so scalars must be in device memory too.";
  return operand;
}

Scalar Call::scalar(const char* name, const void* pointer, cudaDataType type,
                    const LibraryContext& context) {
  std::optional<Operand> on_device = scalar_on_device(name, pointer, type, context);
  if (on_device) return {.on_device = std::move(on_device)};
  return {.value = element_type(type).read(pointer)};
}

void Call::queue(cudaStream_t stream, std::function<void(Job&)> work, Host host) {
  const auto run = [&runtime = runtime_, work = std::move(work)](Work& self, LibraryCall& record) {
    Job job(runtime, self, record);
    try {
      work(job);
    } catch (const Job::Abandoned&) {
      return;  // the finding says why
    }
  };
  const cudaError_t status = queue_library_work(
      runtime_, stream, {std::string(name_), pointers_, run, host == Host::Waits});
  if (status == cudaErrorInvalidResourceHandle) {
    reject(codes_.execution_failed, Kind::UseAfterFree, "its stream has been destroyed",
           "Give the handle another stream before you destroy the one that it uses.");
  }
  if (status != cudaSuccess) throw Failed{codes_.execution_failed};
}

int library_call(std::string_view name, const StatusCodes& codes,
                 const std::function<void(Call&)>& body) {
  return enter_library(name, [&](Runtime& runtime) {
    Call call(runtime, name, codes);
    try {
      body(call);
    } catch (const Call::Failed& failed) {
      return failed.status;
    }
    return 0;
  });
}

}  // namespace cudalabs::sim
