#include <fmt/core.h>

#include <fmt/format.h>
#include <span>
#include "host/engine/snapshot/dump.hpp"
#include "host/engine/snapshot/snapshot.hpp"
#include "host/storage/recording.hpp"
#include "host/storage/secrets.hpp"
#include "host/storage/stored_game.hpp"

namespace pbml::storage {
namespace {

void checkEntrant(const host::Entrant& entrant, std::span<const host::Seat> seated) {
  if (const std::string fault = host::faultOfPlayerName(entrant.name, seated); !fault.empty()) throw Refusal(fault);
}

}  // namespace

void StoredGame::create(const std::filesystem::path& folder, const Rulebook& rulebook,
                        std::span<const host::Entrant> entrants, const std::optional<vm::Seed>& seed,
                        const PlaySettings& settings) {
  const GameFolder place(folder);
  place.requireRoomForGame();
  std::vector<host::Seat> seated;
  for (const host::Entrant& entrant : entrants) {
    checkEntrant(entrant, seated);
    seated.push_back({entrant.name});
  }
  const vm::Seed gameSeed = seed ? *seed : randomSeed();
  Position position(rulebook.rules, settings, gameSeed);
  position.with([&](host::Session& session) { session.setUp(entrants); });

  place.createDatabase([&](const std::filesystem::path& file) {
    Database database = Database::create(file, place.database(), gameSeed);
    const Transaction transaction(database.connection(), Transaction::Mode::Write);
    History history(database, settings);
    record(database, history, {.kind = EntryKind::New, .rules = database.addRules(rulebook.files)}, position);
    for (const auto& [bot, strategy] : history.strategies())
      database.setSetting(settingOfStrategy(bot), strategy.text());
    transaction.commit();
  });
}

void StoredGame::join(const host::Entrant& entrant, const host::Strategy& strategy) {
  const Transaction transaction = beginChange();
  const Entry head = database_.head();
  if (head.over) throw Refusal("nobody can join: the game is over");
  if (head.waiting()) throw Refusal(fmt::format("nobody can join until turn {} has ended", head.turn));
  const std::unique_ptr<Position> position = takePosition(head);
  position->with([&](host::Session& session) {
    checkEntrant(entrant, session.seats());
    session.join(entrant);
  });
  record(database_, history_, {.kind = EntryKind::Join, .rules = head.rules}, *position);
  if (entrant.bot) database_.setSetting(settingOfStrategy(entrant.name), strategy.text());
  transaction.commit();
}

void StoredGame::changeSeat(const SeatChange& wanted, const std::optional<host::Strategy>& strategy) {
  const Transaction transaction = beginChange();
  const Entry head = database_.head();
  const SeatRow seat = seatNamed(wanted.player, head);
  const SeatChange change{wanted.kind, seat.name};
  refuseIfOver(head);
  if (!seat.playing) throw Refusal(seat.name + " is out of the game");
  if (strategy) database_.setSetting(settingOfStrategy(seat.name), strategy->text());
  if (strategy && seat.bot) return transaction.commit();
  if (change.kind == SeatChange::Kind::Bot && seat.bot) throw Refusal(seat.name + " is a bot already");
  if (change.kind == SeatChange::Kind::Human && !seat.bot) throw Refusal(seat.name + " is not a bot");
  const std::unique_ptr<Position> position = takePosition(head);
  position->with([&](host::Session& session) { change.applyTo(session); });
  record(database_, history_, {.kind = EntryKind::Seat, .arguments = change.asArguments(), .rules = head.rules},
         *position);
  transaction.commit();
}

void StoredGame::changeSetting(std::string_view name, std::string_view value) {
  const Transaction transaction = beginChange();
  database_.setSetting(name, value);
  transaction.commit();
}

std::string StoredGame::replaceToken(std::string_view player) {
  const Transaction transaction = beginChange();
  std::string token = randomToken();
  database_.replaceToken(seatNamed(player, database_.head()).name, token);
  transaction.commit();
  return token;
}

void StoredGame::load(std::string_view dump) {
  const Transaction transaction = beginChange();
  const Entry head = database_.head();
  const std::unique_ptr<Position> current = takePosition(head);
  const std::unique_ptr<Position> corrected = history_.begin(history_.rules(head.rules));
  try {
    corrected->with([&](host::Session& session) { snapshot::load(session, dump, current->session()); });
  } catch (const snapshot::BadState& error) {
    throw Refusal(error.what());
  }
  record(database_, history_, {.kind = EntryKind::Load, .rules = head.rules}, *corrected);
  transaction.commit();
}

snapshot::Losses StoredGame::upgrade(const Rulebook& rulebook, const std::vector<std::string>& dropped) {
  const Transaction transaction = beginChange();
  const Entry head = database_.head();
  // The old rules are not compiled: they may be what no longer works.
  const std::string bytes = database_.checkedSnapshot(head);
  const std::unique_ptr<Position> position = history_.begin(rulebook.rules);
  snapshot::Losses losses(dropped);
  try {
    position->with([&](host::Session& session) { snapshot::upgrade(session, bytes, losses); });
  } catch (const snapshot::BadState& error) {
    throw Refusal(fmt::format("the game does not fit the new rules: {}", error.what()));
  } catch (const snapshot::DataLoss& error) {
    throw Refusal(error.what());
  }
  Entry cause{.kind = EntryKind::Upgrade, .rules = database_.addRules(rulebook.files)};
  for (const auto& loss : losses.all()) cause.arguments.push_back(loss.first);
  record(database_, history_, cause, *position);
  transaction.commit();
  return losses;
}

}  // namespace pbml::storage
