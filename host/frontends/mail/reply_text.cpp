#include "host/frontends/mail/reply_text.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <vector>

#include "host/engine/rules/words.hpp"

namespace pbml::mail {
namespace {

constexpr std::array<std::string_view, 5> kPhoneSignatures = {"Sent from my ", "Sent from Mail for ", "Sent from Yahoo",
                                                              "Sent with Proton", "Get Outlook for "};

struct MailLine {
  size_t quotes = 0;
  /// After the quotation marks and one space.
  std::string_view text;

  bool isOwn() const { return quotes == 0 && !trimSpaces(text).empty(); }
};

std::vector<MailLine> splitMail(std::string_view text) {
  std::vector<MailLine> lines;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    const size_t quotes = std::min(line.find_first_not_of('>'), line.size());
    line.remove_prefix(quotes);
    if (line.starts_with(' ')) line.remove_prefix(1);
    lines.push_back({quotes, line});
  }
  return lines;
}

/// The value of a line such as `Von: game@example.org`, whatever its language; nothing for any other line.
std::optional<std::string_view> headerValueIn(const MailLine& line) {
  constexpr size_t kLongestLabel = 30;
  const size_t colon = std::min(line.text.find(':'), line.text.find("\uFF1A"));
  if (line.quotes > 0 || colon == 0 || colon > kLongestLabel) return std::nullopt;
  return line.text.substr(colon + 1);
}

bool hasTimeOfDay(std::string_view text) {
  const auto isDigit = [&](size_t place) { return text[place] >= '0' && text[place] <= '9'; };
  for (size_t place = 1; place + 2 < text.size(); ++place) {
    if ((text[place] == ':' || text[place] == '.') && isDigit(place - 1) && isDigit(place + 1) && isDigit(place + 2))
      return true;
  }
  return false;
}

/// Orders such as `Argo: move Vega` look like headers too, so the lines must hold two of the things that only headers
/// do: an address, a time, and the subject that this message answers.
bool beginsCopiedHeaders(std::span<const MailLine> lines, std::string_view subject) {
  constexpr size_t kFewestHeaders = 3;
  constexpr size_t kMostHeaders = 8;
  bool hasAddress = false;
  bool hasTime = false;
  bool hasSubject = false;
  size_t count = 0;
  for (; count < std::min(lines.size(), kMostHeaders); ++count) {
    const std::optional<std::string_view> value = headerValueIn(lines[count]);
    if (!value) break;
    const std::string_view words = trimSpaces(*value);
    const bool isAddress = words.find('@') != std::string_view::npos;
    const bool isTime = hasTimeOfDay(words);
    const bool isSubject = !words.empty() && subject.ends_with(words);
    // An order may stand right above the copy. The first header is a sender, a date or a subject.
    const bool isSenderByName = lines.size() > 1 && hasTimeOfDay(lines[1].text) && headerValueIn(lines[1]);
    if (count == 0 && !isAddress && !isTime && !isSubject && !isSenderByName) return false;
    hasAddress = hasAddress || isAddress;
    hasTime = hasTime || isTime;
    hasSubject = hasSubject || isSubject;
  }
  return count >= kFewestHeaders && (hasAddress ? hasTime || hasSubject : hasTime && hasSubject);
}

bool beginsReport(std::span<const MailLine> lines) {
  return lines.size() > 1 && lines[0].text.starts_with("Report for ") && lines[1].text.starts_with("=====");
}

/// A signature, or a copy of an earlier message that is not marked line by line. `lines` starts at the one in question.
bool beginsTail(std::span<const MailLine> lines, std::string_view subject) {
  const std::string_view line = trimSpaces(lines.front().text);
  if (lines.front().quotes > 0) return false;
  if (line == "--" || line == "--\u00A0" || line == "Begin forwarded message:") return true;
  if (line.starts_with("---") && line.ends_with("---") && line.find_first_not_of("- ") != std::string_view::npos) {
    // "-----Original Message-----" in any language is followed by the sender.
    return std::ranges::any_of(lines.first(std::min<size_t>(lines.size(), 4)), [](const MailLine& next) {
      return next.text.find('@') != std::string_view::npos || next.text.starts_with("From:");
    });
  }
  if (line.starts_with(std::string(20, '_')) || beginsCopiedHeaders(lines, subject)) return true;
  return line.starts_with("From:") && lines.size() > 1 &&
         (lines[1].text.starts_with("Sent:") || lines[1].text.starts_with("Date:"));
}

/// "On Monday, Ann wrote:", which may take two lines.
void dropAttributions(std::vector<MailLine>& lines) {
  bool quoteFollows = false;
  for (size_t index = lines.size(); index-- > 0;) {
    MailLine& line = lines[index];
    if (line.quotes > 0) quoteFollows = true;
    if (!line.isOwn()) continue;
    if (quoteFollows && trimSpaces(line.text).ends_with(':')) {
      const bool isWrapped = index > 0 && !line.text.starts_with("On ") && lines[index - 1].text.starts_with("On ");
      if (isWrapped) lines[index - 1] = {};
      line = {};
    }
    quoteFollows = false;
  }
}

host::Keyword keywordIn(const MailLine& line) { return host::keywordOf(cleanLine(line.text)); }

/// What follows orders in one message is a copy of earlier ones, or of the report, if it begins as they do. The sheet
/// is ended there, so the answer tells of any further header.
void endOrdersAtCopy(std::vector<MailLine>& lines) {
  bool hasHeader = false;
  bool hasOrders = false;
  for (size_t index = 0; index < lines.size(); ++index) {
    if (!lines[index].isOwn()) continue;
    const host::Keyword keyword = keywordIn(lines[index]);
    const bool isHeader = keyword == host::Keyword::Orders;
    if (hasHeader && keyword == host::Keyword::End) return;
    if (hasHeader && (beginsReport(std::span(lines).subspan(index)) || (isHeader && hasOrders))) {
      lines.insert(lines.begin() + static_cast<std::ptrdiff_t>(index), {0, "end"});
      return;
    }
    hasOrders = hasOrders || (hasHeader && !isHeader && keyword != host::Keyword::Turn);
    hasHeader = hasHeader || isHeader;
  }
}

void adoptQuotedFrame(std::vector<MailLine>& lines) {
  const auto says = [](size_t quotes, host::Keyword keyword) {
    return [=](const MailLine& line) { return line.quotes == quotes && keywordIn(line) == keyword; };
  };
  const auto end = std::find_if(lines.rbegin(), lines.rend(), says(1, host::Keyword::End));
  const auto header = std::find_if(end, lines.rend(), says(1, host::Keyword::Orders));
  if (header == lines.rend() || std::none_of(end, header, std::mem_fn(&MailLine::isOwn)) ||
      std::any_of(end, header, says(0, host::Keyword::Orders))) {
    return;
  }
  if (const auto turn = std::find_if(end, header, says(1, host::Keyword::Turn)); turn != header) turn->quotes = 0;
  header->quotes = end->quotes = 0;
}

}  // namespace

std::string unflow(std::string_view text, bool deletesSpace) {
  std::string joined;
  bool continues = false;
  size_t quotes = 0;
  for (MailLine line : splitMail(text)) {
    const bool isSeparator = line.text == "-- ";
    if (continues && (line.quotes != quotes || isSeparator)) {
      joined += '\n';
      continues = false;
    }
    quotes = line.quotes;
    if (!continues) joined.append(quotes, '>').append(" ");
    continues = line.text.ends_with(' ') && !isSeparator;
    if (continues && deletesSpace) line.text.remove_suffix(1);
    joined.append(line.text).append(continues ? "" : "\n");
  }
  return joined;
}

std::string ownWords(std::string_view text, std::string_view subject) {
  std::vector<MailLine> lines = splitMail(text);
  size_t length = 0;
  while (length < lines.size() && !beginsTail(std::span(lines).subspan(length), subject)) ++length;
  lines.resize(length);
  dropAttributions(lines);
  adoptQuotedFrame(lines);
  endOrdersAtCopy(lines);

  std::string words;
  for (const MailLine& line : lines) {
    const auto begins = [&](std::string_view start) { return line.text.starts_with(start); };
    if (line.isOwn() && std::ranges::none_of(kPhoneSignatures, begins)) words += line.text;
    words += '\n';
  }
  return words;
}

}  // namespace pbml::mail
