// Puts every form in instruction_forms.inc through all pairs of edge values and through random
// bits.
#include <algorithm>
#include <string>
#include <vector>

#include "input_values.h"

#ifndef FORMS
#define FORMS "instruction_forms.inc"
#endif

using u64 = unsigned long long;

constexpr int kSamples = 2 * kEdgeCount * kEdgeCount;

struct Inputs {
  u64 a, b, c, e;
};

#define APPROXIMATE(text, ulps) FORM(text)

__global__ void run_forms(const Inputs* inputs, const Values* values_of_form, u64* cells,
                          u64* results) {
  const int sample = blockIdx.x * blockDim.x + threadIdx.x;
  int form = 0;
#define FORM(text)                                                                             \
  asm volatile(                                                                                \
      "{ .reg .pred pa, pc, pd; .reg .b16 ha, hb, hc, hd, hodd;"                               \
      ".reg .b32 ra, rb, rc, re, rd, rodd, n, m; .reg .b64 xa, xb, xc, xe, xd, xodd, cell, t;" \
      "ld.v2.u64 {xa, xb}, [%0]; ld.v2.u64 {xc, xe}, [%0+16]; cvta.to.global.u64 cell, %1;"    \
      "st.global.u64 [cell], xa; or.b64 xodd, xb, 1; cvt.u32.u64 rodd, xodd;"                  \
      "cvt.u32.u64 ra, xa; cvt.u32.u64 rb, xb; cvt.u32.u64 rc, xc; cvt.u32.u64 re, xe;"        \
      "cvt.u16.u32 ha, ra; cvt.u16.u32 hb, rb; cvt.u16.u32 hc, rc; cvt.u16.u32 hodd, rodd;"    \
      "and.b32 n, rb, 127; and.b32 m, rc, 127; setp.gt.u32 pa, ra, 2; setp.lt.u32 pc, m, 64;"  \
      "mov.pred pd, 0; mov.b16 hd, 0; mov.b32 rd, 0; mov.b64 xd, 0;" text                      \
      ";"                                                                                      \
      "cvt.u64.u32 t, rd; xor.b64 xd, xd, t; cvt.u64.u16 t, hd; xor.b64 xd, xd, t;"            \
      "@pd not.b64 xd, xd; st.u64 [%2], xd; }"                                                 \
      :                                                                                        \
      : "l"(&inputs[static_cast<int>(values_of_form[form]) * kSamples + sample]),              \
        "l"(&cells[form * kSamples + sample]), "l"(&results[form * kSamples + sample])         \
      : "memory");                                                                             \
  ++form;
#include FORMS
#undef FORM
}

#undef APPROXIMATE

struct Form {
  std::string text;
  long long ulps;  // 0 for exact
};

std::vector<Form> all_forms() {
  return {
#define APPROXIMATE(text, ulps) {text, ulps},
#define FORM(text) {text, 0},
#include FORMS
  };
}

std::string opcode_of(const Form& form) { return form.text.substr(0, form.text.find(' ')); }

Values values_for(const Form& form) {
  const std::string opcode = opcode_of(form);
  if (opcode.ends_with(".f16") || opcode.ends_with(".f16x2")) return Values::Half;
  if (opcode.ends_with(".bf16") || opcode.ends_with(".bf16x2")) return Values::Bfloat;
  if (opcode.ends_with(".f32")) return Values::Float;
  return opcode.ends_with(".f64") ? Values::Double : Values::Integer;
}

// The result's type is the first in the opcode.
u64 normalise(const Form& form, u64 result) {
  const std::string opcode = opcode_of(form);
  // The narrow types have one NaN each.
  for (const char* narrow : {".bf16", ".e4m3", ".e5m2", ".f16x2.f32"}) {
    if (opcode.find(narrow) != std::string::npos) return result;
  }
  const std::size_t type = opcode.find_first_of("123468") - 1;
  const std::size_t first_float =
      std::min({opcode.find(".f16"), opcode.find(".f32"), opcode.find(".f64")});
  const bool is_integer =
      first_float == std::string::npos || (opcode.starts_with("cvt") && opcode[type] != 'f');
  if (is_integer || opcode.starts_with("set") || opcode.starts_with("testp") ||
      opcode.starts_with("slct"))
    return result;
  if (opcode.ends_with("x2"))
    return with_one_nan(result & 0xFFFF, 16) | with_one_nan(result >> 16, 16) << 16;
  return with_one_nan(result, std::stoi(opcode.substr(first_float + 2)));
}

std::vector<Inputs> make_inputs() {
  std::vector<Inputs> inputs;
  std::uint64_t state = 1;
  for (const Values values :
       {Values::Integer, Values::Half, Values::Float, Values::Double, Values::Bfloat}) {
    const auto edge = [&](int index) { return edge_value(values, index % kEdgeCount); };
    for (int i = 0; i < kEdgeCount * kEdgeCount; ++i) {
      inputs.push_back({edge(i / kEdgeCount), edge(i), edge(i * 7 + i / kEdgeCount), edge(i / 48)});
    }
    while (inputs.size() % kSamples != 0) {
      const auto random = [&] { return random_value(values, state); };
      inputs.push_back({random(), random(), random(), random()});
    }
  }
  return inputs;
}

template <typename T>
T* managed_copy(const std::vector<T>& values) {
  T* copy = nullptr;
  cudaMallocManaged(&copy, values.size() * sizeof(T));
  std::copy(values.begin(), values.end(), copy);
  return copy;
}

int main() {
  const std::vector<Form> forms = all_forms();
  std::vector<Values> kinds;
  for (const Form& form : forms) {
    kinds.push_back(values_for(form));
  }
  Inputs* inputs = managed_copy(make_inputs());
  Values* values_of_form = managed_copy(kinds);
  u64* cells = managed_copy(std::vector<u64>(forms.size() * kSamples));
  u64* results = managed_copy(std::vector<u64>(forms.size() * kSamples));
  run_forms<<<kSamples / 64, 64>>>(inputs, values_of_form, cells, results);
  if (cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess) return 1;

  for (std::size_t f = 0; f < forms.size(); ++f) {
    const Form& form = forms[f];
    std::vector<std::uint64_t> outcome;
    for (int sample = 0; sample < kSamples; ++sample) {
      // Approximate results are recorded in full, so only some are: each edge value, and 32 others.
      if (form.ulps != 0 && sample % (kEdgeCount + 1) != 0) continue;
      outcome.push_back(normalise(form, results[f * kSamples + sample]));
      if (form.text.find("cell") != std::string::npos)
        outcome.push_back(cells[f * kSamples + sample]);
    }
    if (form.ulps != 0) {
      print_approximate(form.text, form.ulps, outcome);
    } else {
      print_exact(form.text, outcome);
    }
  }
  cudaDeviceReset();
}
