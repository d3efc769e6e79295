#include "tests/fuzz/games.hpp"

#include <vector>

#include "compiler/driver/compile.hpp"
#include "core/text/utf8.hpp"
#include "host/engine/report/render.hpp"
#include "host/engine/snapshot/dump.hpp"
#include "host/engine/snapshot/snapshot.hpp"
#include "tests/fuzz/targets.hpp"

namespace pbml::fuzz {

WorldFiles sampleFiles() {
  const auto read = [](const char* name) {
    return readFile(std::filesystem::path(PBML_FUZZ_WORLD) / name, kMaxSourceBytes);
  };
  WorldFiles files;
  files.phases = read("0.phases");
  files.sources["fleet.pbml"] = read("fleet.pbml");
  return files;
}

const host::Rules& sampleRules() {
  static const host::Rules rules([] {
    WorldFiles files = sampleFiles();
    std::shared_ptr<const Program> program = compile(files).program;
    expect(program != nullptr, "the sample world compiles");
    return program;
  }());
  return rules;
}

std::unique_ptr<host::Session> emptyGame(const host::Rules& rules) {
  return std::make_unique<host::Session>(rules, vm::GameOptions{.limits = kLowLimits});
}

std::unique_ptr<host::Session> startedGame(const host::Rules& rules) {
  std::unique_ptr<host::Session> game = emptyGame(rules);
  game->setUp(std::vector<host::Entrant>{{"ann"}, {"bob"}});
  return game;
}

std::string dumpOf(const host::Session& game) {
  std::string text;
  snapshot::dump(game, [&](std::string_view piece) { text += piece; });
  return text;
}

void playOn(host::Session& game) {
  if (!game.isOver()) game.runTurn();
  for (host::SeatId seat = 0; seat < game.seats().size(); ++seat) {
    const host::Report report = host::makeReport(game, seat);
    expect(isValidUtf8(host::reportAsText(report) + host::reportAsJson(report)), "reports are UTF-8");
  }
  const std::unique_ptr<host::Session> copy = emptyGame(game.rules());
  snapshot::restore(*copy, snapshot::save(game));
  expect(dumpOf(*copy) == dumpOf(game), "a restored game is the one that was saved");
}

}  // namespace pbml::fuzz
