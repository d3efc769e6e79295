"""Changing a running game with load and upgrade, and confirming its history with replay."""

import json
import shutil

from game_support import DUEL, FLEET, GameTest
from support import EXAMPLES, ROOT


class LoadTest(GameTest):
    def load(self, dump, status=0):
        self.write("state.json", dump if isinstance(dump, (str, bytes)) else json.dumps(dump, indent=2))
        return self.pbml("load", "g", "state.json", status=status)

    def test_takes_changed_added_and_removed_objects(self):
        self.new_game()
        dump = self.dump()
        dump["objects"][3]["attributes"]["hull"] = 3.0
        dump["objects"][4] = {"id": 20, "class": "Ship", "owner": 2, "attributes": {"name": "Gift"}}
        self.load(json.dumps(dump).encode("utf-16"))
        loaded = self.dump()
        self.assertEqual([found["id"] for found in loaded["objects"]], [0, 1, 2, 3, 20])
        self.assertEqual((self.attribute(3, "hull"), self.attribute(20, "hull"), loaded["nextId"]), (3, 10, 21))
        self.assertIn("Gift", self.read("g/reports/0/bob.txt"))

    def test_names_each_mistake_and_changes_nothing(self):
        self.new_game()
        text = self.pbml("dump", "g").stdout
        before = self.database_bytes()
        for old, new, message in [
            ('"hull": 10', '"hull": "10"', '#3.attributes.hull: expected a whole number'),
            ('"hull": 10', '"hull": 1.5', "found 1.5"),
            ('"hull": 10', '"hull": 9223372036854775808', "64 bits"),
            ('"hull": 10', '"hul": 10', "did you mean `hull`?"),
            ('"hull": 10, ', "", "`hull` is missing"),
            ('"hull": 10', '"hull": 10, "hull": 11', "`hull` is given twice"),
            ('"hull": 10', '"hull": ' + "[" * 100_000, "nested too deeply"),
            ('"hull": 10', '"hull" 10', "line 6"),
            ('"class": "Ship"', '"class": "Shp"', "did you mean `Ship`?"),
            ('1, "attributes": {"name": "Ship', '4, "attributes": {"name": "Ship', "Ship#4 is no Player"),
            ('"Ship", "parent": null', '"Ship", "parent": 99', "no object with id 99"),
            ('"Ship", "parent": null', '"Ship", "parent": 3', "ancestor"),
            ('"id": 4', '"id": 3', "two objects have the id 3"),
            ('"id": 2, "class"', '"id": 9, "class"', "cannot add, remove or rename players"),
            ('{"name": "bob"', '{"name": "cy"', "#2: a dump cannot add, remove or rename players"),
            ('"name": "bob", "bot"', '"name": "cy", "bot"', "rename players"),
            ('"turn": 0', '"turn": 4', "dump of turn 4"),
            ('"format": 1', '"format": 2', "later release"),
            ('"step": null', '"step": "MAIN"', "priorityHolder"),
        ]:
            with self.subTest(new=new[:40]):
                self.assertIn(old, text)
                self.assertIn(message, self.load(text.replace(old, new, 1), status=1).stderr)
        self.assertEqual(self.database_bytes(), before)

    def test_derived_states_catch_up(self):
        self.new_game('class World { int n; state Big when (n > 5) { enter { print("big"); } } }')
        dump = self.dump()
        dump["objects"][0]["attributes"]["n"] = 9
        self.assertEqual(self.load(dump).stdout, "big\n")
        self.assertTrue(self.attribute(0, "Big"))


class UpgradeTest(GameTest):
    def upgrade(self, source, *arguments, phases="MAIN\n", status=0):
        self.world("next", source, phases)
        return self.pbml("upgrade", "g", "--world", "next", *arguments, status=status)

    def test_the_turn_that_failed_runs_on_the_same_orders_with_mended_rules(self):
        self.new_game(FLEET + "class World { int n; f() handles MAIN { print(1 / n); } }")
        self.write("g/orders/alice.txt", "earn 5")
        self.submit("bob", "earn 7")
        before = self.database_bytes()
        self.assertIn("division-by-zero", self.pbml("run", "g", status=3).stderr)
        self.assertEqual((self.database_bytes(), self.inbox()), (before, ["alice.txt"]))
        self.upgrade(FLEET + "class World { int n; }")
        self.pbml("run", "g")
        self.assertEqual((self.attribute(1, "gold"), self.attribute(2, "gold")), (15, 17))

    def test_refuses_a_loss_until_it_is_dropped_by_name(self):
        self.new_game()
        before = self.database_bytes()
        without_hull = FLEET.replace("hull = 10, ", "")
        self.assertIn("--drop Ship.hull", self.upgrade(without_hull, status=1).stderr)
        self.assertIn("error[syntax]", self.upgrade("class {", status=1).stderr)
        self.assertEqual(self.database_bytes(), before)
        messages = self.upgrade(without_hull, "--drop", "Ship.hull", "--drop", "Ship.mast").stderr
        self.assertIn("Dropped Ship.hull", messages)
        self.assertIn("--drop Ship.mast did nothing", messages)
        self.pbml("replay", "g")

    def test_a_waiting_turn_needs_its_step(self):
        self.new_game(DUEL, phases="MAIN priority\n")
        self.submit("alice", "say one\npass")
        self.pbml("run", "g")
        self.assertIn("waits in MAIN", self.upgrade(DUEL, phases="OTHER priority\n", status=1).stderr)
        self.upgrade(DUEL, phases="FIRST\nMAIN priority\n")
        self.submit("bob", "pass")
        self.pbml("run", "g")
        self.assertEqual((self.attribute(0, "log"), self.status()["turnToOrder"]), (["one"], 2))


class ReplayTest(GameTest):
    def test_confirms_a_history_of_every_kind_of_change(self):
        self.new_game()
        self.submit("alice", "repeat earn 1")
        self.pbml("run", "g", "--turns", "2")
        self.pbml("join", "g", "cy")
        self.pbml("load", "g", "-", stdin=self.pbml("dump", "g").stdout.replace('"hull": 10', '"hull": 4'))
        self.pbml("run", "g")
        self.world("next", FLEET.replace("int hull = 10", "int armour was hull"))
        self.pbml("upgrade", "g", "--world", "next")
        self.pbml("run", "g")
        before = self.database_bytes()
        self.assertIn("4 turns: all is as stored", self.pbml("replay", "g").stderr)
        self.assertEqual((self.attribute(3, "armour"), self.attribute(1, "gold")), (4, 14))
        self.assertIn("hull", self.dump("--turn", "2")["objects"][3]["attributes"])
        self.assertEqual(self.database_bytes(), before)

    def test_confirms_100_turns_of_galaxy_across_an_upgrade(self):
        world = shutil.copytree(EXAMPLES / "galaxy", self.folder / "w")
        # Nobody is to win before the hundredth turn.
        victory = world / "victory.pbml"
        victory.write_text(victory.read_text(encoding="utf-8").replace("Game::end(", "print("), encoding="utf-8")
        self.pbml("new", "g", "--world", "w", "--bot", "ann", "--bot", "bob", "--seed", "1")
        self.pbml("run", "g", "--turns", "50")
        self.write("w/age.pbml", "class World { int age = 1000; when (age > 0) { inc age by 1; } }")
        self.pbml("upgrade", "g", "--world", "w")
        self.pbml("run", "g", "--turns", "50")
        self.assertIn("100 turns: all is as stored", self.pbml("replay", "g").stderr)
        self.assertEqual(self.attribute(0, "age"), 1001)

    def test_a_turn_of_an_earlier_release_that_comes_out_otherwise_is_no_damage(self):
        self.write("g/game.db", (ROOT / "tests/stored/format-1/game.db").read_bytes())
        self.sql("DELETE FROM orders")
        result = self.pbml("replay", "g")
        self.assertRegex(result.stdout,
                         r"^turn 1, run: an earlier release ran it, and today the state differs\n  stored:")
        self.assertIn("no damage", result.stderr)

    def test_uses_the_limits_that_each_turn_had(self):
        self.new_game("class Player { command spin() handles MAIN { for (i in 0..1000) print(i); } }")
        self.submit("alice", "spin")
        self.assertEqual(self.pbml("run", "g", "--max-steps", "100").stdout, "")
        self.pbml("replay", "g")


class StoredFormatTest(GameTest):
    """Each game in tests/stored was saved by the first release of its format. It is never made again."""

    def open_stored(self, name):
        stored = ROOT / "tests/stored" / name
        (self.folder / "g").mkdir()
        shutil.copyfile(stored / "game.db", self.folder / "g/game.db")
        self.assertEqual(self.pbml("dump", "g").stdout, (stored / "dump.json").read_text(encoding="utf-8"))
        self.pbml("replay", "g")

    def test_a_game_of_format_2_is_read_replayed_and_played_on(self):
        self.open_stored("format-2")
        self.assertRegex(self.pbml("report", "g", "alice").stdout, "Lode.* 301")
        self.submit("alice", "shore 0")
        self.assertIn("Turn 3 is saved.", self.pbml("run", "g").stderr)
        self.assertNotIn("Mine", [found["class"] for found in self.dump()["objects"]])

    def test_a_game_of_format_1_is_read_replayed_and_played_on(self):
        self.open_stored("format-1")
        turn = self.status()["turnToOrder"]
        self.assertIn(f"Turn {turn} is saved.", self.pbml("run", "g").stderr)
