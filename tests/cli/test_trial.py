"""`pbml run` on a world, `pbml test` and `pbml init`."""

import json

from support import ProgramTest

TALKER = """
class Player { command say(string text) handles MAIN { print("{name}: {text}"); } }
"""

TRACED = """
event Ring(int times);
class Bell {
  stat tone;  int rung;  int[] log;
  initial state Still { pull() handles MAIN { emit Ring(2);  goto Swinging;  vote done; } }
  state Swinging { effect tone += 1; }
  on Ring(int times) { inc rung by times;  add tone to log; }
}
class World { enter { new Bell {}; } }
"""


class TrialTest(ProgramTest):
    def test_the_seed_decides_the_game(self):
        self.world("w", "class World { enter { print(Random::between(1, 1_000_000_000)); } }")
        default, zero, word = (self.pbml("run", "w", *seed).stdout for seed in ([], ["--seed", "0"], ["--seed", "x y"]))
        self.assertEqual(default, zero)
        self.assertNotEqual(default, word)

    def test_exit_statuses(self):
        self.world("bad", "class A { Shp s; }")
        self.world("fails", "class World { int n;  enter { print(1);  print(1 / n); } }")
        self.assertIn("error[unknown-name]", self.pbml("run", "bad", status=1).stderr)
        self.assertIn("nowhere", self.pbml("run", "nowhere", status=2).stderr)
        result = self.pbml("run", "fails", "--dump", status=3)
        self.assertEqual(result.stdout, "1\n")
        self.assertIn("error[division-by-zero]", result.stderr)

    def test_bad_usage_names_the_cause(self):
        self.world("w", TALKER)
        for arguments, cause in [(["--strategy", "random"], "for a bot"), (["--report", "ann"], "no such player"),
                                 (["--player", "ann", "--player", "ANN"], "already a player"),
                                 (["--player", "../ann"], "may not hold"), (["--format", "json"], "--report"),
                                 (["--trace=vots"], "did you mean `votes`"), (["--max-memory", "lots"], "512M"),
                                 (["--orders", "nowhere"], "nowhere")]:
            with self.subTest(arguments):
                self.assertIn(cause, self.pbml("run", "w", *arguments, status=2).stderr)

    def test_one_players_bad_file_leaves_the_others_alone(self):
        self.world("w", TALKER)
        self.write("o/1/ANN.TXT", "say é".encode("utf-16"))
        self.write("o/1/bob.txt", b"say x\n" * 200_000)
        self.write("o/1/cy.txt", bytes(range(256)))
        self.write("o/1/zed.txt", "say x")
        self.write("o/ann.txt", "say x")
        result = self.pbml("run", "w", "--player", "ann", "--player", "bob", "--player", "cy", "--orders", "o")
        self.assertEqual(result.stdout, "ann: é\n")
        for part in ["1 MiB", "o/1/cy.txt:1: refused", "o/1/zed.txt is not read", "o/ann.txt is not read"]:
            self.assertIn(part, result.stderr)

    def test_json_report(self):
        self.world("w", TALKER)
        self.write("o/1/ann.txt", "shout </b>\"\\")
        report = json.loads(self.pbml("run", "w", "--player", "ann", "--orders", "o", "--report", "ann",
                                      "--format", "json").stdout)
        self.assertEqual((report["turn"], report["player"], report["messages"]), (1, "ann", []))
        self.assertEqual([(order["line"], order["text"], order["accepted"]) for order in report["orders"]],
                         [(1, "shout </b>\"\\", False)])

    def test_trace_shows_the_topics_asked_for(self):
        self.world("w", TRACED)
        topics = {"writes": "inc rung by 2  [w/main.pbml:7:", "votes": "vote done  [w/main.pbml:5:",
                  "events": "Ring(2) is delivered to Bell#1", "effects": "effect on Bell.tone added",
                  "states": "Bell#1 enters Swinging"}
        everything = self.pbml("run", "w", "--trace").stderr
        for topic, line in topics.items():
            with self.subTest(topic):
                trace = self.pbml("run", "w", f"--trace={topic}").stderr
                self.assertIn(line, everything)
                self.assertEqual([other for other in topics if topics[other] in trace], [topic])

    def test_profile_names_the_code(self):
        self.world("w", TRACED)
        self.assertRegex(self.pbml("run", "w", "--profile").stderr, r" 1  MAIN +Bell\.Still\.pull")

    def test_limits_can_be_set(self):
        self.world("w", "class World { go() handles MAIN { if (Game::round() < 5) vote again; } }")
        self.pbml("run", "w", "--max-rounds", "5")
        self.assertIn("endless-phase", self.pbml("run", "w", "--max-rounds", "4", status=3).stderr)
        self.world("big", "class World { enter { print(List::filled(5_000_000, 1).size()); } }")
        self.pbml("run", "big", "--max-memory", "1GiB")
        self.assertIn("--max-memory", self.pbml("run", "big", "--max-memory", "16M", status=3).stderr)


class TestCommandTest(ProgramTest):
    def test_filter(self):
        self.world("w", 'test "One good" { assert 1 < 2; }  test "one bad" { var n = 3;  assert n == 4; }')
        self.assertEqual(self.pbml("test", "w", "--filter", "GOOD").stdout, "ok    One good\n1 passed, 0 failed\n")
        self.assertIn("1 passed, 1 failed", self.pbml("test", "w", status=1).stdout)
        self.pbml("test", "w", "--filter", "ugly", status=2)

    def test_quiet_shows_only_what_failed_tests_print(self):
        self.world("w", 'test "a" { print("one"); }  test "b" { print("two");  assert Game::turn() == 1; }')
        self.assertEqual(self.pbml("test", "w", "--quiet", status=1).stdout,
                         "ok    a\ntwo\nFAIL  b\n1 passed, 1 failed\n")


class InitTest(ProgramTest):
    def test_the_world_is_clean_and_plays_to_its_end(self):
        self.pbml("init", "a/b")
        self.pbmlc("check", "a/b", "--deny-warnings")
        self.pbmlc("fmt", "a/b", "--check")
        self.assertIn("1 passed, 0 failed", self.pbml("test", "a/b").stdout)
        report = self.pbml("run", "a/b", "--bot", "ann", "--turns", "20", "--report", "ann").stdout
        self.assertIn("The game is over", report)

    def test_overwrites_nothing(self):
        self.write("w/main.pbml", "mine")
        self.assertIn("main.pbml already exists", self.pbml("init", "w", status=2).stderr)
        self.assertEqual([path.name for path in (self.folder / "w").iterdir()], ["main.pbml"])
        self.assertEqual(self.read("w/main.pbml"), "mine")
