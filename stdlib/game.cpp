#include <fmt/format.h>

#include "core/text/nearest_name.hpp"
#include "core/text/terminal_text.hpp"
#include "stdlib/functions.hpp"
#include "vm/interp/visibility.hpp"

namespace pbml::stdlib {
namespace {

using Kind = vm::Request::Kind;

const vm::Progress& progressOf(const NativeCall& call) { return call.machine.state.progress; }

Ref objectArgument(Ref object, std::string_view function) {
  if (object == vm::kNull)
    throw Fault(Code::NullReference, fmt::format("`{}` needs an object, but is given null", function));
  return object;
}

Slot request(const NativeCall& call, vm::Request asked) {
  vm::Journal& journal = *call.machine.journal;
  journal.hold(asked.text);
  journal.hold(asked.heading);
  journal.requests.push(asked);
  return 0;
}

}  // namespace

Ref playerArgument(const NativeCall& call, std::string_view function) {
  if (call[0] == vm::kNull)
    throw Fault(Code::NullReference, fmt::format("`{}` needs a player, but is given null", function));
  return call[0];
}

PhaseId phaseArgument(const NativeCall& call) {
  const PhaseId phase = call.program().findPhase(asText(call[0]));
  if (phase != kNone) return phase;
  NearestName nearest(asText(call[0]));
  for (const Phase& known : call.program().phases) nearest.consider(known.name);
  throw Fault(Code::UnknownPhase, fmt::format("there is no phase `{}`{}", abbreviate(asText(call[0]), kQuotedLength),
                                              nearest.suggestion()));
}

Slot gameTurn(const NativeCall& call) { return progressOf(call).turn; }
Slot gameRound(const NativeCall& call) { return progressOf(call).round; }
Slot gamePlayers(const NativeCall& call) { return call.machine.state.players.slot(); }
Slot gameActivePlayer(const NativeCall& call) { return progressOf(call).activePlayer; }
Slot gamePriorityPlayer(const NativeCall& call) { return progressOf(call).priorityHolder; }
Slot gameOrderLine(const NativeCall& call) { return call.machine.orderLine; }

Slot gameQuestion(const NativeCall& call) {
  const vm::Question* question = call.machine.state.openQuestion(playerArgument(call, "Game::question"));
  if (const auto& viewpoint = call.machine.state.viewpoint)
    return vm::makeString(call[0] == viewpoint->viewer ? viewpoint->question : "");
  // An answer's trial must not find what its real run would not.
  return vm::makeString(question == nullptr || call.machine.order != nullptr ? "" : question->command->name);
}

Slot gameMissedTurns(const NativeCall& call) {
  const auto missed = progressOf(call).missedTurns.find(playerArgument(call, "Game::missedTurns"));
  return missed == progressOf(call).missedTurns.end() ? 0 : missed->second;
}

Slot gamePhase(const NativeCall& call) {
  const StepId step = progressOf(call).step;
  return step == kNone ? 0 : call.machine.linked.stepNames[step].second;
}

Slot gameStep(const NativeCall& call) {
  const StepId step = progressOf(call).step;
  return step == kNone ? 0 : call.machine.linked.stepNames[step].first;
}

Slot playerSees(const NativeCall& call) {
  return static_cast<Slot>(vm::sees(call.machine, playerArgument(call, "sees"), call[1]));
}

Slot gameTell(const NativeCall& call) {
  return request(call, {Kind::Tell, playerArgument(call, "Game::tell"), 0, call[1]});
}
Slot gameTellUnder(const NativeCall& call) {
  return request(call, {Kind::Tell, playerArgument(call, "Game::tell"), 0, call[1], call[2]});
}
Slot gameTellAll(const NativeCall& call) { return request(call, {Kind::Tell, vm::kNull, 0, call[0]}); }
Slot gameTellAllUnder(const NativeCall& call) { return request(call, {Kind::Tell, vm::kNull, 0, call[0], call[1]}); }
Slot gameAsk(const NativeCall& call) { return request(call, {Kind::Ask, playerArgument(call, "Game::ask")}); }
Slot gameShow(const NativeCall& call) {
  return request(call, {Kind::Show, playerArgument(call, "Game::show"), objectArgument(call[1], "Game::show")});
}

Slot gameRenumber(const NativeCall& call) {
  return request(call, {Kind::Renumber, vm::kNull, objectArgument(call[0], "Game::renumber")});
}

Slot gameAlias(const NativeCall& call) {
  return request(call,
                 {Kind::Alias, playerArgument(call, "Game::alias"), objectArgument(call[2], "Game::alias"), call[1]});
}

Slot gameSkipPhase(const NativeCall& call) { return request(call, {Kind::SkipPhase, vm::kNull, phaseArgument(call)}); }
Slot gameRemovePlayer(const NativeCall& call) {
  return request(call, {Kind::RemovePlayer, playerArgument(call, "Game::removePlayer")});
}
Slot gameRecord(const NativeCall& call) { return request(call, {Kind::Record, vm::kNull, call[1], call[0]}); }

Slot gameReply(const NativeCall& call) {
  return request(call, {.kind = Kind::Reply,
                        .player = playerArgument(call, "Game::reply"),
                        .number = call[1],
                        .text = call[2],
                        .order = call.machine.order});
}

Slot gameSetActivePlayer(const NativeCall& call) {
  return request(call, {.kind = Kind::SetActivePlayer,
                        .player = playerArgument(call, "Game::setActivePlayer"),
                        .span = call.machine.spanOf(call.op),
                        .actor = call.machine.actor});
}

Slot gameEnd(const NativeCall& call) {
  for (const Ref winner : itemsOf(call[0])) request(call, {Kind::End, winner});
  return request(call, {Kind::End});
}

}  // namespace pbml::stdlib
