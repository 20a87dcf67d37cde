#include "checks/wording.h"

#include "checks/source_names.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

int element_bytes_of(const Op& op) {
  return op.memory.element_bytes != 0 ? op.memory.element_bytes : op.memory.bytes;
}

}  // namespace

std::string thread_name(const Grid& grid, std::uint64_t block, std::uint32_t thread) {
  const LaunchShape& shape = grid.shape();
  return text("thread ", coordinates(position_in(shape.block, thread), shape.block), " of block ",
              coordinates(position_in(shape.grid, block), shape.grid));
}

std::string thread_name(const Step& step, int lane) {
  return thread_name(*step.grid, step.warp->block->index, step.warp->thread(lane));
}

std::string lanes_name(LaneMask lanes) {
  std::string result = lane_count(lanes) == 1 ? "lane " : "lanes ";
  while (lanes != 0) {
    const int first = first_lane(lanes);
    const int last = first + std::countr_one(lanes >> first) - 1;
    result += first == last ? text(first) : text(first, "-", last);
    lanes &= ~(lane_bit(last) | (lane_bit(last) - 1));
    if (lanes != 0) result += ", ";
  }
  return result;
}

std::string_view verb_for(AccessKind kind) {
  if (kind == AccessKind::Atomic) return "atomically updates";
  return kind == AccessKind::Load ? "reads" : "writes";
}

std::string buffer_name(const Buffer& buffer) {
  if (!buffer.name.empty() && buffer.kind != BufferKind::Internal)
    return variable_name(buffer.name);
  const std::string name = name_at_allocation(buffer);
  return name.empty() ? "buffer" : name;
}

std::string buffer_name(const Grid& grid, const Buffer& buffer) {
  const std::string name = buffer.name.empty() ? name_in_kernel(grid, buffer) : "";
  return name.empty() ? buffer_name(buffer) : name;
}

std::string element_name(const Grid& grid, const Buffer& buffer, std::int64_t offset,
                         const Op& op) {
  const std::int64_t size = element_bytes_of(op);
  if (offset % size != 0) return text("byte ", offset, " of ", buffer_name(grid, buffer));
  return text(buffer_name(grid, buffer), "[", offset / size, "]");
}

std::string element_count(std::uint64_t bytes, const Op& op) {
  const int size = element_bytes_of(op);
  if (size == 1 || bytes % size != 0) return count_of(bytes, "byte");
  const bool is_scalar = size == ptx::bytes_of(op.type);
  if (is_scalar && op.type == Type::F32) return count_of(bytes / size, "float");
  if (is_scalar && op.type == Type::F64) return count_of(bytes / size, "double");
  return text(count_of(bytes / size, "element"), " of ", size, " bytes");
}

void add_history(Finding& finding, const Buffer& buffer) {
  if (const SourceLine line = buffer.allocated_at.user_line(); line.line != 0) {
    finding.notes.push_back({line, text("allocated here (", count_of(buffer.size, "byte"), ")")});
  }
  if (const SourceLine line = buffer.freed_at.user_line(); line.line != 0) {
    finding.notes.push_back({line, "freed here"});
  }
}

}  // namespace cudalabs::sim
