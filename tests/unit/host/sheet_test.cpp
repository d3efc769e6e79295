#include "host/engine/orders/sheet.hpp"

#include <gmock/gmock.h>

#include "host/engine/rules/words.hpp"
#include "host/engine/session/seed.hpp"
#include "host/engine/session/session.hpp"

namespace pbml::host {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<Seat> twoSeats() { return {{"ann"}, {"Bob Lee"}}; }

std::vector<std::string> numberedLines(std::string_view bytes) {
  std::vector<std::string> lines;
  for (const SheetLine& line : readSheet(bytes, twoSeats()).lines) {
    lines.push_back(std::to_string(line.number) + (line.fault.empty() ? " " : " refused ") + line.text);
  }
  return lines;
}

std::string inUtf16(std::u16string_view text, bool bigEndian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(bigEndian ? unit >> 8U : unit);
    bytes += static_cast<char>(bigEndian ? unit : unit >> 8U);
  }
  return bytes;
}

TEST(Sheet, ReadsEveryWayToSaveAFile) {
  const std::vector<std::string> files = {
      "say \"é\"\n\nwait\n",
      "say \"é\"\r\n\r\nwait",
      "say \"é\"\r\rwait\r\x1A",
      "\uFEFFsay \"é\"\n\uFEFF\n\uFEFFwait\n",
      "say\xA0\x93\xE9\x94\r\n\r\nwait\r\n",
      " say\t “e\u0301” # why\n  # nothing\nwait\u200B ",
      inUtf16(u"\uFEFFsay \"é\"\r\n\r\nwait", false),
      inUtf16(u"\uFEFFsay \"é\"\n\n\uFEFFwait", true),
      inUtf16(u"say \"é\"\n\nwait\n", false),
  };
  for (const std::string& file : files) EXPECT_THAT(numberedLines(file), ElementsAre("1 say \"é\"", "3 wait")) << file;
}

TEST(Sheet, LetsNoControlCharacterThrough) {
  EXPECT_EQ(cleanLine("say \x1B[2J\u202Ea\u2028b\x7F\u009B"), "say \uFFFD[2Ja b\uFFFD\uFFFD");
}

TEST(Sheet, FindsTheHeaderAmongProse) {
  const OrderSheet sheet =
      readSheet("Orders attached\n> orders ann old\nOrders, bob lee, 7F3k\nturn 4\nwait\nend\n-- \nBob", twoSeats());
  ASSERT_TRUE(sheet.header);
  EXPECT_EQ(sheet.header->seat, 1U);
  EXPECT_EQ(sheet.header->token, "7F3k");
  EXPECT_EQ(sheet.turn, 4);
  EXPECT_EQ(sheet.unknownPlayer, "");
  ASSERT_EQ(sheet.lines.size(), 1U);
  EXPECT_EQ(sheet.lines[0].number, 5);
}

TEST(Sheet, RemembersAHeaderThatNamesNobody) {
  const OrderSheet sheet = readSheet("orders zed 7f3k\nwait", twoSeats());
  EXPECT_FALSE(sheet.header);
  EXPECT_EQ(sheet.unknownPlayer, "zed");
  EXPECT_EQ(sheet.lines.size(), 2U);
}

TEST(Sheet, JoinsOnlyOnePlayersFiles) {
  EXPECT_THAT(numberedLines("orders ann\na\n\uFEFForders ann\nb\norders \"Bob Lee\"\nc"),
              ElementsAre("2 a", "4 b", "6 refused c"));
}

TEST(Sheet, RefusesWholeWhatDoesNotFit) {
  const auto objection = [](std::string_view bytes) { return misfit(readSheet(bytes, twoSeats()), twoSeats(), 0, 3); };
  EXPECT_EQ(objection("orders ANN\nturn 3"), "");
  EXPECT_THAT(objection("turn 2"), HasSubstr("for turn 2"));
  EXPECT_THAT(objection("turn 2\nturn 3"), HasSubstr("both turn 2 and turn 3"));
  EXPECT_THAT(objection("orders bob lee"), HasSubstr("from Bob Lee"));
  EXPECT_EQ(objection(std::string(kMaxOrderBytes, '\n')), "");
  EXPECT_THAT(objection(std::string(kMaxOrderBytes + 1, '\n')), HasSubstr("1 MiB"));
}

TEST(PlayerName, IsSafeInAHeaderAndAsAFile) {
  for (const char* name : {"cy", "Zoë O'Neil", "j.r", "玩家"})
    EXPECT_EQ(faultOfPlayerName(name, twoSeats()), "") << name;
  for (const char* name : {"", "ANN", "../x", "a/b", "a\\b", ".", "-x", " cy", "c  y", "c\ny", "c#y", "c:y", "\xFF"}) {
    EXPECT_NE(faultOfPlayerName(name, twoSeats()), "") << name;
  }
}

TEST(Seed, IsTheBlake2bHashOfItsText) {
  // From `printf abc | b2sum -l 256`.
  const vm::Seed seed = seedFromText("abc");
  EXPECT_THAT(std::span(seed).first(4), ElementsAre(0xBD, 0xDD, 0x81, 0x3C));
  EXPECT_EQ(seed.back(), 0x19);
}

}  // namespace
}  // namespace pbml::host
