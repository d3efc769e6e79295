"""Legal orders and questions, as a host and a player meet them."""

import json
from urllib.parse import quote

from game_support import GameTest
from serving import ServerTest

CARDS = """
class Card { public string name; }
class Player {
  int gold = 2;
  string[] kept;
  enter { for (name in ["Boar", "Bog"]) new Card { name: name, owner: self }; }
  Card[] hand() { return [card for card in all(Card) if card.owner == self]; }
  command bid(Card card in hand(), int amount in 1..pending(gold) + 1) when (pending(gold) > 0, "no gold")
      handles MAIN { dec gold by amount; }
}
class World {
  raid() handles RAID { for (player in Game::players()) ask player to keep(1); }
  /// Choose what you keep.
  command keep(int number, Card[] cards in asked.hand() count number) handles question {
    for (card in cards) add card.name to asked.kept;
  }
}
"""
PHASES = "MAIN\nRAID\n"

SHIELDS = """
event Hit(int n);
class Shield { on Hit(int n) instead { emit Hit(n - 1); } }
class Mirror { on Hit(int n) instead { emit Hit(2 * n); } }
class World {
  int wounds;
  enter { new Shield {}; new Mirror {}; }
  strike() handles MAIN { emit Hit(3); }
  on Hit(int n) { inc wounds by n; }
}
"""

RULESET = """
enum Ware { Grain, Ore }
struct Row { string name; Ware ware; int amount; boolean works; }
const Row[] ROWS = [
  Row { name: "mill", amount: 2, works: true }, Row { name: "ruin", amount: 4 }, Row { name: "bog", amount: 8 },
  Row { name: "mine", ware: Ware::Ore, amount: 16, works: true },
];
class World {
  stat map<Ware, int> yield;
  effect yield[row.ware] += row.amount for (row in ROWS) when (row.works);
}
"""


class ChoicesTest(GameTest):
    def legal(self, player):
        return self.pbml("orders", "g", player).stdout.splitlines()

    def test_legal_orders_come_after_those_already_sent(self):
        self.new_game(CARDS, PHASES)
        self.assertEqual(self.legal("alice"), ["bid 3 1", "bid 3 2", "bid 4 1", "bid 4 2"])
        listed = json.loads(self.pbml("orders", "g", "bob", "--format", "json").stdout)
        self.assertEqual(listed["orders"][0],
                         {"text": "bid 5 1", "subject": 2, "command": "bid", "arguments": ["5", "1"]})
        self.assertIn("`amount` must be from 1 to 2", self.submit("alice", "bid Bog 3").stdout)
        self.assertIn("alice", self.pbml("orders", "g", "alise", status=2).stderr)

    def test_a_question_waits_for_both_and_tells_neither_the_others_answer(self):
        self.new_game(CARDS, PHASES)
        self.assertIn("an answer from alice and bob", self.pbml("run", "g").stderr)
        self.assertIn("Choose what you keep.", self.pbml("report", "g", "bob").stdout)
        self.assertEqual(self.legal("alice"), ["keep 3", "keep 4"])
        self.submit("alice", "keep Bog")
        self.pbml("run", "g")
        self.assertEqual((self.status()["awaited"], self.attribute(1, "kept")), (["bob"], []))
        self.submit("bob", "keep Boar")
        self.pbml("run", "g")
        self.assertEqual([self.attribute(player, "kept") for player in (1, 2)], [["Bog"], ["Boar"]])
        self.assertIn("add Bog to kept", self.pbml("why", "g", "alice.kept").stdout.replace('"', ""))
        self.pbml("replay", "g")

    def test_an_open_question_outlives_an_upgrade(self):
        self.new_game(CARDS, PHASES)
        self.pbml("run", "g")
        self.world("w", "class Newcomer { command wave() handles MAIN {} }" + CARDS, PHASES)
        self.pbml("upgrade", "g", "--world", "w")
        self.submit("alice", "keep Bog")
        self.submit("bob", "no answer")
        self.pbml("run", "g")
        self.assertEqual((self.attribute(1, "kept"), len(self.attribute(2, "kept"))), (["Bog"], 1))
        self.pbml("replay", "g")

    def test_play_puts_the_question(self):
        self.new_game(CARDS, PHASES)
        self.pbml("run", "g")
        self.assertIn("Choose what you keep.", self.pbml("play", "g", stdin="keep Bog\n\nkeep Boar\n\n").stdout)
        self.assertEqual(self.attribute(2, "kept"), ["Boar"])

    def test_audit_finds_replacements_whose_order_matters(self):
        self.world("w", SHIELDS)
        self.assertIn("Hit", self.pbml("audit", "w", status=1).stdout)
        self.world("w", SHIELDS.replace("2 * n", "n - 2"))
        self.pbml("audit", "w")

    def test_why_takes_a_key_names_the_row_and_folds_the_inactive(self):
        self.new_game(RULESET)
        story = self.pbml("why", "g", "world.yield[Grain]").stdout
        self.assertRegex(story, r"(?s)\+2 .*mill.*2 inactive.*reads as 2")
        self.assertNotRegex(story, "mine|ruin")
        self.assertIn("ruin", self.pbml("why", "g", "world.yield[Grain]", "--all").stdout)


class ChoicesRouteTest(ServerTest):
    def choices(self, beginning, chosen=""):
        return self.post("ann", chosen, "/api/choices?order=" + quote(beginning))

    def test_each_parameter_is_offered_after_those_written(self):
        self.new_game(source=CARDS, phases=PHASES)
        self.serve()
        self.assertEqual([offer["order"] for offer in self.post("ann", "", "/api/choices").json()["offers"]], ["bid"])
        self.assertEqual([(choice["order"], choice["label"]) for choice in self.choices("bid").json()["choices"]],
                         [("bid 3", "your Boar (3)"), ("bid 4", "your Bog (4)")])
        self.assertEqual(self.choices("bid 3", chosen="bid 4 1").json()["parameter"]["to"], 1)
        self.assertTrue(self.choices("bid 3 2").json()["legal"])
        self.assertEqual(self.choices("bid 5").status, 409)

    def test_a_deadline_answers_for_the_silent(self):
        self.new_game(source=CARDS, phases=PHASES)
        self.pbml("run", "game")
        self.serve("--auto", "--wait-deadline", "1s")
        self.wait_until(lambda: self.status()["turnToOrder"] == 2)
        me = next(found for found in self.get("ann", "/api/report").json()["objects"] if found["id"] == 1)
        self.assertEqual(len(me["attributes"]["kept"]), 1)
