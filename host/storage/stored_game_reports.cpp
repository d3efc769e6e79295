#include <fmt/format.h>

#include <algorithm>

#include <fmt/ranges.h>
#include <sys/stat.h>
#include <atomic>
#include <mutex>
#include <utility>
#include "core/io/file.hpp"
#include "core/io/new_file.hpp"
#include "host/engine/state/stage_clock.hpp"
#include "host/storage/report_formats.hpp"
#include "host/storage/stored_game.hpp"

namespace pbml::storage {
namespace {

/// Holds names of formats with commas between them. Without it, every format is written.
constexpr std::string_view kReportFilesSetting = "report files";

/// A report ends with a template for orders, which is of use only with the token that the player has now.
std::string withToken(std::string text, std::span<const std::string> formerTokens, const std::string& token) {
  for (const std::string& former : formerTokens) {
    const size_t place = text.rfind(former);
    if (place != std::string::npos) text.replace(place, former.size(), token);
  }
  return text;
}

/// A file is replaced whole, so one of the right size that was written after its entry needs no reading.
bool looksUpToDate(const std::filesystem::path& file, size_t size, const Entry& entry) {
  struct stat facts {};
  return ::stat(file.c_str(), &facts) == 0 && std::cmp_equal(facts.st_size, size) &&
         std::chrono::nanoseconds(facts.st_mtim.tv_nsec) + std::chrono::seconds(facts.st_mtim.tv_sec) >
             std::chrono::nanoseconds(entry.time);
}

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
  if (std::optional<std::string> stored = database_.report(wanted.id, name, format))
    return withToken(std::move(*stored), database_.formerTokens(name), database_.token(name));
  database_.connection().throwDamaged(fmt::format("it lacks a report of turn {}", wanted.turn));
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
  writeReportFiles(database_.head(), Trusting::Stamps);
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

void StoredGame::writeReportFiles(const Entry& entry, Trusting trusting) const {
  const host::StageClock::During stage(host::Stage::Reports);
  const std::vector<std::string> chosen = reportFiles();
  removeTemporaryFiles(folder_.reports(entry.turn));
  const std::vector<SeatRow> seats = database_.seats(entry.id);
  std::mutex databaseMutex;
  const auto writeFileOf = [&](const std::string& player, const ReportFormat& format) {
    const std::filesystem::path file = folder_.report(entry.turn, player, format.extension);
    // A file from before its format was turned off must not fall behind the game.
    std::error_code ignored;
    if (std::ranges::find(chosen, format.name) == chosen.end() && !std::filesystem::exists(file, ignored)) return;
    std::unique_lock usingDatabase(databaseMutex);
    const std::optional<PackedText> packed = database_.packedReport(entry.id, player, format.name);
    const std::vector<std::string> formerTokens = database_.formerTokens(player);
    const std::string token = formerTokens.empty() ? "" : database_.token(player);
    usingDatabase.unlock();
    if (!packed || (trusting == Trusting::Stamps && formerTokens.empty() && looksUpToDate(file, packed->size(), entry)))
      return;
    const std::string text = withToken(database_.unpack(*packed), formerTokens, token);
    if (fileHolds(file, text)) return;
    createFolders(file.parent_path());
    writeFile(file, text, {.durable = false, .secret = true});
  };
  std::atomic<size_t> next = 0;
  history_.forEachOf(seats.size(), [&] {
    const std::string& player = seats[next++].name;
    for (const ReportFormat& format : kReportFormats) writeFileOf(player, format);
  });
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
