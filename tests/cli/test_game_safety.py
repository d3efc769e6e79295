"""Kills, full disks, damage and rivals: the game is wholly old or wholly new, and no order is lost."""

import random
import resource
import subprocess
import time

from game_support import GameTest
from support import program_path

BANK = "class Player { int gold; command earn(int amount) handles MAIN { inc gold by amount; } }"


class SafetyTest(GameTest):
    def start(self, *arguments, **options):
        return subprocess.Popen([program_path("pbml"), *arguments], cwd=self.folder, stdout=subprocess.DEVNULL,
                                stderr=subprocess.PIPE, **options)

    def test_200_kills_lose_no_order_and_use_none_twice(self):
        self.new_game(BANK)
        began = time.monotonic()
        self.pbml("run", "g")
        delay = time.monotonic() - began
        chance = random.Random(1)
        kills = sent = 0
        while kills < 200:
            # Without a turn to run, the inbox is empty only when the last orders have been used.
            if not self.inbox():
                sent += 1
                self.write("g/orders/alice.txt", "earn 1")
            with self.start("run", "g") as run:
                time.sleep(delay * chance.uniform(0.5, 1.1))
                run.kill()
                messages = run.communicate()[1]
            self.assertIn(run.returncode, (0, -9), messages)
            kills += run.returncode != 0
            # This keeps the kills near the end of the run, where the writes are, however busy the machine is.
            delay *= 0.9 if run.returncode == 0 else 1.02
        self.pbml("run", "g")
        self.assertGreater(sent, 10)
        self.assertEqual((self.attribute(1, "gold"), self.inbox()), (sent, []))
        self.pbml("replay", "g")
        for turn in range(self.status()["turn"] + 1):
            self.assertIn("alice", self.read(f"g/reports/{turn}/alice.json"))

    def test_a_full_disk_is_an_error_and_keeps_the_orders(self):
        self.new_game(BANK + "class World { float[] xs;"
                      " f() handles MAIN { set xs to [Random::fraction() for i in 0..9000]; } }")
        self.write("g/orders/alice.txt", "earn 1")
        room = len(self.database_bytes())
        with self.start("run", "g", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))) as run:
            self.assertIn(b"game.db", run.communicate()[1])
        self.assertEqual((run.returncode, self.status()["turn"], self.inbox()), (2, 0, ["alice.txt"]))
        self.pbml("run", "g")
        self.assertEqual(self.attribute(1, "gold"), 1)

    def test_a_value_that_could_not_be_read_back_is_not_saved(self):
        self.new_game("""struct Node { Node[] kids; }
            class World { Node root; }
            class Player { command grow(int depth, int width) handles MAIN {
              var node = Node {};
              for (i in 0..depth) node = Node { kids: List::filled(width, node) };
              set world.root to node; } }""")
        for order, cause in (("grow 300 1", "256 deep"), ("grow 60 2", "--max-memory")):
            self.submit("alice", order)
            messages = self.pbml("run", "g", "--max-memory", "8M", status=3).stderr
            self.assertRegex(messages, f"main.pbml:2:.*`World.root` cannot be saved: .*{cause}")
        self.assertEqual(self.status()["turn"], 0)

    def test_of_several_runs_at_once_each_runs_a_whole_turn_or_none(self):
        self.new_game(BANK)
        self.write("g/orders/alice.txt", "earn 1")
        runs = [self.start("run", "g") for _ in range(6)]
        for run in runs:
            messages = run.communicate()[1]
            self.assertIn(b"is saved" if run.returncode == 0 else b"another `pbml run` is under way", messages)
        self.assertEqual(self.status()["turn"], sum(run.returncode == 0 for run in runs))
        self.assertEqual(self.attribute(1, "gold"), 1)

    def test_orders_submitted_during_a_run_count_in_one_turn_or_the_next(self):
        self.new_game(BANK)
        with self.start("run", "g", "--turns", "20") as run:
            self.submit("alice", "earn 1")
            run.communicate()
        self.pbml("run", "g")
        self.assertEqual((run.returncode, self.attribute(1, "gold")), (0, 1))

    def expect_refusal(self, message, commands=("run g", "submit g --player bob", "undo g", "join g cy", "replay g")):
        before = self.database_bytes()
        for command in commands:
            self.assertIn(f"g/game.db is {message}", self.pbml(*command.split(), status=2).stderr)
        self.assertEqual((self.database_bytes(), self.inbox()), (before, ["alice.txt"]))

    def test_a_damaged_database_is_refused_and_left_untouched(self):
        self.new_game(BANK)
        self.pbml("run", "g")
        self.write("g/orders/alice.txt", "earn 1")
        good = self.database_bytes()
        for damaged in (b"", b"not a database" * 100, good[:len(good) // 2]):
            self.write("g/game.db", damaged)
            self.expect_refusal("damaged")
        self.write("g/game.db", good.replace(b"inc gold", b"dec gold"))
        self.expect_refusal("damaged", ("run g", "submit g --player bob", "join g cy", "replay g", "backup g copy"))

    def test_a_newer_database_is_refused_and_left_untouched(self):
        self.new_game(BANK)
        self.write("g/orders/alice.txt", "earn 1")
        self.sql("PRAGMA user_version = 3")
        self.expect_refusal("from a newer release")
