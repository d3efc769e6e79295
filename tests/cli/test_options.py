"""Options, upgrade blocks and memory in stored games."""

import json

from game_support import GameTest

REALM = """
option int WIDTH from 4 to 200 = 30;
class World { public int width() { return WIDTH; } int runs; }
class Player {
  string[] botOrders() { return []; }
  note() handles MAIN { Game::record("width", WIDTH); }
}
"""

FOG = """
enum Ore { Tin, Gold }
class Mine {
  public remembered Ore ore = Ore::Gold;
  public remembered int depth = 300;
  boolean visibleTo(Player viewer) { return Game::turn() == 0; }
  dig() handles MAIN { inc depth by 1; }
}
class World { enter { new Mine {}; } }
"""

FAULTY = """
class Player {
  int gold;
  command earn(int n) handles MAIN { inc gold by n; }
  view Section[] report() { return [Section { heading: "{10 / (1 - Game::turn())}" }]; }
  OrderLine[] rewriteOrders(string[] lines) { return [OrderLine { text: "earn {lines[0].toInt()}" }]; }
}
"""


class OptionsTest(GameTest):
    def seen(self):
        return json.loads(self.pbml("report", "g", "alice", "--format", "json").stdout)["objects"]

    def width(self):
        return self.seen()[0]["attributes"]["width"]

    def test_a_bad_option_names_the_valid_ones(self):
        self.world("w", REALM)
        self.assertIn("WIDTH", self.pbml("new", "g", "--world", "w", "--option", "WITH=5", status=2).stderr)
        self.assertIn("4 to 200", self.pbml("new", "g", "--world", "w", "--option", "WIDTH=3", status=2).stderr)
        self.assertFalse((self.folder / "g").exists())

    def test_a_game_keeps_its_options_until_an_upgrade_changes_them(self):
        self.new_game(REALM)
        self.world("w", REALM.replace("= 30", "= 40"))
        self.pbml("upgrade", "g", "--world", "w")
        self.assertEqual(self.width(), 30)
        self.pbml("upgrade", "g", "--option", "WIDTH=84")
        self.world("w", REALM.replace("to 200", "to 50"))
        self.assertIn("WIDTH", self.pbml("upgrade", "g", "--world", "w", status=1).stderr)
        self.pbml("run", "g")
        self.assertEqual(self.width(), 84)
        self.pbml("replay", "g")

    def test_sim_gives_results_for_each_value(self):
        self.world("w", REALM)
        text = self.pbml("sim", "w", "--bot", "a", "--seeds", "1..2", "--turns", "1", "--option", "WIDTH=20,40").stdout
        self.assertRegex(text, r"(?s)WIDTH=20.*width[^\n]* 20.*WIDTH=40.*width[^\n]* 40")

    def test_an_upgrade_block_runs_once_and_never_in_a_new_game(self):
        first = REALM + 'upgrade "first" { inc world.runs by 1; }'
        self.new_game(first)
        self.world("w", first + 'upgrade "second" { inc world.runs by 10; }')
        self.pbml("upgrade", "g", "--world", "w")
        self.pbml("upgrade", "g", "--option", "WIDTH=5")
        self.assertEqual(self.attribute(0, "runs"), 10)

    def test_a_memory_is_stored_and_follows_a_renaming(self):
        self.new_game(FOG)
        self.pbml("run", "g")
        self.world("w", FOG.replace("Gold }", "Aurum was Gold }").replace("::Gold", "::Aurum"))
        self.pbml("upgrade", "g", "--world", "w")
        self.pbml("run", "g")
        self.assertEqual(self.seen()[-1]["attributes"], {"ore": "Aurum", "depth": 300})
        self.pbml("replay", "g")

    def test_an_error_in_a_hook_loses_no_order_and_stops_no_turn(self):
        self.new_game(FAULTY)
        self.submit("alice", "7")
        self.submit("alice", "seven", status=1)
        self.assertIn("division-by-zero", self.pbml("run", "g").stderr)
        self.assertEqual(self.attribute(1, "gold"), 7)
        self.assertIn("gold", self.pbml("report", "g", "alice").stdout)
