"""`pbml engine`."""

import json
import subprocess
import sys

from support import EXAMPLES, ROOT, ProgramTest, program_path

WORLDS = ROOT / "tests" / "worlds"
START = {"op": "start", "players": ["ann", "bob"]}
ADVANCE = {"op": "advance", "game": 1}


def to(op, player, game=1, **members):
    return {"op": op, "game": game, "player": player, **members}


class EngineTest(ProgramTest):
    def answers(self, world, *requests):
        lines = [request if isinstance(request, bytes) else json.dumps(request).encode() for request in requests]
        answers = [json.loads(line) for line in self.pbml("engine", world, stdin=b"\n".join(lines)).stdout.splitlines()]
        self.assertEqual(len(answers), len(requests))
        return answers

    def test_the_example_client_plays_to_the_end(self):
        client = subprocess.run([sys.executable, EXAMPLES / "connect-four" / "client.py", program_path("pbml")],
                                capture_output=True, text=True, check=True)
        self.assertIn("has four in a row", client.stdout)

    def test_a_copy_goes_its_own_way_with_the_orders_so_far(self):
        answers = self.answers(
            WORLDS / "noughts", START, to("submit", "ANN", orders="mark 4\nmark 5"),
            {"op": "copy", "game": 1, "id": "x"},
            to("submit", "ann", orders=["mark 0"]), ADVANCE, {"op": "advance", "game": 2}, to("legal", "bob"),
            to("legal", "bob", 2), to("legal", "bob", after=["mark 1"]), to("report", "bob"), {"op": "drop", "game": 1},
            ADVANCE)
        self.assertEqual(answers[0]["awaited"], ["ann"])
        self.assertEqual([line["verdict"] for line in answers[1]["lines"]], ["ok", "warning"])
        self.assertEqual((answers[2]["id"], answers[2]["game"]), ("x", 2))
        self.assertEqual(answers[6]["orders"], [f"mark {square}" for square in range(9) if square != 0])
        self.assertEqual(answers[7]["orders"], [f"mark {square}" for square in range(9) if square != 4])
        self.assertEqual(answers[8]["orders"], [])
        self.assertEqual(answers[9]["report"]["turn"], 1)
        self.assertEqual(answers[11]["error"], "there is no game 1")

    def test_questions_options_and_output(self):
        answers = self.answers(WORLDS / "kuhn", {**START, "options": {"FIRST": 3}}, ADVANCE, to("legal", "ann"),
                               to("submit", "ann", orders="open true"), ADVANCE)
        self.assertEqual((answers[1]["asking"], answers[1]["awaited"]), (True, ["ann"]))
        self.assertEqual(len(answers[2]["orders"]), 2)
        self.assertEqual((answers[4]["printed"], answers[4]["awaited"]), ("ann bets\n", ["bob"]))

    def test_a_seed_gives_the_game_that_run_plays(self):
        start = {**START, "bots": {"ann": "search:20", "bob": "random"}, "seed": 7}
        answers = self.answers(WORLDS / "goofspiel", start, ADVANCE, ADVANCE, to("report", "ann", format="text"))
        trial = self.pbml("run", WORLDS / "goofspiel", "--bot", "ann", "--bot", "bob", "--strategy", "ann=search:20",
                          "--seed", "7", "--turns", "2", "--report", "ann")
        self.assertEqual(answers[3]["report"], trial.stdout)

    def test_a_run_time_error_leaves_the_game_as_it_was(self):
        self.world("world", """class Player {
          int n;
          command pick(int to) handles A { set n to to; }
          divide() handles B { print(6 / n); }
        }""", "A\nB\n")
        answers = self.answers("world", {"op": "start", "players": ["ann"]}, ADVANCE,
                               to("submit", "ann", orders="pick 2"), ADVANCE)
        self.assertEqual(answers[1]["kind"], "rules")
        self.assertEqual((answers[3]["turn"], answers[3]["printed"]), (1, "3\n"))

    def test_bad_requests_get_an_error_each(self):
        bad = [(b"{", "not JSON"), (b"[]", "an object"), (b'"\xff"', "not JSON"), (b"[" * 200000, "not JSON"),
               (b'{"op": ' + b"[" * 200000 + b"]" * 200000 + b"}", "string is wanted"), (b"1e999", "too large"),
               (b"x" * 5000000, "at most"), ({}, "no `op`"), ({"op": "fly"}, "no op `fly`"),
               ({"op": "advance"}, "no `game`"), ({"op": "advance", "game": "1"}, "whole number"),
               ({**START, "sead": 1}, "takes no `sead`"), ({**START, "options": {"X": 1}}, "X"),
               ({**START, "bots": {"cy": "random"}}, "among"), ({**START, "bots": {"ann": "x"}}, "a strategy"),
               ({"op": "start", "players": ["a", "A"]}, "already"), (to("legal", "cy"), "no player"),
               (to("submit", "ann"), "no `orders`"), (to("report", "ann", format="pdf"), "json or text")]
        first, *errors, last = self.answers(WORLDS / "noughts", START, *(request for request, _ in bad), ADVANCE)
        for (_, cause), answer in zip(bad, errors):
            self.assertIn(cause, answer["error"])
        self.assertTrue(first["ok"] and last["ok"])
