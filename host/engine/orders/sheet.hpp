#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/engine/state/state.hpp"

namespace pbml::host {

inline constexpr size_t kMaxOrderBytes = size_t{1} << 20U;
inline constexpr size_t kMaxOrders = 10'000;

struct SheetLine {
  int64_t number = 0;
  /// Cleaned, and not empty.
  std::string text;
  /// Why it is refused whatever it says, or empty.
  std::string fault = {};
  /// The order that `rewriteOrders` has made of it, if that is not its text.
  std::string meaning = {};
  /// Whether it goes past `rewriteOrder`, as a built-in bot's does.
  bool isInUsualNotation = false;
};

/// `orders alice 7f3k`.
struct SheetHeader {
  SeatId seat = 0;
  /// Empty if there is none.
  std::string token;
};

/// A file of orders, taken apart into lines. What the lines mean depends on the game.
struct OrderSheet {
  std::optional<SheetHeader> header = {};
  /// The name in the first line that would be a header if it named a player.
  std::string unknownPlayer = {};
  std::optional<int64_t> turn = {};
  /// Without the header, `turn` and `end`.
  std::vector<SheetLine> lines;
  /// For `rewriteOrders`: every line but the header and `turn`, as it was typed, from the header on.
  std::vector<SheetLine> typed = {};
  /// Whether the host has put it in the place of a player who is late.
  bool isOfHost = false;
  /// The last few lines before the header, and the first few after `end`.
  std::vector<SheetLine> outside = {};
  /// The number of a header that follows `end`, or 0.
  int64_t secondHeaderLine = 0;
  /// Why all of it is refused, or empty.
  std::string fault = {};
};

/// Reads a file as it was saved, in any encoding. The seats tell a header from a sentence that begins with "Orders".
OrderSheet readSheet(std::string_view bytes, std::span<const Seat> seats);
/// What `readSheet` makes of more than `kMaxOrderBytes`, for a caller that has not read them all.
OrderSheet oversizeSheet();
/// The fault of the first line past `kMaxOrders`.
std::string tooManyOrders();

/// Why none of the sheet can count as that player's orders for that turn, or empty. Tokens are the caller's to check.
std::string misfit(const OrderSheet& sheet, std::span<const Seat> seats, SeatId seat, int64_t turn);

/// In any letter case.
std::optional<SeatId> findSeat(std::span<const Seat> seats, std::string_view name);

}  // namespace pbml::host
