#include "host/storage/stored_game.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text/terminal_text.hpp"
#include "host/storage/recording.hpp"
#include "host/storage/secrets.hpp"

namespace pbml::storage {
namespace {

Database openDatabaseIn(const GameFolder& folder) {
  folder.requireGame();
  return Database::open(folder.database());
}

}  // namespace

std::vector<std::string> Status::awaited() const {
  std::vector<std::string> names;
  for (const PlayerStatus& player : players) {
    if (player.awaited()) names.push_back(player.seat.name);
  }
  return names;
}

StoredGame::StoredGame(const std::filesystem::path& folder, PlaySettings settings)
    : folder_(folder),
      database_(openDatabaseIn(folder_)),
      history_(database_, std::move(settings)),
      inbox_(folder_, database_) {}

Status StoredGame::status() {
  Status status;
  InboxContents inbox;
  std::vector<std::string> senders;
  {
    const Transaction reading = beginReading();
    status.head = database_.head();
    status.clock = readClock(database_, status.head);
    inbox = inbox_.read(status.head);
    senders = database_.playersWithPendingOrders(status.head.turnToOrder());
    for (const SeatRow& seat : database_.seats(status.head.id)) {
      status.players.push_back({seat, false, database_.countMissedTurns(seat.name)});
    }
  }
  for (const Delivery& delivery : inbox.deliveries) {
    try {
      if (worthOfDelivery(status.head, delivery) == SheetWorth::Refused) continue;
    } catch (const RulesFailure&) {
      // The host must be able to see how a game with broken rules stands. The next run will name the fault.
      status.strays.push_back(fmt::format("the rules fail on {}'s file in the inbox", delivery.player));
    }
    senders.push_back(delivery.player);
    status.clock.held = false;
  }
  for (PlayerStatus& player : status.players)
    player.hasOrders = std::ranges::find(senders, player.seat.name) != senders.end();
  status.strays.insert(status.strays.end(), inbox.strays.begin(), inbox.strays.end());
  return status;
}

Status StoredGame::statusSeenBy(std::string_view player) {
  Status all = status();
  const SeatRow asker = seatNamed(player, all.head);
  std::vector<bool> sees = asker.sees;
  if (sees.size() != all.players.size()) {
    inspectEntry(all.head, [&](host::Session& session) {
      sees = seatsSeenBy(session, host::findSeat(session.seats(), asker.name).value());
    });
  }
  Status seen{all.head, {}, {}, all.clock};
  for (size_t seat = 0; seat < all.players.size(); ++seat) {
    // Every report names the winners, and the player who holds up a turn.
    const SeatRow& other = all.players[seat].seat;
    if (sees[seat] || other.winner || (all.head.waiting() && other.mustOrder))
      seen.players.push_back(all.players[seat]);
  }
  return seen;
}

std::string StoredGame::token(std::string_view player) const {
  return database_.token(seatNamed(player, entry()).name);
}

std::optional<std::string> StoredGame::playerWithToken(std::string_view token) const {
  std::optional<std::string> player;
  for (const SeatRow& seat : database_.seats(entry().id)) {
    if (tokenFits(token, database_.token(seat.name))) player = seat.name;
  }
  return player;
}

Entry StoredGame::entry(std::optional<int64_t> turn) const {
  if (!turn) return database_.head();
  if (std::optional<Entry> found = database_.lastEntryOfTurn(*turn)) return std::move(*found);
  if (const int64_t first = database_.firstEntry().turn; *turn >= 0 && *turn < first) {
    throw NotFound(fmt::format("turn {} has been pruned: the earliest that is kept is turn {}", *turn, first));
  }
  throw NotFound(fmt::format("there is no turn {}: the game is at turn {}", *turn, database_.head().turn));
}

void StoredGame::inspect(const std::function<void(host::Session&)>& read, std::optional<int64_t> turn) {
  inspectEntry(entry(turn), read);
}

void StoredGame::inspectEntry(const Entry& entry, const std::function<void(host::Session&)>& read) {
  std::unique_ptr<Position> position = takePosition(entry);
  position->with(read);
  keep(std::move(position), entry);
}

Transaction StoredGame::beginReading() {
  database_.reopenIfReplaced();
  return {database_.connection(), Transaction::Mode::Read};
}

Transaction StoredGame::beginChange() {
  database_.reopenIfReplaced();
  return {database_.connection(), Transaction::Mode::Write};
}

SeatRow StoredGame::seatNamed(std::string_view player, const Entry& entry) const {
  const std::vector<SeatRow> rows = database_.seats(entry.id);
  if (const std::optional<host::SeatId> seat = host::findSeat(namesOfSeats(rows), player)) return rows[*seat];
  std::string known;
  for (const SeatRow& row : rows) known += (known.empty() ? "; the players are " : ", ") + row.name;
  throw NotFound(fmt::format("the game has no player `{}` at turn {}{}", escapeForTerminal(player), entry.turn, known));
}

std::unique_ptr<Position> StoredGame::takePosition(const Entry& entry) {
  if (kept_ && keptEntry_.isSame(entry)) return std::move(kept_);
  kept_.reset();
  return history_.after(entry);
}

void StoredGame::keep(std::unique_ptr<Position> position, const Entry& entry) {
  kept_ = std::move(position);
  keptEntry_ = entry;
}

}  // namespace pbml::storage
