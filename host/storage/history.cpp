#include "host/storage/history.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <fmt/format.h>
#include <chrono>
#include "compiler/driver/compile.hpp"
#include "host/engine/snapshot/snapshot.hpp"
#include "host/storage/seat_change.hpp"
#include "vm/threads.hpp"

namespace pbml::storage {
namespace {

std::shared_ptr<const host::Rules> compileStoredRules(WorldFiles files, host::RulesOptions options) {
  options.values = files.options;
  Compilation compilation = compile(files);
  try {
    if (compilation.program) return std::make_shared<const host::Rules>(compilation.program, options);
  } catch (const vm::Fault& fault) {
    compilation.diagnostics = {fault.diagnostic()};
  } catch (const vm::BadOption& bad) {
    throw StorageError(fmt::format("the game's options do not fit its rules: {}", bad.what()));
  }
  throw RulesFailure(RulesFailure::Stage::Compiling, std::move(compilation.diagnostics), compilation.sources);
}

std::vector<host::Entrant> entrantsOf(const std::vector<SeatRow>& seats) {
  std::vector<host::Entrant> entrants;
  entrants.reserve(seats.size());
  for (const SeatRow& seat : seats) entrants.push_back({seat.name, seat.bot});
  return entrants;
}

vm::GameOptions optionsOfPosition(const host::Rules& rules, const PlaySettings& settings, const vm::Seed& seed,
                                  const std::optional<vm::Limits>& limits) {
  vm::GameOptions options = settings.gameOptions ? settings.gameOptions(rules) : vm::GameOptions();
  options.seed = seed;
  options.limits = limits.value_or(options.limits);
  return options;
}

}  // namespace

Position::Position(std::shared_ptr<const host::Rules> rules, const PlaySettings& settings, const vm::Seed& seed,
                   const std::optional<vm::Limits>& limits)
    : rules_(std::move(rules)),
      options_(optionsOfPosition(*rules_, settings, seed, limits)),
      session_(*rules_, options_) {
  if (settings.watch) settings.watch(session_.game());
}

std::shared_ptr<const host::Rules> History::rules(int64_t id) {
  const uint64_t fingerprint = database_.fingerprintOfRules(id);
  if (!compiled_ || fingerprintOfCompiled_ != fingerprint) {
    compiled_ = compileStoredRules(database_.rules(id), settings_.rules);
    fingerprintOfCompiled_ = fingerprint;
  }
  return compiled_;
}

void History::adopt(int64_t id, std::shared_ptr<const host::Rules> compiled) {
  fingerprintOfCompiled_ = database_.fingerprintOfRules(id);
  compiled_ = std::move(compiled);
}

std::unique_ptr<Position> History::begin(std::shared_ptr<const host::Rules> rules) const {
  return std::make_unique<Position>(std::move(rules), settings_, database_.seed());
}

std::unique_ptr<Position> History::after(const Entry& entry) {
  std::unique_ptr<Position> position = begin(rules(entry.rules));
  restore(entry, *position);
  return position;
}

std::unique_ptr<Position> History::before(const Entry& entry) {
  auto position = std::make_unique<Position>(rules(entry.rules), settings_, database_.seed(), entry.limits);
  if (entry.kind != EntryKind::New && entry.kind != EntryKind::Upgrade)
    restore(database_.entryBefore(entry), *position);
  return position;
}

void History::restore(const Entry& entry, Position& position) const {
  try {
    position.with([&](host::Session& session) { snapshot::restore(session, database_.snapshot(entry.id)); });
    const host::Session& session = position.session();
    if (session.turnToOrder() != entry.turnToOrder() || session.isOver() != entry.over ||
        !std::ranges::equal(session.seats(), database_.seats(entry.id), {}, &host::Seat::name, &SeatRow::name)) {
      throw snapshot::BadState("it is of another turn or other players");
    }
  } catch (const snapshot::BadState& error) {
    database_.throwBadSnapshot(entry, error);
  }
}

void History::reenact(const Entry& entry, Position& position) const {
  if (entry.kind == EntryKind::Run) return runAsRecorded(position, database_.ordersUsedBy(entry));
  const std::vector<host::Entrant> entrants = entrantsOf(database_.seats(entry.id));
  position.with([&](host::Session& session) {
    if (entry.kind == EntryKind::New) session.setUp(entrants);
    if (entry.kind == EntryKind::Join && !entrants.empty()) session.join(entrants.back());
    if (entry.kind == EntryKind::Seat) {
      const std::optional<SeatChange> change = SeatChange::fromArguments(entry.arguments);
      if (!change || !host::findSeat(session.seats(), change->player)) {
        database_.connection().throwDamaged("a change of a seat makes no sense");
      }
      change->applyTo(session);
    }
    if (entry.kind != EntryKind::Upgrade) return;
    snapshot::Losses losses(entry.arguments);
    const std::string previous = database_.checkedSnapshot(database_.entryBefore(entry));
    try {
      snapshot::upgrade(session, previous, losses);
    } catch (const snapshot::BadState& error) {
      throw Refusal(fmt::format("the game does not fit the new rules: {}", error.what()));
    }
  });
}

void History::forEachOf(size_t count, const std::function<void()>& work) const {
  // Starting a thread takes about this long.
  constexpr std::chrono::microseconds kWorthSharing(1'500);
  const auto start = std::chrono::steady_clock::now();
  if (count == 0) return;
  work();
  const bool isWorthSharing =
      settings_.jobs > 1 && count > 2 && (std::chrono::steady_clock::now() - start) * (count - 1) > kWorthSharing;
  if (isWorthSharing)
    return vm::Threads(settings_.jobs).forEach(count - 1, [&](size_t /*index*/, size_t /*thread*/) { work(); });
  while (--count > 0) work();
}

void History::runAsRecorded(Position& position, std::span<const StoredOrders> used) const {
  const host::Transcript transcript = transcriptAmong(used);
  host::Recital recital(transcript);
  runTurn(position, used, recital);
}

host::Transcript transcriptAmong(std::span<const StoredOrders> used) {
  host::Transcript transcript;
  for (const StoredOrders& sheet : used) {
    if (sheet.source == kSourceOfBot) transcript[sheet.player] = sheet.bytes;
  }
  return transcript;
}

host::Strategies History::strategies() const {
  host::Strategies strategies;
  std::vector<std::string> bots;
  for (const SeatRow& seat : database_.seats(database_.head().id)) {
    if (!seat.bot) continue;
    bots.push_back(seat.name);
    if (const auto kept = host::Strategy::parse(database_.setting(settingOfStrategy(seat.name)).value_or("")))
      strategies[seat.name] = *kept;
  }
  if (const std::string fault = host::grantWishes(settings_.strategies, bots, strategies); !fault.empty())
    throw NotFound(fault);
  return strategies;
}

BotsRun History::runTurn(Position& position, std::span<const StoredOrders> orders) const {
  host::Bots bots(position.session().rules(), strategies(), settings_.jobs);
  runTurn(position, orders, bots);
  return {bots.takeTranscript(), bots.notices()};
}

void History::runTurn(Position& position, std::span<const StoredOrders> orders, host::Strategist& strategist) const {
  position.with([&](host::Session& session) {
    if (session.isOver()) database_.connection().throwDamaged("it has a turn after the end of the game");
    for (const StoredOrders& sheet : orders) {
      if (sheet.source == kSourceOfBot) continue;
      const std::optional<host::SeatId> seat = host::findSeat(session.seats(), sheet.player);
      host::OrderSheet read = host::readSheet(sheet.bytes, session.seats());
      read.isOfHost = sheet.source == kSourceOfLatePass;
      if (seat) session.handIn(*seat, std::move(read));
    }
    session.runTurn(&strategist);
  });
}

}  // namespace pbml::storage
