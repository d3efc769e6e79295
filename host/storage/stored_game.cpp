#include "host/storage/stored_game.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text/terminal_text.hpp"
#include "host/storage/secrets.hpp"

namespace pbml::storage {
namespace {

/// Checking this much takes a millisecond or two. Of a larger database, a change checks what it reads.
constexpr int64_t kMaxBytesCheckedWhole = int64_t{1} << 20U;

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
  const Transaction reading(database_.connection(), Transaction::Mode::Read);
  Status status{database_.head(), {}, {}};
  InboxContents inbox = inbox_.read(status.head);
  std::vector<std::string> senders = database_.playersWithPendingOrders(status.head.turnToOrder());
  for (const Delivery& delivery : inbox.deliveries) senders.push_back(delivery.player);
  for (const SeatRow& seat : database_.seats(status.head.id)) {
    status.players.push_back({seat, std::ranges::find(senders, seat.name) != senders.end()});
  }
  status.strays = std::move(inbox.strays);
  return status;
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
  throw NotFound(fmt::format("there is no turn {}: the game is at turn {}", *turn, database_.head().turn));
}

void StoredGame::inspect(const std::function<void(host::Session&)>& read, std::optional<int64_t> turn) {
  const Entry wanted = entry(turn);
  std::unique_ptr<Position> position = takePosition(wanted);
  position->with(read);
  keep(std::move(position), wanted);
}

Transaction StoredGame::beginChange() {
  if (!verified_) {
    const Transaction reading(database_.connection(), Transaction::Mode::Read);
    if (database_.sizeInBytes() <= kMaxBytesCheckedWhole) database_.verify();
    verified_ = true;
  }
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
  if (kept_ && keptEntry_ == entry.id) return std::move(kept_);
  kept_.reset();
  return history_.after(entry);
}

void StoredGame::keep(std::unique_ptr<Position> position, const Entry& entry) {
  kept_ = std::move(position);
  keptEntry_ = entry.id;
}

}  // namespace pbml::storage
