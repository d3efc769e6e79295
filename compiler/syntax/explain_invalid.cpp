#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "compiler/syntax/failure.hpp"
#include "core/text/utf8.hpp"

namespace pbml::syntax {
namespace {

constexpr std::array<std::string_view, 7> kForeignQuotes = {"“", "”", "„", "‘", "’", "'", "`"};

/// Characters that word processors and other keyboards put in place of PbML's.
constexpr auto kLookalikes = std::to_array<std::pair<std::string_view, std::string_view>>({{"–", "-"},
                                                                                           {"—", "-"},
                                                                                           {"−", "-"},
                                                                                           {"×", "*"},
                                                                                           {"÷", "/"},
                                                                                           {"≤", "<="},
                                                                                           {"≥", ">="},
                                                                                           {"≠", "!="},
                                                                                           {"…", ".."},
                                                                                           {"；", ";"},
                                                                                           {"，", ","},
                                                                                           {"（", "("},
                                                                                           {"）", ")"},
                                                                                           {"：", ":"}});

Diagnostic invalid(Span span, std::string message, std::string advice, std::optional<std::string> replacement = {}) {
  return {Code::Syntax, span, std::move(message), {}, Fix{std::move(advice), std::move(replacement), span}};
}

Diagnostic unclosedString(Span span, std::string_view text) {
  std::string advice = "end it with `\"` on the same line; `\\n` stands for a line break";
  if (text.find("”") != std::string_view::npos || text.find("“") != std::string_view::npos) {
    advice = "end it with a straight `\"`, not a curly quote";
  } else if (std::ranges::count(text, '{') > std::ranges::count(text, '}')) {
    advice = "a `{` in a string starts a value: close it with `}`, or write `\\{` for the character itself";
  }
  return invalid(span, "this string is not closed on its line", std::move(advice));
}

Diagnostic foreignString(Span span, std::string_view text, std::string_view quote) {
  std::string_view content = text.substr(quote.size());
  const auto* closing = std::ranges::find_if(kForeignQuotes, [&](auto mark) { return content.ends_with(mark); });
  std::optional<std::string> replacement;
  if (closing != kForeignQuotes.end() || content.ends_with('"')) {
    content.remove_suffix(content.ends_with('"') ? 1 : closing->size());
    if (content.find('"') == std::string_view::npos) replacement = fmt::format("\"{}\"", content);
  }
  const std::string_view what = quote == "'" ? "single quotes" : quote == "`" ? "backticks" : "curly quotes";
  return invalid(span, fmt::format("{} do not make a string", what), "use straight double quotes: `\"…\"`",
                 replacement);
}

Diagnostic strayCharacter(Span span, std::string_view text) {
  for (const auto& [foreign, own] : kLookalikes) {
    if (text != foreign) continue;
    return invalid(span, fmt::format("`{}` is not a PbML symbol", text), fmt::format("write `{}`", own),
                   std::string(own));
  }
  const auto codePoint = static_cast<int32_t>(codePointAt(text, 0).value);
  const char category = utf8proc_category_string(codePoint)[0];
  const bool visible = category != 'C' && category != 'Z' && category != 'M';
  const std::string name =
      visible ? fmt::format("`{}`", text) : fmt::format("the invisible character U+{:04X}", codePoint);
  return invalid(span, fmt::format("{} means nothing outside a string or comment", name), "remove it", "");
}

}  // namespace

Diagnostic explainInvalidToken(FileId file, const Token& token) {
  const Span span{file, token.begin, token.end()};
  const std::string_view text = token.text;
  if (text.starts_with('"')) return unclosedString(span, text);
  if (text.starts_with('#')) {
    return invalid({file, span.begin, span.begin + 1}, "`#` does not start a comment", "write `//`", "//");
  }
  if (text.front() >= '0' && text.front() <= '9') {
    return invalid(
        span, "this is neither a number nor a name",
        "write a number like `12`, `1_000`, `0xff`, `2.5` or `1e6`, with no suffix; start a name with a letter");
  }
  for (const std::string_view quote : kForeignQuotes) {
    if (text.starts_with(quote)) return foreignString(span, text, quote);
  }
  if (text.size() > 1 && static_cast<unsigned char>(text.front()) <= '~') {
    return invalid(span, fmt::format("PbML has no `{}`", text), "remove it");
  }
  return strayCharacter(span, text);
}

}  // namespace pbml::syntax
