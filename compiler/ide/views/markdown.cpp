#include "compiler/ide/views/markdown.hpp"

#include <fmt/format.h>

namespace pbml {

std::string prose(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const size_t close =
        text.front() == '`' && !safe.ends_with('\\') ? text.find_first_of("`\n", 1) : std::string_view::npos;
    const bool isCode =
        close != std::string_view::npos && close > 1 && text[close] == '`' && !text.substr(close + 1).starts_with('`');
    const std::string_view piece = text.substr(0, isCode ? close + 1 : 1);
    if (piece == "<") {
      safe += "&lt;";
    } else {
      safe += piece == "`" ? "&#96;" : piece;
    }
    text.remove_prefix(piece.size());
  }
  return safe;
}

std::string tableRow(std::initializer_list<std::string> cells) {
  std::string row = "|";
  for (const std::string& cell : cells) {
    row += ' ';
    for (const char letter : cell) {
      if (letter == '|') row += '\\';
      row += letter == '\n' ? ' ' : letter;
    }
    row += cell.empty() ? "|" : " |";
  }
  return row + "\n";
}

std::string codeSpan(std::string_view text) { return prose(fmt::format("`{}`", text)); }

std::string page(std::string_view text) {
  std::string safe;
  bool isFenced = false;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    // Code is indented here, since no line of an indented block can end it and turn into HTML.
    if (line.starts_with("```")) {
      isFenced = !isFenced;
    } else {
      safe += isFenced ? "    " + std::string(line) : prose(line);
    }
    safe += '\n';
  }
  return safe;
}

}  // namespace pbml
