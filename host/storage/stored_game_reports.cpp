#include <algorithm>

#include "core/io/file.hpp"
#include "host/storage/report_formats.hpp"
#include "host/storage/stored_game.hpp"

namespace pbml::storage {

std::string StoredGame::reportText(std::string_view player, std::string_view format, std::optional<int64_t> turn) {
  const auto* const form = std::ranges::find(kReportFormats, format, &ReportFormat::name);
  if (form == kReportFormats.end()) throw NotFound("there is no such format of report");
  const Entry wanted = entry(turn);
  const std::string name = seatNamed(player, wanted).name;
  if (std::optional<std::string> stored = database_.report(wanted.id, name, format)) return std::move(*stored);
  // The format is newer than the turn.
  return form->render({report(name, wanted.turn), database_});
}

host::Report StoredGame::report(std::string_view player, std::optional<int64_t> turn) {
  const Entry wanted = entry(turn);
  const std::string name = seatNamed(player, wanted).name;
  std::unique_ptr<Position> position = takePosition(wanted);
  host::Report report = position->with(
      [&](host::Session& session) { return host::makeReport(session, host::findSeat(session.seats(), name).value()); });
  keep(std::move(position), wanted);
  return report;
}

std::vector<std::string> StoredGame::publish(std::optional<int64_t> turn) {
  std::vector<std::string> problems;
  {
    const Transaction clearing = beginChange();
    problems = inbox_.clear();
    clearing.commit();
  }
  // The lock keeps an `undo` from removing the reports while they are being written.
  const Transaction lock = beginChange();
  writeReports(entry(turn), false);
  return problems;
}

void StoredGame::publishMissing() {
  const Transaction lock = beginChange();
  writeReports(database_.head(), true);
}

void StoredGame::writeReports(const Entry& entry, bool onlyMissing) const {
  for (const SeatRow& seat : database_.seats(entry.id)) {
    for (const ReportFormat& format : kReportFormats) {
      const std::filesystem::path file = folder_.report(entry.turn, seat.name, format.extension);
      std::error_code error;
      if (onlyMissing && std::filesystem::file_size(file, error) != 0 && !error) continue;
      const std::optional<std::string> text = database_.report(entry.id, seat.name, format.name);
      if (!text) continue;
      createFolders(file.parent_path());
      writeFile(file, *text, {.durable = false, .secret = true});
    }
  }
}

void StoredGame::removeReports(const Entry& entry) const {
  std::error_code ignored;
  for (const SeatRow& seat : database_.seats(entry.id)) {
    for (const ReportFormat& format : kReportFormats) {
      std::filesystem::remove(folder_.report(entry.turn, seat.name, format.extension), ignored);
    }
  }
  std::filesystem::remove(folder_.reports(entry.turn), ignored);
}

}  // namespace pbml::storage
