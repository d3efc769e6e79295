// Plays each game that it reads, one line of JSON each, in four ways that must agree. It answers each with a line: a
// list of the four accounts if they differ, and else an empty one. See "Generated programs" in tests/README.md.

#include <array>
#include <iostream>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>

#include "compiler/driver/compile.hpp"
#include "compiler/input/load_world.hpp"
#include "core/diagnostics/render.hpp"
#include "core/json/writer.hpp"
#include "host/engine/bots/bots.hpp"
#include "host/engine/report/render.hpp"
#include "host/engine/session/seed.hpp"
#include "host/engine/snapshot/dump.hpp"
#include "host/engine/snapshot/snapshot.hpp"
#include "vm/large_stack_thread.hpp"
#include "vm/value/fault.hpp"

namespace pbml::lockstep {
namespace {

/// What is done to the game before each run.
enum class Handling : uint8_t { Kept, Forked, Saved };

/// Writes down all that a game prints, dumps and reports.
class Account : public vm::Console {
 public:
  Account(const host::Rules& rules, const nlohmann::json& game, Handling handling) : rules_(rules) {
    try {
      play(game, handling);
    } catch (const vm::Fault& fault) {
      text_ += renderText(fault.diagnostic(), rules.program().sources);
    }
  }

  const std::string& text() const { return text_; }

 private:
  void print(std::string_view text) override { text_ += text; }

  void play(const nlohmann::json& game, Handling handling) {
    const vm::GameOptions options{.seed = host::seedFromText("7"), .limits = {}, .console = this};
    std::vector<host::Entrant> entrants = {{game.at("human").get<std::string>()}};
    host::Strategies strategies;
    for (const auto& bot : game.at("strategies").items()) {
      entrants.push_back({bot.key(), true});
      strategies[bot.key()] = host::Strategy::parse(bot.value().get<std::string>()).value();
    }
    auto session = std::make_unique<host::Session>(rules_, options);
    session->setUp(entrants);
    for (const nlohmann::json& orders : game.at("orders")) {
      if (session->isOver()) return;
      if (handling == Handling::Forked) session = session->fork(options);
      if (handling == Handling::Saved) {
        const std::string bytes = snapshot::save(*session);
        session = std::make_unique<host::Session>(rules_, options);
        snapshot::restore(*session, bytes);
      }
      host::Bots bots(rules_, strategies, 1);
      session->handIn(0, host::readSheet(orders.get<std::string>(), session->seats()));
      session->runTurn(&bots);
      snapshot::dump(*session, [this](std::string_view piece) { text_ += piece; });
      for (host::SeatId seat = 0; seat < entrants.size(); ++seat)
        text_ += host::reportAsJson(host::makeReport(*session, seat));
    }
  }

  const host::Rules& rules_;
  std::string text_;
};

void answer(const nlohmann::json& game, JsonWriter& json) {
  WorldFiles files = loadWorld(game.at("world").get<std::string>());
  const Compilation compilation = compile(files);
  if (!compilation.program) throw std::runtime_error("the world does not compile");
  const auto values = game.at("options").get<vm::OptionValues>();
  const host::Rules interpreted(compilation.program, {.values = values, .compiling = vm::Compiling::Nothing});
  const host::Rules native(compilation.program, {.values = values, .compiling = vm::Compiling::Everything});
  const std::array accounts = {
      Account(interpreted, game, Handling::Kept).text(), Account(native, game, Handling::Kept).text(),
      Account(interpreted, game, Handling::Forked).text(), Account(native, game, Handling::Saved).text()};
  const bool agree = std::ranges::count(accounts, accounts.front()) == std::ssize(accounts);
  json.value(std::span(accounts).first(agree ? 0 : accounts.size()));
}

}  // namespace
}  // namespace pbml::lockstep

int main() {
  const pbml::vm::LargeStackThread thread([] {
    for (std::string line; std::getline(std::cin, line);) {
      std::string text;
      pbml::JsonWriter json(text);
      pbml::lockstep::answer(nlohmann::json::parse(line), json);
      std::cout << text << '\n' << std::flush;
    }
  });
}
