#include <gmock/gmock.h>

#include <cstdint>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "compiler/syntax/ast_children.hpp"
#include "tests/unit/syntax/support.hpp"

namespace pbml::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string textOf(const Tree& tree, Span span) {
  return tree->source->text().substr(span.begin, span.end - span.begin);
}

const ast::Expr& constantOf(const Tree& tree) { return *tree->declarations.at(0)->as<ast::Const>()->value; }

const ast::StmtList& statementsOf(const Tree& tree) {
  return tree->declarations.at(0)->as<ast::Function>()->body->statements;
}

/// The source text, with `‹›` round each inner expression that has parts.
std::string bracketed(const Tree& tree, const ast::Expr& node, bool outermost = true) {
  std::string text;
  uint32_t written = node.span.begin;
  ast::forEachChild(node, [&](const ast::Expr& child) {
    text += textOf(tree, {1, written, child.span.begin}) + bracketed(tree, child, false);
    written = child.span.end;
  });
  const bool plain = outermost || written == node.span.begin;
  text += textOf(tree, {1, written, node.span.end});
  return plain ? text : "‹" + text + "›";
}

std::string grouping(const std::string& expression) {
  const Tree tree = parse("const int X = " + expression + ";");
  return tree->diagnostics.empty() ? bracketed(tree, constantOf(tree)) : errors(tree).front();
}

template <typename Literal>
auto literalValue(const std::string& text) {
  const Tree tree = parse("const int X = " + text + ";");
  return std::get<Literal>(constantOf(tree).node).value;
}

TEST(Parse, ReadsEveryConstruct) {
  const Tree tree = parse(sample());
  EXPECT_THAT(errors(tree), IsEmpty());
  EXPECT_EQ(tree->declarations.size(), 17);
  for (uint32_t i = 0; i < tree->expressionCount(); ++i) EXPECT_EQ(tree->expressions[i].index, i);
}

TEST(Parse, BindsOperatorsAsJavaDoes) {
  EXPECT_EQ(grouping("a || b && c | d ^ e & f == g < h << i + j * k"),
            "a || ‹b && ‹c | ‹d ^ ‹e & ‹f == ‹g < ‹h << ‹i + ‹j * k›››››››››");
  EXPECT_EQ(grouping("a * b + c >> d >= e != f"), "‹‹‹‹a * b› + c› >> d› >= e› != f");
  EXPECT_EQ(grouping("a - b - c"), "‹a - b› - c");
  EXPECT_EQ(grouping("a - (b - c)"), "a - ‹(b - c)›");
  EXPECT_EQ(grouping("-a.b[c] * !d"), "‹-‹‹a.b›[c]›› * ‹!d›");
  EXPECT_EQ(grouping("a || b ? c ? d : e : f ? g : h + i"), "‹a || b› ? ‹c ? d : e› : ‹f ? g : ‹h + i››");
  EXPECT_EQ(grouping("a + b is Ship == c as Ship"), "‹‹a + b› is Ship› == ‹c as Ship›");
}

TEST(Parse, ReadsNumbers) {
  EXPECT_EQ(literalValue<ast::IntLiteral>("1_000"), 1000);
  EXPECT_EQ(literalValue<ast::IntLiteral>("010"), 10);
  EXPECT_EQ(literalValue<ast::IntLiteral>("0xfF"), 255);
  EXPECT_EQ(literalValue<ast::IntLiteral>("0xffff_ffff_ffff_ffff"), -1);
  EXPECT_EQ(literalValue<ast::IntLiteral>("-9223372036854775808"), std::numeric_limits<int64_t>::min());
  EXPECT_EQ(literalValue<ast::FloatLiteral>("-2.5e2"), -250.0);
  EXPECT_EQ(literalValue<ast::FloatLiteral>("1e3"), 1000.0);
  EXPECT_THAT(grouping("9223372036854775808"), HasSubstr("too large"));
  EXPECT_THAT(grouping("0x1_0000_0000_0000_0000"), HasSubstr("too large"));
  EXPECT_THAT(grouping("1e999"), HasSubstr("range of a float"));
}

TEST(Parse, ReadsStrings) {
  EXPECT_EQ(literalValue<ast::StringLiteral>(R"("\n\t\"\\\{\}\u{e9} // é")"), "\n\t\"\\{}é // é");
  EXPECT_THAT(grouping(R"("\u{d800}")"), HasSubstr("names no character"));

  const Tree tree = parse(R"(const string X = "a{f("b{Move { to: 1 }}")}{c}\u{41}";)");
  const ast::ExprList& parts = constantOf(tree).as<ast::Interpolation>()->parts;
  ASSERT_EQ(parts.size(), 4);
  EXPECT_EQ(parts[0]->as<ast::StringLiteral>()->value, "a");
  EXPECT_EQ(textOf(tree, parts[1]->span), R"(f("b{Move { to: 1 }}"))");
  EXPECT_EQ(textOf(tree, parts[2]->span), "c");
  EXPECT_EQ(parts[3]->as<ast::StringLiteral>()->value, "A");
}

TEST(Parse, TellsWritesFromNamesSpeltLikeThem) {
  const Tree tree = parse("f() { add(x); add (x) to y; add[0] = 1; add [0] to y; remove to from from; inc to to by; }");
  const ast::StmtList& list = statementsOf(tree);
  ASSERT_EQ(list.size(), 6);
  EXPECT_TRUE(list[0]->is<ast::Evaluate>());
  EXPECT_EQ(list[1]->as<ast::Write>()->kind, ast::WriteKind::Add);
  EXPECT_TRUE(list[2]->is<ast::Assign>());
  EXPECT_EQ(textOf(tree, list[3]->as<ast::Write>()->value->span), "[0]");
  EXPECT_EQ(textOf(tree, list[4]->as<ast::Write>()->target->span), "from");
  EXPECT_EQ(list[5]->as<ast::Write>()->kind, ast::WriteKind::IncTo);
}

TEST(Parse, TakesMemberWordsAsNamesElsewhere) {
  const Tree tree = parse("class A { state() {} on() {} public() {} enter() {} int stat, effect; map map; stat was; }");
  EXPECT_THAT(errors(tree), IsEmpty());
  const ast::DeclList& members = tree->declarations.at(0)->as<ast::Class>()->members;
  for (size_t i = 0; i < 4; ++i) EXPECT_TRUE(members.at(i)->is<ast::Function>());
  EXPECT_TRUE(members.at(6)->as<ast::Attributes>()->isStat);
}

TEST(Parse, GivesElseToTheNearestIf) {
  const Tree tree = parse("f() { if (a) if (b) x(); else if (c) y(); else z(); }");
  const auto& outer = *statementsOf(tree).at(0)->as<ast::If>();
  EXPECT_EQ(outer.otherwise, nullptr);
  const auto& inner = *outer.branches.at(0).body->as<ast::If>();
  EXPECT_EQ(inner.branches.size(), 2);
  EXPECT_EQ(textOf(tree, inner.otherwise->span), "z();");
}

TEST(Parse, KeepsDocumentation) {
  const Tree tree = parse("/// One.\r\n// not this\r\n///  Two. \r\nclass A {}\n//////\nclass B {}");
  EXPECT_EQ(tree->declarations.at(0)->doc, "One.\n Two.");
  EXPECT_EQ(tree->declarations.at(1)->doc, "");
}

TEST(Parse, AcceptsLongChains) {
  EXPECT_THAT(errors(parse("const int X = 1" + repeated(" + a.b", 1000) + ";")), IsEmpty());
  EXPECT_THAT(errors(parse("const int X = " + repeated("a ? 1 : ", 1000) + "2;")), IsEmpty());
  EXPECT_THAT(errors(parse("const int X = " + repeated("(", 256) + "1" + repeated(")", 256) + ";")), IsEmpty());
  EXPECT_THAT(errors(parse("f() {" + repeated("if (a) {", 254) + repeated("}", 255))), IsEmpty());
  const Tree chain = parse("f() { if (a) x();" + repeated(" else if (b) y();", 5000) + " }");
  EXPECT_EQ(statementsOf(chain).at(0)->as<ast::If>()->branches.size(), 5001);
}

TEST(Parse, RefusesEveryKindOfEndlessNesting) {
  constexpr size_t kMany = 20'000;
  for (const std::string& code : {
           "f() { return " + repeated("(", kMany),
           "f() { return " + repeated("\"{", kMany),
           "f() { return 1" + repeated("+1", kMany) + "; }",
           "f() { return " + repeated("!", kMany) + "a; }",
           "f() { return a" + repeated(".b", kMany) + "; }",
           "f() { return " + repeated("a?", kMany) + "1; }",
           "f() { add (" + repeated("a?", kMany) + "1) to b; }",
           "f() { " + repeated("if (a) ", kMany) + "b(); }",
           "f() { " + repeated("map<int,", kMany) + " }",
           "class A { " + repeated("map<int,", kMany) + " }",
           "class A { int" + repeated("[]", kMany) + " a; }",
       }) {
    const Tree tree = parse(code);
    ASSERT_EQ(tree->diagnostics.size(), 1) << code.substr(0, 40);
    EXPECT_EQ(tree->diagnostics[0].code, Code::Limit) << code.substr(0, 40);
    EXPECT_TRUE(tree->incomplete);
  }
}

TEST(Parse, StopsAfterAHundredErrors) {
  for (const char* slip : {"x = ;\n", "x;", R"(f("\q");)"}) {
    const Tree tree = parse("f() {" + repeated(slip, 500) + "}");
    ASSERT_EQ(tree->diagnostics.size(), 101);
    EXPECT_EQ(tree->diagnostics.back().code, Code::Limit);
  }
}

TEST(Parse, MarksWhatHadAnError) {
  const Tree tree = parse("class A {\n  f() { int a = 1 +, b; }\n  Ship[] c = ;\n  g() {}\n}");
  EXPECT_TRUE(tree->declarations.at(0)->hadSyntaxError);
  const ast::DeclList& members = tree->declarations.at(0)->as<ast::Class>()->members;
  const ast::Body& broken = *members.at(0)->as<ast::Function>()->body;
  EXPECT_TRUE(broken.hadSyntaxError);
  const auto named = [](const char* text) { return testing::Field(&ast::Name::text, text); };
  EXPECT_THAT(broken.statements.at(0)->as<ast::BrokenStatement>()->declared, ElementsAre(named("a"), named("b")));
  EXPECT_THAT(members.at(1)->as<ast::BrokenDeclaration>()->declared, ElementsAre(named("c")));
  EXPECT_FALSE(members.at(2)->hadSyntaxError);
}

TEST(Parse, ReportsAFileThatBreaksOffAnywhereBriefly) {
  const std::string text = sample();
  for (size_t length = 0; length < text.size(); ++length) {
    const Tree tree = parse(text.substr(0, length));
    EXPECT_LE(tree->diagnostics.size(), 2) << length << testing::PrintToString(errors(tree));
    for (const Diagnostic& error : tree->diagnostics) EXPECT_LE(error.span.begin, length);
  }
}

TEST(Parse, PointsIntoAnyFileOfAFewScraps) {
  const std::vector<std::string> scraps = {"{", "}", "(", ")", "]", ";", "\"", "\n ", "x ", "class "};
  std::vector<std::string> texts = {""};
  for (int count = 0; count < 4; ++count) {
    for (const std::string& start : std::exchange(texts, {})) {
      for (const std::string& scrap : scraps) {
        const std::string& text = texts.emplace_back(start + scrap);
        const Tree tree = parse(text);
        for (const Diagnostic& error : tree->diagnostics) ASSERT_LE(error.span.end, text.size()) << text;
      }
    }
  }
}

}  // namespace
}  // namespace pbml::test
