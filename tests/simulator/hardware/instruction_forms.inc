// The instructions that instructions.cu compares with a GPU, as FORM(text) or APPROXIMATE(text, ulps).
//
// The inputs are a, b, c and e and the result is d, each with a prefix for its width: h for 16 bits,
// r for 32, x for 64 and p for a predicate. n and m are bit counts. `cell` is a word of global memory
// that starts as a; any change to it is part of the result. The last type in the first opcode chooses the inputs.
// clang-format off
#define UNARY(op, w) FORM(op " " w "d, " w "a")
#define BINARY(op, w) FORM(op " " w "d, " w "a, " w "b")
#define TERNARY(op, w) FORM(op " " w "d, " w "a, " w "b, " w "c")
#define SIGNED(form, op) form(op ".s16", "h") form(op ".s32", "r") form(op ".s64", "x")
#define INTEGERS(form, op) SIGNED(form, op) form(op ".u16", "h") form(op ".u32", "r") form(op ".u64", "x")
#define BITS(form, op) form(op ".b16", "h") form(op ".b32", "r") form(op ".b64", "x")
#define FLOATS(form, op) form(op ".f32", "r") form(op ".ftz.f32", "r") form(op ".f64", "x")
#define ROUNDED(form, op) FLOATS(form, op ".rn") FLOATS(form, op ".rz") FLOATS(form, op ".rm") FLOATS(form, op ".rp")
#define HALVES(form, op) form(op ".f16", "h") form(op ".f16x2", "r") form(op ".ftz.f16", "h")

// Integer arithmetic. PTX leaves division by zero open, so divisors are made odd.
INTEGERS(BINARY, "add") INTEGERS(BINARY, "sub") INTEGERS(BINARY, "min") INTEGERS(BINARY, "max")
INTEGERS(BINARY, "mul.lo") INTEGERS(BINARY, "mul.hi") INTEGERS(TERNARY, "mad.lo") INTEGERS(TERNARY, "mad.hi")
SIGNED(UNARY, "abs") SIGNED(UNARY, "neg") INTEGERS(TERNARY, "sad")
#define BY_ODD(op, w) FORM(op " " w "d, " w "a, " w "odd")
INTEGERS(BY_ODD, "div") INTEGERS(BY_ODD, "rem")
BINARY("add.sat.s32", "r") BINARY("sub.sat.s32", "r") TERNARY("mad.hi.sat.s32", "r")
#define BOTH_SIGNS(before, after) FORM(before ".s" after) FORM(before ".u" after)
BOTH_SIGNS("mul.wide", "16 rd, ha, hb") BOTH_SIGNS("mul.wide", "32 xd, ra, rb")
BOTH_SIGNS("mad.wide", "16 rd, ha, hb, rc") BOTH_SIGNS("mad.wide", "32 xd, ra, rb, xc")
BOTH_SIGNS("mul24.lo", "32 rd, ra, rb") BOTH_SIGNS("mul24.hi", "32 rd, ra, rb")
BOTH_SIGNS("mad24.lo", "32 rd, ra, rb, rc") BOTH_SIGNS("mad24.hi", "32 rd, ra, rb, rc")
BOTH_SIGNS("dp4a.s32", "32 rd, ra, rb, rc") BOTH_SIGNS("dp4a.u32", "32 rd, ra, rb, rc")
BOTH_SIGNS("dp2a.lo.s32", "32 rd, ra, rb, rc") BOTH_SIGNS("dp2a.hi.u32", "32 rd, ra, rb, rc")
FORM("add.cc.u32 rd, ra, rb; addc.cc.u32 rd, rd, rc; addc.u32 rd, rd, re")
FORM("sub.cc.u32 rd, ra, rb; subc.cc.u32 rd, rd, rc; subc.u32 rd, rd, re")
FORM("add.cc.s64 xd, xa, xb; addc.s64 xd, xd, xc") FORM("sub.cc.u64 xd, xa, xb; subc.u64 xd, xd, xc")
FORM("mad.lo.cc.u32 rd, ra, rb, rc; madc.hi.cc.u32 rd, ra, rb, rd; addc.u32 rd, rd, 0")
FORM("mad.hi.cc.s64 xd, xa, xb, xc; madc.lo.s64 xd, xa, xb, xd")

// Bits
BITS(BINARY, "and") BITS(BINARY, "or") BITS(BINARY, "xor") BITS(UNARY, "not") BITS(UNARY, "cnot")
#define SHIFT(op, w) FORM(op " " w "d, " w "a, n") FORM(op " " w "d, " w "a, rb")
BITS(SHIFT, "shl") BITS(SHIFT, "shr") INTEGERS(SHIFT, "shr")
#define COUNT(op, type) FORM(op type "32 rd, ra") FORM(op type "64 rd, xa")
COUNT("popc", ".b") COUNT("clz", ".b") COUNT("bfind", ".u") COUNT("bfind", ".s")
COUNT("bfind.shiftamt", ".u") COUNT("bfind.shiftamt", ".s") UNARY("brev.b32", "r") UNARY("brev.b64", "x")
BOTH_SIGNS("bfe", "32 rd, ra, n, m") BOTH_SIGNS("bfe", "64 xd, xa, n, m")
FORM("bfi.b32 rd, ra, rb, n, m") FORM("bfi.b64 xd, xa, xb, n, m")
#define CLAMPED(before, after) FORM(before ".clamp" after) FORM(before ".wrap" after)
CLAMPED("shf.l", ".b32 rd, ra, rb, n") CLAMPED("shf.r", ".b32 rd, ra, rb, n") CLAMPED("bmsk", ".b32 rd, n, m")
CLAMPED("szext", ".s32 rd, ra, n") CLAMPED("szext", ".u32 rd, ra, n")
FORM("lop3.b32 rd, ra, rb, rc, 0xCA") FORM("lop3.b32 rd, ra, rb, rc, 0x17")
TERNARY("prmt.b32", "r") TERNARY("prmt.b32.f4e", "r") TERNARY("prmt.b32.b4e", "r") TERNARY("prmt.b32.rc8", "r")
TERNARY("prmt.b32.ecl", "r") TERNARY("prmt.b32.ecr", "r") TERNARY("prmt.b32.rc16", "r")
FORM("and.b32 n, n, 31; rem.s32 m, rb, 8; fns.b32 rd, ra, n, m")
FORM("mov.b64 xd, {ra, rb}") FORM("mov.b32 rd, {ha, hb}") FORM("mov.b64 {n, rd}, xa") FORM("mov.b64 {ha, hb, hd, hc}, xa")
#define VIDEO(op) TERNARY(op ".u32.u32.u32", "r") TERNARY(op ".s32.s32.s32.sat", "r") TERNARY(op ".u32.u32.u32.sat", "r") TERNARY(op ".s32.s32.u32.add", "r")
VIDEO("vadd2") VIDEO("vadd4") VIDEO("vsub2") VIDEO("vsub4") VIDEO("vavrg2") VIDEO("vavrg4") VIDEO("vmin2")
VIDEO("vmax4") VIDEO("vabsdiff2") VIDEO("vabsdiff4") TERNARY("vset4.u32.u32.lt", "r") TERNARY("vset2.s32.s32.ge", "r")
BINARY("vabsdiff.s32.s32.s32", "r") TERNARY("vabsdiff.u32.u32.u32.add", "r")

// Floating point
ROUNDED(BINARY, "add") ROUNDED(BINARY, "sub") ROUNDED(BINARY, "mul") ROUNDED(BINARY, "div")
ROUNDED(TERNARY, "fma") ROUNDED(UNARY, "sqrt") ROUNDED(UNARY, "rcp") FLOATS(TERNARY, "mad.rn")
FLOATS(BINARY, "min") FLOATS(BINARY, "max") FLOATS(UNARY, "abs") FLOATS(UNARY, "neg")
BINARY("add.sat.f32", "r") BINARY("mul.rz.ftz.sat.f32", "r") TERNARY("fma.rn.sat.f32", "r")
BINARY("copysign.f32", "r") BINARY("copysign.f64", "x")
#define CLASS(name) FORM("testp." name ".f32 pd, ra") FORM("testp." name ".f64 pd, xa")
CLASS("finite") CLASS("infinite") CLASS("number") CLASS("notanumber") CLASS("normal") CLASS("subnormal")
HALVES(BINARY, "add") HALVES(BINARY, "sub") HALVES(BINARY, "mul") HALVES(TERNARY, "fma.rn")
HALVES(UNARY, "neg") HALVES(UNARY, "abs") BINARY("add.sat.f16", "h") TERNARY("fma.rn.sat.f16x2", "r")

// The bounds are the PTX manual's. Those of sin, cos and lg2 are absolute, and sin and cos have one
// only for small angles, so the lines below bring inputs and results into a range where ulps will do.
APPROXIMATE("rcp.approx.f32 rd, ra", 1) APPROXIMATE("rcp.approx.ftz.f32 rd, ra", 1)
APPROXIMATE("sqrt.approx.f32 rd, ra", 2) APPROXIMATE("sqrt.approx.ftz.f32 rd, ra", 2)
APPROXIMATE("rsqrt.approx.f32 rd, ra", 2) APPROXIMATE("rsqrt.approx.ftz.f32 rd, ra", 2)
APPROXIMATE("div.approx.ftz.f32 rd, ra, rb", 2) APPROXIMATE("div.full.f32 rd, ra, rb", 2)
APPROXIMATE("ex2.approx.f32 rd, ra", 2) APPROXIMATE("ex2.approx.ftz.f32 rd, ra", 2)
APPROXIMATE("lg2.approx.f32 rd, ra; abs.f32 rd, rd; add.rn.f32 rd, rd, 1.0", 4)
APPROXIMATE("cvt.sat.f32.f32 rd, ra; sin.approx.f32 rd, rd; add.rn.f32 rd, rd, 1.0", 6)
APPROXIMATE("cvt.sat.f32.f32 rd, ra; cos.approx.ftz.f32 rd, rd; add.rn.f32 rd, rd, 1.0", 6)
APPROXIMATE("tanh.approx.f32 rd, ra", 8192) APPROXIMATE("rsqrt.approx.f64 xd, xa", 2)
APPROXIMATE("rcp.approx.ftz.f64 xd, xa", 1LL << 33) APPROXIMATE("rsqrt.approx.ftz.f64 xd, xa", 1LL << 33)
APPROXIMATE("ex2.approx.f16 hd, ha", 2) APPROXIMATE("tanh.approx.f16 hd, ha", 2)

// Comparisons and choices. Driver 580 turns set's 1.0 into the integer 1 unless it is used as a float.
#define TEST(op, w) FORM(op " pd, " w "a, " w "b")
#define ORDERED(each) each("setp.eq") each("setp.ne") each("setp.lt") each("setp.le") each("setp.gt") each("setp.ge")
#define TEST_INTEGERS(op) INTEGERS(TEST, op)
#define TEST_FLOATS(op) FLOATS(TEST, op) TEST(op ".f16", "h")
ORDERED(TEST_INTEGERS) ORDERED(TEST_FLOATS) BITS(TEST, "setp.eq")
TEST_FLOATS("setp.equ") TEST_FLOATS("setp.neu") TEST_FLOATS("setp.ltu") TEST_FLOATS("setp.leu")
TEST_FLOATS("setp.gtu") TEST_FLOATS("setp.geu") TEST_FLOATS("setp.num") TEST_FLOATS("setp.nan")
TEST("setp.lo.u32", "r") TEST("setp.ls.u32", "r") TEST("setp.hi.u64", "x") TEST("setp.hs.u16", "h")
FORM("setp.lt.and.s32 pd, ra, rb, pc") FORM("setp.lt.or.f32 pd, ra, rb, !pc") FORM("setp.gt.xor.u32 pa|pd, ra, rb, pc")
FORM("setp.lt.f16x2 pa|pd, ra, rb") FORM("set.lt.u32.f32 rd, ra, rb") FORM("set.ge.f32.s32 rd, ra, rb; add.f32 rd, rd, rd")
FORM("set.eq.f16.f16 hd, ha, hb; add.f16 hd, hd, hd") FORM("set.lt.f16x2.f16x2 rd, ra, rb") FORM("set.gtu.u32.f16x2 rd, ra, rb")
FORM("selp.b16 hd, ha, hb, pc") FORM("selp.b32 rd, ra, rb, pc") FORM("selp.b64 xd, xa, xb, pc")
FORM("slct.b32.s32 rd, ra, rb, rc") FORM("slct.b64.f32 xd, xa, xb, rc")

// Conversions
#define TO_INTEGERS(op, from) \
  BOTH_SIGNS(op, "8." from) BOTH_SIGNS(op, "16." from) BOTH_SIGNS(op, "32." from)
#define FROM_FLOATS(op) FROM_FLOAT(op, "f16", "h") FROM_FLOAT(op, "f32", "r") FROM_FLOAT(op, "f64", "x")
#define TO_FLOAT(op, d) BOTH_SIGNS(op, "16 " d ", ha") BOTH_SIGNS(op, "32 " d ", ra") BOTH_SIGNS(op, "64 " d ", xa")
#define TO_FLOATS(op) TO_FLOAT(op ".f16", "hd") TO_FLOAT(op ".f32", "rd") TO_FLOAT(op ".f64", "xd") \
  FORM(op ".f16.f32 hd, ra") FORM(op ".f16.f64 hd, xa") FORM(op ".f32.f64 rd, xa") FORM(op ".ftz.f32.f64 rd, xa")
#define FROM_FLOAT(op, type, w) \
  BOTH_SIGNS(op, "8." type " hd, " w "a") BOTH_SIGNS(op, "16." type " hd, " w "a") \
  BOTH_SIGNS(op, "32." type " rd, " w "a") BOTH_SIGNS(op, "64." type " xd, " w "a") UNARY(op "." type "." type, w)
FROM_FLOATS("cvt.rni") FROM_FLOATS("cvt.rzi") FROM_FLOATS("cvt.rmi") FROM_FLOATS("cvt.rpi")
TO_FLOATS("cvt.rn") TO_FLOATS("cvt.rz") TO_FLOATS("cvt.rm") TO_FLOATS("cvt.rp")
FORM("cvt.f32.f16 rd, ha") FORM("cvt.f64.f16 xd, ha") FORM("cvt.f64.f32 xd, ra") FORM("cvt.ftz.f64.f32 xd, ra")
FORM("cvt.sat.f32.f32 rd, ra") FORM("cvt.ftz.f32.f32 rd, ra") FORM("cvt.rpi.ftz.s32.f32 rd, ra")
TO_INTEGERS("cvt", "s64 rd, xa") TO_INTEGERS("cvt", "u8 rd, ra") TO_INTEGERS("cvt.sat", "s64 rd, xa")
TO_INTEGERS("cvt.sat", "u64 rd, xa") BOTH_SIGNS("cvt.s64", "8 xd, ra") BOTH_SIGNS("cvt.u64", "16 xd, ha")
BOTH_SIGNS("cvt.s64", "32 xd, ra") BOTH_SIGNS("cvt.u64", "32 xd, ra") BOTH_SIGNS("cvt.u32", "16 rd, ha")

// Memory and atomics
BOTH_SIGNS("ld.global", "8 rd, [cell]") BOTH_SIGNS("ld.global", "16 xd, [cell+2]") BOTH_SIGNS("ld.global", "32 xd, [cell+4]")
FORM("ld.global.v2.u32 {n, rd}, [cell]") FORM("st.global.v2.u16 [cell+4], {hb, hc}") FORM("st.global.u8 [cell+1], rb")
#define ATOMIC(op, w) FORM("atom.global." op " " w "d, [cell], " w "b")
#define ATOMIC_BITS(op) ATOMIC(op ".b32", "r") ATOMIC(op ".b64", "x")
#define ATOMIC_ORDER(op) ATOMIC(op ".s32", "r") ATOMIC(op ".u32", "r") ATOMIC(op ".s64", "x") ATOMIC(op ".u64", "x")
ATOMIC("add.u32", "r") ATOMIC("add.u64", "x") ATOMIC("inc.u32", "r") ATOMIC("dec.u32", "r")
ATOMIC_BITS("and") ATOMIC_BITS("or") ATOMIC_BITS("xor") ATOMIC_BITS("exch") ATOMIC_ORDER("min") ATOMIC_ORDER("max")
FORM("atom.global.cas.b16 hd, [cell], hb, hc") FORM("atom.global.cas.b32 rd, [cell], rb, rc") FORM("atom.global.cas.b64 xd, [cell], xb, xc")
FORM("red.global.add.f32 [cell], rb; ld.global.b32 rd, [cell]; st.global.b64 [cell], 0")
FORM("red.global.add.f64 [cell], xb; ld.global.b64 xd, [cell]; st.global.b64 [cell], 0")
FORM("red.global.add.noftz.f16 [cell], hb; ld.global.b16 hd, [cell]; st.global.b64 [cell], 0")
FORM("red.global.add.noftz.f16x2 [cell], rb; ld.global.b32 rd, [cell]; st.global.b64 [cell], 0")

// Warps and blocks
#define SHUFFLE(mode, bounds) FORM("shfl.sync." mode ".b32 rd|pd, rb, n, " bounds ", -1")
SHUFFLE("up", "0") SHUFFLE("up", "0x1800") SHUFFLE("down", "31") SHUFFLE("down", "0x101F")
SHUFFLE("bfly", "31") SHUFFLE("bfly", "0x181F") SHUFFLE("idx", "31") SHUFFLE("idx", "0x1C1F") SHUFFLE("idx", "20")
FORM("vote.sync.ballot.b32 rd, pc, -1") FORM("vote.sync.all.pred pd, pa, -1") FORM("vote.sync.any.pred pd, !pa, -1")
FORM("vote.sync.uni.pred pd, pa, -1") FORM("match.any.sync.b32 rd, n, -1") FORM("match.any.sync.b64 rd, xb, -1")
FORM("match.all.sync.b32 rd|pd, re, -1") FORM("bar.red.popc.u32 rd, 0, pc") FORM("bar.red.and.pred pd, 0, pa")
FORM("bar.red.or.pred pd, 0, !pa") FORM("mov.u32 rd, %%lanemask_lt") FORM("mov.u32 rd, %%lanemask_ge")
// clang-format on
