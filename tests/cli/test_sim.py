"""`pbml sim`."""

import csv
import json
import shlex
import subprocess

from support import EXAMPLES, ProgramTest, program_path

RACE = """
class Player {
  int score;
  string[] botOrders() { return ["gain {Random::between(0, 3)}"]; }
  command gain(int n from 1 to 3) handles MAIN { inc score by n;  print("noise"); }
}
class World {
  judge() handles MAIN {
    Game::record("=luck, or \\"so\\"", Random::fraction());
    assert !Random::chance(FAILURES), "unlucky";
    var winners = [p for p in Game::players() if p.score >= 6];
    if (!winners.isEmpty()) Game::end(winners);
  }
}
"""
PLAN = ["w", "--bot", "a", "--bot", "b c", "--seeds", "1..5000", "--turns", "6"]


class SimTest(ProgramTest):
    def race(self, failures=0.0):
        self.world("w", f"{RACE} const float FAILURES = {failures};")

    def results(self, *arguments, status=0):
        return json.loads(self.pbml("sim", *arguments, "--format", "json", status=status).stdout)

    def test_risk_gives_the_known_odds(self):
        results = self.results(EXAMPLES / "risk", "--bot", "attacker", "defender", "--seeds", "1..20000")
        attacker = results["seats"][0]
        self.assertLess(attacker["low"], 0.568)
        self.assertGreater(attacker["high"], 0.568)
        self.assertLess(attacker["high"] - attacker["low"], 0.015)
        self.assertEqual(sum(seat["wins"] for seat in results["seats"]), 20000)

    def test_each_game_is_the_trial_run_of_its_seed(self):
        self.race()
        dumps = [json.loads(self.pbml("run", "w", "--bot", "a", "--turns", "99", "--seed", str(seed), "--dump")
                            .stdout.replace("noise\n", "")) for seed in range(3, 9)]
        length = self.results("w", "--bot", "a", "--seeds", "3..8")["length"]
        self.assertEqual((length["count"], length["mean"]), (6, sum(dump["turn"] for dump in dumps) / 6))

    def test_the_result_does_not_depend_on_threads(self):
        self.race()
        results = self.results(*PLAN, "--jobs", "1")
        self.assertEqual(results, self.results(*PLAN, "--jobs", "5"))
        self.assertEqual(results["length"]["count"] + results["unfinished"]["count"], 5000)
        self.assertGreater(results["unfinished"]["count"], 0)
        self.assertGreater(results["refusedOrders"], 0)

    def test_failures_are_listed_with_a_command_that_fails_alike(self):
        self.race(failures=0.001)
        results = self.results(*PLAN, status=3)
        self.assertEqual(len(results["failures"]), results["failed"])
        self.assertEqual(results["length"]["count"] + results["unfinished"]["count"] + results["failed"], 5000)
        failure = results["failures"][0]
        self.assertIn(failure["error"], self.pbml(*shlex.split(failure["command"])[1:], status=3).stderr)
        self.assertIn(failure["command"], self.pbml("sim", *PLAN, status=3).stdout)

    def test_a_game_that_eats_all_memory_fails_alone(self):
        self.world("w", """class World { enter {
          var greedy = Random::chance(0.1);
          int[] pile;
          while (greedy || pile.size() < 100_000) pile.push(1);
        } }""")
        plan = ["w", "--seeds", "1..100", "--turns", "0", "--max-memory", "8M"]
        self.assertEqual(self.results(*plan, "--jobs", "8", status=3), self.results(*plan, "--jobs", "1", status=3))

    def test_csv_keeps_names_as_text(self):
        self.race()
        rows = list(csv.DictReader(self.pbml("sim", *PLAN, "--format", "csv").stdout.splitlines()))
        self.assertEqual(rows[-1]["name"], "'=luck, or \"so\"")
        self.assertEqual(float(rows[-1]["value"]), self.results(*PLAN)["records"][0]["mean"])

    def test_shards_under_gnu_parallel_equal_one_run(self):
        self.race(failures=0.001)
        command = [str(program_path("pbml")), "sim", *PLAN, "--jobs", "1", "--shard", "{}/7", "--out", "part{}.json"]
        subprocess.run(["parallel", "--quote", *command, ":::", *"1234567"], cwd=self.folder, check=True,
                       stdin=subprocess.DEVNULL, env={"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": str(self.folder)})
        parts = [f"part{number}.json" for number in "7312645"]
        for form in ["table", "json", "csv"]:
            self.assertEqual(self.pbml("sim", "--merge", *parts, "--format", form, status=3).stdout,
                             self.pbml("sim", *PLAN, "--format", form, status=3).stdout)

    def test_more_shards_than_games(self):
        self.race()
        plan = ["w", "--bot", "a", "--seeds", "1..2"]
        for number in "123":
            self.pbml("sim", *plan, "--shard", f"{number}/3", "--out", number)
        self.assertEqual(self.results("--merge", *"123"), self.results(*plan))

    def test_merge_refuses_what_is_not_one_whole_run(self):
        def shard(name, part, *more):
            self.pbml("sim", "w", "--bot", "a", "--seeds", "1..9", "--shard", part, "--out", name, *more)

        self.race()
        shard("one", "1/2")
        shard("two", "2/2")
        shard("thirds", "2/3")
        shard("seeds", "2/2", "--seeds", "1..8")
        shard("bots", "2/2", "--bot", "b")
        shard("turns", "2/2", "--turns", "5")
        shard("limits", "2/2", "--max-waves", "99")
        self.race(failures=0.5)
        shard("rules", "2/2")
        self.write("cut", self.read("two")[:-20])
        self.write("edited", self.read("two").replace('"drawn":0', '"drawn":1', 1))
        self.write("deep", '{"format":"pbml sim shard 2","checksum":"","content":' + "[" * 10**6 + "]" * 10**6 + "}")
        causes = {"one": "repeated", "thirds": "numbers of shards", "cut": "damaged", "edited": "damaged",
                  "deep": "damaged", "seeds": "different seeds", "bots": "different bots", "turns": "different --turns",
                  "limits": "different limits", "rules": "different rules"}
        for other, cause in causes.items():
            with self.subTest(other):
                self.assertIn(cause, self.pbml("sim", "--merge", "one", other, status=1).stderr)
        self.assertIn("missing: 2", self.pbml("sim", "--merge", "one", status=1).stderr)

    def test_bad_usage(self):
        self.race()
        for arguments in [[], ["--seeds", "5..1"], ["--seeds", "7"], ["--merge", "x"],
                          ["--seeds", "1..2", "--shard", "0/2", "--out", "x"], ["--seeds", "1..2", "--shard", "1/2"],
                          ["--seeds", "1..2", "--out", "no/x"]]:
            with self.subTest(arguments):
                self.pbml("sim", "w", *arguments, status=2)
