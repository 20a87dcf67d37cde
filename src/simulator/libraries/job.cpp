#include "libraries/job.h"

#include "checks/unwritten_memory.h"
#include "checks/wording.h"
#include "machine/instructions/numbers.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

// From the first element to the last. Absurd sizes must not wrap round to look small.
std::uint64_t elements_spanned(const Operand& operand) {
  const UInt128 count = UInt128(operand.columns - 1) * operand.column_step +
                        UInt128(operand.rows - 1) * std::abs(operand.row_step) + 1;
  return static_cast<std::uint64_t>(std::min<UInt128>(count, UINT64_MAX / sizeof(Number)));
}

// The first row of a column that is in the operand's part, and the row after the last.
std::pair<Index, Index> rows_in_part(const Operand& operand, Index column) {
  switch (operand.part) {
    case Part::Lower: return {column, operand.rows};
    case Part::BelowDiagonal: return {column + 1, operand.rows};
    case Part::Upper: return {0, column + 1};
    case Part::AboveDiagonal: return {0, column};
    case Part::All: break;
  }
  return {0, operand.rows};
}

bool has_no_elements(const Operand& operand) { return operand.rows <= 0 || operand.columns <= 0; }

Dense zeros_like(const Operand& operand, Operation operation) {
  const bool is_complex = operand.type->is_complex;
  return operation == Operation::AsStored ? Dense(operand.rows, operand.columns, is_complex)
                                          : Dense(operand.columns, operand.rows, is_complex);
}

std::string describe_overrun(const Operand& operand, const Buffer& buffer) {
  const Index bytes = operand.type->bytes;
  const Index first = static_cast<Index>(operand.start - buffer.address) / bytes;
  const Index last = first + static_cast<Index>(elements_spanned(operand)) - 1;
  return text(", ", operand.layout, ", from element ", first, " to element ", last, " of ",
              buffer_name(buffer), ", which holds ",
              count_of(buffer.size / bytes, operand.type->noun));
}

}  // namespace

void Job::report(Kind kind, const std::string& problem, const Buffer* buffer,
                 std::string_view advice) {
  Finding finding{.kind = kind,
                  .where = work_.queued_at.user_line(),
                  .message = text(work_.name, " ", problem)};
  if (buffer != nullptr) add_history(finding, *buffer);
  finding.notes.push_back({{}, std::string(advice)});
  runtime_.journal.add(std::move(finding));
}

void Job::abandon(Kind kind, const std::string& problem, const Buffer* buffer,
                  std::string_view advice) {
  report(kind, problem, buffer, advice);
  throw Abandoned();
}

void Job::fault(cudaError_t error) { runtime_.devices[work_.device].sticky_error = error; }

Buffer& Job::locate(const Operand& operand, AccessKind kind) {
  const auto access = [&] { return text(verb_for(kind), " ", operand.name); };
  Buffer* buffer = runtime_.memory.nearest(operand.start);
  if (operand.start == 0) {
    fault(cudaErrorIllegalAddress);
    abandon(Kind::OutOfBounds, access() + ", which is a null pointer", nullptr,
            "Allocate it with cudaMalloc first.");
  }
  if (buffer == nullptr) {
    fault(cudaErrorIllegalAddress);
    abandon(Kind::HostPointerOnDevice, access() + " on the GPU, but it is a host pointer", nullptr,
            !operand.advice_if_on_host.empty()
                ? operand.advice_if_on_host
                : "The library works on device memory. Allocate with cudaMalloc, and copy the data "
                  "there with cudaMemcpy.");
  }
  if (buffer->freed) {
    abandon(Kind::UseAfterFree, text(access(), ", but ", buffer_name(*buffer), " has been freed"),
            buffer, "Free a buffer only after its last use.");
  }
  if (!buffer->contains(operand.start, elements_spanned(operand) * operand.type->bytes)) {
    abandon(Kind::OutOfBounds, access() + describe_overrun(operand, *buffer), buffer,
            operand.size_advice);
  }
  if (operand.start % operand.type->bytes != 0) {
    fault(cudaErrorMisalignedAddress);
    abandon(Kind::Misaligned,
            text(access(), ", whose address is not a multiple of ", operand.type->bytes), buffer,
            "Offset a pointer by whole elements.");
  }
  return *buffer;
}

template <typename Visit>
void Job::for_each_run(const Operand& operand, const Buffer& buffer, AccessKind kind, Visit visit) {
  const Index bytes = operand.type->bytes;
  const Index first_row = operand.row_step < 0 ? (1 - operand.rows) * operand.row_step : 0;
  for (Index column = 0; column < operand.columns; ++column) {
    const auto [begin, end] = rows_in_part(operand, column);
    const Index count = operand.row_step == 1 ? end - begin : 1;
    for (Index row = begin; row < end; row += count) {
      const Index element = first_row + row * operand.row_step + column * operand.column_step;
      const Address address = operand.start + element * bytes;
      const Run run{row, column, count, address - buffer.address,
                    static_cast<std::uint64_t>(count * bytes)};
      if (work_.wants_footprint) work_.footprint.add({address, kind, nullptr}, run.bytes);
      (kind == AccessKind::Load ? record_.bytes_read : record_.bytes_written) += run.bytes;
      visit(run);
    }
  }
}

bool Job::report_if_unwritten(const Operand& operand, Buffer& buffer, const Run& run) {
  if (buffer.defined.contains_all(run.offset, run.bytes)) return false;
  const Index bytes = operand.type->bytes;
  for (std::uint64_t offset = run.offset; offset < run.offset + run.bytes; offset += bytes) {
    if (!is_unwritten(buffer, offset, bytes)) continue;
    report(Kind::Uninitialized,
           text("reads ", operand.name, ", ", operand.layout, ", but nothing has written element ",
                offset / bytes, " of ", buffer_name(buffer)),
           &buffer, text(operand.advice_if_unwritten, advice_on_unwritten(buffer)));
    return true;
  }
  return false;
}

Dense Job::load(const Operand& operand, Operation operation) {
  if (has_no_elements(operand)) return zeros_like(operand, operation);
  Buffer& buffer = locate(operand, AccessKind::Load);
  Dense values = zeros_like(operand, operation);
  bool has_reported = false;
  for_each_run(operand, buffer, AccessKind::Load, [&](const Run& run) {
    const std::byte* const bytes = buffer.bytes(run.offset, run.bytes);
    has_reported = has_reported || report_if_unwritten(operand, buffer, run);
    for (Index i = 0; i < run.count; ++i) {
      const Number value = operand.type->read(bytes + i * operand.type->bytes);
      if (operation == Operation::AsStored) {
        values.set(run.row + i, run.column, value);
      } else {
        values.set(run.column, run.row + i, value);
      }
    }
  });
  if (operation == Operation::ConjugateTranspose) values.conjugate();
  return values;
}

Number Job::load(const Scalar& scalar) {
  return scalar.on_device ? load(*scalar.on_device).at(0) : scalar.value;
}

Dense Job::load_scaled(Number factor, const Operand& operand, Operation operation) {
  if (factor == 0.0) return zeros_like(operand, operation);
  Dense values = load(operand, operation);
  values.scale(factor);
  return values;
}

Dense Job::load_output(Number beta, Operand output) {
  if (!has_no_elements(output)) locate(output, AccessKind::Store);
  output.advice_if_unwritten = "Pass a beta of 0 to overwrite the output without reading it. ";
  return load_scaled(beta, output);
}

Address Job::load_pointer(const Operand& pointers, Index index) {
  locate(pointers, AccessKind::Load);
  Operand one = pointers.shifted(index);
  one.rows = 1;
  return static_cast<Address>(load(one).at(0).real());  // addresses have fewer than 53 bits
}

void Job::store(const Operand& operand, const Dense& values) {
  if (has_no_elements(operand)) return;
  Buffer& buffer = locate(operand, AccessKind::Store);
  for_each_run(operand, buffer, AccessKind::Store, [&](const Run& run) {
    std::byte* const bytes = buffer.bytes_to_overwrite(run.offset, run.bytes);
    for (Index i = 0; i < run.count; ++i) {
      operand.type->write(bytes + i * operand.type->bytes, values.at(run.row + i, run.column));
    }
    buffer.defined.insert(run.offset, run.bytes);
  });
}

}  // namespace cudalabs::sim
