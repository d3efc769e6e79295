#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <string>
#include <vector>

#include "compiler/driver/compile.hpp"
#include "compiler/sema/model/model.hpp"
#include "tests/unit/syntax/support.hpp"

namespace pbml::test {
namespace {

/// Each node, each name that the checker finds and each diagnostic, with its place.
std::vector<std::string> everythingIn(WorldFiles& files, const ParsedWorld& parsed) {
  std::vector<std::string> facts;
  const auto add = [&](Span span, const std::string& what) {
    facts.push_back(std::to_string(span.begin) + "-" + std::to_string(span.end) + " " + what);
  };
  const auto addNodes = [&](const auto& nodes) {
    for (const auto& node : nodes) add(node.span, std::to_string(node.node.index()));
  };
  const ast::File& tree = *parsed.files.front();
  addNodes(tree.types);
  addNodes(tree.expressions);
  addNodes(tree.statements);
  addNodes(tree.decls);
  for (const ast::Decl& declaration : tree.decls) add(declaration.span, declaration.doc);
  for (uint32_t i = 0; i < tree.expressionCount(); ++i) EXPECT_EQ(tree.expressions[i].index, i);
  const Compilation checked = compile(files, parsed, {.checkOnly = true, .index = true});
  for (const sema::Reference& use : checked.model->symbols.references())
    add(use.span, std::string(checked.model->symbols[use.symbol].name));
  for (const Diagnostic& diagnostic : checked.diagnostics) add(diagnostic.span, diagnostic.message);
  std::ranges::sort(facts);
  return facts;
}

TEST(Reparse, GivesWhatAFreshParseGives) {
  constexpr std::array kTyped = {"",  "x",  " ",  "\n", ";",       "{",       "}",
                                 "(", "\"", "/*", "//", "/// d\n", "public ", "class Z {}"};
  const std::string original = sample();
  std::mt19937 random(1);
  WorldFiles files;
  files.phases = "MOVE";
  ParsedWorld parsed;
  for (int round = 0; round < 200; ++round) {
    std::string& text = files.sources["a.pbml"];
    if (round % 4 == 0) {
      text = original;
    } else {
      // Half of the edits fall among the short declarations at the top, whose edges are the delicate part.
      const size_t place = random() % (round % 8 < 4 ? text.size() : 1000);
      text.replace(place, random() % 3, kTyped.at(random() % kTyped.size()));
    }
    parsed = parseWorld(files, &parsed);
    ASSERT_EQ(everythingIn(files, parsed), everythingIn(files, parseWorld(files))) << text;
  }
}

}  // namespace
}  // namespace pbml::test
