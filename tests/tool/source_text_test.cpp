#include "course/source_text.h"

#include "support/workspace.h"
#include "system/error.h"

namespace cudalabs::tool {
namespace {

class SavedSource : public Workspace {
 protected:
  void save(const std::string& text, const std::string& encoding) const {
    write("utf8.txt", text);
    const Outcome iconv = capture({{"iconv", "-f", "UTF-8", "-t", encoding, here / "utf8.txt"}});
    ASSERT_TRUE(iconv.succeeded());
    write("a.cu", iconv.output);
  }

  [[nodiscard]] SourceText read() const { return read_source({REPOSITORY, ""}, here / "a.cu"); }
};

TEST_F(SavedSource, ReadsTheSameInEveryEncoding) {
  // The last byte of 功 in Big5, and of 誠 in GBK, is a backslash.
  const std::map<std::string, std::string> comments = {
      {"UTF-8", "成功"},    {"UTF-16", "成功"}, {"UTF-16LE", "成功"},    {"UTF-16BE", "成功"},
      {"BIG5", "好，成功"}, {"GBK", "好，誠"},  {"WINDOWS-1252", "café"}};
  for (const auto& [encoding, comment] : comments) {
    save("// " + comment + "\r\nint x;\r\n", encoding);
    const SourceText source = read();
    EXPECT_EQ(source.text, "// " + comment + "\nint x;\n") << encoding;
    EXPECT_EQ(source.transcoded, encoding != "UTF-8") << encoding;
    EXPECT_EQ(source.lookalikes, "") << encoding;
  }
}

TEST_F(SavedSource, NamesLookalikesInCodeButNotInCommentsOrStrings) {
  const std::string code = "/* “a”;\n[ */ puts(\"\\\"，\");  // 好；\nint 数 = 1；\nputs(“hi\");\n";
  for (const char* encoding : {"UTF-8", "UTF-16", "GBK"}) {
    save(code, encoding);
    EXPECT_THAT(read().lookalikes,
                AllOf(HasSubstr("a.cu:3: error: '；' is a full-width semicolon (U+FF1B)"),
                      HasSubstr("a.cu:4: error: '“' is a curly double quote"),
                      Not(HasSubstr("a.cu:1")), Not(HasSubstr("a.cu:2")), Not(HasSubstr("数"))));
  }
}

TEST_F(SavedSource, AMarkIsNoLookalikeAndHalfAUtf16CharacterIsRefused) {
  write("a.cu", "\xEF\xBB\xBFint x;");
  EXPECT_EQ(read().text, "int x;");
  EXPECT_EQ(read().lookalikes, "");
  write("a.cu", "\xFF\xFEx");
  EXPECT_THROW((void)read(), Error);
}

TEST_F(SavedSource, RunsWithItsHeadersAndIsNamedInErrors) {
  write("answer.h", "#define ANSWER 7");
  save("#include \"answer.h\"\nint main() {  // 成功\n  return ANSWER;\n}\n", "BIG5");
  EXPECT_EQ(lab({"run", "a.cu"}).status, 7);

  save("int main() {\n  return 0；\n}\n", "UTF-16");
  const Transcript broken = lab({"run", "a.cu"});
  EXPECT_EQ(broken.status, 1);
  EXPECT_THAT(broken.err,
              AllOf(HasSubstr("\na.cu:2: error: '；'"), HasSubstr("labs/a.cu(2): error")));
}

}  // namespace
}  // namespace cudalabs::tool
