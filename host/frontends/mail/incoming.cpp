#include "host/frontends/mail/incoming.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text/unicode.hpp"
#include "host/frontends/mail/addresses.hpp"
#include "host/frontends/mail/order_finder.hpp"
#include "host/frontends/modules/load.hpp"
#include "modules/mail/interface.hpp"

namespace pbml::mail {
namespace {

// With these, the parsers' time and memory stay small whatever a message holds.
constexpr size_t kMaxHeaderBytes = size_t{256} << 10U;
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
  return std::move(*received);
}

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

Received parseMail(std::string_view message) {
  std::string bytes(fromFirstHeader(message));
  if (bytes.find('\n') == std::string::npos) std::ranges::replace(bytes, '\r', '\n');
  return parseWithinLimits(bytes);
}

storage::Answer submitMail(storage::StoredGame& game, const Received& message, const std::optional<std::string>& player,
                           bool checkOnly) {
  if (message.isAutomatic) throw storage::Refusal("the message is an automatic reply, so no orders are taken from it");
  const std::string orders =
      findOrders(message, storage::namesOfSeats(game.database().seats(game.entry().id)), !player);
  // A reply that only says thanks often has a header in it, and must not count as a turn's orders.
  storage::Answer answer = game.submit(
      {.bytes = orders, .player = player, .checkOnly = checkOnly, .source = "mail", .ifEmpty = storage::IfEmpty::Drop});
  const bool isTrusted = answer.stored && (answer.counts || !addressOfPlayer(game, answer.player));
  if (isTrusted && isAddress(message.replyAddress)) rememberAddress(game, answer.player, message.replyAddress);
  return answer;
}

}  // namespace pbml::mail
