#include "host/frontends/mail/order_finder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <span>
#include "core/text/decode.hpp"
#include "core/text/terminal_text.hpp"
#include "host/engine/orders/sheet.hpp"
#include "host/engine/rules/words.hpp"
#include "host/frontends/mail/reply_text.hpp"
#include "host/frontends/modules/load.hpp"
#include "host/storage/errors.hpp"

namespace pbml::mail {

namespace {

constexpr size_t kMaxHtmlBytes = size_t{256} << 10U;

/// A part of a message that may be the orders.
struct Candidate {
  std::string text;
  host::OrderSheet sheet;
  bool isAttachment = false;
};

/// Looks through the parts of a message: plain text first, then attachments, then HTML.
class OrderFinder {
 public:
  OrderFinder(const std::vector<host::Seat>& seats, std::string_view subject, bool needsHeader)
      : seats_(seats), subject_(subject), needsHeader_(needsHeader) {}

  std::string find(std::span<const TextPart> parts) {
    const std::optional<size_t> plain = considerBody(parts, false);
    for (const TextPart& part : parts) {
      // An attached page is most likely the report, come back.
      if (!part.isAttachment || part.isHtml) continue;
      if (std::optional<std::string> text = textOf(part)) add(std::move(*text), true);
    }
    const std::optional<size_t> html = considerBody(parts, true);
    if (plain && html && isWrappedFormOf(candidates_[*plain].sheet, candidates_[*html].sheet)) {
      candidates_[*plain] = candidates_[*html];
    }
    const auto whole = std::ranges::find_if(
        candidates_, [](const Candidate& part) { return part.sheet.header && !part.sheet.lines.empty(); });
    return whole == candidates_.end() ? secondBest() : whole->text;
  }

  std::string body(std::span<const TextPart> parts) {
    std::optional<size_t> found = considerBody(parts, false);
    if (!found) found = considerBody(parts, true);
    return found ? candidates_[*found].text : std::string();
  }

 private:
  /// A picture in the middle of a message cuts its text into parts, which are joined again here.
  std::optional<size_t> considerBody(std::span<const TextPart> parts, bool isHtml) {
    std::string body;
    size_t bytes = 0;
    for (const TextPart& part : parts) {
      if (part.isAttachment || part.isHtml != isHtml) continue;
      const std::optional<std::string> text =
          fitsLimit(bytes += part.bytes.size(), isHtml) ? textOf(part) : std::nullopt;
      if (!text) return std::nullopt;
      if (!body.empty() && !body.ends_with('\n')) body += '\n';
      body += *text;
    }
    if (body.empty()) return std::nullopt;
    quotesHeader_ = quotesHeader_ || hasQuotedHeader(body);
    add(ownWords(body, subject_), false);
    return candidates_.size() - 1;
  }

  bool fitsLimit(size_t bytes, bool isHtml) {
    if (bytes <= (isHtml ? kMaxHtmlBytes : host::kMaxOrderBytes)) return true;
    skipped_ = isHtml ? "its HTML is larger than the limit of 256 KiB; send plain text"
                      : "a part of it is larger than the limit of 1 MiB";
    return false;
  }

  std::optional<std::string> textOf(const TextPart& part) {
    if (!fitsLimit(part.bytes.size(), part.isHtml)) return std::nullopt;
    if (!part.failedCharset.empty()) {
      skipped_ = fmt::format("its text cannot be read as {}; send it as UTF-8",
                             escapeForTerminal(host::echo(part.failedCharset)));
      return std::nullopt;
    }
    DecodedText decoded = decodeText(part.bytes, Fallback::Windows1252);
    if (part.isAttachment && decoded.fault) return std::nullopt;
    if (part.isHtml) return host::loadModule<MailModule>().htmlToText(decoded.text);
    return part.isFlowed ? unflow(decoded.text, part.deletesSpace) : std::move(decoded.text);
  }

  void add(std::string text, bool isAttachment) {
    host::OrderSheet sheet = host::readSheet(text, seats_);
    candidates_.push_back({std::move(text), std::move(sheet), isAttachment});
  }

  /// Mail programs break the long lines of a message's plain form, and leave those of its HTML whole.
  static bool isWrappedFormOf(const host::OrderSheet& plain, const host::OrderSheet& html) {
    if (html.lines.empty() || html.lines.size() >= plain.lines.size()) return false;
    const auto lettersOf = [](const host::SheetLine& line) {
      std::string letters = line.text;
      std::erase(letters, ' ');
      return letters;
    };
    // Each whole line must be there in pieces. What is left over is the tails of comments.
    auto piece = plain.lines.begin();
    for (const host::SheetLine& line : html.lines) {
      const std::string whole = lettersOf(line);
      for (std::string_view rest = whole; !rest.empty(); ++piece) {
        if (piece == plain.lines.end()) return false;
        if (const std::string letters = lettersOf(*piece); rest.starts_with(letters))
          rest.remove_prefix(letters.size());
      }
    }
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

  const std::vector<host::Seat>& seats_;
  std::string_view subject_;
  bool needsHeader_;
  bool quotesHeader_ = false;
  std::vector<Candidate> candidates_;
  /// Why a part was not read, or empty.
  std::string skipped_;
};

}  // namespace

std::string ownWordsOf(const Received& message) {
  const std::vector<host::Seat> nobody;
  return OrderFinder(nobody, message.subject, false).body(message.parts);
}

std::string findOrders(const Received& message, const std::vector<host::Seat>& seats, bool needsHeader) {
  return OrderFinder(seats, message.subject, needsHeader).find(message.parts);
}

}  // namespace pbml::mail
