#include "host/frontends/testing/test_game.hpp"

#include <fmt/core.h>

#include <map>

#include "vm/value/fault.hpp"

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

TestResult runTest(Session& session, const Test& test) {
  TestResult result;
  try {
    session.neverWait();
    session.setUp(std::vector<Entrant>{{"alice"}, {"bob"}});
    SessionDriver driver(session, result);
    session.game().runTest(test, driver);
  } catch (const vm::Fault& fault) {
    result.failure = fault.diagnostic();
    noteRefusals(session, *result.failure);
  }
  return result;
}

}  // namespace pbml::host
