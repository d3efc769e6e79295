#include <gmock/gmock.h>

#include "core/diagnostics/explain.hpp"
#include "core/diagnostics/render.hpp"

namespace pbml {
namespace {

using testing::HasSubstr;

SourceSet sourcesOf(const std::string& text) { return {"w", {std::make_shared<SourceFile>("a.pbml", text)}}; }

std::string renderAt(const std::string& text, uint32_t begin, uint32_t end) {
  return renderText({Code::Syntax, {0, begin, end}, "oops"}, sourcesOf(text));
}

TEST(SourceFile, KnowsEveryLineEndingAndCountsColumnsInCodePoints) {
  const SourceSet sources = sourcesOf("a\r\nb\rc\né😀x");
  EXPECT_EQ(sources[0].lineCount(), 4U);
  EXPECT_EQ(sources[0].line(1), "a");
  EXPECT_EQ(sources[0].line(2), "b");
  EXPECT_EQ(sources.describe({0, 13, 14}), "w/a.pbml:4:3");
  EXPECT_EQ(sources.text({0, 13, 14}), "x");
}

TEST(Codes, EachHasItsOwnNameAndAnExplanation) {
  for (const CodeInfo& info : kCodes) {
    EXPECT_EQ(codeNamed(info.name), info.code);
    EXPECT_THAT(explain(info.code), testing::AllOf(HasSubstr("\nWrong:\n"), HasSubstr("\nRight:\n")));
  }
  EXPECT_EQ(codeNamed("nonsense"), std::nullopt);
}

TEST(RenderText, ShowsThePlaceTheNotesAndTheFix) {
  const Diagnostic diagnostic{Code::DirectAssignment,
                              {0, 8, 13},
                              "`n` is an attribute",
                              {{{0, 4, 5}, "declared here"}, {{}, "reads give the old value"}},
                              Fix{"write `set n to 4;`"}};
  EXPECT_EQ(renderText(diagnostic, sourcesOf("int n;\n\tn = 4;\n")),
            "w/a.pbml:2:2: error[direct-assignment]: `n` is an attribute\n"
            "    2 |     n = 4;\n"
            "      |     ^^^^^\n"
            "w/a.pbml:1:5: note: declared here\n"
            "    1 | int n;\n"
            "      |     ^\n"
            "  note: reads give the old value\n"
            "  fix: write `set n to 4;`\n");
}

TEST(RenderText, MarksAnySpan) {
  EXPECT_THAT(renderAt("ab\ncd", 1, 5), HasSubstr("| ab\n      |  ^\n"));
  EXPECT_THAT(renderAt("ab\r\n", 3, 3), HasSubstr("| ab\n      |   ^\n"));
  EXPECT_THAT(renderAt("ab", 7, 1), HasSubstr("| ab\n      |   ^\n"));
  EXPECT_THAT(renderAt("東x", 3, 4), HasSubstr("| 東x\n      |   ^\n"));
  EXPECT_EQ(renderAt("", 0, 0), "w/a.pbml:1:1: error[syntax]: oops\n");
  EXPECT_EQ(renderText({Code::Unused, {}, "oops"}, sourcesOf("")), "w: warning[unused]: oops\n");
}

TEST(RenderText, ClipsALongLineRoundTheMark) {
  const std::string text = renderAt(std::string(9000, 'a') + "X" + std::string(9000, 'b'), 9000, 9001);
  EXPECT_THAT(text, HasSubstr("| ..." + std::string(50, 'a') + "X" + std::string(50, 'b') + "...\n"));
  EXPECT_THAT(text, HasSubstr("| " + std::string(53, ' ') + "^\n"));
}

TEST(RenderText, HasEscapeSequencesOnlyForColour) {
  const Diagnostic diagnostic{Code::Syntax, {0, 0, 1}, "\x1b[2J"};
  EXPECT_THAT(renderText(diagnostic, sourcesOf("\x1b[2J")), testing::Not(HasSubstr("\x1b")));
  EXPECT_THAT(renderText(diagnostic, sourcesOf("x"), {.colour = true}), HasSubstr("\x1b[1;31merror[syntax]\x1b[0m"));
}

TEST(RenderJson, HasTheDocumentedFields) {
  const std::vector<Diagnostic> diagnostics = {{Code::Unused, {0, 2, 5}, "a \"b\"", {}, Fix{"remove it"}}};
  EXPECT_EQ(renderJson({}, {}), "[]\n");
  EXPECT_EQ(renderJson(diagnostics, sourcesOf("éx\ny")), R"([
  {
    "file": "w/a.pbml",
    "line": 1,
    "column": 2,
    "endLine": 2,
    "endColumn": 2,
    "severity": "warning",
    "code": "unused",
    "message": "a \"b\"",
    "fix": "remove it"
  }
]
)");
}

}  // namespace
}  // namespace pbml
