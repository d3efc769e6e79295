#pragma once

#include <array>
#include <string>
#include <string_view>

// Text as players type it in their orders.

namespace pbml {

/// The words that begin the lines of orders which are no commands.
inline constexpr std::array<std::string_view, 7> kOrderKeywords = {"orders", "turn",  "end", "repeat",
                                                                   "cancel", "stops", "pass"};

constexpr bool isSeparator(char letter) { return letter == ' ' || letter == ','; }
constexpr char lowerAscii(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// A line without what keyboards and mail programs vary: its accents are composed, its quotes straight and its spaces
/// plain. It holds no control characters.
std::string plainLine(std::string_view line);

/// The same without its comment, and with single spaces outside quotes.
std::string cleanLine(std::string_view line);

/// Equal for all ways to type one word or name.
std::string keyOf(std::string_view text);
bool hasKey(std::string_view text, std::string_view key);

std::string_view trimSpaces(std::string_view text);

}  // namespace pbml
