#include <gmock/gmock.h>

#include <cstring>

#include "ptx/error.h"
#include "ptx/fatbin.h"
#include "ptx/parser.h"

namespace cudalabs::ptx {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Parser, ReadsInitialValuesAndAddresses) {
  const Module module =
      parse(".global .align 8 .u16 table[3] = {1, -2}; .global .u64 p = generic(table)+4;");
  EXPECT_EQ(module.variables.at(0).bytes, 6U);
  EXPECT_THAT(module.variables.at(0).initial_bytes, ElementsAre(1, 0, 0xFE, 0xFF));
  EXPECT_EQ(module.variables.at(1).relocations.at(0).symbol, "table");
  EXPECT_EQ(module.variables.at(1).relocations.at(0).addend, 4U);
}

TEST(Parser, KeepsTheNamesOfInnerScopesApart) {
  const Module module = parse(".entry k() { { bra end; end: } { bra end; end: ret; } }");
  const Function& kernel = module.functions.at(0);
  EXPECT_EQ(kernel.labels.at(kernel.instructions.at(0).operands.at(0).name), 1U);
  EXPECT_EQ(kernel.labels.at(kernel.instructions.at(1).operands.at(0).name), 2U);
}

TEST(Parser, FollowsInliningAndMarksMergedLines) {
  const Module module = parse(
      ".entry k() { .loc 1 7 3\n .loc 2 90 1, function_name $f, inlined_at 1 7 3\n a; .loc 1 0 0\n "
      "b; }");
  const Function& kernel = module.functions.at(0);
  const Location& inner = kernel.locations.at(kernel.instructions.at(0).location);
  EXPECT_EQ(kernel.locations.at(inner.inlined_at).line, 7);
  EXPECT_EQ(kernel.instructions.at(1).location, kernel.instructions.at(0).location);
  EXPECT_TRUE(kernel.instructions.at(1).location_is_approximate);
}

TEST(Parser, DecodesAPathThatIsNotAscii) {
  EXPECT_EQ(parse(R"(.file 1 "/\344\275\234 a.cu")").files.at(1), "/\xE4\xBD\x9C a.cu");
}

TEST(Parser, NamesTheLineOfBadSyntax) {
  EXPECT_THAT([] { parse(".entry k() {\n\n add.s32 %r1 %r2; }"); },
              ThrowsMessage<Error>(HasSubstr("line 3")));
  EXPECT_THROW(parse(".entry k() { ret;"), Error);
  EXPECT_THROW(parse(".global .b8 huge[99999999999][99999999999];"), Error);
}

template <typename T>
void put(std::string& bytes, std::size_t offset, T value) {
  std::memcpy(&bytes[offset], &value, sizeof value);
}

std::string entry(std::uint16_t kind, std::uint32_t target, const std::string& payload,
                  std::uint32_t compressed = 0) {
  std::string header(64, '\0');
  put(header, 0, kind);
  put(header, 4, std::uint32_t{64});
  put(header, 8, std::uint64_t{payload.size()});
  put(header, 16, compressed);
  put(header, 28, target);
  return header + payload;
}

std::string fatbin_of(const std::string& entries) {
  std::string header(16, '\0');
  put(header, 0, std::uint32_t{0xBA55ED50});
  put(header, 6, std::uint16_t{16});
  put(header, 8, std::uint64_t{entries.size()});
  return header + entries;
}

TEST(Fatbin, ChoosesTheOldestPtxAndPassesOverMachineCode) {
  const std::string fatbin = fatbin_of(entry(2, 70, ".version in machine code") +
                                       entry(1, 90, "new") + entry(1, 75, "old"));
  EXPECT_EQ(find_ptx(fatbin), "old");
}

TEST(Fatbin, SaysWhichFlagIsMissing) {
  EXPECT_THAT([] { find_ptx(fatbin_of(entry(1, 75, "zzz", 3))); },
              ThrowsMessage<Error>(HasSubstr("--no-compress")));
  EXPECT_THAT([] { find_ptx(fatbin_of(entry(2, 90, "elf"))); },
              ThrowsMessage<Error>(HasSubstr("code=compute_75")));
}

TEST(Fatbin, RefusesOneThatIsCutShort) {
  const std::string fatbin = fatbin_of(entry(1, 75, "text"));
  for (std::size_t size = 0; size < fatbin.size(); ++size) {
    EXPECT_THROW(find_ptx(fatbin.substr(0, size)), Error) << size;
  }
}

}  // namespace
}  // namespace cudalabs::ptx
