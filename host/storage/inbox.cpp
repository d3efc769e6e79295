#include "host/storage/inbox.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>

#include <fmt/format.h>
#include "core/io/file.hpp"
#include "core/text/nearest_name.hpp"
#include "core/text/terminal_text.hpp"
#include "core/text/unicode.hpp"
#include "host/engine/snapshot/stream.hpp"
#include "host/storage/secrets.hpp"

namespace pbml::storage {
namespace {

namespace fs = std::filesystem;

/// Throws `FileError`.
Delivery readDelivery(const fs::path& file) {
  struct stat status {};
  if (::stat(file.c_str(), &status) != 0) throw FileError("read", file, {errno, std::generic_category()});
  const uint64_t modified =
      static_cast<uint64_t>(status.st_mtim.tv_sec) * std::nano::den + static_cast<uint64_t>(status.st_mtim.tv_nsec);
  std::string bytes = readFile(file, host::kMaxOrderBytes);
  return {{file.filename().string(), static_cast<int64_t>(modified), snapshot::checksum(bytes)}, "", std::move(bytes)};
}

/// Whether that is the file for which the receipt was given, under whatever name.
bool isReceipted(const fs::path& file, const Receipt& receipt) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored) || fs::file_size(file, ignored) > host::kMaxOrderBytes) return false;
  const Receipt found = readDelivery(file).receipt;
  return found.modified == receipt.modified && found.checksum == receipt.checksum;
}

std::vector<fs::path> listInbox(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> files;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) files.push_back(*entry);
  if (error && error != std::errc::no_such_file_or_directory) throw FileError("read", folder, error);
  std::ranges::sort(files);
  return files;
}

/// Decides whose orders a file holds.
class SenderFinder {
 public:
  SenderFinder(const Database& database, const Entry& head)
      : database_(database), turn_(head.turnToOrder()), rows_(database.seats(head.id)), seats_(namesOfSeats(rows_)) {}

  /// Sets the delivery's player, or says why it has none.
  std::string address(Delivery& delivery) const {
    const std::string stem = fs::path(delivery.receipt.name).stem().string();
    const host::OrderSheet sheet = host::readSheet(delivery.bytes, seats_);
    std::optional<host::SeatId> seat = host::findSeat(seats_, stem);
    if (!seat && sheet.header && tokenFits(sheet.header->token, database_.token(seats_[sheet.header->seat].name))) {
      seat = sheet.header->seat;
    }
    if (!seat) return "it is not named after a player, and has no header with a player's token" + hint(stem);
    delivery.player = seats_[*seat].name;
    if (!rows_[*seat].playing) return delivery.player + " is out of the game";
    return host::misfit(sheet, seats_, *seat, turn_);
  }

 private:
  std::string hint(const std::string& stem) const {
    NearestName nearest(stem);
    for (const host::Seat& seat : seats_) nearest.consider(seat.name);
    return nearest.best() ? fmt::format("; did you mean {}.txt?", *nearest.best()) : "";
  }

  const Database& database_;
  int64_t turn_;
  std::vector<SeatRow> rows_;
  std::vector<host::Seat> seats_;
};

}  // namespace

std::vector<host::Seat> namesOfSeats(const std::vector<SeatRow>& rows) {
  std::vector<host::Seat> seats;
  seats.reserve(rows.size());
  for (const SeatRow& row : rows) seats.push_back({row.name, row.bot});
  return seats;
}

InboxContents Inbox::read(const Entry& head, std::optional<std::string_view> onlyOf) const {
  const SenderFinder finder(database_, head);
  const std::vector<Receipt> receipts = database_.receipts();
  InboxContents contents;
  const auto sortFile = [&](const fs::path& file) -> std::string {
    if (foldCase(file.extension().string()) != ".txt") return "only files ending in .txt are read";
    try {
      Delivery delivery = readDelivery(file);
      if (std::ranges::find(receipts, delivery.receipt) != receipts.end()) return "";
      std::string fault = finder.address(delivery);
      if (fault.empty()) contents.deliveries.push_back(std::move(delivery));
      return fault;
    } catch (const FileError& error) {
      std::error_code ignored;
      if (error.kind() == FileError::Kind::Other && !fs::is_directory(file, ignored) && !fs::is_other(file, ignored)) {
        contents.unreadable.push_back(escapeForTerminal(error.what()));
      }
      return error.what();
    }
  };
  for (const fs::path& file : listInbox(path_)) {
    if (onlyOf && foldCase(file.stem().string()) != foldCase(*onlyOf)) continue;
    if (const std::string fault = sortFile(file); !fault.empty()) {
      contents.strays.push_back(escapeForTerminal(fmt::format("{} is left in place: {}", file.string(), fault)));
    }
  }
  std::ranges::stable_sort(contents.deliveries, {}, [](const Delivery& delivery) { return delivery.receipt.modified; });
  return contents;
}

std::vector<std::string> Inbox::clear() {
  const std::vector<Receipt> receipts = database_.receipts();
  std::vector<std::string> problems;
  for (const Receipt& receipt : receipts) {
    try {
      remove(receipt);
      database_.removeReceipt(receipt);
    } catch (const FileError& error) {
      problems.push_back(escapeForTerminal(fmt::format("{}; its orders will not be used again", error.what())));
    }
  }
  if (!receipts.empty()) syncFolderEntries(path_);
  return problems;
}

void Inbox::remove(const Receipt& receipt) const {
  // New orders may take the file's name at any moment, so it is moved aside before it is compared with the receipt.
  const fs::path file = path_ / fs::path(receipt.name).filename();
  const fs::path aside = path_ / fmt::format(".taken-{:016x}", snapshot::checksum(receipt.name));
  std::error_code error;
  if (!fs::exists(aside, error)) {
    if (!isReceipted(file, receipt)) return;
    fs::rename(file, aside, error);
  } else if (isReceipted(file, receipt)) {
    throw FileError("remove", file, aside.string() + " is in the way");
  }
  if (!error && isReceipted(aside, receipt)) {
    fs::remove(aside, error);
  } else if (!error) {
    error = renameWithoutReplacing(aside, file);
  }
  if (error) throw FileError("remove", file, error);
}

}  // namespace pbml::storage
