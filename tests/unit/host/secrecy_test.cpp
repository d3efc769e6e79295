// Two games differ only in what bob does in secret. Nothing that ann is ever shown may differ.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <array>
#include <random>

#include "host/engine/choices/legal_orders.hpp"
#include "host/engine/choices/order_builder.hpp"
#include "tests/unit/host/table.hpp"

namespace pbml::host {
namespace {

constexpr const char* kSecretWorld = R"(
  struct Lead { Ship ship; }
  class Gun { int heat;  command fire() handles ACT { inc heat by 1; } }
  class Ship {
    public string name;  public boolean cloaked;  int cargo;  hidden int luck;
    public when (!viewer.blind) int crew;
    device Gun gun;
    boolean visibleTo(Player p) { return !cloaked; }
    initial state Idle { command go(Ship to) handles ACT { } }
    command note(Ship other) handles ACT { }

    // Bob's. The first three are for cloaked ships, and the one that carries others cannot sink.
    command rename(string to) handles PLOT { require cloaked, "seen";  set name to to; }
    command sink() handles PLOT { require cloaked && id != 11, "seen";  destroy self; }
    command carry(Ship other) handles PLOT { require id == 11, "seen";  set other.parent to self; }
    command load(int n) handles PLOT { set cargo to n;  set crew to n;  set Idle to n % 2 == 0; }
    command disarm() handles PLOT { destroy gun; }
    // The first of ann's ships is taken from her, and out of her sight, with its standing orders.
    desert() handles PLOT { if (id == 3 && Game::turn() == 2) { set owner to Game::players()[1];  set cloaked to true; } }
  }
  class Derelict { string name;  public int size;  command rename(string to) handles PLOT { set name to to; } }
  class Player {
    boolean blind = true;  Ship[] list;  map<Ship, int> counts;  Lead lead;
    preview command hail(Ship ship) handles ACT { require ship != null, "gone"; }
    command look(object[] things) handles ACT { }
    command point(Ship ship) handles priority { }
    command curse(int n) handles PLOT { for (ship in all(Ship)) set ship.luck to n;  Game::tell(self, "cursed {n}"); }
  }
  class World {
    enter {
      var ann = Game::players()[0];
      var bob = Game::players()[1];
      for (name in ["Argo", "Hero"]) new Ship { name: name, owner: ann };
      for (name in ["Pearl", "Hero"]) new Ship { name: name, owner: bob };
      for (name in ["Ghost", "Shade", "Argo"]) {
        var ship = new Ship { name: name, owner: bob, cloaked: true };
        add ship to ann.list;  set ann.counts[ship] to 1;  set ann.lead.ship to ship;
      }
      new Derelict { name: "Hulk", owner: bob };
    }
  })";

class SecretDice {
 public:
  explicit SecretDice(uint32_t seed) : engine_(seed) {}

  std::string annsOrders() {
    constexpr std::array kForms = {"{0}: go {1}",        "{0}: note {1}",    "{0}: fire",       "{0}.gun: fire",
                                   "{0}.gnu: fire",      "hail {1}",         "look {0} {1}",    "point {1}",
                                   "repeat {0}: go {1}", "repeat {0}: fire", "{0}: go",         "{0}: hail {1}",
                                   "cancel {0}",         "repeat hail {1}",  "hail {0}: go {1}"};
    return lines(kForms, 12) + "pass\n";
  }

  std::string bobsOrders() {
    constexpr std::array kForms = {"{0}: rename {1}", "{0}: sink",   "{0}: carry Pearl",
                                   "{0}: load {2}",   "{0}: disarm", "curse {2}"};
    return lines(kForms, 6) + "pass\npass\n";
  }

 private:
  template <typename Forms>
  std::string lines(const Forms& forms, int count) {
    std::string text;
    for (int line = 0; line < count; ++line) {
      const char* const form = forms[engine_() % forms.size()];
      const std::string first = name();
      const std::string second = name();
      text += fmt::format(fmt::runtime(form), first, second, engine_() % 10) + '\n';
    }
    return text;
  }

  std::string name() {
    constexpr std::array kNames = {"Argo", "Hero", "Pearl", "Ghost", "Shade", "Hulk", "Gohst", "Hulks", "Nemo"};
    return engine_() % 2 == 0 ? kNames[engine_() % kNames.size()] : std::to_string(engine_() % 20);
  }

  std::mt19937 engine_;
};

/// All that each player is shown in five turns. Ann orders late in every other turn, which then waits.
std::array<std::string, 2> shownInGame(const Rules& rules, uint32_t annsSeed, uint32_t bobsSeed) {
  Table table(rules);
  SecretDice ann(annsSeed);
  SecretDice bob(bobsSeed);
  std::array<std::string, 2> shown;
  for (int turn = 1; turn <= 5; ++turn) {
    table.send(kBob, bob.bobsOrders());
    if (turn % 2 == 0) {
      EXPECT_FALSE(table.session.runTurn());
    }
    const std::string orders = ann.annsOrders();
    shown[kAnn] += table.text(kAnn);
    for (const std::string& answer : table.check(kAnn, orders)) shown[kAnn] += answer + '\n';
    table.send(kAnn, orders);
    EXPECT_TRUE(table.session.runTurn());
    for (const SeatId seat : {kAnn, kBob}) shown[seat] += table.text(seat) + table.json(seat);
  }
  return shown;
}

TEST(Secrecy, WhatAPlayerCannotSeeNeverChangesWhatTheyAreShown) {
  const auto rules = rulesFrom(kSecretWorld, "PLOT\nTALK priority\nACT");
  for (uint32_t seed = 0; seed < 60; ++seed) {
    const auto one = shownInGame(*rules, seed, 1000 + seed);
    const auto other = shownInGame(*rules, seed, 2000 + seed);
    ASSERT_NE(one[kBob], other[kBob]) << "seed " << seed;
    ASSERT_EQ(one[kAnn], other[kAnn]) << "seed " << seed;
  }
}

// Bob makes, moves and buries spies out of sight, and ann's views print all that they can reach.
constexpr const char* kViewedWorld = R"(
  class World { hidden id;  enter { for (n in 0..6) new Camp { name: "C{n}", open: n < 3 }; } }
  behavior Figure { public string mark = "figure";  public when (false) class; }
  class Spy implements Figure { boolean visibleTo(Player p) { return (parent as Camp).open; } }
  class Decoy implements Figure { boolean visibleTo(Player p) { return (parent as Camp).open; } }
  class Camp {
    public remembered string name;  public remembered int tents;  hidden boolean open;
    public when (false) int gold;  public Figure guest;
    boolean visibleTo(Player p) { return open || Game::turn() == 0; }
  }
  class Player {
    int purse;
    command visit(Camp camp in all(Camp), Figure[] with in all(Figure) count 0 to 1) handles ACT { inc purse by 1; }
    command plant(int n) handles PLOT {
      var camp = all(Camp)[3 + n % 3];
      set camp.guest to n % 2 == 0 ? new Spy { parent: camp, owner: self } : new Decoy { parent: camp, owner: self };
      inc camp.tents by n;  inc purse by n;
      for (other in all(Camp)) set other.gold to n;
    }
    view Section[] report() {
      var camps = ["{c} {c.tents} {c.gold} {c.guest} {c.children(Figure)} {lastSeen(c)}" for c in all(Camp)];
      return [Section { lines: camps + ["{all(Spy)} {all(Figure)} {[p.purse for p in all(Player)]}"] }];
    }
    view string prompt() { return "{sum([camp.tents for camp in all(Camp)])}"; }
    view string orderTemplate() { return ["visit {camp.id} # {camp.guest}" for camp in all(Camp)].join("\n"); }
  })";

std::array<std::string, 2> viewedInGame(const Rules& rules, uint32_t annsSeed, uint32_t bobsSeed) {
  Table table(rules);
  std::mt19937 ann(annsSeed);
  std::mt19937 bob(bobsSeed);
  std::array<std::string, 2> shown;
  for (int turn = 1; turn <= 4; ++turn) {
    std::string plots;
    for (auto count = 1 + bob() % 4; count > 0; --count) plots += fmt::format("plant {}\n", bob() % 100);
    table.send(kBob, plots);
    std::string orders;
    for (int line = 0; line < 200; ++line) orders += fmt::format("visit C{} {}\n", ann() % 7, ann() % 10'000);
    for (const std::string& answer : table.check(kAnn, orders)) shown[kAnn] += answer + '\n';
    table.send(kAnn, orders + "visit C4");
    EXPECT_TRUE(table.session.runTurn());
    for (const SeatId seat : {kAnn, kBob}) {
      shown[seat] += table.text(seat) + table.json(seat);
      OrderBuilder builder;
      table.session.openBuilder(builder, seat);
      for (const WrittenOrder& order : listLegalOrders(builder).orders) shown[seat] += order.text + '\n';
    }
  }
  return shown;
}

TEST(Secrecy, EqualReportsGiveEqualViewsLegalOrdersAndRefusalsWithHiddenIds) {
  const auto rules = rulesFrom(kViewedWorld, "PLOT\nACT");
  for (uint32_t seed = 0; seed < 10; ++seed) {
    const auto one = viewedInGame(*rules, seed, 1000 + seed);
    const auto other = viewedInGame(*rules, seed, 2000 + seed);
    ASSERT_NE(one[kBob], other[kBob]) << "seed " << seed;
    ASSERT_THAT(one[kAnn], testing::HasSubstr("Camp#"));
    ASSERT_EQ(one[kAnn], other[kAnn]) << "seed " << seed;
  }
}

}  // namespace
}  // namespace pbml::host
