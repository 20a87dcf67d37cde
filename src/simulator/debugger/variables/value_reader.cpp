#include "debugger/variables/value_reader.h"

#include "checks/unwritten_memory.h"
#include "debugger/variables/arithmetic.h"
#include "machine/address_resolution.h"

namespace cudalabs::sim {
namespace {

// The lanes that have stopped, and those of the others that are waiting inside the scope.
LaneMask lanes_in_scope(const Scope* scope, const Stop& stop) {
  if (scope == nullptr) return stop.step.lanes;
  LaneMask lanes = stop.step.lanes;
  for (const Strand& strand : stop.step.warp->strands) {
    const Op* op = strand.op;
    const Frame* frame = strand.frame;
    while (frame != nullptr && frame != stop.step.frame) {
      op = frame->call;
      frame = frame->caller;
    }
    // At the first op, a lane still has what it had the last time round.
    if (frame != nullptr && op > stop.map->first_op(*scope) && op < stop.map->end_op(*scope))
      lanes |= strand.lanes;
  }
  return lanes;
}

Dim3 built_in_value(const std::string& name, const Step& step, int lane) {
  const LaunchShape& shape = step.grid->shape();
  if (name == "threadIdx") return position_in(shape.block, step.warp->thread(lane));
  if (name == "blockIdx") return step.warp->block->position;
  return name == "blockDim" ? shape.block : shape.grid;
}

// It has been copied from memory that nothing wrote.
bool is_filler(std::uint64_t bits, std::uint64_t size) {
  return (size == 4 && bits == kPoison) ||
         (size == 8 && bits == (std::uint64_t{kPoison} << 32 | kPoison));
}

std::uint64_t extended(std::uint64_t bits, const Path& path) {
  const int width = path.bits != 0 ? path.bits : static_cast<int>(8 * path.type->bytes);
  const std::uint64_t at_top = bits >> path.first_bit << (64 - width);
  if (path.type->kind != SourceType::Kind::Signed) return at_top >> (64 - width);
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(at_top) >> (64 - width));
}

}  // namespace

Values ValueReader::read(const Path& path, const Stop& stop) {
  Values values;
  LaneMask lanes = lanes_in_scope(path.scope, stop);
  const auto home = stop.map->registers.find(path.variable);
  if (home != stop.map->registers.end() && path.hops.empty()) {  // most are, so this is quick
    lanes &= stepper_.call_of(*stop.step.frame).assigned[home->second.number];
    for (const int lane : EachLane(lanes)) {
      const std::uint64_t bits = stop.step.bits(home->second.place, lane);
      if (is_filler(bits, path.type->bytes)) continue;
      values.lanes |= lane_bit(lane);
      values.bits[lane] = extended(bits, path);
    }
    return values;
  }
  for (const int lane : EachLane(lanes)) {
    const std::optional<std::uint64_t> bits = read_lane(path, stop, lane);
    if (!bits) continue;
    values.lanes |= lane_bit(lane);
    values.bits[lane] = *bits;
  }
  return values;
}

std::optional<std::uint64_t> ValueReader::read_lane(const Path& path, const Stop& stop, int lane) {
  if (path.calculation) return calculate_lane(path, stop, lane);
  std::optional<Cursor> cursor = start(*path.variable, stop, lane);
  if (!cursor) return std::nullopt;
  for (const Path::Hop& hop : path.hops) {
    if (hop.kind == Path::Hop::Kind::Offset) {
      cursor->position += hop.bytes;
    } else if (hop.kind == Path::Hop::Kind::Follow) {
      const std::optional<Address> target = load(*cursor, sizeof(Address), stop, lane);
      if (!target) return std::nullopt;
      cursor = Cursor{.is_address = true, .position = *target};
    } else {
      const std::optional<std::uint64_t> index = read_lane(*hop.index, stop, lane);
      if (!index || (hop.count != 0 && *index >= hop.count)) return std::nullopt;
      cursor->position += *index * hop.bytes;
    }
  }
  std::uint64_t size = path.type->bytes;
  if (path.bits != 0) size = (path.first_bit + path.bits + 7) / 8;
  const std::optional<std::uint64_t> bits = load(*cursor, size, stop, lane);
  if (!bits) return std::nullopt;
  return extended(*bits, path);
}

std::optional<std::uint64_t> ValueReader::calculate_lane(const Path& path, const Stop& stop,
                                                         int lane) {
  const std::vector<Path>& operands = path.calculation->operands;
  if (operands.empty()) return path.calculation->literal;
  const std::optional<std::uint64_t> left = read_lane(operands.front(), stop, lane);
  const std::optional<std::uint64_t> right = read_lane(operands.back(), stop, lane);
  if (!left || !right) return std::nullopt;
  return calculate(path, *left, *right);
}

std::optional<ValueReader::Cursor> ValueReader::start(const SourceVariable& variable,
                                                      const Stop& stop, int lane) {
  const auto holding = [](const auto& value) {
    Cursor cursor;
    std::memcpy(cursor.bytes.data(), &value, sizeof value);
    return cursor;
  };
  const auto at = [](Address address) { return Cursor{.is_address = true, .position = address}; };
  switch (variable.home) {
    case SourceVariable::Home::Nowhere: break;
    case SourceVariable::Home::Constant: return holding(variable.number);
    case SourceVariable::Home::BuiltIn:
      return holding(built_in_value(variable.name, stop.step, lane));
    case SourceVariable::Home::Local: return at(local_address(*stop.step.frame) + variable.number);
    case SourceVariable::Home::Symbol: return at(address_of(variable.symbol) + variable.number);
    case SourceVariable::Home::Register: {
      const auto home = stop.map->registers.find(&variable);
      if (home == stop.map->registers.end()) break;  // the code never uses it
      if (!has_lane(stepper_.call_of(*stop.step.frame).assigned[home->second.number], lane)) break;
      return holding(stop.step.bits(home->second.place, lane));
    }
  }
  return std::nullopt;
}

std::optional<std::uint64_t> ValueReader::load(const Cursor& cursor, std::uint64_t size,
                                               const Stop& stop, int lane) {
  std::uint64_t bits = 0;
  if (size > sizeof bits) return std::nullopt;
  if (!cursor.is_address) {
    if (cursor.position > cursor.bytes.size() - size) return std::nullopt;
    std::memcpy(&bits, &cursor.bytes[cursor.position], size);
    return is_filler(bits, size) ? std::nullopt : std::optional(bits);
  }

  const Region region = region_near(stop.step, cursor.position);
  if (!region.holds(cursor.position, size)) return std::nullopt;
  const std::uint64_t offset = cursor.position - region.begin;
  std::memcpy(&bits, bytes_in(region, lane, cursor.position, size), size);
  if (region.buffer != nullptr) {
    if (is_unwritten(*region.buffer, offset, size)) return std::nullopt;
  } else if (region.private_offset == 0) {  // the rest of a frame holds parameters
    const std::vector<LaneMask>& written = stepper_.call_of(*region.frame).written;
    for (std::uint64_t at = offset; at < std::min(offset + size, written.size()); ++at) {
      if (!has_lane(written[at], lane)) return std::nullopt;
    }
  }
  return is_filler(bits, size) ? std::nullopt : std::optional(bits);
}

Address ValueReader::address_of(const std::string& symbol) {
  const auto [known, is_new] = symbols_.try_emplace(symbol);
  Address& address = known->second;
  if (!is_new) return address;

  const Program& program = grid_.program();
  const bool is_dynamic = std::ranges::count(program.dynamic_shared_names, symbol) != 0;
  for (std::size_t i = 0; i < program.shared_arrays.size(); ++i) {
    const SharedArray& array = program.shared_arrays[i];
    if (array.name == symbol || (is_dynamic && array.is_dynamic))
      return address = kSharedWindow.begin + program.shared_address(i);
  }
  if (const ptx::Function* kernel = program.kernel().source.function) {
    for (std::size_t i = 0; i < kernel->parameters.size(); ++i) {
      if (kernel->parameters[i].name == symbol)
        return address = program.parameter_address + program.parameters[i].offset;
    }
  }
  for (const Buffer* buffer : grid_.memory().live_buffers()) {
    const bool is_here = buffer->device == grid_.device().ordinal || buffer->is_host_visible();
    if (buffer->name == symbol && is_here) address = buffer->address;
  }
  return address;
}

}  // namespace cudalabs::sim
