#include <gmock/gmock.h>

#include "host/engine/snapshot/snapshot.hpp"
#include "tests/unit/host/storage/fixtures.hpp"

namespace pbml::storage {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class UpgradeTest : public testing::Test {
 protected:
  void start(std::string_view source) {
    const std::unique_ptr<Position> position = startedPosition(rulebookOf(source));
    position->session().runTurn();
    bytes_ = snapshot::save(position->session());
  }

  /// The dump afterwards, or the refusal.
  std::string upgrade(std::string_view source, std::vector<std::string> dropped = {}) {
    const std::unique_ptr<Position> position = emptyPosition(rulebookOf(source));
    snapshot::Losses losses(std::move(dropped));
    try {
      snapshot::upgrade(position->session(), bytes_, losses);
    } catch (const snapshot::DataLoss& loss) {
      return loss.what();
    }
    bytes_ = snapshot::save(position->session());
    return dumpOf(position->session());
  }

 private:
  std::string bytes_;
};

TEST_F(UpgradeTest, MatchesByNameAndGivesNewAttributesTheirDefaults) {
  start(
      "class A { int x; string s; } class B { A a; } class World { enter { new B { a: new A { x: 4, s: \"t\" } }; } }");
  EXPECT_THAT(upgrade("class B { A a; } class A { string s; int fresh = 9; float x; }"),
              AllOf(HasSubstr(R"({"s": "t", "fresh": 9, "x": 4.0})"), HasSubstr(R"({"a": 3})")));
}

TEST_F(UpgradeTest, RenamesOnceHoweverOftenTheRulesAreGiven) {
  start("class Boat { int hp; int mp; } class World { enter { new Boat { hp: 1, mp: 2 }; } }");
  const auto renamed = HasSubstr(R"("class": "Ship", "parent": null, "owner": null, "attributes": {"hp": 2, "mp": 1})");
  const std::string swapped = "class Ship was Boat { int hp was mp; int mp was hp; } class Boat { }";
  EXPECT_THAT(upgrade(swapped), renamed);
  EXPECT_THAT(upgrade(swapped), renamed);
  EXPECT_THAT(upgrade("class Ship { int hp; int mp; }"), renamed);
}

TEST_F(UpgradeTest, ListsEveryLossAndDropsOnlyWhatIsNamed) {
  start("class A { int x; int y; } class B { } class Unused { } class World { enter { new A {}; new B {}; } }");
  EXPECT_THAT(
      upgrade("class A { string y = \"new\"; }"),
      AllOf(HasSubstr("--drop A.x --drop A.y --drop B"), HasSubstr("from int to string"), Not(HasSubstr("Unused"))));
  EXPECT_THAT(upgrade("class A { string y = \"new\"; }", {"x", "B"}), testing::EndsWith("add --drop A.y"));
  EXPECT_THAT(upgrade("class A { string y = \"new\"; }", {"x", "A.y", "B"}), HasSubstr(R"({"y": "new"})"));
}

TEST_F(UpgradeTest, NullsReferencesToADroppedClass) {
  start(
      "class B { } class World { object[] all; map<object, int> m; enter { var b = new B {}; add b to all; inc m[b] by "
      "1; } }");
  EXPECT_THAT(upgrade("class World { object[] all; map<object, int> m; }", {"B"}),
              HasSubstr(R"({"all": [null], "m": []})"));
}

TEST_F(UpgradeTest, RefusesAReferenceThatNoLongerFitsItsType) {
  start("class A { } class B { } class World { object it; enter { set it to new A {}; } }");
  EXPECT_THAT(upgrade("class A { } class B { } class World { B it; }"),
              HasSubstr("World.it: it refers to A#3, which is no B"));
  EXPECT_THAT(upgrade("class A { } class World { A it; }"), HasSubstr(R"({"it": 3})"));
}

TEST_F(UpgradeTest, MatchesEnumValuesAndStructFieldsByName) {
  start(
      "enum E { A, B, C } struct S { E e; int n; } class World { map<E, S> m = [E::A: S { e: E::B, n: 5 }, E::B: S "
      "{}]; }");
  EXPECT_THAT(upgrade("enum E { B, A } struct S { int n; int k = 7; E e; } class World { map<E, S> m; }"),
              HasSubstr(R"([["B", {"n": 0, "k": 7, "e": "A"}], ["A", {"n": 5, "k": 7, "e": "B"}]])"));
  const std::string smaller = "enum E { A } struct S { E e; int n; } class World { map<E, S> m; }";
  EXPECT_THAT(upgrade(smaller), HasSubstr("--drop E::B --drop S.k"));
  EXPECT_THAT(upgrade(smaller, {"E::B", "S.k"}), HasSubstr(R"({"m": [["A", {"e": "A", "n": 5}]]})"));
}

TEST_F(UpgradeTest, RenamesEnumValuesAndStructFieldsOnce) {
  start("enum E { A, B } struct S { E e; int n; } class World { map<E, S> m = [E::A: S { e: E::B, n: 5 }]; }");
  const std::string swapped = "enum E { A was B, B was A } struct S { E e; int k was n; } class World { map<E, S> m; }";
  EXPECT_THAT(upgrade(swapped), HasSubstr(R"([["B", {"e": "A", "k": 5}]])"));
  EXPECT_THAT(upgrade(swapped + " class More { }"), HasSubstr(R"([["B", {"e": "A", "k": 5}]])"));
}

TEST_F(UpgradeTest, RefusesAnIntThatAFloatCannotHold) {
  start("class World { int n = 9007199254740993; }");
  EXPECT_THAT(upgrade("class World { float n; }"), HasSubstr("a float cannot hold 9007199254740993"));
}

TEST_F(UpgradeTest, MakesNewDevicesAndRemovesDroppedOnes) {
  const std::string parts = "class Bulb { } class Lamp { int lit; device Bulb bulb; enter { inc lit by 1; } }";
  start("class World { }");
  EXPECT_THAT(upgrade(parts + "class World { device Lamp lamp { lit: 4 }; }"),
              AllOf(HasSubstr(R"({"lamp": 3})"),
                    HasSubstr(R"("parent": 0, "owner": null, "attributes": {"lit": 5, "bulb": 4})")));
  EXPECT_THAT(upgrade(parts), HasSubstr("--drop World.lamp"));
  EXPECT_THAT(upgrade(parts, {"World.lamp"}), AllOf(Not(HasSubstr("Lamp")), Not(HasSubstr("Bulb"))));
}

TEST_F(UpgradeTest, DerivedStatesFollowTheNewRulesAndAWhenDoesNotRunAgain) {
  start("class World { int n = 3; int runs; state Old when (n > 0) { } when (n > 1) { inc runs by 1; } }");
  EXPECT_THAT(upgrade("class World { int n; int runs; state Big when (n > 2) { } when (n > 1) { inc runs by 1; } }"),
              HasSubstr(R"({"n": 3, "runs": 1, "Big": true})"));
}

TEST_F(UpgradeTest, AWhenDoesNotRunAgainBecauseOfARenaming) {
  start("class World { int hp = 5; int runs; when (hp > 0) { inc runs by 1; } }");
  EXPECT_THAT(upgrade("class World { int hull was hp; int runs; when (hull > 0) { inc runs by 1; } }"),
              HasSubstr(R"({"hull": 5, "runs": 1})"));
}

TEST_F(UpgradeTest, InnerStatesFollowTheirOuterOnes) {
  start("class World { initial state Q { } state Y { } enter { set Y to true; } }");
  EXPECT_THAT(upgrade("class World { state On { state Q { } } state Y { } }"), HasSubstr("--drop World.Q"));
  EXPECT_THAT(upgrade("class World { state On { state Q { } } state Y { initial state In { } } }", {"Q"}),
              HasSubstr(R"({"On": false, "Q": false, "Y": true, "In": true})"));
}

TEST_F(UpgradeTest, TellsAHomelessEffectFromItsSiblings) {
  const auto idolWith = [](const std::string& first, const std::string& second = "") {
    const auto effect = [](const std::string& amount) {
      return "effect World.k += " + amount + " range World survives;";
    };
    return "class World { stat k; enter { new Idol {}; } } class Idol { fall() handles MAIN { destroy self; }" +
           effect(first) + (second.empty() ? "" : effect(second)) + "}";
  };
  start(idolWith("3"));
  EXPECT_THAT(upgrade(idolWith("1000", "4")), HasSubstr("--drop Idol.k"));
  EXPECT_THAT(upgrade(idolWith("1000", "3")), HasSubstr("+=3"));
  EXPECT_THAT(upgrade(idolWith("1000", "4")), HasSubstr("+=4"));
}

TEST_F(UpgradeTest, KeepsAHomelessEffectThroughRenaming) {
  start(
      "class Player { stat luck; } class Idol { effect Player.luck += 2 range World survives;"
      " fall() handles MAIN { destroy self; } } class World { enter { new Idol {}; } }");
  EXPECT_THAT(upgrade("class Player { stat luck; } class Idol { }"), HasSubstr("--drop Idol.luck"));
  EXPECT_THAT(upgrade("class Player { stat fate was luck; } class Relic was Idol { effect Player.fate += 2 range World "
                      "survives; }"),
              HasSubstr(R"("sourceClass": "Relic", "stat": "fate")"));
}

}  // namespace
}  // namespace pbml::storage
