#include "host/frontends/testing/test_game.hpp"

#include <fmt/core.h>

#include <map>

#include <fmt/format.h>
#include <span>
#include "core/text/nearest_name.hpp"
#include "host/engine/choices/legal_orders.hpp"
#include "host/engine/knowledge/view_world.hpp"
#include "host/engine/names/directory.hpp"
#include "host/engine/report/render.hpp"
#include "host/engine/rules/words.hpp"
#include "vm/value/fault.hpp"
#include "vm/world/text.hpp"

namespace pbml::host {
namespace {

class SessionDriver : public vm::TestDriver {
 public:
  SessionDriver(Session& session, TestResult& result) : session_(session), result_(result) {}

  void orders(vm::Ref player, std::string_view lines) override {
    std::string& text = unsent_[seatOf(player)];
    text.append(lines);
    if (!text.ends_with('\n')) text += '\n';
  }

  void phase(PhaseId phase) override {
    play([&] { session_.runPhase(phase); });
  }

  void turn() override {
    play([&] { session_.runTurn(); });
  }

  void until(std::string_view step) override {
    const Vocabulary& vocabulary = session_.rules().vocabulary();
    const StepRange* steps = vocabulary.findSteps(step);
    if (steps == nullptr) {
      throw vm::Fault(Code::UnknownPhase, fmt::format("there is no step {}{}", echo(step),
                                                      suggestion(nearestName(step, vocabulary.stepNames().words()))));
    }
    play([&] { session_.runUntil(steps->first); });
  }

  vm::Ref join(std::string_view name) override {
    if (const std::string fault = faultOfPlayerName(name, session_.seats()); !fault.empty())
      throw vm::Fault(Code::Assertion, fault);
    if (session_.game().progress().step != kNone)
      throw vm::Fault(Code::Assertion, "nobody can join in the middle of a phase");
    return session_.player(session_.join({std::string(name)}));
  }

  std::vector<std::string> legalOrders(vm::Ref player) override {
    const auto unsent = unsent_.find(seatOf(player));
    OrderBuilder builder;
    session_.openBuilder(builder, seatOf(player),
                         unsent == unsent_.end() ? OrderSheet() : readSheet(unsent->second, session_.seats()));
    std::vector<std::string> texts;
    for (WrittenOrder& order : listLegalOrders(builder).orders) texts.push_back(std::move(order.text));
    return texts;
  }

  std::string report(vm::Ref player) override {
    session_.collectMessages();
    return reportAsText(makeReport(session_, seatOf(player)));
  }

  vm::Value callView(vm::Ref player, std::string_view name, std::span<const vm::Slot> arguments) override {
    const Program& program = session_.rules().program();
    const vm::World& world = session_.game().world();
    const Function& function = program.functions[program.classes[kPlayerClass].findMethod(name)->function];
    ViewWorld view(session_.rules(), session_.game(), player, session_.sightOf(seatOf(player)));
    std::vector<vm::Value> given;
    for (const vm::Slot argument : arguments) {
      const TypeId type = function.locals[given.size() + 1];
      given.push_back(copyAcross({program, type, argument},
                                 [&](vm::Ref object) { return view.world().find(world.numberOf(object)); }));
    }
    const vm::Value result = view.call(name, given);
    NameIndex objects(session_.game(), session_.rules().vocabulary());
    return copyAcross({view.program(), function.result, result.slot()},
                      [&](vm::Ref object) { return objects.objectNumbered(view.world().idOf(object)); });
  }

  std::vector<std::string> refusals(vm::Ref player) override {
    std::vector<std::string> reasons;
    for (const OrderRecord& order : session_.seats()[seatOf(player)].orders) {
      if (order.status == OrderStatus::Refused) reasons.push_back(order.reason);
    }
    return reasons;
  }

  std::vector<std::string> messages(vm::Ref player) override {
    const int64_t playerId = session_.seats()[seatOf(player)].playerId;
    session_.collectMessages();
    std::vector<std::string> texts;
    for (const Message& message : session_.state().messages) {
      if (message.playerId == 0 || message.playerId == playerId) texts.push_back(message.text);
    }
    return texts;
  }

 private:
  SeatId seatOf(vm::Ref player) const {
    if (player == vm::kNull) throw vm::Fault(Code::NullReference, "the player is null");
    return session_.seatOf(player);
  }

  template <typename Run>
  void play(Run run) {
    if (session_.isOver()) return;
    for (const auto& text : unsent_) session_.handIn(text.first, readSheet(text.second, session_.seats()));
    unsent_.clear();
    run();
    result_.orderErrors.insert(result_.orderErrors.end(), session_.orderErrors().begin(), session_.orderErrors().end());
  }

  Session& session_;
  TestResult& result_;
  std::map<SeatId, std::string> unsent_;
};

std::vector<Entrant> entrantsOf(const Test& test, const vm::Image& image) {
  constexpr int64_t kMostPlayers = 1'000;
  const int64_t count = test.players == kNone ? 2 : image.constant(test.players);
  if (count < 0 || count > kMostPlayers) {
    throw vm::Fault(Code::Limit, fmt::format("a test has from 0 to {} players, not {}", kMostPlayers, count),
                    image.program().functions[test.function].span);
  }
  std::vector<Entrant> entrants;
  for (size_t seat = 0; std::cmp_less(seat, count); ++seat) entrants.push_back({nameInTests(seat)});
  return entrants;
}

/// A refused order is the usual reason why an assertion after it fails.
void noteRefusals(const Session& session, Diagnostic& failure) {
  constexpr size_t kMostNoted = 10;
  size_t noted = 0;
  for (const Seat& seat : session.seats()) {
    for (const OrderRecord& order : seat.orders) {
      if (order.status != OrderStatus::Refused || ++noted > kMostNoted) continue;
      failure.notes.push_back(
          {{}, fmt::format("{}'s order `{}` was refused: {}", seat.name, order.text, order.reason)});
    }
  }
}

}  // namespace

std::string nameInTests(SeatId seat) {
  constexpr std::array kNames = {"alice", "bob", "carol", "dave", "erin", "frank", "grace"};
  return seat < kNames.size() ? kNames.at(seat) : fmt::format("player{}", seat + 1);
}

vm::OptionValues optionsOf(const Test& test, const vm::Image& image) {
  const Program& program = image.program();
  vm::OptionValues values;
  for (const auto& [option, value] : test.options)
    values[program.options[option].name] =
        vm::valueText(program, image.layout(), program.constants[value].type, image.constant(value));
  return values;
}

TestResult runTest(Session& session, const Test& test) {
  TestResult result;
  try {
    session.neverWait();
    session.setUp(entrantsOf(test, session.rules().image()));
    SessionDriver driver(session, result);
    session.game().runTest(test, driver);
  } catch (const vm::Fault& fault) {
    result.failure = fault.diagnostic();
    noteRefusals(session, *result.failure);
  }
  return result;
}

}  // namespace pbml::host
