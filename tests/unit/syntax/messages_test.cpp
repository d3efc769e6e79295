#include <gmock/gmock.h>

#include <algorithm>
#include <initializer_list>
#include <string>

#include "compiler/syntax/token.hpp"
#include "tests/unit/syntax/support.hpp"

namespace pbml::test {
namespace {

struct Slip {
  const char* code;
  /// Part of the message or of its advice.
  const char* says;
  /// What the fix makes of the code, where it is mechanical.
  const char* mended = nullptr;
};

/// Each slip gives one error, on its first line, and does not hide the `§` in the line after it.
void expectSlips(const std::string& before, const std::string& after, std::initializer_list<Slip> slips) {
  const std::string line = std::to_string(std::ranges::count(before, '\n') + 1) + ": ";
  for (const Slip& slip : slips) {
    SCOPED_TRACE(slip.code);
    std::string text = before;
    text.append(slip.code).append(after);
    const Tree tree = parse(text);
    EXPECT_THAT(errors(tree),
                testing::ElementsAre(testing::AllOf(testing::StartsWith(line), testing::HasSubstr(slip.says)),
                                     testing::HasSubstr("`§`")));
    if (slip.mended == nullptr || tree->diagnostics.empty()) continue;
    const Fix fix = tree->diagnostics.front().fix.value_or(Fix{});
    text.replace(fix.span.begin, fix.span.end - fix.span.begin, fix.replacement.value_or("?"));
    EXPECT_EQ(text.substr(before.size(), text.size() - before.size() - after.size()), slip.mended);
  }
}

void expectInStatements(std::initializer_list<Slip> slips) {
  expectSlips("class A {\n  f() {\n    ", "\n    y = §;\n  }\n  g() {}\n}\n", slips);
}

TEST(Messages, MissingAndStrayPunctuation) {
  expectInStatements({
      {"var x = (1 + ;", "expected a value after `+`"},
      {"var x = y", "`;` is missing", "var x = y;"},
      {"print(x)", "`;` is missing", "print(x);"},
      {"inc a by 1 inc b by 2;", "`;` is missing", "inc a by 1; inc b by 2;"},
      {"print(1;", "`)` is missing", "print(1);"},
      {"print(1 2);", "`,` is missing", "print(1, 2);"},
      {"print(1));", "`)` cannot follow `)`"},
      {"var n = [1, 2;", "`]` is missing", "var n = [1, 2];"},
      {"var n = a ? b;", "`:` is missing"},
      {"var n = a b;", "put a `;` or an operator"},
      {"var n = a > > b;", "no space", "var n = a >> b;"},
      {"if (x > y { y = 1; }", "`)` is missing", "if (x > y) { y = 1; }"},
      {"for (int i = 0; i < ; i++) { y = 1; }", "expected a value"},
      {"var s = new Ship { hull: 3;", "`}` is missing"},
      {"if (x) {\n      y = 1;", "never closed", "if (x) {\n      y = 1; }"},
      {"if (x)\n      y = 1;\n    }", "`{` is missing", "if (x) {\n      y = 1;\n    }"},
      {"y = 1; }", "closes nothing", "y = 1; "},
      {"x = new Ship hull: 3 };", "`{` is missing", "x = new Ship { hull: 3 };"},
      {"if (new Ship;", "values in braces"},
      {"else { y = 1; }", "has no `if`"},
      {"x;", "add `()`"},
      {"x + 1;", "not used"},
      {"switch (x) { default: f(); default: g(); }", "already has a `default`"},
      {"switch (x) { y = 1; }", "starts with a `case`"},
  });
}

TEST(Messages, Text) {
  expectInStatements({
      {R"(print("hi);)", "not closed on its line"},
      {"if (x == \"a) {\n      y = 1;\n    }", "not closed on its line"},
      {R"(print("use { here");)", R"(write `\{`)"},
      {R"(print("a {} b");)", "hold no value"},
      {R"(print("{x:2}");)", "takes no format"},
      {R"(print("a\q");)", "starts no escape"},
      {R"(print(a {Game::turn()} b");)", "not closed on its line"},
      {"print('hi');", "single quotes", R"(print("hi");)"},
      {"print(“hi”);", "curly quotes", R"(print("hi");)"},
      {"print(\"hi”);", "not a curly quote"},
      {"x = 3 – 2;", "not a PbML symbol", "x = 3 - 2;"},
      {"x\u200B = 3;", "U+200B", "x = 3;"},
      {"x = 1.5f;", "no suffix"},
      {"x = 5.;", "both sides", "x = 5.0;"},
      {"x = .5;", "both sides", "x = 0.5;"},
  });
  const Tree tree = parse("class A {\n  f() { /* oops\n  }\n}\n");
  EXPECT_THAT(errors(tree), testing::ElementsAre(testing::StartsWith("2: this comment is never closed")));
  EXPECT_TRUE(tree->incomplete);
}

TEST(Messages, HabitsOfPythonAndLua) {
  expectInStatements({
      {"# a comment", "`#` does not start", "// a comment"},
      {"-- it's a comment", "`--` does not start", "// it's a comment"},
      {"if (a and b) { x = 1; }", "no `and`", "if (a && b) { x = 1; }"},
      {"if (a or b) x = 1; else x = 2;", "no `or`", "if (a || b) x = 1; else x = 2;"},
      {"if (not b) x = 1;", "no `not`", "if (! b) x = 1;"},
      {"if (a) {} elif (b) {} else {}", "no `elif`", "if (a) {} else if (b) {} else {}"},
      {"if x > 3:\n      x = 1\n    else:\n      x = 2", "needs parentheses"},
      {"if (x > 3) then\n      x = 1\n    end", "no `then`"},
      {"if (x ~= 3) y = 1;", "no `~=`", "if (x != 3) y = 1;"},
      {"if (x in xs) y = 1;", "contains"},
      {"if (x is null) y = 1;", "tests a type", "if (x == null) y = 1;"},
      {"if (x is not null) y = 1;", "no `is not`", "if (x != null) y = 1;"},
      {"for i = 1, 10 do\n      print(i)\n    end", "`for` needs parentheses"},
      {"x = a if b else c;", "condition ? a : b"},
      {"x = xs[1:2];", ".slice(a, b)"},
      {"x = #xs;", ".size()"},
      {"x = 2 ** 3;", "Math::pow"},
      {R"(x = "a" .. "b";)", "join strings with `+`"},
      {R"(x = f"{y}";)", "every string interpolates", R"(x = "{y}";)"},
      {"if (a) f(); elif (b) g();", "no `elif`"},
      {"self:fire();", "called with a dot", "self.fire();"},
      {"var a, b = 1, 2;", "its own value"},
      {"pass;", "no `pass`"},
      {"a, b = b, a;", "one target"},
      {"var n: int = 3;", "type comes before", "int n = 3;"},
  });
}

TEST(Messages, HabitsOfJava) {
  expectInStatements({
      {"for (Ship s : ships) { y = 1; }", "uses `in`", "for (s in ships) { y = 1; }"},
      {"for (i in 0...3) y = 1;", "a range is written", "for (i in 0..3) y = 1;"},
      {"if (x = 3) y = 1;", "cannot stand in a condition", "if (x == 3) y = 1;"},
      {"assert x = 3;", "write `==`", "assert x == 3;"},
      {"if (x === 3) y = 1;", "no `===`", "if (x == 3) y = 1;"},
      {"if (x instanceof Ship) y = 1;", "no `instanceof`", "if (x is Ship) y = 1;"},
      {"do { x++; } while (x < 3);", "no `do … while`"},
      {"try { x++; } catch (E e) { x--; }", "no exceptions"},
      {"List<int> xs = [];", "a list's type", "int[] xs = [];"},
      {"int xs[] = [1];", "`int[] xs`"},
      {"int[] xs = {1, 2};", "`[1, 2]`"},
      {"x = new Ship();", "takes braces", "x = new Ship {};"},
      {"x = new Ship { hull = 3 };", "follows a colon"},
      {"x = (int) y;", "Math::floor"},
      {"x = (Ship) y;", "`y as Ship`"},
      {"x = y++;", "a statement of its own"},
      {"xs.map(x -> x + 1);", "lambdas"},
  });
}

TEST(Messages, WritesAndVotes) {
  expectInStatements({
      {"set x = 3;", "`set` takes `to`", "set x to 3;"},
      {"set x 3;", "`to` is missing", "set x to 3;"},
      {"inc x;", "needs an amount", "inc x by 1;"},
      {"inc x by;", "a value is missing"},
      {"add x into xs;", "`add` takes `to`", "add x to xs;"},
      {"vote yes;", "`again`, `follow` or `done`"},
      {"emit Alarm;", "`emit Alarm()`"},
  });
}

TEST(Messages, AnyReservedWordAsAName) {
  for (const std::string_view word : syntax::reservedWords()) {
    expectInStatements({{("int " + std::string(word) + " = 3;").c_str(), "is a reserved word"}});
  }
}

TEST(Messages, Members) {
  expectSlips("class A {\n  ", "\n  int z = §;\n}\n",
              {
                  {"def foo(self):\n    return 1", "no `def`"},
                  {"function foo(a, b)\n    return a\n  end", "no `function`"},
                  {"private int hull;", "no `private`", " int hull;"},
                  {"@Override\n  int f() { return 1; }", "no annotations"},
                  {"int hull", "`;` is missing", "int hull;"},
                  {"hull = 3;", "has no type"},
                  {"var hull = 3;", "`int hull = 0;`"},
                  {"set() {}", "reserved word"},
                  {"foo handles MAIN {}", "needs parentheses", "foo() handles MAIN {}"},
                  {"foo() handles A, B {}", "exactly one step"},
                  {"foo() handles A.b vote done; }", "`{` is missing", "foo() handles A.b { vote done; }"},
                  {"foo(x) {}", "has no type"},
                  {"foo(x: int) {}", "type comes before", "foo(int x) {}"},
                  {"inc hull by 3;", "outside a method"},
                  {"const int N = 3;", "cannot stand in a class"},
                  {"state S { int n; }", "cannot stand in a state"},
                  {"when x > 3 {}", "needs parentheses"},
                  {"when () {}", "needs a condition"},
                  {"command int go() handles MAIN {}", "has no result"},
                  {"effect speed += 50%;", "`percent`", "effect speed += 50 percent;"},
                  {"Map<int, int> m;", "only `map`", "map<int, int> m;"},
                  {"map<int, int m;", "`>` is missing", "map<int, int> m;"},
              });
}

TEST(Messages, Declarations) {
  expectSlips("", "\nclass Z { int z = §; }\n",
              {
                  {"class A extends B { int x; }", "`implements`"},
                  {"class A(B):\n  pass", "cannot extend"},
                  {"public class A {}", "cannot be `public`"},
                  {"interface A {}", "no `interface`", "behavior A {}"},
                  {"import Math;", "share their names"},
                  {"import math", "share their names"},
                  {"int x = 3;", "cannot stand at top level"},
                  {"enum E { A B }", "`,` is missing", "enum E { A, B }"},
                  {"const N = 3;", "needs a type"},
                  {"test foo {}", "title in quotes"},
                  {"event E;", "needs parentheses"},
                  {"struct S { f() {} }", "cannot stand in a struct"},
                  {"}", "closes nothing", ""},
                  {R"(print("hi");)", "outside a method"},
              });
}

}  // namespace
}  // namespace pbml::test
