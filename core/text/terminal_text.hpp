#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace pbml {

/// Spells out whatever a terminal would obey instead of showing: control characters (line breaks too, but not tabs)
/// and those that change the direction of text, as `\u{1b}`, and bytes that are not UTF-8, as `\xff`.
std::string escapeForTerminal(std::string_view text);
void appendForTerminal(std::string& escaped, std::string_view text);

/// Such text needs no escaping, and is as wide as it is long.
bool isPrintableAscii(std::string_view text);
/// The same, but keeps line feeds.
std::string escapeLinesForTerminal(std::string_view text);

/// The number of terminal cells that escaped text without tabs fills.
size_t displayWidth(std::string_view text);

/// At most `codePoints` of `text`, and `...` if there was more.
std::string abbreviate(std::string_view text, size_t codePoints);

}  // namespace pbml
