#include "host/storage/recording.hpp"

#include <algorithm>

#include "host/engine/snapshot/snapshot.hpp"
#include "host/storage/report_formats.hpp"
#include "host/storage/secrets.hpp"

namespace pbml::storage {
namespace {

std::vector<SeatRow> seatRowsOf(host::Session& session) {
  const std::optional<host::SeatId> holder = session.waitingFor();
  const std::vector<vm::Ref>& winners = session.game().progress().winners;
  std::vector<SeatRow> rows;
  for (host::SeatId seat = 0; seat < session.seats().size(); ++seat) {
    const bool mustOrder = !session.isOver() && (holder ? *holder == seat : session.mustOrder(seat));
    rows.push_back({session.seats()[seat].name, session.seats()[seat].bot, session.isPlaying(seat), mustOrder,
                    session.isOver() && std::ranges::binary_search(winners, session.player(seat))});
  }
  return rows;
}

void recordReports(Database& database, int64_t entry, host::Session& session, host::SeatId seat) {
  const std::string& player = session.seats()[seat].name;
  database.addToken(player, randomToken());
  const host::Report report = host::makeReport(session, seat);
  for (const ReportFormat& format : kReportFormats) {
    database.addReport(entry, player, format.name, format.render({report, database}));
  }
}

}  // namespace

Entry record(Database& database, Entry cause, Position& position) {
  Entry entry = std::move(cause);
  position.with([&](host::Session& session) {
    const vm::Progress& progress = session.game().progress();
    entry.turn = progress.turn;
    entry.turnName = session.turnName();
    entry.waitingStep = progress.waiting() ? session.rules().program().steps[progress.step].name : "";
    entry.over = session.isOver();
    entry.limits = position.limits();
    entry.id = database.addEntry(entry, seatRowsOf(session), snapshot::save(session));
    for (host::SeatId seat = 0; seat < session.seats().size(); ++seat) recordReports(database, entry.id, session, seat);
  });
  return entry;
}

}  // namespace pbml::storage
