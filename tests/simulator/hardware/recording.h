// The lines of a recording. hardware_test.cpp reads them back.
//
//   name <tab> exact <tab> hash           every result must be the same, bit for bit
//   name <tab> N ulps <tab> bits bits...  each result may be N representable values away
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

// Every standard library gives the same numbers from this, unlike from <random>'s distributions.
inline std::uint64_t next_random(std::uint64_t& state) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (state ^ state >> 29) * 0xBF58476D1CE4E5B9U;
}

// PTX does not say which NaN an operation gives. `bits` is the width of a floating-point value.
inline std::uint64_t with_one_nan(std::uint64_t value, int bits) {
  const std::uint64_t magnitude = ~std::uint64_t{0} >> (65 - bits);
  const std::uint64_t infinity = bits == 16 ? 0x7C00 : bits == 32 ? 0x7F800000 : 0x7FF0000000000000;
  return (value & magnitude) > infinity ? magnitude : value;
}

inline void print_values(const std::string& name, const std::string& rule,
                         const std::vector<std::uint64_t>& results) {
  std::printf("%s\t%s\t", name.c_str(), rule.c_str());
  for (const std::uint64_t result : results) {
    std::printf("%jx ", std::uintmax_t{result});
  }
  std::printf("\n");
}

inline void print_approximate(const std::string& name, long long ulps,
                              const std::vector<std::uint64_t>& results) {
  print_values(name, std::to_string(ulps) + " ulps", results);
}

// To see which results differ, run both sides with CUDALABS_ALL_RESULTS=1.
inline void print_exact(const std::string& name, const std::vector<std::uint64_t>& results) {
  std::uint64_t hash = 0;
  for (const std::uint64_t result : results) {
    hash ^= result;
    hash = next_random(hash);
  }
  print_values(name, "exact",
               std::getenv("CUDALABS_ALL_RESULTS") != nullptr ? results : std::vector{hash});
}
