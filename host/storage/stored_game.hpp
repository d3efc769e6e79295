#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/engine/report/report.hpp"
#include "host/engine/snapshot/losses.hpp"
#include "host/storage/history.hpp"
#include "host/storage/inbox.hpp"

namespace pbml::storage {

/// A compiled world with the source that a game will keep of it.
struct Rulebook {
  WorldFiles files;
  std::shared_ptr<const host::Rules> rules;
};

struct PlayerStatus {
  SeatRow seat;
  /// Submitted or in the inbox, and not yet read by a run.
  bool hasOrders = false;

  /// Whether the turn should wait for them.
  bool awaited() const { return seat.mustOrder && !seat.bot && !hasOrders; }
};

struct Status {
  Entry head;
  std::vector<PlayerStatus> players;
  /// A sentence for each file of the inbox that fits no player or turn.
  std::vector<std::string> strays;

  std::vector<std::string> awaited() const;
};

struct Submission {
  /// A file of orders, as it was saved.
  std::string_view bytes;
  /// Who is known to have sent it. Without this, the header must name a player and have their token.
  std::optional<std::string> player = {};
  /// Answers, but stores nothing.
  bool checkOnly = false;
  /// Kept with the orders, for whoever looks into the database.
  std::string source = "submit";
  /// The turn that the sender believes to be coming, in place of a `turn` line.
  std::optional<int64_t> turn = {};
};

struct Answer {
  std::string player;
  int64_t turn = 0;
  std::vector<host::OrderRecord> lines;
  /// Lines that look like orders, but stand outside the header and `end`.
  std::vector<host::OrderRecord> ignored = {};
  bool replacedEarlier = false;
};

/// What `runTurn` has done and saved.
struct TurnSummary {
  Entry entry;
  /// Whose orders were read.
  std::vector<std::string> senders;
  /// Who should have sent some.
  std::vector<std::string> absent = {};
  /// Sentences for the host: files left in the inbox, orders replaced.
  std::vector<std::string> notices = {};
  /// Whether orders that `undo` put back are there for a further run of this turn, which waits.
  bool hasMoreOrders = false;
};

struct UndoSummary {
  Entry head;
  /// Oldest first.
  std::vector<Entry> undone;
  std::vector<std::string> restoredOrders;
};

/// A game in a folder, and everything that hosts and players can do to it.
///
/// Each change is one transaction: when a method throws, the game is as it was. Any number of these, in any threads
/// and processes, may work on one game, and writers take turns. But each object is for one thread at a time, which
/// needs `vm::kThreadStackBytes` of stack. It keeps the compiled rules and the latest state, so reusing it is cheap.
///
/// Methods throw `StorageError`, `FileError`, `Refusal` and `RulesFailure`. Players are named in any letter case.
class StoredGame {
 public:
  explicit StoredGame(const std::filesystem::path& folder, PlaySettings settings = {});
  StoredGame(const StoredGame&) = delete;
  StoredGame& operator=(const StoredGame&) = delete;

  /// Sets a game up and saves it at turn 0, with a secret seed unless one is given.
  static void create(const std::filesystem::path& folder, const Rulebook& rulebook,
                     std::span<const host::Entrant> entrants, const std::optional<vm::Seed>& seed = {},
                     const PlaySettings& settings = {});

  // Reading. Without a turn, these give the game as it stands.

  Status status();
  SeatRow seatNamed(std::string_view player, const Entry& entry) const;
  std::string token(std::string_view player) const;
  /// Whose token that is. It takes the same time for any token of the right length.
  std::optional<std::string> playerWithToken(std::string_view token) const;
  /// The last entry of a turn.
  Entry entry(std::optional<int64_t> turn = {}) const;
  /// As it was sent, in one of `kReportFormats`.
  std::string reportText(std::string_view player, std::string_view format, std::optional<int64_t> turn = {});
  host::Report report(std::string_view player, std::optional<int64_t> turn = {});
  /// What the player has submitted for the coming turn, as they sent it.
  std::optional<std::string> submittedOrders(std::string_view player) const;
  /// What the next run would read, from the inbox too.
  std::vector<StoredOrders> comingOrders();
  /// Lends the game in memory, for reading.
  void inspect(const std::function<void(host::Session&)>& read, std::optional<int64_t> turn = {});

  // Changing. After any of these but `submit`, call `publish`.

  /// Refuses a sheet whole if it is not a player's, or not for the coming turn. Otherwise it replaces their earlier
  /// one.
  Answer submit(const Submission& submission);
  /// Runs the next turn, or the rest of one that waits. With `onlyTurn`, refuses to run any other.
  TurnSummary runTurn(std::optional<int64_t> onlyTurn = {});
  void join(const host::Entrant& entrant);
  /// Takes an edited dump.
  void load(std::string_view dump);
  /// Returns what was dropped.
  snapshot::Losses upgrade(const Rulebook& rulebook, const std::vector<std::string>& dropped);
  /// Goes back to just before the latest turn began.
  UndoSummary undo();

  /// Brings the folder up to date with the database: clears the inbox of what has been read, and writes a turn's
  /// reports. Returns a sentence for each file that could not be removed. If this fails, it can be called again.
  std::vector<std::string> publish(std::optional<int64_t> turn = {});
  /// Writes those of the latest reports that are missing, as after a kill.
  void publishMissing();

  const GameFolder& folder() const { return folder_; }
  Database& database() { return database_; }
  History& history() { return history_; }

 private:
  /// Takes the write lock. A database that is small enough is first checked whole.
  Transaction beginChange();
  /// The caller owns the position, since it may be spoilt; `keep` takes it back.
  std::unique_ptr<Position> takePosition(const Entry& entry);
  void keep(std::unique_ptr<Position> position, const Entry& entry);
  std::vector<std::string> takeInbox(const Entry& head, Position& position);
  /// Which run of its turn the one after `head` is, from 1.
  int64_t nextRun(const Entry& head) const;
  void writeReports(const Entry& entry, bool onlyMissing) const;
  void removeReports(const Entry& entry) const;

  GameFolder folder_;
  Database database_;
  History history_;
  Inbox inbox_;
  bool verified_ = false;
  std::unique_ptr<Position> kept_;
  int64_t keptEntry_ = 0;
};

}  // namespace pbml::storage
