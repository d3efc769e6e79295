#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "core/text/format_float.hpp"
#include "core/text/nearest_name.hpp"
#include "core/text/terminal_text.hpp"
#include "core/text/unicode.hpp"
#include "core/text/utf8.hpp"

namespace pbml {
namespace {

TEST(Utf8, CountsAndFindsCodePoints) {
  EXPECT_EQ(countCodePoints("aé€😀"), 4U);
  EXPECT_EQ(countUtf16Units("aé€😀"), 5U);
  EXPECT_EQ(offsetOfCodePoint("aé€😀", 3), 6U);
  EXPECT_EQ(offsetOfCodePoint("aé€😀", 9), 10U);
}

TEST(Utf8, ReadsBackWhatItWrites) {
  for (const char32_t value : {U'\0', U'\x7F', U'\x80', U'\x7FF', U'\x800', U'\xFFFF', U'\x10000', U'\x10FFFF'}) {
    std::string text;
    appendUtf8(text, value);
    EXPECT_TRUE(codePointAt(text, 0).value == value);
    EXPECT_EQ(codePointAt(text, 0).length, text.size());
  }
}

TEST(Unicode, IgnoresCaseAndTheFormOfAccents) {
  EXPECT_EQ(normalize("Cafe\u0301"), "Caf\u00E9");
  EXPECT_EQ(foldCase("CAFE\u0301"), "caf\u00E9");
  EXPECT_EQ(foldCase("Straße"), foldCase("STRASSE"));
  EXPECT_NE(foldCase("cafe"), foldCase("café"));
  EXPECT_EQ(normalize("a\xFF"), "a\xFF");
}

TEST(Unicode, KeepsEveryAccentOfAnEndlessRun) {
  std::string text = "x";
  for (int i = 0; i < 100'000; ++i) text += "\u0301\u0316";
  EXPECT_EQ(normalize(text).size(), text.size());
}

std::string nearestOf(std::string_view word, const std::vector<std::string>& names) {
  return nearestName(word, names).value_or("(none)");
}

TEST(NearestName, FindsTypingSlips) {
  EXPECT_EQ(nearestOf("hul", {"fuel", "hull"}), "hull");
  EXPECT_EQ(nearestOf("feul", {"fuel", "hull"}), "fuel");
  EXPECT_EQ(nearestOf("SHIP", {"Shop", "Ship"}), "Ship");
  EXPECT_EQ(nearestOf("cafe", {"café"}), "café");
  EXPECT_EQ(nearestOf("destenaton", {"destination"}), "destination");
}

TEST(NearestName, OffersNothingFarFetched) {
  EXPECT_EQ(nearestOf("x", {"y"}), "(none)");
  EXPECT_EQ(nearestOf("hull", {"fuel", "hull"}), "(none)");
  EXPECT_EQ(nearestOf("", {"a"}), "(none)");
}

TEST(NearestName, DoesNotDependOnTheOrderOfCandidates) {
  EXPECT_EQ(nearestOf("bat", {"cat", "hat"}), "cat");
  EXPECT_EQ(nearestOf("bat", {"hat", "cat"}), "cat");
}

TEST(TerminalText, SpellsOutWhatATerminalWouldObey) {
  EXPECT_EQ(escapeForTerminal("é\t\x1b[2J\r\n\u009B\xFF"), "é\t\\u{1b}[2J\\u{d}\\u{a}\\u{9b}\\xff");
  EXPECT_EQ(escapeLinesForTerminal("a\n\x07"), "a\n\\u{7}");
  std::string reversed;
  appendUtf8(reversed, 0x202E);
  EXPECT_EQ(escapeForTerminal(reversed), "\\u{202e}");
}

TEST(TerminalText, MeasuresAndShortens) {
  EXPECT_EQ(displayWidth("e\u0301東"), 3U);
  EXPECT_EQ(abbreviate("ééé", 3), "ééé");
  EXPECT_EQ(abbreviate("ééé", 2), "éé...");
}

TEST(FormatFloat, IsShortestAndAlwaysLooksLikeAFloat) {
  const std::vector<std::pair<double, std::string>> cases = {
      {0.0, "0.0"},         {-0.0, "-0.0"},  {-3.0, "-3.0"},  {0.1 + 0.2, "0.30000000000000004"},
      {0.0001, "0.0001"},   {1e-5, "1e-05"}, {1e16, "1e+16"}, {1e15, "1000000000000000.0"},
      {1.5e300, "1.5e+300"}};
  for (const auto& [value, text] : cases) EXPECT_EQ(formatFloat(value), text);
}

TEST(FormatFloat, ReadsBack) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 2000; ++round) {
    const auto value = std::bit_cast<double>(random());
    if (!std::isfinite(value)) continue;
    ASSERT_EQ(std::strtod(formatFloat(value).c_str(), nullptr), value);
  }
}

}  // namespace
}  // namespace pbml
