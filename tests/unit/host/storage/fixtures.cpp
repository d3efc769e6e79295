#include "tests/unit/host/storage/fixtures.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdlib>

#include <fmt/format.h>
#include "compiler/driver/compile.hpp"
#include "compiler/input/load_world.hpp"
#include "core/diagnostics/render.hpp"
#include "core/io/file.hpp"
#include "host/engine/session/seed.hpp"
#include "host/engine/snapshot/dump.hpp"

namespace pbml::storage {
namespace {

std::vector<host::Entrant> aliceAndBob() { return {{"alice"}, {"bob"}}; }

Rulebook compileRulebook(WorldFiles files) {
  const Compilation compilation = compile(files);
  if (!compilation.program) {
    std::string errors;
    for (const Diagnostic& error : compilation.diagnostics) errors += renderText(error, compilation.sources);
    throw std::runtime_error(errors);
  }
  return {std::move(files), std::make_shared<const host::Rules>(compilation.program)};
}

}  // namespace

Rulebook rulebookOf(std::string_view source, std::string_view phases) {
  WorldFiles files;
  files.phases = phases;
  files.sources["main.pbml"] = source;
  return compileRulebook(std::move(files));
}

const Rulebook& groveRules() {
  static const Rulebook kRules = compileRulebook(loadWorld(PBML_SOURCE_DIR "/tests/stored/world"));
  return kRules;
}

const Rulebook& bankRules() {
  static const Rulebook kRules =
      rulebookOf("class Player { int gold; command pay(int amount) handles MAIN { inc gold by amount; } }");
  return kRules;
}

std::string groveOrders(std::mt19937& random) {
  constexpr std::array kLines = {"pay 3",      "plant Élm", R"(plant a\b"c)", "cast bolt",
                                 "cast wall",  "pass",      "repeat pay 1",   "cancel all",
                                 "stops none", "stops all", "pass until END", "nonsense"};
  std::string sheet;
  for (auto count = random() % 4; count > 0; --count) sheet += fmt::format("{}\n", kLines[random() % kLines.size()]);
  return sheet + "pass\n";
}

std::unique_ptr<Position> busyGrove() {
  std::unique_ptr<Position> position = startedPosition(groveRules());
  host::Session& session = position->session();
  std::mt19937 random(1);
  while (session.game().progress().turn < 8 || session.game().checkpoint().votes.empty()) {
    const host::SeatId seat = awaitedOr(session, random() % 2);
    session.handIn(seat, host::readSheet(groveOrders(random), session.seats()));
    session.runTurn();
  }
  return position;
}

std::unique_ptr<Position> emptyPosition(const Rulebook& rulebook) {
  return std::make_unique<Position>(rulebook.rules, PlaySettings(), host::seedFromText("0"));
}

std::unique_ptr<Position> startedPosition(const Rulebook& rulebook) {
  std::unique_ptr<Position> position = emptyPosition(rulebook);
  position->session().setUp(aliceAndBob());
  return position;
}

std::string dumpOf(host::Session& session) {
  std::string text;
  snapshot::dump(session, [&](std::string_view piece) { text += piece; });
  return text;
}

void GameFolderTest::SetUp() {
  std::string pattern = (std::filesystem::temp_directory_path() / "pbml-game-XXXXXX").string();
  ASSERT_NE(::mkdtemp(pattern.data()), nullptr);
  folder = pattern;
}

void GameFolderTest::TearDown() { std::filesystem::remove_all(folder); }

void GameFolderTest::create(const Rulebook& rulebook) const {
  std::filesystem::remove_all(folder);
  StoredGame::create(folder, rulebook, aliceAndBob(), host::seedFromText("0"));
}

void GameFolderTest::deliver(const std::string& file, std::string_view orders) const {
  writeFile(folder / "orders" / file, orders, {.durable = false});
}

int64_t GameFolderTest::goldOf(int64_t player) const {
  int64_t gold = 0;
  StoredGame(folder).inspect([&](host::Session& session) {
    const vm::World& world = session.game().world();
    gold = world.stored(world.find(player), world.program().classes[kPlayerClass].findField("gold"));
  });
  return gold;
}

}  // namespace pbml::storage
