#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <span>
#include "host/engine/report/report.hpp"
#include "host/engine/snapshot/losses.hpp"
#include "host/storage/clock.hpp"
#include "host/storage/history.hpp"
#include "host/storage/inbox.hpp"
#include "host/storage/seat_change.hpp"
#include "host/storage/submission.hpp"

namespace pbml::storage {

/// A compiled world with the source that a game will keep of it.
struct Rulebook {
  WorldFiles files;
  std::shared_ptr<const host::Rules> rules;
};

struct PlayerStatus {
  SeatRow seat;
  /// Whether they have orders, submitted or in the inbox, that no run has read and that are not wholly refused.
  bool hasOrders = false;
  int64_t missedTurns = 0;

  /// Whether the turn should wait for them.
  bool awaited() const { return seat.mustOrder && !seat.bot && !hasOrders; }
};

struct Status {
  Entry head;
  std::vector<PlayerStatus> players;
  /// A sentence for each file of the inbox that fits no player or turn.
  std::vector<std::string> strays;
  Clock clock;

  std::vector<std::string> awaited() const;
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

  /// Sets a game up and saves it at turn 0, with a secret seed unless one is given. It keeps the settings' strategies.
  static void create(const std::filesystem::path& folder, const Rulebook& rulebook,
                     std::span<const host::Entrant> entrants, const std::optional<vm::Seed>& seed = {},
                     const PlaySettings& settings = {});

  // Reading. Without a turn, these give the game as it stands.

  Status status();
  /// Without the players whom that one cannot see, and without the inbox's strays.
  Status statusSeenBy(std::string_view player);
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
  std::optional<StoredOrders> submittedOrders(std::string_view player) const;
  /// What the next run would read, from the inbox too.
  std::vector<StoredOrders> comingOrders();
  /// The formats of report that are copied to `reports/`.
  std::vector<std::string> reportFiles() const;
  /// Lends the game in memory, for reading.
  void inspect(const std::function<void(host::Session&)>& read, std::optional<int64_t> turn = {});

  // Changing. After any of these that changes a report, call `publish`.

  /// Takes the write lock, so that several changes become one, or can be tried and dropped.
  Transaction beginChange();

  /// Refuses a sheet whole if it is not a player's, or not for the coming turn. Otherwise it replaces their earlier
  /// one, unless it is empty or all its lines are refused.
  Answer submit(const Submission& submission);
  /// If the turn waits: gives a pass, or no answer, for each whom it waits for and who is still silent.
  void passForLate(const Status& status);
  /// Runs the next turn, or the rest of one that waits. With `onlyTurn`, refuses to run any other.
  TurnSummary runTurn(std::optional<int64_t> onlyTurn = {});
  /// Runs it with what a run of another game used, the built-in bots' lines too.
  void runAsRecorded(std::span<const StoredOrders> used);
  void join(const host::Entrant& entrant, const host::Strategy& strategy = {});
  /// A seat that is a bot's already may be given to one with a strategy.
  void changeSeat(const SeatChange& wanted, const std::optional<host::Strategy>& strategy = {});
  /// Shuts the player's token out, and returns a new one.
  std::string replaceToken(std::string_view player);
  /// Takes an edited dump.
  void load(std::string_view dump);
  /// Returns what was dropped.
  snapshot::Losses upgrade(const Rulebook& rulebook, const std::vector<std::string>& dropped);

  /// A sentence for each standing order that the present rules cannot understand.
  std::vector<std::string> strandedOrders();
  /// Goes back to just before the latest turn began.
  UndoSummary undo();
  /// Forgets all but the latest turns and the state from which they began. Returns how many turns it forgot.
  int64_t prune(int64_t keptTurns);
  void changeClock(const std::function<void(Clock&)>& change);
  /// Keeps something that is no part of the game's state, such as a player's address.
  void changeSetting(std::string_view name, std::string_view value);
  void setReportFiles(const std::vector<std::string>& formats);

  /// Brings the folder up to date with the database: clears the inbox of what has been read, and writes a turn's
  /// reports. Returns a sentence for each file that could not be removed. If this fails, it can be called again.
  std::vector<std::string> publish(std::optional<int64_t> turn = {});
  /// Writes those of the latest reports that are missing or out of date, as they may be after a kill.
  void mendReportFiles();
  /// Does the same for every turn that has files, and removes those of turns that the game has not reached.
  void republish();

  const GameFolder& folder() const { return folder_; }
  Database& database() { return database_; }
  History& history() { return history_; }

 private:
  enum class Trusting : uint8_t { Nothing, Stamps };
  enum class Storing : uint8_t { First, ReplacedEarlier, KeptEarlier };

  /// A run that has been played but not saved.
  struct PlayedRun {
    Entry head;
    std::vector<StoredOrders> orders;
    std::unique_ptr<Position> position;
    BotsRun bots;
  };

  /// Nothing unless a bot searches, which takes too long to be done while others wait for the lock.
  std::optional<PlayedRun> playWithoutLock();
  PlayedRun play(const Entry& head, std::vector<StoredOrders> orders);
  void keepBotsRun(const BotsRun& bots, TurnSummary& summary);
  static void refuseIfOver(const Entry& head);
  Transaction beginReading();
  /// The caller owns the position, since it may be spoilt; `keep` takes it back.
  std::unique_ptr<Position> takePosition(const Entry& entry);
  void keep(std::unique_ptr<Position> position, const Entry& entry);
  void inspectEntry(const Entry& entry, const std::function<void(host::Session&)>& read);

  /// Also returns the entry for which the answer holds. It holds no lock while the rules run.
  std::pair<Entry, Answer> answerSheet(const Submission& submission);
  /// Gives the answer if the sheet is stored already, and throws `Outdated` if it is too late for it.
  std::optional<Answer> compareWithWhatWasSeen(const Submission& submission) const;
  /// Every sheet comes through here, which decides whether it becomes its player's pending orders.
  Storing store(const Entry& head, StoredOrders orders, SheetWorth worth);
  SheetWorth worthOfDelivery(const Entry& head, const Delivery& delivery);
  Storing takeDelivery(const Entry& head, const Delivery& delivery);
  /// Returns sentences for the host.
  std::vector<std::string> takeInbox(const Entry& head);
  /// Which run of its turn the one after `head` is, from 1.
  int64_t nextRun(const Entry& head) const;

  void writeReportFiles(const Entry& entry, Trusting trusting = Trusting::Nothing) const;
  void removeReportFiles(int64_t turn) const;

  GameFolder folder_;
  Database database_;
  History history_;
  Inbox inbox_;
  std::unique_ptr<Position> kept_;
  Entry keptEntry_;
  /// A server looks at the inbox several times a second. This remembers the verdicts, by player and checksum.
  std::map<std::pair<std::string, uint64_t>, SheetWorth> judgedFiles_;
  Entry entryOfJudgedFiles_;
};

}  // namespace pbml::storage
