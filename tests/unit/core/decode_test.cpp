#include "core/text/decode.hpp"

#include <gtest/gtest.h>

#include <random>

#include "core/text/utf8.hpp"

namespace pbml {
namespace {

using namespace std::string_view_literals;

template <typename Unit>
std::string bytesOf(std::basic_string_view<Unit> units, bool bigEndian) {
  std::string bytes;
  for (const Unit unit : units) {
    for (size_t i = 0; i < sizeof(Unit); ++i)
      bytes += static_cast<char>(unit >> (8 * (bigEndian ? sizeof(Unit) - 1 - i : i)));
  }
  return bytes;
}

void expectDecoded(std::string_view bytes, std::string_view text, Fallback fallback = Fallback::None) {
  const DecodedText decoded = decodeText(bytes, fallback);
  EXPECT_EQ(decoded.text, text);
  EXPECT_FALSE(decoded.fault);
}

void expectFault(std::string_view bytes, size_t offset, std::string_view message) {
  const DecodedText decoded = decodeText(bytes);
  ASSERT_TRUE(decoded.fault);
  EXPECT_EQ(decoded.fault->offset, offset);
  EXPECT_EQ(decoded.fault->message, message);
}

TEST(DecodeText, KeepsUtf8AndDropsItsMark) {
  expectDecoded("", "");
  expectDecoded("café\r\n", "café\r\n");
  expectDecoded(
      "\xEF\xBB\xBF"
      "café",
      "café");
}

TEST(DecodeText, ReadsWideEncodingsWithAndWithoutMark) {
  for (const bool bigEndian : {false, true}) {
    expectDecoded(bytesOf(u"\uFEFFé😀"sv, bigEndian), "é😀");
    expectDecoded(bytesOf(U"\uFEFFé😀"sv, bigEndian), "é😀");
    expectDecoded(bytesOf(u"MAIN\n"sv, bigEndian), "MAIN\n");
    expectDecoded(bytesOf(U"MAIN 😀\n"sv, bigEndian), "MAIN 😀\n");
    expectDecoded(bytesOf(u"Корабль: двигаться Вега\n"sv, bigEndian), "Корабль: двигаться Вега\n");
    expectDecoded(bytesOf(u"第一艦隊: move 東京\n"sv, bigEndian), "第一艦隊: move 東京\n");
  }
}

TEST(DecodeText, NamesTheFirstFault) {
  expectFault("é caf\xE9 \xFF", 6, "byte 0xE9 is not valid UTF-8");
  expectFault("\xC0\xAF", 0, "byte 0xC0 is not valid UTF-8");
  expectFault("\xED\xA0\x80", 0, "byte 0xED is not valid UTF-8");
  expectFault("a\xE2\x82", 1, "byte 0xE2 is not valid UTF-8");
  expectFault("int\0x;"sv, 3, "this is not text: it holds a NUL character");
  expectFault("\xFF\xFEx\0\0\xD8y\0"sv, 1, "a character is damaged or cut short in this UTF-16LE text");
  expectFault("\xFF\xFEx\0y"sv, 1, "a character is damaged or cut short in this UTF-16LE text");
}

TEST(DecodeText, FallsBackToWindows1252WhenAsked) {
  expectDecoded("\x93 caf\xE9\x94 \x80\x9F", "“ café” €Ÿ", Fallback::Windows1252);
  expectDecoded("café caf\xE9", "café café", Fallback::Windows1252);
  expectDecoded("\x81", "\u0081", Fallback::Windows1252);
  EXPECT_EQ(decodeText("café caf\xE9", Fallback::Windows1252).firstFallback, 9U);
  EXPECT_FALSE(decodeText("café", Fallback::Windows1252).firstFallback);
}

TEST(DecodeText, ReadsTextLongerThanItsBuffer) {
  const std::u16string text = u"\uFEFF" + std::u16string(50'000, u'€');
  EXPECT_EQ(countCodePoints(decodeText(bytesOf(std::u16string_view(text), false)).text), 50'000U);
}

TEST(DecodeText, GivesValidUtf8ForAnyBytes) {
  constexpr std::string_view kBytes = "\0\0\0a\x10\x80\xBF\xC3\xD8\xDC\xE2\xED\xF4\xFE\xFF"sv;
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string bytes(random() % 13, ' ');
    for (char& byte : bytes) byte = kBytes[random() % kBytes.size()];
    const std::string text = decodeText(bytes).text;
    ASSERT_TRUE(isValidUtf8(text)) << testing::PrintToString(bytes);
    ASSERT_EQ(text.find('\0'), std::string::npos);
  }
}

}  // namespace
}  // namespace pbml
