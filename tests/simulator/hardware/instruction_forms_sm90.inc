// The forms that need more than compute capability 7.5. instruction_forms.inc explains the names.
// clang-format off
#define UNARY(op, w) FORM(op " " w "d, " w "a")
#define BINARY(op, w) FORM(op " " w "d, " w "a, " w "b")
#define TERNARY(op, w) FORM(op " " w "d, " w "a, " w "b, " w "c")
#define HALVES(form, op) form(op ".f16", "h") form(op ".f16x2", "r")
#define BFLOATS(form, op) form(op ".bf16", "h") form(op ".bf16x2", "r")
#define NARROW(form, op) HALVES(form, op) BFLOATS(form, op)

// Arithmetic
BFLOATS(BINARY, "add.rn") BFLOATS(BINARY, "sub.rn") BFLOATS(BINARY, "mul.rn") NARROW(TERNARY, "fma.rn")
BFLOATS(UNARY, "neg") BFLOATS(UNARY, "abs") NARROW(TERNARY, "fma.rn.relu") HALVES(TERNARY, "fma.rn.ftz.relu")
#define EXTREME(op) NARROW(BINARY, op) HALVES(BINARY, op ".ftz") NARROW(BINARY, op ".NaN") \
  NARROW(BINARY, op ".xorsign.abs") NARROW(BINARY, op ".NaN.xorsign.abs") BINARY(op ".NaN.f32", "r") \
  BINARY(op ".ftz.NaN.f32", "r") BINARY(op ".xorsign.abs.f32", "r") BINARY(op ".NaN.xorsign.abs.f32", "r")
EXTREME("min") EXTREME("max")
APPROXIMATE("ex2.approx.ftz.bf16 hd, ha", 2) APPROXIMATE("tanh.approx.bf16 hd, ha", 2)

// Pairs of integers, and integers held at zero or above
#define PAIRS(op) BINARY(op ".s16x2", "r") BINARY(op ".u16x2", "r")
PAIRS("add") PAIRS("min") PAIRS("max")
BINARY("min.relu.s16x2", "r") BINARY("max.relu.s16x2", "r") BINARY("min.relu.s32", "r") BINARY("max.relu.s32", "r")
#define PACKED(sign) BINARY("cvt.pack.sat." sign "16.s32", "r") TERNARY("cvt.pack.sat." sign "8.s32.b32", "r") \
  TERNARY("cvt.pack.sat." sign "4.s32.b32", "r") TERNARY("cvt.pack.sat." sign "2.s32.b32", "r")
PACKED("s") PACKED("u")

// Comparisons
FORM("setp.lt.bf16 pd, ha, hb") FORM("setp.neu.bf16 pd, ha, hb") FORM("setp.nan.bf16 pd, ha, hb")
FORM("setp.ge.bf16x2 pa|pd, ra, rb") FORM("set.lt.u32.bf16x2 rd, ra, rb") FORM("set.le.u16.bf16 hd, ha, hb")
FORM("set.equ.bf16x2.bf16x2 rd, ra, rb") FORM("set.gt.bf16.f32 hd, ra, rb; add.rn.bf16 hd, hd, hd")

// Conversions
#define NARROWED(op) FORM(op ".f16.f32 hd, ra") FORM(op ".bf16.f32 hd, ra") BINARY(op ".f16x2.f32", "r") BINARY(op ".bf16x2.f32", "r")
NARROWED("cvt.rn") NARROWED("cvt.rz") NARROWED("cvt.rn.relu") NARROWED("cvt.rz.relu") NARROWED("cvt.rn.satfinite")
#define TO_BFLOAT(op) FORM(op ".bf16.f32 hd, ra") FORM(op ".bf16.f64 hd, xa") FORM(op ".bf16.s16 hd, ha") \
  FORM(op ".bf16.s32 hd, ra") FORM(op ".bf16.u32 hd, ra") FORM(op ".bf16.s64 hd, xa") FORM(op ".bf16.u64 hd, xa")
TO_BFLOAT("cvt.rn") TO_BFLOAT("cvt.rz") TO_BFLOAT("cvt.rm") TO_BFLOAT("cvt.rp")
#define FROM_BFLOAT(op) FORM(op ".s16.bf16 hd, ha") FORM(op ".s32.bf16 rd, ha") FORM(op ".u32.bf16 rd, ha") \
  FORM(op ".s64.bf16 xd, ha") FORM(op ".u64.bf16 xd, ha") FORM(op ".bf16.bf16 hd, ha")
FROM_BFLOAT("cvt.rni") FROM_BFLOAT("cvt.rzi") FROM_BFLOAT("cvt.rmi") FROM_BFLOAT("cvt.rpi")
FORM("cvt.f32.bf16 rd, ha") FORM("cvt.rn.f16.bf16 hd, ha") FORM("cvt.rn.bf16.f16 hd, ha")
UNARY("cvt.rna.tf32.f32", "r") UNARY("cvt.rn.tf32.f32", "r") UNARY("cvt.rz.tf32.f32", "r") UNARY("cvt.rn.relu.tf32.f32", "r")
#define FP8(type) FORM("cvt.rn.satfinite." type ".f32 hd, ra, rb") FORM("cvt.rn.satfinite.relu." type ".f32 hd, ra, rb") \
  FORM("cvt.rn.satfinite." type ".f16x2 hd, ra") FORM("cvt.rn.f16x2." type " rd, ha")
FP8("e4m3x2") FP8("e5m2x2")

// Atomics
FORM("red.global.add.noftz.bf16 [cell], hb; ld.global.b16 hd, [cell]; st.global.b64 [cell], 0")
FORM("red.global.add.noftz.bf16x2 [cell], rb; ld.global.b32 rd, [cell]; st.global.b64 [cell], 0")
// clang-format on
