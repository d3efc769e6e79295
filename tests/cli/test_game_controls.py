"""What a host can do to a running game: backups, seats, pauses, pruning and settings."""

import json
import random
import shutil
import stat

from game_support import DUEL, FLEET, GameTest
from harness.programs import call

BOTS = FLEET + 'class Player { string[] botOrders() { return ["earn 7"]; } }'


class BackupTest(GameTest):
    def test_restore_brings_back_the_turn_its_orders_and_its_reports(self):
        self.new_game()
        self.submit("alice", "earn 1")
        self.pbml("backup", "g", "copy.db")
        self.assertEqual(stat.S_IMODE((self.folder / "copy.db").stat().st_mode), 0o600)
        self.pbml("run", "g", "--turns", "2")
        self.assertIn("game.db.replaced", self.pbml("restore", "g", "copy.db").stderr)
        self.assertEqual((self.status()["turn"], self.status()["awaited"]), (0, ["bob"]))
        self.assertEqual([path.name for path in (self.folder / "g/reports").iterdir()], ["0"])
        self.pbml("restore", "g", "g/game.db.replaced")
        self.assertEqual(self.status()["turn"], 2)

    def test_restore_mends_a_damaged_or_missing_game(self):
        self.new_game()
        self.pbml("backup", "g", "copy.db")
        self.write("g/game.db", b"junk" * 2000)
        self.pbml("restore", "g", "copy.db")
        self.pbml("run", "g")
        shutil.rmtree(self.folder / "g")
        self.pbml("restore", "g", "copy.db")
        self.pbml("run", "g")

    def test_slips_lose_nothing(self):
        self.new_game()
        before = self.database_bytes()
        self.write("notes.txt", "precious")
        self.assertIn("is not a backup", self.pbml("backup", "g", "notes.txt", status=2).stderr)
        self.assertIn("own database", self.pbml("backup", "g", "g/game.db", status=2).stderr)
        self.pbml("restore", "g", "notes.txt", status=2)
        self.write("bad.db", before.replace(b"inc gold", b"dec gold"))
        self.assertIn("bad.db is damaged", self.pbml("restore", "g", "bad.db", status=2).stderr)
        self.assertEqual((self.read("notes.txt"), self.database_bytes()), ("precious", before))

    def test_a_flipped_bit_is_refused_or_harmless(self):
        self.new_game()
        self.pbml("run", "g")
        good, report, dice = self.database_bytes(), self.pbml("report", "g", "bob").stdout, random.Random(1)
        refused = 0
        for _ in range(40):
            damaged = bytearray(good)
            damaged[dice.randrange(len(good))] ^= 1 << dice.randrange(8)
            self.write("g/game.db", bytes(damaged))
            result = call("pbml", "report", "g", "bob", cwd=self.folder)
            self.assertIn((result.status, result.stdout), [(0, report), (2, "")])
            refused += result.status == 2
        self.assertGreater(refused, 0)


class SeatTest(GameTest):
    def test_a_new_token_shuts_out_the_old(self):
        self.new_game()
        token = self.pbml("seat", "g", "Alice", "--new-token").stdout.split()[1]
        self.pbml("submit", "g", stdin=f"orders alice {self.tokens['alice']}\nearn 1", status=1)
        self.pbml("submit", "g", stdin=f"orders alice {token}\nearn 1")
        self.assertIn(token, self.read("g/reports/0/alice.txt"))

    def test_handing_over_and_retiring_can_be_replayed(self):
        self.new_game(BOTS)
        self.pbml("seat", "g", "bob", "--bot")
        self.pbml("run", "g")
        self.pbml("seat", "g", "bob", "--human")
        self.pbml("seat", "g", "alice", "--remove")
        self.pbml("run", "g")
        self.assertEqual((self.attribute(2, "gold"), self.status()["awaited"]), (17, ["bob"]))
        self.assertIn("all is as stored", self.pbml("replay", "g").stderr)
        self.pbml("seat", "g", "alice", "--bot", status=1)
        self.pbml("seat", "g", "bob", status=2)

    def test_a_turn_stops_waiting_for_a_player_who_is_removed(self):
        self.new_game(DUEL, "MAIN priority\n")
        self.pbml("run", "g")
        self.pbml("seat", "g", "alice", "--remove")
        self.submit("bob", "pass")
        self.pbml("run", "g")
        self.assertIsNone(self.status()["waitingStep"])


class RunTest(GameTest):
    def test_no_turn_runs_during_a_pause(self):
        self.new_game()
        self.pbml("pause", "g")
        self.submit("alice", "earn 1")
        self.assertIn("paused", self.pbml("run", "g", status=1).stderr)
        self.assertTrue(self.status()["paused"])
        self.pbml("resume", "g")
        self.assertEqual(self.pbml("run", "g", "--quiet").stderr, "")
        self.assertEqual([player["missedTurns"] for player in self.status()["players"]], [0, 1])
        self.assertIn("no deadline", self.pbml("extend", "g", "1h", status=1).stderr)

    def test_a_dry_run_changes_nothing(self):
        self.new_game()
        self.write("g/orders/alice.txt", "spend 11")
        before = self.database_bytes()
        self.assertRegex(self.pbml("run", "g", "--dry-run").stderr, r"not enough gold\n.*Nothing was saved")
        self.assertEqual((self.database_bytes(), self.inbox()), (before, ["alice.txt"]))

    def test_only_good_lines_or_a_plain_withdrawal_replace_orders(self):
        self.new_game()
        self.submit("alice", "earn 1")
        self.submit("bob", "earn 2")
        for slip in ("", "Thanks!"):
            self.assertIn("Nothing was changed", self.submit("alice", slip, status=1).stderr)
        self.submit("bob", "No orders")
        self.pbml("run", "g")
        self.assertEqual((self.attribute(1, "gold"), self.attribute(2, "gold")), (11, 10))

    def test_a_pruned_game_plays_on(self):
        self.new_game()
        self.pbml("run", "g", "--turns", "12")
        state = self.dump()
        self.pbml("prune", "g", "--keep", "2")
        self.assertIn("pruned", self.pbml("report", "g", "bob", "--turn", "9", status=2).stderr)
        self.assertIn("the latest 2 turns: all is as stored", self.pbml("replay", "g").stderr)
        self.pbml("undo", "g")
        self.pbml("run", "g")
        self.assertEqual(self.dump(), state)

    def test_report_files_can_be_chosen(self):
        self.new_game()
        self.pbml("config", "g", "--report-files", "pdf", status=2)
        self.pbml("config", "g", "--report-files", "JSON")
        self.pbml("run", "g")
        self.assertEqual(sorted(path.name for path in (self.folder / "g/reports/1").iterdir()),
                         ["alice.json", "bob.json"])
        self.assertIn("Report for bob", self.pbml("report", "g", "bob").stdout)

    def test_a_small_change_takes_little_room(self):
        self.new_game("""class Rock { public int a, b;  public string name; }
            class World { public int n;  tick() handles MAIN { inc n by 1; }
              enter { for (i in 0..500) new Rock { a: Random::between(0, 99999), b: i * i, name: "Rock {i}" }; } }""")
        self.pbml("run", "g", "--turns", "2")
        before = len(self.database_bytes())
        self.pbml("run", "g", "--turns", "10")
        self.assertLess(len(self.database_bytes()) - before, 10 * 8192)


class CorrectionTest(GameTest):
    def test_a_load_does_not_set_off_conditions_on_the_phase(self):
        self.new_game('class World { int gold, other; when (Game::phase() == "MAIN") { inc gold by 10; } }')
        self.pbml("run", "g")
        state = self.dump()
        state["objects"][0]["attributes"]["other"] = 1
        self.pbml("load", "g", "-", stdin=json.dumps(state))
        self.pbml("run", "g")
        self.assertEqual(self.attribute(0, "gold"), 10)

    def test_an_upgrade_ignores_spaces_in_braces_and_names_stranded_orders(self):
        rules = """class World { int n = 1, runs;  when ("{n+0}" == "1") { inc runs by 1; } }
                   class Player { command dredge() handles MAIN { } }"""
        self.new_game(rules)
        self.submit("alice", "repeat dredge")
        self.pbml("run", "g")
        self.world("w", rules.replace("n+0", "n + 0").replace("dredge", "toil"))
        self.assertIn("standing order `dredge`", self.pbml("upgrade", "g", "--world", "w").stderr)
        self.pbml("run", "g")
        self.assertEqual(self.attribute(0, "runs"), 1)
