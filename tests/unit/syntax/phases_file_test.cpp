#include "compiler/syntax/phases_file.hpp"

#include <gmock/gmock.h>

#include <string>
#include <vector>

namespace pbml {
namespace {

/// The steps, then each error as `line: message`.
std::vector<std::string> readPhases(const std::string& text) {
  const SourceFile source("0.phases", text);
  const PhasesFile phases = parsePhasesFile(0, source);
  std::vector<std::string> list;
  for (const PhasesLine& line : phases.lines) list.push_back(line.name() + (line.priority ? "!" : ""));
  for (const Diagnostic& error : phases.diagnostics) {
    EXPECT_EQ(error.code, Code::BadPhasesFile);
    list.push_back(std::to_string(source.position(error.span.begin).line) + ": " + error.message);
  }
  return list;
}

TEST(PhasesFile, SkipsBlanksAndComments) {
  EXPECT_THAT(readPhases("# it's \"{\r\n\r\n  MAIN // one\r\nFIGHT.hit\tpriority # two\rFIGHT.new\nÉTÉ"),
              testing::ElementsAre("MAIN", "FIGHT.hit!", "FIGHT.new", "ÉTÉ"));
}

TEST(PhasesFile, RefusesRepeatsAndScatteredPhases) {
  EXPECT_THAT(readPhases("A\nB\nA\n"), testing::ElementsAre("A", "B", "3: `A` is listed twice"));
  EXPECT_THAT(readPhases("A.x\nB\nA.y\nA.z\n"),
              testing::ElementsAre("A.x", "A.y", "A.z", "B", "3: the steps of `A` do not stand together"));
}

TEST(PhasesFile, RefusesEachMalformedLineAlone) {
  using testing::StartsWith;
  EXPECT_THAT(
      readPhases("A B\n1ST\nC.\nD.x.y\npriority\nE\n"),
      testing::ElementsAre("A", "D.x", "E", StartsWith("1: a line holds only one"), StartsWith("2: a step's name"),
                           StartsWith("3: the name of a sub-phase"), StartsWith("4: a sub-phase has no parts"),
                           StartsWith("5: `priority` marks a step")));
}

TEST(PhasesFile, NeedsAStep) {
  EXPECT_THAT(readPhases("# nothing\n"), testing::ElementsAre("1: the phases file lists no step"));
}

}  // namespace
}  // namespace pbml
