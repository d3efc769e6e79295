"""A game in a folder: new, run, submit, report, status, join, undo and play."""

import json
import os

from game_support import DUEL, FLEET, GameTest


class NewTest(GameTest):
    def test_keeps_secrets_from_other_users_and_players(self):
        self.new_game()
        for name in ("game.db", "reports/0/alice.txt"):
            self.assertEqual((self.folder / "g" / name).stat().st_mode & 0o777, 0o600)
        self.assertRegex(self.tokens["alice"], "^[0-9a-f]{32}$")
        self.assertIn(f"orders alice {self.tokens['alice']}", self.read("g/reports/0/alice.txt"))
        self.assertNotIn(self.tokens["alice"], self.read("g/reports/0/bob.txt") + self.read("g/reports/0/bob.json"))
        self.assertIn(f"bob {self.tokens['bob']}\n", self.pbml("status", "g", "--tokens").stdout)

    def test_draws_a_seed_unless_one_is_given(self):
        self.world("w", FLEET)
        dumps = {}
        for game, seed in (("a", []), ("b", []), ("c", ["--seed", "5"])):
            self.pbml("new", game, "--world", "w", "--player", "ann", *seed)
            self.pbml("run", game, "--turns", "2")
            dumps[game] = self.pbml("dump", game).stdout
        self.assertNotEqual(dumps["a"], dumps["b"])
        trial = self.pbml("run", "w", "--player", "ann", "--seed", "5", "--turns", "2", "--dump")
        self.assertEqual(dumps["c"], trial.stdout)

    def test_has_its_own_copy_of_the_rules_and_tables(self):
        self.write("w/rows.csv", "n\n7\n")
        self.new_game('struct Row { int n; } const Row[] ROWS = table("rows.csv");'
                      "class World { show() handles MAIN { print(ROWS[0].n); } }")
        (self.folder / "w").rename(self.folder / "gone")
        self.assertEqual(self.pbml("run", "g").stdout, "7\n")

    def test_overwrites_nothing(self):
        self.new_game()
        before = self.database_bytes()
        self.assertIn("already exists", self.pbml("new", "g", "--world", "w", status=2).stderr)
        self.assertIn("not empty", self.pbml("new", "w", "--world", "w", status=2).stderr)
        self.assertEqual(self.database_bytes(), before)

    def test_leaves_nothing_behind_when_it_fails(self):
        self.world("w", "class World { int n; enter { print(1 / n); } }")
        self.assertIn("division-by-zero", self.pbml("new", "g", "--world", "w", status=3).stderr)
        self.pbml("new", "g", "--world", "w", "--player", "../../x", status=2)
        self.assertFalse((self.folder / "g").exists())

    def test_says_what_a_folder_is_instead_of_a_game(self):
        self.world("w", FLEET)
        self.assertIn("it is a world", self.pbml("status", "w", status=2).stderr)
        self.assertIn("no such folder", self.pbml("dump", "nowhere", status=2).stderr)


class RunTest(GameTest):
    def test_reads_the_inbox_and_submissions_once(self):
        self.new_game()
        self.write("g/orders/Alice.TXT", "\ufeffearn 5\r\nfly away\r\n".encode("utf-16-le"))
        self.submit("bob", "earn 7")
        self.assertIn("fly", self.pbml("run", "g").stderr)
        self.assertIn("No orders from alice or bob", self.pbml("run", "g").stderr)
        self.assertEqual((self.attribute(1, "gold"), self.attribute(2, "gold"), self.inbox()), (15, 17, []))
        self.assertEqual([order["accepted"] for order in json.loads(self.read("g/reports/1/alice.json"))["orders"]],
                         [True, False])

    def test_names_and_leaves_what_fits_no_player_or_turn(self):
        self.new_game()
        strays = {"alise.txt": "earn 1", "bob.txt": "turn 2\nearn 2", "alice.doc": "earn 4", ".hidden": "",
                  "forged.txt": "orders alice 1234\nearn 8", "alice.txt": "earn 16\n" * 200_000}
        for name, text in strays.items():
            self.write(f"g/orders/{name}", text)
        os.mkfifo(self.folder / "g/orders/pipe.txt")
        messages = self.pbml("run", "g").stderr
        for name in [*strays, "pipe.txt"]:
            self.assertIn(f"{name} is left in place", messages)
        self.assertIn("did you mean alice.txt?", messages)
        self.assertEqual(self.inbox(), sorted([*strays, "pipe.txt"]))
        self.pbml("run", "g")
        self.assertEqual((self.attribute(1, "gold"), self.attribute(2, "gold")), (10, 12))

    def test_takes_a_file_of_any_name_by_its_header(self):
        self.new_game()
        self.write("g/orders/mail-17.txt", f"Hello!\norders bob {self.tokens['bob']}\nearn 3\nend\nBye")
        self.pbml("run", "g")
        self.assertEqual((self.attribute(2, "gold"), self.inbox()), (13, []))

    def test_the_later_of_a_file_and_a_submission_counts(self):
        self.new_game()
        self.write("g/orders/alice.txt", "earn 1")
        self.assertIn("in place of the earlier", self.submit("alice", "earn 2").stderr)
        self.submit("bob", "earn 4")
        self.write("g/orders/bob.txt", "earn 8")
        self.assertIn("replaces bob's earlier orders", self.pbml("run", "g").stderr)
        self.assertEqual((self.attribute(1, "gold"), self.attribute(2, "gold"), self.inbox()), (12, 18, []))

    def test_stops_when_the_game_is_over(self):
        self.new_game("class World { f() handles MAIN { if (Game::turn() == 2) Game::end([Game::players()[1]]); } }")
        self.assertIn("bob won", self.pbml("run", "g", "--turns", "9").stderr)
        self.assertIn("over", self.pbml("run", "g", status=1).stderr)
        self.submit("alice", "", status=1)
        self.assertEqual((self.status()["turn"], self.status()["over"]), (2, True))

    def test_waits_for_the_holder_of_priority(self):
        self.new_game(DUEL, phases="MAIN priority\n")
        self.submit("alice", "say one\npass")
        self.assertIn("waits for bob", self.pbml("run", "g", "--turns", "3").stderr)
        self.assertEqual((self.status()["turnToOrder"], self.status()["awaited"]), (1, ["bob"]))
        before = self.database_bytes()
        self.pbml("run", "g")
        self.assertIn("until turn 1 has ended", self.pbml("join", "g", "cy", status=1).stderr)
        self.assertEqual(self.database_bytes(), before)
        self.submit("bob", "turn 1\nsay two\npass")
        self.submit("alice", "pass")
        self.pbml("run", "g")
        self.assertEqual((self.attribute(0, "log"), self.status()["turnToOrder"]), (["one", "two"], 2))

    def test_refuses_the_flags_of_a_trial(self):
        self.new_game()
        self.pbml("run", "g", "--seed", "1", status=2)
        self.assertEqual(self.status()["turn"], 0)


class SubmitTest(GameTest):
    def test_needs_the_token_unless_the_player_is_named(self):
        self.new_game()
        for header in ("", "orders alice\n", f"orders alice {self.tokens['bob']}\n", "orders carol 12\n"):
            self.pbml("submit", "g", stdin=header + "earn 1\n", status=1)
        self.assertEqual(self.status()["awaited"], ["alice", "bob"])
        self.write("orders.txt", f"ORDERS Alice {self.tokens['alice'].upper()}\nearn 1\n")
        self.pbml("submit", "g", "orders.txt")
        self.assertIn("Waiting for bob.", self.pbml("status", "g").stdout)

    def test_answers_line_by_line_and_keeps_the_good_ones(self):
        self.new_game()
        answer = self.submit("alice", "spend 6\nspend 6\nern 1\n", status=1).stdout.splitlines()
        self.assertEqual(answer[:2], ["line 1: spend 6  -- ok", "line 2: spend 6  -- warning: not enough gold"])
        self.assertRegex(answer[2], "^line 3: ern 1  -- refused: .*earn")
        self.pbml("run", "g")
        self.assertEqual(self.attribute(1, "gold"), 4)

    def test_what_is_only_checked_or_is_refused_whole_replaces_nothing(self):
        self.new_game()
        self.submit("alice", "earn 1")
        before = self.database_bytes()
        self.submit("alice", "earn 2", "--check")
        self.assertIn("turn 5", self.submit("alice", "turn 5\nearn 2", status=1).stderr)
        self.assertIn("1 MiB", self.submit("alice", "earn 2\n" * 200_000, status=1).stderr)
        self.assertIn("the players are alice, bob", self.submit("carol", "earn 2", status=2).stderr)
        self.assertEqual(self.database_bytes(), before)


class ReportTest(GameTest):
    def test_gives_any_turn_and_writes_lost_files_again(self):
        self.new_game()
        self.pbml("run", "g", "--turns", "2")
        sent = self.read("g/reports/1/bob.txt")
        self.assertEqual(self.pbml("report", "g", "BOB", "--turn", "1").stdout, sent)
        self.assertEqual(json.loads(self.pbml("report", "g", "bob", "--format", "json").stdout)["turn"], 2)
        self.assertIn("at turn 2", self.pbml("report", "g", "bob", "--turn", "3", status=2).stderr)
        (self.folder / "g/reports").rename(self.folder / "lost")
        self.pbml("report", "g", "--write", "--turn", "1")
        self.assertEqual(self.read("g/reports/1/bob.txt"), sent)
        self.pbml("run", "g")
        self.assertEqual(self.read("g/reports/2/bob.txt"), self.read("lost/2/bob.txt"))

    def test_says_that_the_turn_is_saved_when_only_its_reports_fail(self):
        self.new_game()
        self.write("g/reports/1", "in the way")
        self.assertIn("turn 1 is saved, but", self.pbml("run", "g", status=2).stderr)
        self.pbml("run", "g", status=2)
        self.assertEqual(self.status()["turn"], 1)


class JoinAndUndoTest(GameTest):
    def test_a_late_player_is_set_up_and_can_order(self):
        self.new_game()
        self.pbml("run", "g")
        name, token = self.pbml("join", "g", "cy").stdout.split()
        self.assertIn("Ship of cy", self.read("g/reports/1/cy.txt"))
        self.assertIn("already a player", self.pbml("join", "g", "CY", status=1).stderr)
        self.pbml("join", "g", "../x", status=1)
        self.pbml("submit", "g", stdin=f"orders {name} {token}\nearn 1")
        self.pbml("run", "g")
        self.assertEqual(self.attribute(5, "gold"), 11)

    def test_undo_restores_the_state_and_the_orders(self):
        self.new_game()
        start = self.dump()
        self.write("g/orders/alice.txt", "earn 5")
        self.submit("bob", "earn 7")
        self.pbml("run", "g")
        first = self.dump()
        self.submit("alice", "earn 100")
        self.assertIn("kept for that turn", self.pbml("undo", "g").stderr)
        self.assertEqual((self.dump(), self.status()["awaited"]), (start, []))
        self.assertFalse((self.folder / "g/reports/1").exists())
        self.assertIn("no turn to undo", self.pbml("undo", "g", status=1).stderr)
        self.pbml("run", "g")
        self.assertEqual(self.dump(), first)
        self.pbml("undo", "g")
        self.submit("bob", "earn 1")
        self.pbml("run", "g", "--turns", "2")
        self.assertEqual((self.attribute(1, "gold"), self.attribute(2, "gold")), (115, 11))
        self.pbml("replay", "g")

    def test_undo_names_the_later_changes_that_go_with_the_turn(self):
        self.new_game()
        self.pbml("run", "g")
        token = self.pbml("join", "g", "cy").stdout
        self.assertIn("`pbml join` made since is undone", self.pbml("undo", "g").stderr)
        self.assertEqual(self.pbml("join", "g", "cy").stdout, token)


class TroubledStartTest(GameTest):
    def test_says_that_the_set_up_has_ended_the_game(self):
        self.world("w", "class World { enter { Game::end(Game::players()); } }")
        self.assertIn("The game is over: ann won.", self.pbml("new", "g", "--world", "w", "--player", "ann").stderr)

    def test_says_that_an_error_came_from_a_report(self):
        self.world("w", "class Player { int zero; public int share() { return 1 / zero; } }")
        result = self.pbml("new", "g", "--world", "w", "--player", "ann", status=3)
        self.assertIn("while making ann's report", result.stderr)


class IgnoredOrdersTest(GameTest):
    def test_each_line_that_will_not_run_is_answered(self):
        self.new_game(FLEET + DUEL + """
            class Player { command build() handles MAIN { new Boat { name: "Argo", owner: self }; } }
            class Boat { public string name; command sail() handles LATE { } }""", "MAIN priority\nLATE\n")
        self.assertIn("a later line cancels it", self.submit("alice", "repeat earn 1\ncancel all\n").stdout)
        self.submit("alice", "build\n")
        self.pbml("run", "g")
        self.assertRegex(self.submit("alice", "earn 1\nArgo: sail\n", status=1).stdout,
                         "warning: its step is already over.*\n.*when the turn began you saw no object `Argo`")

    def test_orders_outside_the_header_and_end_are_pointed_out(self):
        self.new_game()
        report = self.read("g/reports/0/alice.txt")
        self.assertEqual(self.pbml("submit", "g", stdin=f"Dear host,\n{report}Yours, Alice\n").stdout, "")
        sheet = f"earn 1\n{report}earn 2\norders bob {self.tokens['bob']}\nearn 3\n"
        answer = self.pbml("submit", "g", stdin=sheet).stdout
        self.assertRegex(answer, r"^line 1: earn 1 .*ignored.*\n.*earn 2 .*ignored.*\n.*further orders.*\n$")
        self.assertNotIn(self.tokens["bob"], answer)
        self.write("g/orders/alice.txt", sheet)
        self.assertIn("alice.txt:1: `earn 1`: it is ignored", self.pbml("run", "g").stderr)
        self.assertEqual(self.attribute(1, "gold"), 10)


class PlayTest(GameTest):
    def test_asks_each_player_and_saves_what_was_typed(self):
        self.new_game()
        result = self.pbml("play", "g", stdin="earn 1\nern 2\nearn 4\n/back\nend\nearn 8\n\nearn 16\nquit\n")
        self.assertRegex(result.stderr, "refused: .*earn")
        self.assertEqual((self.attribute(1, "gold"), self.attribute(2, "gold")), (11, 18))
        self.assertEqual((self.status()["turn"], self.status()["awaited"]), (1, ["bob"]))

    def test_an_order_typed_at_a_pause_is_kept_for_the_next_prompt(self):
        self.new_game(FLEET + "class Player { boolean mustOrder() { return Game::turn() > 0 && id == 1; } }")
        self.assertIn("alice> earn 5", self.pbml("play", "g", stdin="earn 5\n\n").stderr)
        self.assertEqual(self.attribute(1, "gold"), 15)

    def test_a_refused_priority_order_is_answered_at_the_prompt(self):
        self.new_game('class Player { command beg() handles priority { require false, "never"; } }', "MAIN priority\n")
        result = self.pbml("play", "g", stdin="beg\n")
        self.assertIn("alice> beg\n  refused: never\nalice> ", result.stderr)
        self.assertEqual(result.stdout.count("Report for"), 1)

    def test_goes_on_as_each_holder_of_priority_acts(self):
        self.new_game(DUEL, phases="MAIN priority\n")
        self.pbml("play", "g", stdin="say one\npass\nsay two\n\npass\n")
        self.assertEqual((self.attribute(0, "log"), self.status()["turn"]), (["one", "two"], 2))
        self.pbml("replay", "g")
