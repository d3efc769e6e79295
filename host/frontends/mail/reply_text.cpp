#include "host/frontends/mail/reply_text.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <vector>

#include "host/engine/orders/words.hpp"

namespace pbml::mail {
namespace {

constexpr std::array<std::string_view, 5> kPhoneSignatures = {"Sent from my ", "Sent from Mail for ", "Sent from Yahoo",
                                                              "Sent with Proton", "Get Outlook for "};

struct MailLine {
  size_t quotes = 0;
  /// After the quotation marks and one space.
  std::string_view text;

  bool isOwn() const { return quotes == 0 && !host::trimSpaces(text).empty(); }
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

/// A signature, or a copy of an earlier message that is not marked line by line. `lines` starts at the one in question.
bool beginsTail(std::span<const MailLine> lines) {
  const std::string_view line = host::trimSpaces(lines.front().text);
  if (lines.front().quotes > 0) return false;
  if (line == "--" || line == "--\u00A0" || line == "Begin forwarded message:") return true;
  if (line.starts_with("---") && line.ends_with("---") && line.find_first_not_of("- ") != std::string_view::npos) {
    // "-----Original Message-----" in any language is followed by the sender.
    return std::ranges::any_of(lines.first(std::min<size_t>(lines.size(), 4)), [](const MailLine& next) {
      return next.text.find('@') != std::string_view::npos || next.text.starts_with("From:");
    });
  }
  if (line.starts_with(std::string(20, '_'))) return true;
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
    if (quoteFollows && host::trimSpaces(line.text).ends_with(':')) {
      const bool isWrapped = index > 0 && !line.text.starts_with("On ") && lines[index - 1].text.starts_with("On ");
      if (isWrapped) lines[index - 1] = {};
      line = {};
    }
    quoteFollows = false;
  }
}

host::Keyword keywordIn(const MailLine& line) { return host::keywordOf(host::cleanLine(line.text)); }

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

std::string ownWords(std::string_view text) {
  std::vector<MailLine> lines = splitMail(text);
  size_t length = 0;
  while (length < lines.size() && !beginsTail(std::span(lines).subspan(length))) ++length;
  lines.resize(length);
  dropAttributions(lines);
  adoptQuotedFrame(lines);

  std::string words;
  for (const MailLine& line : lines) {
    const auto begins = [&](std::string_view start) { return line.text.starts_with(start); };
    if (line.isOwn() && std::ranges::none_of(kPhoneSignatures, begins)) words += line.text;
    words += '\n';
  }
  return words;
}

}  // namespace pbml::mail
