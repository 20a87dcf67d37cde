// A matrix that is spread over the registers of a warp, for the tensor cores.
#pragma once

#include <string_view>
#include <vector>

#include "machine/op.h"

namespace cudalabs::sim {

struct MatrixElement {
  enum class Kind : std::uint8_t { Float, Signed, Unsigned };

  std::string_view name;
  int bits = 0;
  Kind kind = Kind::Float;
  Type type = Type::B32;  // of a float
};

// The matrix is `lines` by `depth`, where a factor's depth is the dimension that is summed over. It
// is cut into tiles of 8 lines. In each tile, four neighbouring lanes share a line, and each of
// them holds a `run` of neighbouring elements. This is how every GPU since Ampere lays it out.
struct Fragment {
  struct Place {
    int line;
    int depth;
  };

  // Where the lane's `index`th element is. Some fragments hold the matrix more than once.
  [[nodiscard]] Place place_of(int lane, int index) const {
    const int tiles_across = band / 8;
    const int tiles_in_band = tiles_across * depth / (4 * run);
    const int tile = index / run % tiles_in_band;
    const int band_start = index / run / tiles_in_band * band % lines;
    return {band_start + tile % tiles_across * 8 + lane / 4,
            (tile / tiles_across * 4 + lane % 4) * run + index % run};
  }

  [[nodiscard]] int elements_in_register() const {
    return element.bits < 32 ? 32 / element.bits : 1;
  }
  [[nodiscard]] int register_count() const { return lines * depth / 32 / elements_in_register(); }

  MatrixElement element;
  int lines = 0;
  int depth = 0;
  int run = 0;
  int band = 0;  // the tiles of this many lines come before any of the next
  std::vector<Register> registers = {};
};

// result[i][j] = addend[i][j] + the sum over k of left[i][k] * right[j][k].
struct MatrixProduct {
  Fragment left;
  Fragment right;
  Fragment addend;
  Fragment result;
  bool saturates = false;
  bool counts_differences = false;  // of bits, instead of multiplying
};

// When a tile of 16-bit elements is transposed, `lane` gets one from this lane and one from the
// lane four further on.
constexpr int first_source_in_transposition(int lane) { return lane % 4 * 8 + lane / 8; }

// The handler of an op whose target is an entry of Routine::products.
void multiply_matrices(const Op& op, Step& step);

}  // namespace cudalabs::sim
