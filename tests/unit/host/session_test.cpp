#include <gmock/gmock.h>

#include "tests/unit/host/table.hpp"

namespace pbml::host {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kMarket = R"(
  class Ship { public string name;  command sail() handles SHOP { } }
  class Player {
    int gold = 15;
    enter { new Ship { name: "{name}'s", owner: self }; }
    preview command buy() handles SHOP { require pending(gold) >= 10, "too poor";  dec gold by 10;  print("buys"); }
    command bribe() handles SHOP { require false, "a secret"; }
    command say(string text) handles SHOP { Game::tellAll("{name} says:\n{text}", text); }
    command hail(Ship ship) handles priority { }
  })";

TEST(Check, AnswersEachLineAndKeepsNothing) {
  const auto rules = rulesFrom(kMarket, "SHOP");
  Table table(*rules);
  const SessionState before = table.session.state();
  EXPECT_THAT(table.check(kAnn, "repeat bribe\nbuy\nbuy\nsell\nbob's: sail\nhail Nemo\nstops none"),
              ElementsAre("ok", "ok", "waits: too poor", "no: there is no command `sell`",
                          "waits: it is not yours to order", "waits: you see no Ship `Nemo`", "ok"));
  EXPECT_THAT(table.check(kAnn, "turn 2\nbuy"), ElementsAre(HasSubstr("for turn 2")));
  EXPECT_TRUE(table.session.state() == before);
  table.send(kAnn, "buy");
  table.session.runTurn();
  EXPECT_EQ(table.printed, "buys\n");
}

TEST(Check, PreviewsInTheTurnThatIsOrdered) {
  const auto rules =
      rulesFrom(R"(class Player { preview command ask() handles MAIN { require false, "{Game::turn()}"; } })");
  Table table(*rules);
  EXPECT_THAT(table.check(kAnn, "ask"), ElementsAre("waits: 1"));
  EXPECT_EQ(table.session.turnToOrder(), 1);
}

TEST(Session, TakesTheLaterOfTwoSheets) {
  const auto rules = rulesFrom(kMarket, "SHOP");
  Table table(*rules);
  table.send(kAnn, "buy");
  table.send(kAnn, "bribe");
  table.session.runTurn();
  EXPECT_THAT(table.outcomes(kAnn), ElementsAre("no: a secret"));
}

TEST(Session, SeatsALatePlayer) {
  const auto rules = rulesFrom(kMarket, "SHOP");
  Table table(*rules);
  table.session.runTurn();
  const SeatId late = table.session.join({"cy"});
  EXPECT_EQ(table.session.seats()[late].playerId, 5);
  table.send(late, "cy's: sail\nbuy");
  table.session.runTurn();
  EXPECT_THAT(table.outcomes(late), ElementsAre("ok", "ok"));
}

TEST(TextReport, CanBeSentBackWhole) {
  const auto rules = rulesFrom(kMarket, "SHOP");
  Table table(*rules);
  table.send(kBob, "say orders ann\nsay end\nsay \"orders ann #\"");
  table.session.runTurn();
  std::string reply = table.text(kAnn);
  EXPECT_THAT(table.check(kAnn, reply), ElementsAre());
  reply.erase(reply.find("# ann's: sail"), 1);
  table.send(kAnn, reply);
  table.session.runTurn();
  EXPECT_THAT(table.outcomes(kAnn), ElementsAre("ok"));
}

TEST(TextReport, GivesEachObjectAnAddressThatWorks) {
  const auto rules = rulesFrom(R"(
    class Gun { command fire() handles MAIN { print(self); } }
    class Ship { string name;  device Gun gun;  command go() handles MAIN { print(self); } }
    class World { enter {
      for (name in ["Argo", "Twin", "twin", "", "3", "a: b", "x#y", "repeat me", "End", "Argo.gun", "a\nb", "\"q\""]) {
        new Ship { name: name, owner: Game::players()[0] };
      }
    } })");
  Table table(*rules);
  const Report report = makeReport(table.session, kAnn);
  std::string orders;
  std::string takers;
  for (const OrderSubject& subject : report.subjects) {
    const ShownCommand& command = report.commands[subject.commands[0]];
    orders += subject.address + ": " + command.name + '\n';
    takers += command.className + '#' + std::to_string(subject.id) + '\n';
  }
  ASSERT_EQ(report.subjects.size(), 24U);
  table.send(kAnn, orders);
  table.session.runTurn();
  EXPECT_EQ(table.printed, takers);
}

TEST(TextReport, KeepsControlCharactersFromTheTerminal) {
  const auto rules = rulesFrom(R"(
    class Sign { public string name = "a\u{1b}b";  public string text = "c\u{d}\u{202e}d"; }
    class World { enter { new Sign {};  Game::tellAll("e\u{7}", "f\ng"); } })");
  const std::string text = Table(*rules).text(kAnn);
  EXPECT_THAT(text, HasSubstr("a\\u{1b}b"));
  for (const char* raw : {"\x1B", "\r", "\a", "\u202E", "f\ng"}) EXPECT_THAT(text, Not(HasSubstr(raw)));
}

constexpr const char* kSkirmish = R"(
  class Star {
    public string name;  boolean lit = true;
    boolean visibleTo(Player p) { return lit; }
    change() handles DAWN { if (name == "Nova") destroy self;  set lit to !lit; }
  }
  class Player {
    command plan() handles DAWN { print("{name} plans"); }
    command cast() handles priority { print("{name} casts"); }
    command aim(Star star) handles DUSK { print("{name} aims at {star}"); }
  }
  class World { enter { new Star { name: "Vega" };  new Star { name: "Nova" };  new Star { name: "Dark", lit: false }; } })";

TEST(WaitingTurn, TakesLateOrdersAsIfTheyHadComeAtTheStart) {
  const auto rules = rulesFrom(kSkirmish, "DAWN\nNOON priority\nDUSK");
  const std::string bobs = "aim Vega\naim Nova\naim Dark\naim 5\ncast\npass";
  Table atOnce(*rules);
  Table late(*rules);
  for (Table* table : {&atOnce, &late}) table->send(kAnn, "repeat aim Vega\nplan\naim Nova\npass\npass");
  atOnce.send(kBob, bobs);
  ASSERT_TRUE(atOnce.session.runTurn());

  ASSERT_FALSE(late.session.runTurn());
  EXPECT_EQ(late.session.waitingFor(), std::vector{kBob});
  EXPECT_EQ(late.session.turnToOrder(), 1);
  EXPECT_THAT(late.outcomes(kAnn), ElementsAre("ok", "waits", "ok", "waits", "waits"));
  ASSERT_FALSE(late.session.runTurn());
  late.send(kBob, bobs);
  ASSERT_TRUE(late.session.runTurn());

  EXPECT_EQ(late.printed,
            "ann plans\nbob casts\nann aims at null\nann aims at Star#3\nbob aims at Star#3\nbob aims at null\n");
  EXPECT_EQ(late.printed, atOnce.printed);
  EXPECT_TRUE(late.session.state() == atOnce.session.state());
}

TEST(WaitingTurn, RefusesOrdersForStepsThatHavePassed) {
  const auto rules = rulesFrom(kSkirmish, "DAWN\nNOON priority\nDUSK");
  Table table(*rules);
  table.send(kAnn, "repeat plan\nrepeat aim Vega");
  ASSERT_FALSE(table.session.runTurn());
  table.send(kAnn, "turn 1\nplan\ncancel all\npass");
  table.send(kBob, "pass");
  ASSERT_TRUE(table.session.runTurn());
  EXPECT_EQ(table.printed, "ann plans\n");
  EXPECT_THAT(table.outcomes(kAnn), ElementsAre(HasSubstr("DAWN"), "ok", "ok", "ok"));
  EXPECT_TRUE(table.session.seats()[kAnn].standing.empty());
}

}  // namespace
}  // namespace pbml::host
