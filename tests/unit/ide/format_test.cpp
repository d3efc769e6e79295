#include "compiler/ide/format/format.hpp"

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>

#include "compiler/syntax/token.hpp"
#include "tests/unit/syntax/support.hpp"

namespace pbml::test {
namespace {

std::string formatted(const std::string& text) { return ide::format(*parse(text)).value_or("(errors)"); }

/// The sample without its comments, and with `gap()` between its tokens.
template <typename Gap>
std::string respaced(Gap gap) {
  const std::string original = sample();
  const syntax::TokenList tokens = syntax::tokenize(original).tokens;
  std::string text;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const bool joined = tokens[i].inString || (i > 0 && tokens[i - 1].is(">") && tokens[i].is(">"));
    text.append(joined ? "" : gap()).append(tokens[i].text);
  }
  return text;
}

TEST(Format, LeavesTheSampleAsItIs) { EXPECT_EQ(formatted(sample()), sample()); }

TEST(Format, GivesOneLayoutWhateverTheSpacing) {
  EXPECT_EQ(formatted(respaced([] { return " "; })), formatted(respaced([] { return "\n\t "; })));
}

TEST(Format, IsIdempotentWithCommentsAnywhere) {
  constexpr std::array kGaps = {
      "\n", "\n\n\n", " // a\n", "\n// b\n", " /* c */ ", "\n/* d */ ", "\n\n/* e\n f */\n\n", " /* g\n */ "};
  for (unsigned seed = 0; seed < 30; ++seed) {
    std::mt19937 random(seed);
    const std::string once =
        formatted(respaced([&] { return random() % (seed + 1) == 0 ? kGaps.at(random() % kGaps.size()) : " "; }));
    ASSERT_NE(once, "(errors)");
    ASSERT_EQ(formatted(once), once) << seed;
  }
}

TEST(Format, KeepsSingleBlankLinesBetweenItems) {
  EXPECT_EQ(formatted("\n\nf() {\n\n a();\n\n\n\n b();\n\n}\n\n\n// end  \n\n"),
            "f() {\n  a();\n\n  b();\n}\n\n// end\n");
}

TEST(Format, KeepsOperatorsApart) { EXPECT_EQ(formatted("f(){x=-  -y- -1+ +z;}"), "f() { x = - -y - -1 + +z; }\n"); }

TEST(Format, BreaksOnlyPastColumn120) {
  const std::string fits = "f() { print(\"" + repeated("é", 102) + "\"); }\n";
  EXPECT_EQ(formatted(fits), fits);
  const std::string longer = "print(\"" + repeated("é", 103) + "\");";
  EXPECT_EQ(formatted("f() { " + longer + " }"), "f() {\n  " + longer + "\n}\n");
}

TEST(Format, KeepsTheKindOfLineEnding) {
  EXPECT_EQ(formatted("/* a\r\n b */\r\nclass A{}"), "/* a\r\n b */\r\nclass A {}\r\n");
}

TEST(Format, LeavesAnEmptyFileEmpty) { EXPECT_EQ(formatted(" \n"), ""); }

TEST(Format, RefusesAFileWithErrors) { EXPECT_EQ(formatted("class A { int }"), "(errors)"); }

}  // namespace
}  // namespace pbml::test
