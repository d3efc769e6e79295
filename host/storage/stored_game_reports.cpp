#include <fmt/format.h>

#include <algorithm>

#include <fmt/ranges.h>
#include "core/io/file.hpp"
#include "core/io/new_file.hpp"
#include "host/storage/report_formats.hpp"
#include "host/storage/stored_game.hpp"

namespace pbml::storage {
namespace {

/// Holds names of formats with commas between them. Without it, every format is written.
constexpr std::string_view kReportFilesSetting = "report files";

bool fileHolds(const std::filesystem::path& file, const std::string& text) {
  std::error_code error;
  if (std::filesystem::file_size(file, error) != text.size() || error) return false;
  try {
    return readFile(file, text.size()) == text;
  } catch (const FileError&) {
    return false;
  }
}

}  // namespace

std::string StoredGame::reportText(std::string_view player, std::string_view format, std::optional<int64_t> turn) {
  const Transaction reading = beginReading();
  if (std::ranges::find(kReportFormats, format, &ReportFormat::name) == kReportFormats.end())
    throw NotFound("there is no such format of report");
  const Entry wanted = entry(turn);
  const std::string name = seatNamed(player, wanted).name;
  if (std::optional<std::string> stored = storedReport(wanted, name, format)) return std::move(*stored);
  database_.connection().throwDamaged(fmt::format("it lacks a report of turn {}", wanted.turn));
}

std::optional<std::string> StoredGame::storedReport(const Entry& entry, const std::string& player,
                                                    std::string_view format) const {
  std::optional<std::string> text = database_.report(entry.id, player, format);
  if (!text) return text;
  // A report ends with a template for orders, which is of use only with the token that the player has now.
  for (const std::string& former : database_.formerTokens(player)) {
    const size_t place = text->rfind(former);
    if (place != std::string::npos) text->replace(place, former.size(), database_.token(player));
  }
  return text;
}

host::Report StoredGame::report(std::string_view player, std::optional<int64_t> turn) {
  const Entry wanted = entry(turn);
  const std::string name = seatNamed(player, wanted).name;
  host::Report report;
  inspectEntry(wanted, [&](host::Session& session) {
    report = host::makeReport(session, host::findSeat(session.seats(), name).value());
  });
  return report;
}

std::vector<std::string> StoredGame::reportFiles() const {
  const std::optional<std::string> chosen = database_.setting(kReportFilesSetting);
  std::vector<std::string> names;
  for (const ReportFormat& format : kReportFormats) {
    const bool isChosen =
        !chosen || fmt::format(",{},", *chosen).find(fmt::format(",{},", format.name)) != std::string::npos;
    if (isChosen) names.emplace_back(format.name);
  }
  return names;
}

void StoredGame::setReportFiles(const std::vector<std::string>& formats) {
  changeSetting(kReportFilesSetting, fmt::format("{}", fmt::join(formats, ",")));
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
  writeReportFiles(entry(turn));
  return problems;
}

void StoredGame::mendReportFiles() {
  const Transaction lock = beginChange();
  writeReportFiles(database_.head());
}

void StoredGame::republish() {
  const Transaction lock = beginChange();
  const Entry head = database_.head();
  for (const int64_t turn : folder_.turnsWithReports()) {
    if (turn > head.turn) {
      removeReportFiles(turn);
    } else if (const std::optional<Entry> last = database_.lastEntryOfTurn(turn)) {
      writeReportFiles(*last);
    }
  }
  writeReportFiles(head);
}

void StoredGame::writeReportFiles(const Entry& entry) const {
  const std::vector<std::string> chosen = reportFiles();
  removeTemporaryFiles(folder_.reports(entry.turn));
  for (const SeatRow& seat : database_.seats(entry.id)) {
    for (const ReportFormat& format : kReportFormats) {
      const std::filesystem::path file = folder_.report(entry.turn, seat.name, format.extension);
      // A file from before its format was turned off must not fall behind the game.
      std::error_code ignored;
      if (std::ranges::find(chosen, format.name) == chosen.end() && !std::filesystem::exists(file, ignored)) continue;
      const std::optional<std::string> text = storedReport(entry, seat.name, format.name);
      if (!text || fileHolds(file, *text)) continue;
      createFolders(file.parent_path());
      writeFile(file, *text, {.durable = false, .secret = true});
    }
  }
}

void StoredGame::removeReportFiles(int64_t turn) const {
  // Whatever else the host keeps in the folder stays.
  std::error_code ignored;
  for (const std::string& player : database_.everyPlayer()) {
    for (const ReportFormat& format : kReportFormats) {
      std::filesystem::remove(folder_.report(turn, player, format.extension), ignored);
    }
  }
  removeTemporaryFiles(folder_.reports(turn));
  std::filesystem::remove(folder_.reports(turn), ignored);
}

}  // namespace pbml::storage
