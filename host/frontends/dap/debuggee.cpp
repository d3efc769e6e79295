#include "host/frontends/dap/debuggee.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/driver/compile.hpp"
#include "compiler/input/load_world.hpp"
#include "core/diagnostics/render.hpp"
#include "host/engine/bots/bots.hpp"
#include "host/engine/rules/words.hpp"
#include "host/engine/session/seed.hpp"
#include "host/engine/snapshot/snapshot.hpp"
#include "host/frontends/testing/test_game.hpp"
#include "host/storage/stored_game.hpp"

namespace pbml::dap {

class Debuggee::Bots : public host::Strategist {
 public:
  Bots(Debuggee& debuggee, const host::Rules& rules)
      : choices_(debuggee.choices_), bots_(rules, debuggee.strategies_, debuggee.options_.jobs) {}

  std::optional<std::vector<std::string>> choose(vm::Game& game, const host::Seat& seat,
                                                 host::Occasion occasion) override {
    if (next_ == choices_.size()) choices_.push_back(bots_.choose(game, seat, occasion));
    return choices_[next_++];
  }

 private:
  std::vector<std::optional<std::vector<std::string>>>& choices_;
  host::Bots bots_;
  size_t next_ = 0;
};

Debuggee::Debuggee(Launch launch, host::RulesOptions rules, const vm::GameOptions& options)
    : launch_(std::move(launch)),
      rulesOptions_(std::move(rules)),
      options_(options),
      isStoredGame_(storage::GameFolder(launch_.program).holdsGame()) {
  rulesOptions_.optimize = false;
  rulesOptions_.observable = rulesOptions_.steppable = true;
  if (isStoredGame_) {
    openGame();
    return;
  }
  files_ = loadWorld(launch_.program);
  rulesOptions_.values = launch_.options;
  options_.seed = host::seedFromText(launch_.seed.value_or("0"));
  rules_ = rulesWith({});
  if (launch_.test) chooseTest(*launch_.test);
  std::string fault = host::faultOfEntrants(launch_.entrants);
  if (fault.empty()) fault = host::grantWishes(launch_.strategies, host::botsAmong(launch_.entrants), strategies_);
  if (!fault.empty()) throw Refusal(fault);
}

void Debuggee::openGame() {
  if (!launch_.entrants.empty() || !launch_.options.empty() || launch_.seed || launch_.test || launch_.readOrders)
    throw Refusal(launch_.program.string() + " is a game, which has its own players, seed, options and orders");
  storage::StoredGame game(launch_.program, {.strategies = launch_.strategies});
  const storage::Entry head = game.entry();
  if (head.over) throw Refusal("the game is over, so it has no next turn to debug");
  files_ = game.database().rules(head.rules);
  rulesOptions_.values = files_.options;
  options_.seed = game.database().seed();
  rules_ = rulesWith({});
  strategies_ = game.history().strategies();
  snapshot_ = game.database().checkedSnapshot(head);
  const std::vector<host::Seat> seats = storage::namesOfSeats(game.database().seats(head.id));
  for (const storage::StoredOrders& sheet : game.comingOrders()) {
    if (const std::optional<host::SeatId> seat = host::findSeat(seats, sheet.player))
      sheets_[*seat] = host::readSheet(sheet.bytes, seats);
  }
  turnsBegun_ = 1;
}

void Debuggee::chooseTest(const std::string& name) {
  const std::vector<Test>& tests = rules_->program().tests;
  const auto found = std::ranges::find(tests, name, &Test::name);
  if (found == tests.end()) throw Refusal(fmt::format("there is no test called {}", host::echo(name)));
  test_ = static_cast<size_t>(found - tests.begin());
  for (auto& [option, value] : host::optionsOf(*found, rules_->image()))
    rulesOptions_.values[option] = std::move(value);
  if (!found->options.empty()) rules_ = rulesWith({});
}

std::shared_ptr<const host::Rules> Debuggee::rulesWith(const Debugging& debugging) {
  const Compilation compilation = compile(files_, {.debugging = &debugging});
  for (const Diagnostic& diagnostic : compilation.diagnostics) {
    if (severity(diagnostic.code) == Severity::Error)
      throw Refusal(debugging.probes.empty() ? renderText(diagnostic, compilation.sources) : diagnostic.message);
  }
  try {
    return std::make_shared<const host::Rules>(compilation.program, rulesOptions_);
  } catch (const vm::BadOption& bad) {
    throw Refusal(bad.what());
  } catch (const vm::Fault& fault) {
    throw Refusal(renderText(fault.diagnostic(), compilation.sources));
  }
}

std::unique_ptr<host::Session> Debuggee::stage(const host::Rules& rules, vm::Observer& observer,
                                               vm::Console& console) const {
  vm::GameOptions options = options_;
  options.observer = &observer;
  options.console = &console;
  return std::make_unique<host::Session>(rules, options);
}

std::optional<Diagnostic> Debuggee::play(host::Session& session) {
  if (test_) return host::runTest(session, session.rules().program().tests[*test_]).failure;
  try {
    if (snapshot_.empty()) {
      session.setUp(launch_.entrants);
      return std::nullopt;
    }
    snapshot::restore(session, snapshot_);
    for (const auto& [seat, sheet] : sheets_) session.handIn(seat, sheet);
    Bots bots(*this, session.rules());
    session.runTurn(&bots);
    return std::nullopt;
  } catch (const vm::Fault& fault) {
    return fault.diagnostic();
  }
}

bool Debuggee::advance(const host::Session& session) {
  if (test_ || session.isOver() || session.isWaiting() || turnsBegun_++ >= launch_.turns) return false;
  snapshot_ = snapshot::save(session);
  sheets_ = launch_.readOrders ? launch_.readOrders(session) : Sheets();
  choices_.clear();
  return true;
}

}  // namespace pbml::dap
