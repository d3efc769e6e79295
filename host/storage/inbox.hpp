#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/engine/orders/sheet.hpp"
#include "host/storage/database.hpp"
#include "host/storage/folder.hpp"

namespace pbml::storage {

/// A file of the inbox that holds a player's orders for the coming turn.
struct Delivery {
  Receipt receipt;
  std::string player;
  std::string bytes;
};

struct InboxContents {
  /// Oldest first.
  std::vector<Delivery> deliveries;
  /// A sentence for each file that fits no player or turn.
  std::vector<std::string> strays;
  /// A sentence for each file that may hold orders but cannot be read. These are among the strays too.
  std::vector<std::string> unreadable;
};

/// The folder `orders/`. A file is taken in two steps: its bytes and a receipt go into the database with the turn, and
/// then it is removed. A file that has a receipt is never read again, so a kill between the two does no harm.
class Inbox {
 public:
  Inbox(const GameFolder& folder, Database& database) : path_(folder.inbox()), database_(database) {}

  /// What the folder holds for the turn after `head`; with `onlyOf`, just the files named after that player.
  InboxContents read(const Entry& head, std::optional<std::string_view> onlyOf = {}) const;
  /// Removes the files that have receipts, and then the receipts. Returns a sentence for each file that will not go.
  std::vector<std::string> clear();

 private:
  void remove(const Receipt& receipt) const;

  std::filesystem::path path_;
  Database& database_;
};

/// Enough of each seat for `host::readSheet` and `host::findSeat`.
std::vector<host::Seat> namesOfSeats(const std::vector<SeatRow>& rows);

}  // namespace pbml::storage
