"""Every command that writes, under kills, failed writes and damage. PBML_MISHAPS says how many of each kind."""

import os
import random
import resource
import shutil
import subprocess
import time

from harness.programs import call
from support import ROOT, ProgramTest, program_path

MISHAPS = int(os.environ.get("PBML_MISHAPS", "3"))
BANK = "class Player { int gold; command earn(int amount in 1..9) handles MAIN { inc gold by amount; } }"
COMMANDS = ["run g", "submit g orders.txt --player bob", "join g cy --strategy random", "undo g", "pause g",
            "seat g bob --strategy search:5", "seat g bob --remove", "load g state.json", "upgrade g --world richer",
            "prune g --keep 1", "config g --messages off", "message g ann Hello --to bob", "restore g early.db"]


class MishapTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.chance = random.Random(5)
        self.world("richer", BANK + "class Player { int silver = 4; }")
        self.write("orders.txt", "earn 3")
        self.pbml("new", "g", "--world", self.world("bank", BANK), "--player", "ann", "--player", "bob", "--bot", "hal",
                  "--seed", "1")
        self.pbml("backup", "g", "early.db")
        self.pbml("run", "g", "--turns", "3")
        self.pbml("config", "g", "--messages", "on")
        self.pbml("submit", "g", "orders.txt", "--player", "ann")
        self.write("state.json", self.pbml("dump", "g").stdout.replace('"gold": 0', '"gold": 50'))

    def start(self, command, room=resource.RLIM_INFINITY):
        shutil.rmtree(self.folder / "g")
        shutil.copytree(self.folder / "original", self.folder / "g")
        return self.launch(command, room)

    def launch(self, command, room=resource.RLIM_INFINITY):
        return subprocess.Popen([program_path("pbml"), *command.split()], cwd=self.folder, stdout=subprocess.DEVNULL,
                                stderr=subprocess.DEVNULL,
                                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))

    def standing(self):
        """All that tells the game before any of the commands from the game after it."""
        results = [self.pbml(*command.split()) for command in ["dump g", "status g", "config g", "replay g"]]
        messages = call("pbml", "message", "g", "bob", cwd=self.folder)
        return [result.stdout + result.stderr for result in results] + ["Hello" in messages.stdout]

    def endure(self, command):
        self.start("--version").wait()
        before = self.standing()
        with self.start(command) as process:
            began = time.monotonic()
            self.assertEqual(process.wait(), 0)
            duration = time.monotonic() - began
        after = self.standing()
        original = (self.folder / "original" / "game.db").read_bytes()
        for _ in range(MISHAPS):
            with self.start(command) as process:
                time.sleep(duration * self.chance.uniform(0.4, 1))
                process.kill()
            self.assertIn(self.standing(), [before, after])
            status = self.start(command, self.chance.randrange(len(original) + 20_000)).wait()
            self.assertIn(status, [0, 2])
            self.assertIn(self.standing(), [after] if status == 0 else [before, after])
        return original, after

    def test_each_command_is_done_whole_or_not_at_all(self):
        shutil.copytree(self.folder / "g", self.folder / "original")
        for command in COMMANDS:
            with self.subTest(command):
                original, after = self.endure(command)
                for _ in range(MISHAPS):
                    self.start("--version").wait()
                    damaged = bytearray(original)
                    damaged[self.chance.randrange(len(damaged))] ^= 1 << self.chance.randrange(8)
                    self.write("g/game.db", bytes(damaged))
                    status = self.launch(command).wait()
                    self.assertIn(status, [0, 2])
                    # Damage that the command did not meet is still there to be found.
                    if status == 0 and self.launch("replay g").wait() != 2:
                        self.assertEqual(self.standing(), after)

    def test_so_is_the_migration_of_format_1(self):
        self.write("original/game.db", (ROOT / "tests" / "stored" / "format-1" / "game.db").read_bytes())
        self.endure("status g")
