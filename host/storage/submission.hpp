#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/engine/orders/checked_order.hpp"
#include "host/storage/database.hpp"

namespace pbml::storage {

/// What a sheet without a line of orders does. Most such sheets are slips.
enum class IfEmpty : uint8_t {
  /// It is not stored at all.
  Drop,
  /// It counts as sent, but takes no earlier orders back.
  KeepEarlier,
  /// It takes earlier orders back. This is for a sender who has them before their eyes.
  Withdraw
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
  IfEmpty ifEmpty = IfEmpty::KeepEarlier;
  /// If false, the orders are kept for the deadline, but the player is still awaited.
  bool ready = true;
  /// Stores nothing unless there are lines and none is refused or in doubt.
  bool onlyIfSound = false;
  /// Stores nothing if the player has good orders pending.
  bool onlyIfSilent = false;
  host::Checking checking = host::Checking::Verdicts;

  // What the sender saw. If either is no longer so, the sheet is `Outdated`.
  /// See `Database::basis`.
  std::optional<std::string> basis = {};
  /// The mark of the player's pending sheet.
  std::optional<std::string> replaces = {};
  /// With `turn`: a sheet is stored at most once under the same key, whatever has happened since.
  std::string request = {};
};

struct Answer {
  std::string player;
  int64_t turn = 0;
  std::vector<host::CheckedOrder> lines;
  /// Lines that look like orders, but stand outside the header and `end`.
  std::vector<host::CheckedOrder> ignored = {};
  bool replacedEarlier = false;
  /// False after a mere check, and if the sheet is empty or wholly refused and the player's earlier one stands.
  bool stored = false;
  /// False if there are lines and all are refused. Such a sheet does not end the wait for its player.
  bool counts = true;
  /// Whether an earlier attempt had stored it. There are then no lines.
  bool repeated = false;
};

/// Tells a player's pending sheet from any other, and from none, which has the mark `none`.
std::string markOf(const std::optional<StoredOrders>& pending);

}  // namespace pbml::storage
