#include "host/frontends/mail/incoming.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text/decode.hpp"
#include "core/text/unicode.hpp"
#include "host/frontends/mail/addresses.hpp"
#include "host/frontends/mail/reply_text.hpp"
#include "host/frontends/modules/load.hpp"
#include "modules/mail/interface.hpp"

namespace pbml::mail {
namespace {

// With these, the parsers' time and memory stay small whatever a message holds.
constexpr size_t kMaxHeaderBytes = size_t{256} << 10U;
constexpr size_t kMaxHtmlBytes = size_t{256} << 10U;
constexpr std::ptrdiff_t kMaxMailLines = 500'000;
constexpr size_t kMaxBoundaries = 2'000;

/// A header, and what its value holds if it is no order for an object of that name.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kTelltaleHeaders = {{{"from", "@"},
                                                                                            {"to", "@"},
                                                                                            {"message-id", "<"},
                                                                                            {"return-path", "<"},
                                                                                            {"received", ";"},
                                                                                            {"content-type", "/"},
                                                                                            {"mime-version", "1.0"}}};

/// Without a byte-order mark, blank lines, or the `From ` line of a mailbox file.
std::string_view fromFirstHeader(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  bytes.remove_prefix(std::min(bytes.find_first_not_of("\r\n"), bytes.size()));
  if (bytes.starts_with("From ")) bytes.remove_prefix(std::min(bytes.find('\n'), bytes.size() - 1) + 1);
  return bytes;
}

Received parseWithinLimits(std::string_view message) {
  size_t boundaries = 0;
  for (size_t at = message.find("\n--"); at != std::string_view::npos; at = message.find("\n--", at + 1)) ++boundaries;
  const size_t headerBytes = std::min({message.find("\n\n"), message.find("\n\r\n"), message.size()});
  if (boundaries > kMaxBoundaries || headerBytes > kMaxHeaderBytes ||
      std::ranges::count(message, '\n') > kMaxMailLines) {
    throw storage::Refusal("the message has too many headers, parts or lines");
  }
  std::optional<Received> received = host::loadModule<MailModule>().parse(message);
  if (!received) throw storage::Refusal("the message begins like an e-mail, but cannot be read as one");
  if (received->isAutomatic)
    throw storage::Refusal("the message is an automatic reply, so no orders are taken from it");
  return std::move(*received);
}

/// A part of a message that may be the orders.
struct Candidate {
  std::string text;
  host::OrderSheet sheet;
  bool isAttachment = false;
};

/// Looks through the parts of a message: plain text first, then attachments, then HTML.
class OrderFinder {
 public:
  OrderFinder(std::vector<host::Seat> seats, bool needsHeader) : seats_(std::move(seats)), needsHeader_(needsHeader) {}

  std::string find(std::vector<TextPart> parts) {
    std::ranges::stable_sort(parts, {}, [](const TextPart& part) { return std::pair(part.isHtml, part.isAttachment); });
    for (const TextPart& part : parts) {
      if (!consider(part)) continue;
      const Candidate& latest = candidates_.back();
      if (latest.sheet.header && !latest.sheet.lines.empty()) return latest.text;
    }
    return secondBest();
  }

 private:
  bool consider(const TextPart& part) {
    // An attached page is most likely the report, come back.
    if (part.isHtml && part.isAttachment) return false;
    if (part.bytes.size() > (part.isHtml ? kMaxHtmlBytes : host::kMaxOrderBytes)) {
      skipped_ = part.isHtml ? "its HTML is larger than the limit of 256 KiB; send plain text"
                             : "a part of it is larger than the limit of 1 MiB";
      return false;
    }
    DecodedText decoded = decodeText(part.bytes, Fallback::Windows1252);
    if (part.isAttachment && decoded.fault) return false;
    std::string text = std::move(decoded.text);
    if (part.isHtml) text = host::loadModule<MailModule>().htmlToText(text);
    if (part.isFlowed) text = unflow(text, part.deletesSpace);
    if (!part.isAttachment) {
      quotesHeader_ = quotesHeader_ || hasQuotedHeader(text);
      text = ownWords(text);
    }
    host::OrderSheet sheet = host::readSheet(text, seats_);
    candidates_.push_back({std::move(text), std::move(sheet), part.isAttachment});
    return true;
  }

  bool hasQuotedHeader(std::string text) const {
    std::erase(text, '>');
    return host::readSheet(text, seats_).header.has_value();
  }

  /// No part has both a header and orders.
  std::string secondBest() const {
    const auto first = [&](auto fits) {
      const auto found = std::ranges::find_if(candidates_, fits);
      return found == candidates_.end() ? nullptr : &*found;
    };
    const Candidate* header = first([](const Candidate& part) { return part.sheet.header.has_value(); });
    const Candidate* orders =
        first([](const Candidate& part) { return part.isAttachment && !part.sheet.lines.empty(); });
    if (header != nullptr && orders != nullptr) return frameOf(header->sheet) + orders->text;
    if (!skipped_.empty()) throw storage::Refusal("no orders were found in the message: " + skipped_);
    if (header != nullptr) return header->text;
    if (needsHeader_) orders = first([](const Candidate& part) { return !part.sheet.unknownPlayer.empty(); });
    if (orders == nullptr && needsHeader_ && quotesHeader_) {
      throw storage::Refusal(
          "the orders have no header, since quoted text is not read; copy the `orders` line above them");
    }
    if (orders == nullptr) orders = first([](const Candidate& part) { return !part.sheet.lines.empty(); });
    if (orders == nullptr) throw storage::Refusal("no orders were found in the message; quoted text is not read");
    return orders->text;
  }

  std::string frameOf(const host::OrderSheet& sheet) const {
    const host::SheetHeader header = sheet.header.value();
    return fmt::format("orders {} {}\n", seats_[header.seat].name, header.token) +
           (sheet.turn ? fmt::format("turn {}\n", *sheet.turn) : "");
  }

  std::vector<host::Seat> seats_;
  bool needsHeader_;
  bool quotesHeader_ = false;
  std::vector<Candidate> candidates_;
  /// Why a part was not read, or empty.
  std::string skipped_;
};

}  // namespace

bool isMail(std::string_view bytes) {
  bytes = fromFirstHeader(bytes).substr(0, kMaxHeaderBytes);
  int usualHeaders = 0;
  while (!bytes.empty()) {
    const std::string_view line = bytes.substr(0, bytes.find('\n'));
    bytes.remove_prefix(std::min(line.size() + 1, bytes.size()));
    if (line.starts_with(' ') || line.starts_with('\t')) continue;
    const size_t colon = line.find_first_of(": ");
    if (colon == std::string_view::npos || line[colon] != ':') return false;
    const std::string name = foldCase(line.substr(0, colon));
    if ((name == "from" || name == "to" || name == "subject" || name == "date") && ++usualHeaders == 2) return true;
    for (const auto& [header, sign] : kTelltaleHeaders) {
      if (name == header && line.find(sign) != std::string_view::npos) return true;
    }
  }
  return false;
}

storage::Answer submitMail(storage::StoredGame& game, const storage::Submission& message) {
  std::string bytes(fromFirstHeader(message.bytes));
  if (bytes.find('\n') == std::string::npos) std::ranges::replace(bytes, '\r', '\n');
  Received received = parseWithinLimits(bytes);
  OrderFinder finder(storage::namesOfSeats(game.database().seats(game.entry().id)), !message.player);
  const std::string orders = finder.find(std::move(received.parts));
  storage::Answer answer = game.submit({orders, message.player, message.checkOnly, "mail"});
  if (!message.checkOnly && isAddress(received.replyAddress))
    rememberAddress(game, answer.player, received.replyAddress);
  return answer;
}

}  // namespace pbml::mail
