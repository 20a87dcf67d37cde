// The arithmetic that floats, doubles and halves share.
//
// PTX states only an error bound for its approximate instructions. They get the host's correctly
// rounded result, which is within that bound but need not match a GPU in the last bits.
#pragma once

#include <cmath>
#include <numbers>

#include "machine/instructions/numbers.h"

namespace cudalabs::sim::floats {

// clang-format off
struct Add { static auto of(auto a, auto b) { return a + b; } };
struct Subtract { static auto of(auto a, auto b) { return a - b; } };
struct Multiply { static auto of(auto a, auto b) { return a * b; } };
struct Divide { static auto of(auto a, auto b) { return a / b; } };
struct MultiplyAdd { static auto of(auto a, auto b, auto c) { return std::fma(a, b, c); } };
struct Minimum { static auto of(auto a, auto b) { return minimum(a, b); } };
struct Maximum { static auto of(auto a, auto b) { return maximum(a, b); } };
struct Absolute { static auto of(auto a) { return std::fabs(a); } };
struct Negate { static auto of(auto a) { return -a; } };
struct Reciprocal { static auto of(auto a) { return 1 / a; } };
struct SquareRoot { static auto of(auto a) { return std::sqrt(a); } };
struct ReciprocalRoot { static auto of(auto a) { return decltype(a)(1 / std::sqrt(double{a})); } };
struct Sine { static auto of(auto a) { return std::sin(a); } };
struct Cosine { static auto of(auto a) { return std::cos(a); } };
struct Log2 { static auto of(auto a) { return std::log2(a); } };
struct Tanh { static auto of(auto a) { return std::tanh(a); } };
// clang-format on

// expf() is built on this, so it is worth a form that the compiler can vectorise.
struct Exp2 {
  static double of(double a) { return std::exp2(a); }

  static float of(float a) {
    const double power = choose_float(a > 130, 130.0F, choose_float(a < -160, -160.0F, a));
    // Adding this leaves the nearest whole number in the last bits.
    constexpr double kRounder = 0x1.8p52;
    const double whole = power + kRounder;
    const double x = (power - (whole - kRounder)) * std::numbers::ln2;
    double series = 0;  // Taylor's, of e^x
    for (const double factorial : {3628800, 362880, 40320, 5040, 720, 120, 24, 6, 2, 1, 1}) {
      series = series * x + 1 / factorial;
    }
    return static_cast<float>(series * from_bits<double>((to_bits(whole) + 1023) << 52));
  }
};

// min and max with .NaN.
template <typename Operation>
struct OrNan {
  static auto of(auto a, auto b) { return a != a || b != b ? a + b : Operation::of(a, b); }
};

// min and max with .xorsign.abs.
template <typename Operation>
struct OfMagnitudes {
  static auto of(auto a, auto b) {
    const auto magnitude = Operation::of(std::fabs(a), std::fabs(b));
    return std::signbit(a) != std::signbit(b) ? -magnitude : magnitude;
  }
};

template <typename Operation>
inline constexpr int kInputs = requires {
  Operation::of(0.0);
}
? 1 : requires { Operation::of(0.0, 0.0); }
? 2 : 3;

// Applies the operation to input(0), input(1) and so on.
template <typename Operation>
auto evaluate(auto input) {
  if constexpr (kInputs<Operation> == 1) {
    return Operation::of(input(0));
  } else if constexpr (kInputs<Operation> == 2) {
    return Operation::of(input(0), input(1));
  } else {
    return Operation::of(input(0), input(1), input(2));
  }
}

}  // namespace cudalabs::sim::floats
