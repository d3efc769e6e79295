#include "core/text/code_layout.hpp"

#include <algorithm>

#include "core/text/unicode.hpp"

namespace pbml {

namespace {

/// The length of the white space or comment that `text` begins with.
size_t triviaLength(std::string_view text) {
  const auto through = [&](std::string_view end) {
    const size_t found = text.find(end, 2);
    return found == std::string_view::npos ? text.size() : found + end.size();
  };
  if (text.starts_with("//")) return through("\n");
  if (text.starts_with("/*")) return through("*/");
  return std::min(text.find_first_not_of(" \t\r\n"), text.size());
}

}  // namespace

std::string withoutLayout(std::string_view code) {
  std::string text;
  // The quotes and braces that are open, innermost last.
  std::string open;
  bool afterGap = false;
  while (!code.empty()) {
    const bool inString = open.ends_with('"');
    const size_t trivia = inString ? 0 : triviaLength(code);
    const std::string_view piece = code.substr(0, code.front() == '\\' ? 2 : 1);
    if (trivia == 0 && afterGap && !text.empty() && isInName(text.back()) && isInName(piece.front())) text += ' ';
    if (trivia == 0) text += piece;
    afterGap = trivia != 0;
    if (piece == (inString ? "\"" : "}") && !open.empty()) {
      open.pop_back();
    } else if (piece == "{" || piece == "\"") {
      open += piece;
    }
    code.remove_prefix(trivia == 0 ? piece.size() : trivia);
  }
  return text;
}

}  // namespace pbml
