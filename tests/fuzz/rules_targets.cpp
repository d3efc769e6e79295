// The files of a world.

#include <algorithm>
#include <cmath>
#include "compiler/driver/compile.hpp"
#include "compiler/ide/format/format.hpp"
#include "compiler/input/picture.hpp"
#include "core/diagnostics/render.hpp"
#include "core/text/utf8.hpp"
#include "tests/fuzz/games.hpp"
#include "tests/fuzz/targets.hpp"
#include "vm/value/fault.hpp"

namespace pbml::fuzz {
namespace {

constexpr std::string_view kReaderOfTable = R"(
  enum Kind { Land, Sea }
  struct Row { string name; int size = 1; float share; boolean port; Kind kind; int[] links; Kind[] kinds; }
  const Row[] ROWS = table("rows.csv");
  class World { Row[] rows = ROWS; })";

constexpr std::string_view kHandlerOfPhases = R"(
  class World { int n; a() handles MOVE { inc n by 1; } b() handles MAIN.act { vote done; } })";

void compileAndPlay(WorldFiles& files, std::string_view input) {
  const Compilation compilation = compile(files);
  std::string messages = renderJson(compilation.diagnostics, compilation.sources);
  for (const Diagnostic& found : compilation.diagnostics) messages += renderText(found, compilation.sources);
  expect(isValidUtf8(messages), "diagnostics are UTF-8");
  expect(compilation.hasErrors() == (compilation.program == nullptr), "there is either a program or an error");
  if (!compilation.program) return;
  try {
    const host::Rules rules(compilation.program, {.limits = kLowLimits});
    const std::unique_ptr<host::Session> game = startedGame(rules);
    if (deservesSlowChecks(input)) return playOn(*game);
    if (!game->isOver()) game->runTurn();
  } catch (const vm::Fault& fault) {
    expect(isValidUtf8(renderText(fault.diagnostic(), compilation.program->sources)), "run-time errors are UTF-8");
  } catch (const vm::BadOption& bad) {
    expect(isValidUtf8(bad.what()), "what is wrong with an option's default is UTF-8");
  }
}

/// A language test names its own, and may serve as an input.
std::string phasesFor(std::string_view source) {
  constexpr std::string_view kLead = "// phases: ";
  const size_t lead = source.find(kLead);
  if (lead == std::string_view::npos) return "MAIN\nEND\n";
  source.remove_prefix(lead + kLead.size());
  std::string phases(source.substr(0, source.find('\n')));
  std::ranges::replace(phases, ',', '\n');
  return phases;
}

std::optional<std::string> formatted(std::string_view bytes) { return ide::format(*parseBytes(0, "main.pbml", bytes)); }

}  // namespace

void fuzzSource(std::string_view bytes) {
  WorldFiles files;
  files.phases = phasesFor(bytes);
  files.sources["main.pbml"] = bytes;
  compileAndPlay(files, bytes);
  if (!deservesSlowChecks(bytes)) return;
  if (const std::optional<std::string> once = formatted(bytes))
    expect(formatted(*once) == once, "formatting a second time changes nothing");
}

void fuzzPhases(std::string_view bytes) {
  WorldFiles files;
  files.phases = bytes;
  files.sources["main.pbml"] = kHandlerOfPhases;
  compileAndPlay(files, bytes);
}

void fuzzPicture(std::string_view bytes) {
  const PictureCheck check = checkPicture(bytes);
  expect(isValidUtf8(check.fault), "the reason is UTF-8");
  expect(!check.fault.empty() || (check.frame[2] > 0 && check.frame[3] > 0 &&
                                  std::isfinite(check.frame[0] + check.frame[1] + check.frame[2] + check.frame[3])),
         "a picture that is taken has a size");
}

void fuzzTable(std::string_view bytes) {
  WorldFiles files;
  files.phases = "MAIN\n";
  files.sources["main.pbml"] = kReaderOfTable;
  files.tables["rows.csv"] = bytes;
  compileAndPlay(files, bytes);
}

}  // namespace pbml::fuzz
