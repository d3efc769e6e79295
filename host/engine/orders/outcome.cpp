#include "host/engine/orders/outcome.hpp"

#include <fmt/core.h>

#include <fmt/format.h>
#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

namespace pbml::host {
namespace {

/// The object that was named in an order which `taker` took: itself, or that whose nameless device it is.
vm::Ref namedFor(const vm::World& world, vm::Ref taker) {
  while (world.isLive(taker) && world.declarationOf(taker).findField("name") == kNone &&
         world.parentOf(taker) != vm::kNull) {
    taker = world.parentOf(taker);
  }
  return taker;
}

/// An order under its player's id and its line.
using Addressed = std::pair<std::pair<int64_t, int64_t>, OrderRecord*>;

/// Several orders can have one number. A reply that is made after they have run then goes to one that was not refused,
/// and such orders take replies in turn.
OrderRecord* addresseeAmong(std::span<const Addressed> records) {
  const auto rank = [](const Addressed& addressed) {
    const OrderRecord& record = *addressed.second;
    return std::tuple(!record.isCommand(), record.status != OrderStatus::Accepted, record.replies.size());
  };
  return std::ranges::min_element(records, {}, rank)->second;
}

void deliverReplies(vm::Game& game, SessionState& state) {
  std::vector<Addressed> byLine;
  for (Seat& seat : state.seats) {
    for (OrderRecord& record : seat.orders) byLine.push_back({{seat.playerId, record.lineForRules()}, &record});
  }
  if (!std::ranges::is_sorted(byLine)) std::ranges::sort(byLine);
  for (vm::Outbox::Reply& reply : game.outbox().replies) {
    if (reply.player == vm::kNull) continue;
    const int64_t playerId = game.world().idOf(reply.player);
    const std::pair address(playerId, reply.line);
    const std::span records(std::ranges::lower_bound(byLine, address, {}, &Addressed::first),
                            std::ranges::upper_bound(byLine, address, {}, &Addressed::first));
    if (records.empty()) {
      state.messages.push_back({playerId, "", std::move(reply.text)});
    } else {
      addresseeAmong(records)->replies.push_back(std::move(reply.text));
    }
  }
}

}  // namespace

std::string reasonFor(const vm::Order& order, const Program& program) {
  if (order.readings.empty()) return "its step was skipped or already over";
  const Command& command = *order.readings.front().command;
  switch (order.verdict) {
    case vm::Verdict::Accepted: return {};
    case vm::Verdict::Waiting:
      return fmt::format("its step, {}, was skipped or already over",
                         command.step == kNone ? "priority" : program.steps[command.step].name);
    case vm::Verdict::Refused: return order.reason.empty() ? "the rules do not allow it now" : order.reason;
    case vm::Verdict::Failed: return std::string(kFailedInRules);
    case vm::Verdict::WrongState: return fmt::format("it is not in a state in which it can `{}`", command.name);
    // To tell these two apart would say what has become of an object that is out of sight.
    case vm::Verdict::SubjectGone:
    case vm::Verdict::NotOwned: break;
  }
  return "it is not yours to order, or it is gone";
}

void recordVerdict(const vm::World& world, vm::Order& order, const Seat& seat, OrderRecord& record,
                   std::vector<OrderError>& errors) {
  if (order.error) errors.push_back({seat.name, record.line, *std::exchange(order.error, std::nullopt)});
  if (order.verdict == vm::Verdict::Accepted) {
    record.status = OrderStatus::Accepted;
    record.reason.clear();
    if (record.openToNamesakes) record.subject = world.numberOf(namedFor(world, order.subject));
  } else if (order.verdict == vm::Verdict::Waiting && !record.reason.empty()) {
    // It was refused in an earlier step, before the turn waited, or one of its names was never known.
    record.status = OrderStatus::Refused;
  } else {
    refuse(record, reasonFor(order, world.program()));
  }
}

void collectMail(vm::Game& game, SessionState& state) {
  vm::Outbox& outbox = game.outbox();
  for (vm::Outbox::Message& message : outbox.messages) {
    const int64_t playerId = message.player == vm::kNull ? 0 : game.world().idOf(message.player);
    state.messages.push_back({playerId, std::move(message.heading), std::move(message.text)});
  }
  if (!outbox.replies.empty()) deliverReplies(game, state);
  outbox.messages.clear();
  outbox.replies.clear();
}

}  // namespace pbml::host
