#include "host/engine/session/session.hpp"

#include <fmt/core.h>

#include <utility>

#include <fmt/format.h>
#include "core/text/terminal_text.hpp"
#include "core/text/unicode.hpp"
#include "core/text/utf8.hpp"
#include "host/engine/choices/order_builder.hpp"
#include "host/engine/knowledge/memories.hpp"
#include "host/engine/orders/dispatcher.hpp"
#include "host/engine/orders/outcome.hpp"
#include "host/engine/rules/words.hpp"
#include "host/engine/state/stage_clock.hpp"
#include "vm/value/string.hpp"

namespace pbml::host {

std::string faultOfPlayerName(std::string_view name, std::span<const Seat> seated) {
  constexpr size_t kLongestName = 50;
  constexpr std::string_view kForbidden = "/\\:#,\"<>|*?";
  if (name.empty()) return "a player's name may not be empty";
  const std::string subject = fmt::format("the name `{}`", escapeForTerminal(abbreviate(name, kLongestName)));
  if (!isValidUtf8(name)) return subject + " is not UTF-8";
  if (countCodePoints(name) > kLongestName)
    return fmt::format("{} is longer than {} characters", subject, kLongestName);
  if (const size_t place = name.find_first_of(kForbidden); place != std::string_view::npos) {
    return fmt::format("{} may not hold `{}`", subject, name[place]);
  }
  if (name.starts_with('.') || name.starts_with('-'))
    return fmt::format("{} may not begin with `{}`", subject, name[0]);
  if (cleanLine(name) != normalize(name))
    return subject + " may hold only visible characters and single spaces between them";
  if (const std::optional<SeatId> seat = findSeat(seated, name)) {
    return fmt::format("there is already a player called {}", seated[*seat].name);
  }
  return {};
}

std::string faultOfEntrants(std::span<const Entrant> entrants) {
  std::vector<Seat> seated;
  for (const Entrant& entrant : entrants) {
    if (std::string fault = faultOfPlayerName(entrant.name, seated); !fault.empty()) return fault;
    seated.push_back({entrant.name});
  }
  return {};
}

std::vector<std::string> botsAmong(std::span<const Entrant> entrants) {
  std::vector<std::string> bots;
  for (const Entrant& entrant : entrants) {
    if (entrant.bot) bots.push_back(entrant.name);
  }
  return bots;
}

Session::Session(const Rules& rules, const vm::GameOptions& options)
    : rules_(rules),
      game_(rules.image(), options),
      memories_(std::make_unique<Memories>(game_, state_,
                                           rules.hasBot() && rules.vocabulary().hook(Hook::BotOrders)->isView)),
      dispatcher_(std::make_unique<OrderDispatcher>(game_, rules, state_, *memories_)) {}

Session::~Session() = default;

std::unique_ptr<Session> Session::fork(const vm::GameOptions& options) const {
  auto copy = std::make_unique<Session>(rules_, options);
  copy->game_.copyFrom(game_);
  copy->restore(state_);
  return copy;
}

void Session::restartFrom(const Session& empty, const vm::Seed& seed) {
  PBML_ASSERT(empty.seats().empty(), "A session restarts from one that has not been set up.");
  dispatcher_ = std::make_unique<OrderDispatcher>(game_, rules_, state_, *memories_);
  state_ = {};
  game_.copyFrom(empty.game_);
  game_.reseed(seed);
}

void Session::setUp(std::span<const Entrant> entrants) {
  const StageClock::During stage(Stage::Rules);
  std::vector<std::string> names;
  names.reserve(entrants.size());
  state_.seats.reserve(entrants.size());
  for (const Entrant& entrant : entrants) {
    names.push_back(entrant.name);
    state_.seats.push_back({entrant.name, entrant.bot, static_cast<int64_t>(names.size())});
  }
  game_.setUp(names);
  memories_->noteSight();
  dispatcher_->seatPlayers();
  collectMessages();
}

void Session::restore(SessionState state) {
  state_ = std::move(state);
  dispatcher_->seatPlayers();
  collectMessages();
}

void Session::reconcile(std::span<const std::pair<vm::Ref, FieldId>> missingDevices) {
  memories_->fitToRules();
  game_.reconcile(missingDevices);
  memories_->noteSight();
  collectMessages();
  for (SeatId seat = 0; seat < seats().size(); ++seat) {
    dispatcher_->ordersOf(seat).dropLostSubjects();
    dispatcher_->ordersOf(seat).renameInStandingOrders();
  }
}

SeatId Session::join(const Entrant& entrant) {
  // The seat comes first, since the rules may show the newcomer something at once.
  state_.seats.push_back({entrant.name, entrant.bot, game_.world().nextId});
  game_.join(entrant.name);
  memories_->noteSight();
  dispatcher_->seatPlayers();
  collectMessages();
  return state_.seats.size() - 1;
}

void Session::handIn(SeatId seat, OrderSheet sheet) { dispatcher_->ordersOf(seat).handIn(std::move(sheet)); }

std::vector<CheckedOrder> Session::check(SeatId seat, const OrderSheet& sheet, Checking checking) {
  Rehearsal rehearsal;
  rehearsal.open(game_, player(seat));
  return dispatcher_->ordersOf(seat).check(sheet, turnToOrder(), rehearsal, checking);
}

void Session::openBuilder(OrderBuilder& builder, SeatId seat, const OrderSheet& chosen) {
  builder.open(game_, player(seat));
  if (!chosen.lines.empty() || !chosen.typed.empty())
    dispatcher_->ordersOf(seat).check(chosen, turnToOrder(), builder.rehearsal());
}

std::vector<OrderRecord> Session::strandedOrders(SeatId seat) { return dispatcher_->ordersOf(seat).strandedOrders(); }

template <typename Run>
void Session::runOrders(Run run, Strategist* strategist) {
  const StageClock::During stage(Stage::Rules);
  dispatcher_->open(strategist);
  run();
  memories_->noteSight();
  dispatcher_->close();
}

bool Session::runTurn(Strategist* strategist) {
  runOrders([&] { game_.runTurn(*dispatcher_); }, strategist);
  return !isWaiting();
}

void Session::makeNoReports() { memories_->keepOnlyForOrders(); }

void Session::neverWait() { dispatcher_->neverWait(); }

void Session::runPhase(PhaseId phase) {
  runOrders([&] { game_.runPhase(phase, *dispatcher_); });
}

void Session::runUntil(StepId step) {
  runOrders([&] { game_.runTurn(*dispatcher_, step); });
}

Sight Session::sightOf(SeatId seat) { return observe(game_, memories_->forReport(seat)); }

Knower Session::knower(SeatId seat) const { return memories_->forOrders(seat); }

void Session::collectMessages() { collectMail(game_, state_); }

int64_t Session::turnToOrder() const { return game_.progress().turn + (game_.progress().waiting() ? 0 : 1); }

std::string Session::waitingStep() const {
  if (!isWaiting()) return {};
  const StepId step = game_.progress().step;
  return step == kNone ? "its opening" : rules_.program().steps[step].name;
}

std::vector<SeatId> Session::waitingFor() const {
  std::vector<SeatId> awaited;
  for (const vm::Ref each : game_.progress().awaited()) awaited.push_back(seatOf(each));
  return awaited;
}

std::vector<std::string> Session::namesOf(std::span<const SeatId> some) const {
  std::vector<std::string> names;
  for (const SeatId seat : some) names.push_back(seats()[seat].name);
  return names;
}

bool Session::isPlaying(SeatId seat) const { return dispatcher_->ordersOf(seat).isPlaying(); }

bool Session::mustOrder(SeatId seat) { return dispatcher_->ordersOf(seat).mustOrder(); }

std::string Session::turnName() {
  const Method* hook = rules_.vocabulary().hook(Hook::TurnName);
  if (hook == nullptr) return {};
  return std::string(vm::asText(game_.call(game_.world().layout().worldRef(), *hook).slot()));
}

vm::Ref Session::player(SeatId seat) const { return dispatcher_->ordersOf(seat).player(); }

SeatId Session::seatOf(vm::Ref player) const { return dispatcher_->seatOf(player); }

const std::vector<OrderError>& Session::orderErrors() const { return dispatcher_->errors(); }

}  // namespace pbml::host
