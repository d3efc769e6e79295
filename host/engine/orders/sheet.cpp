#include "host/engine/orders/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <fmt/format.h>
#include "core/text/decode.hpp"
#include "host/engine/rules/words.hpp"

namespace pbml::host {
namespace {

/// They may end in LF, CRLF or CR.
std::vector<SheetLine> splitSheet(std::string_view text) {
  std::vector<SheetLine> lines;
  for (int64_t number = 1; !text.empty(); ++number) {
    const auto length = static_cast<size_t>(
        std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; }) - text.begin());
    lines.push_back({number, std::string(text.substr(0, length))});
    text.remove_prefix(length);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
  }
  return lines;
}

class SheetReader {
 public:
  explicit SheetReader(std::span<const Seat> seats) : seats_(seats) {}

  OrderSheet read(std::vector<SheetLine> typed) {
    std::vector<SheetLine> lines;
    for (const SheetLine& line : typed) {
      if (std::string clean = cleanLine(line.text); !clean.empty()) lines.push_back({line.number, std::move(clean)});
    }
    const auto header = std::ranges::find_if(lines, [&](const SheetLine& line) {
      sheet_.header = headerIn(line.text);
      return sheet_.header.has_value();
    });
    auto line = sheet_.header ? header + 1 : lines.begin();
    keepTyped(std::move(typed), {line, lines.end()}, sheet_.header ? header->number : 0);
    for (; line != lines.end() && !finished_; ++line) take(std::move(*line));
    if (sheet_.header) keepOutside({lines.begin(), header}, {line, lines.end()});
    if (sheet_.header) sheet_.unknownPlayer.clear();
    return std::move(sheet_);
  }

 private:
  /// `lines` are the clean ones after the header. A further header ends the player's text.
  void keepTyped(std::vector<SheetLine> typed, std::span<const SheetLine> lines, int64_t header) {
    for (const SheetLine& line : lines) {
      const Keyword keyword = keywordOf(line.text);
      if (keyword == Keyword::Turn && parseCount(afterKeyword(line.text)))
        typed[static_cast<size_t>(line.number - 1)].number = 0;
      if (keyword != Keyword::Orders || !sheet_.header || !headerIn(line.text)) continue;
      typed.resize(static_cast<size_t>(line.number - 1));
      break;
    }
    std::erase_if(typed, [&](const SheetLine& line) { return line.number <= header; });
    sheet_.typed = std::move(typed);
  }

  void keepOutside(std::span<const SheetLine> before, std::span<const SheetLine> after) {
    constexpr size_t kMostOnEachSide = 200;
    const auto second =
        std::ranges::find_if(after, [&](const SheetLine& line) { return headerIn(line.text).has_value(); });
    if (second != after.end()) sheet_.secondHeaderLine = second->number;
    before = before.last(std::min(before.size(), kMostOnEachSide));
    after = after.first(std::min(static_cast<size_t>(second - after.begin()), kMostOnEachSide));
    sheet_.outside.assign(before.begin(), before.end());
    sheet_.outside.insert(sheet_.outside.end(), after.begin(), after.end());
  }

  std::optional<SheetHeader> headerIn(std::string_view line) {
    if (keywordOf(line) != Keyword::Orders) return std::nullopt;
    std::string_view words = afterKeyword(line);
    words = words.substr(0, words.find_last_not_of(" ,") + 1);
    if (const auto seat = seatNamed(words)) return SheetHeader{*seat, ""};
    const size_t gap = words.find_last_of(" ,");
    const std::string_view name = words.substr(0, words.find_last_not_of(" ,", gap) + 1);
    if (const auto seat = seatNamed(name)) return SheetHeader{*seat, std::string(withoutQuotes(words.substr(gap + 1)))};
    if (sheet_.unknownPlayer.empty() && name.find(' ') == std::string_view::npos) sheet_.unknownPlayer = name;
    return std::nullopt;
  }

  std::optional<SeatId> seatNamed(std::string_view name) const { return findSeat(seats_, withoutQuotes(name)); }

  void take(SheetLine line) {
    if (closedBecause_.empty() && takeFrame(line)) return;
    line.fault = closedBecause_;
    sheet_.lines.push_back(std::move(line));
  }

  /// Whether the line is a header, `turn` or `end`.
  bool takeFrame(const SheetLine& line) {
    switch (keywordOf(line.text)) {
      case Keyword::Orders: return takeFurtherHeader(line);
      case Keyword::Turn: return takeTurn(afterKeyword(line.text));
      case Keyword::End:
        if (!afterKeyword(line.text).empty()) return false;
        finished_ = sheet_.header.has_value();
        closedBecause_ = fmt::format("it comes after the `end` on line {}", line.number);
        return true;
      default: return false;
    }
  }

  /// Two files may have been joined.
  bool takeFurtherHeader(const SheetLine& line) {
    const std::optional<SheetHeader> header = headerIn(line.text);
    if (!header || !sheet_.header) return false;
    if (header->seat != sheet_.header->seat) {
      closedBecause_ = fmt::format("it comes after another player's header, on line {}", line.number);
    } else if (sheet_.header->token.empty()) {
      sheet_.header->token = header->token;
    }
    return true;
  }

  bool takeTurn(std::string_view number) {
    const std::optional<int64_t> turn = parseCount(number);
    if (!turn) return false;
    if (sheet_.turn && *sheet_.turn != *turn) {
      sheet_.fault = fmt::format("these orders name both turn {} and turn {}", *sheet_.turn, *turn);
    }
    sheet_.turn = turn;
    return true;
  }

  std::span<const Seat> seats_;
  OrderSheet sheet_;
  /// Why the lines from here on are refused, or empty.
  std::string closedBecause_;
  bool finished_ = false;
};

}  // namespace

OrderSheet readSheet(std::string_view bytes, std::span<const Seat> seats) {
  if (bytes.size() > kMaxOrderBytes) return oversizeSheet();
  return SheetReader(seats).read(splitSheet(decodeText(bytes, Fallback::Windows1252).text));
}

OrderSheet oversizeSheet() {
  OrderSheet sheet;
  sheet.fault = "these orders are larger than the limit of 1 MiB";
  return sheet;
}

std::string tooManyOrders() {
  return fmt::format("the limit is {} orders; this line and all after it are left out", kMaxOrders);
}

std::string misfit(const OrderSheet& sheet, std::span<const Seat> seats, SeatId seat, int64_t turn) {
  if (!sheet.fault.empty()) return sheet.fault;
  if (sheet.header && sheet.header->seat != seat) {
    return fmt::format("the header says that these orders are from {}, not from {}", seats[sheet.header->seat].name,
                       seats[seat].name);
  }
  if (sheet.turn && *sheet.turn != turn) {
    return fmt::format("these orders are for turn {}, but orders are being taken for turn {}", *sheet.turn, turn);
  }
  return {};
}

std::optional<SeatId> findSeat(std::span<const Seat> seats, std::string_view name) {
  const std::string key = keyOf(name);
  const auto found = std::ranges::find_if(seats, [&](const Seat& seat) { return hasKey(seat.name, key); });
  return found == seats.end() ? std::nullopt : std::optional(static_cast<SeatId>(found - seats.begin()));
}

}  // namespace pbml::host
