#include "host/storage/recording.hpp"

#include <sodium.h>
#include <algorithm>
#include <atomic>
#include <mutex>

#include "compiler/input/picture.hpp"
#include "host/engine/knowledge/observe.hpp"
#include "host/engine/knowledge/sight_bytes.hpp"
#include "host/engine/snapshot/snapshot.hpp"
#include "host/engine/state/stage_clock.hpp"
#include "host/storage/report_formats.hpp"
#include "host/storage/secrets.hpp"

namespace pbml::storage {
namespace {

/// The name under which a sight is stored among the reports.
constexpr std::string_view kSightFormat = "sight";

std::vector<SeatRow> seatRowsOf(host::Session& session) {
  const std::vector<host::SeatId> awaited = session.waitingFor();
  const vm::Progress& progress = session.game().progress();
  std::vector<SeatRow> rows;
  for (host::SeatId seat = 0; seat < session.seats().size(); ++seat) {
    // A player who is removed in the middle of a phase leaves at its end, but gives no more orders.
    const bool playing = session.isPlaying(seat) && !std::ranges::binary_search(progress.leaving, session.player(seat));
    const bool mustOrder = playing && !session.isOver() &&
                           (session.isWaiting() ? std::ranges::binary_search(awaited, seat) : session.mustOrder(seat));
    const bool winner = session.isOver() && std::ranges::binary_search(progress.winners, session.player(seat));
    rows.push_back({session.seats()[seat].name, session.seats()[seat].bot, playing, mustOrder, winner,
                    seatsSeenBy(session, seat)});
  }
  return rows;
}

std::optional<html::Backdrop> backdropOf(const std::string& picture) {
  if (picture.empty()) return std::nullopt;
  const std::array<double, 4> frame = checkPicture(picture).frame;
  std::string digits(sodium_base64_encoded_len(picture.size(), sodium_base64_VARIANT_ORIGINAL), '\0');
  sodium_bin2base64(digits.data(), digits.size(), reinterpret_cast<const unsigned char*>(picture.data()),
                    picture.size(), sodium_base64_VARIANT_ORIGINAL);
  digits.pop_back();
  return html::Backdrop{{frame[0], frame[1]}, {frame[2], frame[3]}, std::move(digits)};
}

/// Makes and stores an entry's snapshot and each player's reports. Only one thread at a time can ask the game what a
/// player knows, or use the database, but the others meanwhile render and compress.
class Recorder {
 public:
  Recorder(Database& database, History& history, const Entry& entry, host::Session& session)
      : database_(database),
        history_(history),
        session_(session),
        entry_(entry),
        entryBefore_(database.liveEntryBefore(entry.id)),
        turnBefore_(database.lastEntryOfTurn(entry.turn - 1)),
        backdrop_(backdropOf(database.picture(entry.rules))) {}

  void run() {
    std::string snapshot = snapshot::save(session_);
    const host::StageClock::During stage(host::Stage::Reports);
    // The first task is done alone, to see whether threads are worth starting.
    const size_t taskOfSnapshot = std::min<size_t>(session_.seats().size(), 1);
    std::atomic<size_t> next = 0;
    history_.forEachOf(session_.seats().size() + 1,
                       [&] { next++ == taskOfSnapshot ? recordSnapshot(std::move(snapshot)) : recordNext(); });
  }

 private:
  static constexpr size_t kForms = kReportFormats.size() + 1;

  static std::string_view nameOfForm(size_t form) {
    return form < kReportFormats.size() ? kReportFormats.at(form).name : kSightFormat;
  }

  void recordSnapshot(std::string snapshot) {
    std::unique_lock usingDatabase(databaseMutex_);
    const std::optional<PackedText> base = database_.baseOfSnapshots(entryBefore_);
    usingDatabase.unlock();
    const PackedText packed = Database::packSnapshot(std::move(snapshot), base);
    usingDatabase.lock();
    database_.addSnapshot(entry_.id, packed);
  }

  void recordNext() {
    const std::optional<host::Report> report = nextReport();
    if (!report) return;
    std::unique_lock usingDatabase(databaseMutex_);
    database_.addToken(report->player, randomToken());
    const std::string token = database_.token(report->player);
    std::array<std::optional<PackedText>, kForms> before;
    for (size_t form = 0; form < kForms; ++form)
      before.at(form) = database_.packedReport(entryBefore_, report->player, nameOfForm(form));
    std::optional<PackedText> packedSight;
    if (turnBefore_)
      packedSight = turnBefore_->id == entryBefore_
                        ? before.back()
                        : database_.packedReport(turnBefore_->id, report->player, kSightFormat);
    std::optional<host::Sight> earlier = packedSight ? std::nullopt : observeAgain(report->player);
    usingDatabase.unlock();

    if (packedSight) earlier = host::sightFromBytes(database_.unpack(*packedSight));
    const ReportSource source{*report, token, earlier ? &*earlier : nullptr, backdrop_ ? &*backdrop_ : nullptr};
    std::array<PackedText, kForms> packed;
    for (size_t form = 0; form < kForms; ++form) {
      packed.at(form) =
          pack(form < kReportFormats.size() ? kReportFormats.at(form).render(source) : host::sightAsBytes(*report),
               before.at(form));
    }
    usingDatabase.lock();
    for (size_t form = 0; form < kForms; ++form)
      database_.addReport(entry_.id, report->player, nameOfForm(form), packed.at(form));
  }

  /// The seats go in order, so that warnings and the first error do not depend on the threads.
  std::optional<host::Report> nextReport() {
    const std::scoped_lock usingGame(gameMutex_);
    if (std::exchange(hasFailed_, true)) return std::nullopt;
    host::Report report = host::makeReport(session_, nextSeat_++);
    hasFailed_ = false;
    return report;
  }

  /// What the player saw a turn ago, if an earlier release ran that turn and so stored no sight.
  std::optional<host::Sight> observeAgain(const std::string& player) {
    if (!turnBefore_ || !turnBefore_->byEarlierRelease) return std::nullopt;
    const std::scoped_lock usingConsole(gameMutex_);
    try {
      if (!positionBefore_) positionBefore_ = history_.after(*turnBefore_);
      return positionBefore_->with([&](host::Session& session) -> std::optional<host::Sight> {
        const std::optional<host::SeatId> seat = host::findSeat(session.seats(), player);
        if (!seat) return std::nullopt;
        return session.sightOf(*seat);
      });
    } catch (const RulesFailure&) {
      // An upgrade must be able to replace rules that no longer work.
      turnBefore_.reset();
      return std::nullopt;
    }
  }

  Database& database_;
  History& history_;
  host::Session& session_;
  const Entry& entry_;
  const int64_t entryBefore_;
  std::optional<Entry> turnBefore_;
  const std::optional<html::Backdrop> backdrop_;
  std::unique_ptr<Position> positionBefore_;
  std::mutex databaseMutex_;
  std::mutex gameMutex_;
  host::SeatId nextSeat_ = 0;
  bool hasFailed_ = false;
};

}  // namespace

std::vector<bool> seatsSeenBy(host::Session& session, host::SeatId seat) {
  std::vector<bool> seen;
  for (host::SeatId other = 0; other < session.seats().size(); ++other) {
    seen.push_back(other == seat || session.game().sees(session.player(seat), session.player(other)));
  }
  return seen;
}

Entry record(Database& database, History& history, Entry cause, Position& position) {
  Entry entry = std::move(cause);
  position.with([&](host::Session& session) {
    const vm::Progress& progress = session.game().progress();
    entry.turn = progress.turn;
    entry.turnName = session.turnName();
    entry.waitingStep = session.waitingStep();
    entry.asking = progress.asking;
    entry.over = session.isOver();
    entry.limits = position.limits();
    database.addEntry(entry, seatRowsOf(session));
    Recorder(database, history, entry, session).run();
  });
  return entry;
}

}  // namespace pbml::storage
