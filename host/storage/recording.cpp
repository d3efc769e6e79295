#include "host/storage/recording.hpp"

#include <sodium.h>
#include <algorithm>

#include "compiler/input/picture.hpp"
#include "host/engine/knowledge/observe.hpp"
#include "host/engine/knowledge/sight_bytes.hpp"
#include "host/engine/snapshot/snapshot.hpp"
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

/// Gives each player's sight at the end of the turn before, from which a report tells what has changed.
class EarlierSights {
 public:
  EarlierSights(const Database& database, History& history, int64_t turn)
      : database_(database), history_(history), entry_(database.lastEntryOfTurn(turn - 1)) {}

  std::optional<host::Sight> of(const std::string& player) {
    if (!entry_) return std::nullopt;
    if (const std::optional<std::string> kept = database_.report(entry_->id, player, kSightFormat)) {
      if (std::optional<host::Sight> sight = host::sightFromBytes(*kept)) return sight;
    }
    return entry_->byEarlierRelease ? observeAgain(player) : std::nullopt;
  }

 private:
  std::optional<host::Sight> observeAgain(const std::string& player) {
    try {
      if (!position_) position_ = history_.after(*entry_);
      return position_->with([&](host::Session& session) -> std::optional<host::Sight> {
        const std::optional<host::SeatId> seat = host::findSeat(session.seats(), player);
        if (!seat) return std::nullopt;
        return session.sightOf(*seat);
      });
    } catch (const RulesFailure&) {
      // An upgrade must be able to replace rules that no longer work.
      entry_.reset();
      return std::nullopt;
    }
  }

  const Database& database_;
  History& history_;
  std::optional<Entry> entry_;
  std::unique_ptr<Position> position_;
};

std::optional<html::Backdrop> backdropOf(const std::string& picture) {
  if (picture.empty()) return std::nullopt;
  const std::array<double, 4> frame = checkPicture(picture).frame;
  std::string digits(sodium_base64_encoded_len(picture.size(), sodium_base64_VARIANT_ORIGINAL), '\0');
  sodium_bin2base64(digits.data(), digits.size(), reinterpret_cast<const unsigned char*>(picture.data()),
                    picture.size(), sodium_base64_VARIANT_ORIGINAL);
  digits.pop_back();
  return html::Backdrop{{frame[0], frame[1]}, {frame[2], frame[3]}, std::move(digits)};
}

void recordReports(Database& database, int64_t entry, const host::Report& report, EarlierSights& earlierSights,
                   const std::optional<html::Backdrop>& backdrop) {
  database.addToken(report.player, randomToken());
  const std::optional<host::Sight> earlier = earlierSights.of(report.player);
  const ReportSource source{report, database.token(report.player), earlier ? &*earlier : nullptr,
                            backdrop ? &*backdrop : nullptr};
  for (const ReportFormat& format : kReportFormats) {
    database.addReport(entry, report.player, format.name, format.render(source));
  }
  database.addReport(entry, report.player, kSightFormat, host::sightAsBytes(report));
}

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
    database.addEntry(entry, seatRowsOf(session), snapshot::save(session));
    EarlierSights earlier(database, history, entry.turn);
    const std::optional<html::Backdrop> backdrop = backdropOf(database.picture(entry.rules));
    for (host::SeatId seat = 0; seat < session.seats().size(); ++seat) {
      recordReports(database, entry.id, host::makeReport(session, seat), earlier, backdrop);
    }
  });
  return entry;
}

}  // namespace pbml::storage
