"""The routes of `pbml serve`, and turns that run by themselves."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

from serving import ServerTest
from support import program_path

DUEL_WORLD = """
class Player {
  public int blows;
  command strike() handles priority { inc blows by 1; }
}
"""


class RoutesTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.new_game()
        self.serve()

    def test_links_are_on_loopback_with_the_token_in_the_fragment(self):
        self.assertEqual(self.links["bob"], f"http://127.0.0.1:{self.port}/#{self.tokens['bob']}")

    def test_check_answers_each_line_and_keeps_nothing(self):
        lines = self.post("ann", "spend 1\nspend 9\nspnd 1\n", "/api/check").json()["lines"]
        self.assertEqual([(line["line"], line["verdict"]) for line in lines],
                         [(1, "ok"), (2, "warning"), (3, "refused")])
        self.assertIn("too dear", lines[1]["reason"])
        self.assertIn("`spend`", lines[2]["reason"])
        self.assertEqual(self.get("ann", "/api/orders").json(), {"turn": 1, "text": None})

    def test_later_orders_replace_earlier_ones_and_reach_the_turn(self):
        self.assertFalse(self.post("ann", "say one").json()["replaced"])
        self.assertTrue(self.post("ann", "say twö").json()["replaced"])
        self.assertEqual(self.get("ann", "/api/orders").json()["text"], "say twö")
        self.assertIsNone(self.get("bob", "/api/orders").json()["text"])
        self.assertEqual(self.status()["awaited"], ["bob"])
        self.pbml("run", "game")
        self.assertEqual(self.get("ann", "/api/report").json()["messages"], [{"heading": "", "text": "twö"}])

    def test_without_auto_no_turn_runs(self):
        for player in self.tokens:
            self.post(player, "")
        self.assertEqual((self.status()["awaited"], self.status()["turn"]), ([], 0))

    def test_orders_for_a_past_turn_or_another_player_are_refused(self):
        self.pbml("run", "game")
        self.assertEqual(self.post("ann", "say late", "/api/orders?turn=1").status, 409)
        self.assertEqual(self.post("ann", f"orders bob {self.tokens['bob']}\nsay hi").status, 409)
        self.assertEqual(self.status()["awaited"], ["ann", "bob"])

    def test_reports_are_those_of_the_command(self):
        self.pbml("run", "game")
        for form in ("json", "html", "text"):
            for turn in ("0", "1"):
                self.assertEqual(self.get("bob", f"/api/report?format={form}&turn={turn}").text,
                                 self.pbml("report", "game", "bob", "--format", form, "--turn", turn).stdout)
        for query in ("turn=2", "turn=-1", "turn=x", "turn=", "turn=" + "9" * 30, "format=pdf"):
            self.assertEqual(self.get("bob", f"/api/report?{query}").status, 404, query)

    def test_commands_are_those_of_own_objects_with_choices(self):
        offered = self.get("ann", "/api/commands").json()
        self.assertEqual([subject["address"] for subject in offered["subjects"]], ["", "Ship of ann"])
        follow = offered["commands"][offered["subjects"][1]["commands"][0]]
        self.assertEqual(follow["help"], "Follows another ship.")
        self.assertEqual([parameter["choices"] for parameter in follow["parameters"]],
                         [["Ship of ann", "Ship of bob"], ["Calm", "Wild"]])

    def test_rule_book(self):
        self.assertIn("Follows another ship.", self.get("ann", "/api/rules").text)
        self.assertIn("<h1>game", self.get("ann", "/api/rules?format=html").text)

    def test_a_late_player_gets_in(self):
        self.tokens["cy"] = self.pbml("join", "game", "cy").stdout.split()[-1]
        self.wait_until(lambda: self.get("cy", "/api/status").status == 200)

    def test_a_port_in_use_is_an_error(self):
        self.assertIn("already in use", self.pbml("serve", "game", "--port", str(self.port), status=2).stderr)

    def test_a_signal_stops_it_cleanly(self):
        self.connect("GET /")
        self.server.terminate()
        self.assertEqual(self.server.wait(), 0)


class AutoTest(ServerTest):
    def test_the_turn_runs_when_the_last_orders_come_by_any_way(self):
        self.new_game()
        self.serve("--auto")
        self.post("ann", "spend 2")
        self.assertEqual(self.status()["turn"], 0)
        self.write("game/orders/bob.txt", "spend 1\n")
        self.wait_until(lambda: self.status()["turn"] == 1)
        self.assertIn("spend 2", self.read("game/reports/1/ann.html"))

    def test_the_turn_runs_at_the_deadline(self):
        self.new_game()
        self.serve("--deadline", "1s")
        self.wait_until(lambda: self.status()["turn"] >= 1)
        self.assertIn("No orders from ann or bob", self.read("log"))

    def test_a_restart_keeps_the_clock(self):
        self.new_game()
        self.serve("--deadline", "1h")
        deadline = self.status()["deadline"]
        self.server.kill()
        self.serve("--deadline", "2h")
        self.assertEqual(self.status()["deadline"], deadline + 3600)

    def test_a_bad_deadline_is_explained(self):
        self.new_game()
        for text in ("soon", "0s", "1.5h", "h", "9" * 30):
            self.assertIn("such as 90s", self.pbml("serve", "game", "--deadline", text, status=2).stderr)

    def test_a_priority_game_goes_on_as_each_player_acts(self):
        self.new_game(source=DUEL_WORLD, phases="FIGHT priority\n")
        self.serve("--auto")
        for player, orders, turn, awaited in [("ann", "strike", 1, "ann"), ("ann", "pass", 1, "bob"),
                                              ("bob", "pass", 2, "bob")]:
            self.assertEqual(self.post(player, orders).status, 200)
            status = self.status()
            self.assertEqual((status["turn"], status["waitingStep"], status["awaited"]), (turn, "FIGHT", [awaited]))

    def test_a_late_holder_of_priority_passes(self):
        self.new_game(source=DUEL_WORLD, phases="FIGHT priority\n")
        self.serve("--deadline", "1")
        self.wait_until(lambda: self.status()["awaited"] == ["bob"])

    def test_a_game_that_asks_nobody_does_not_run_for_ever(self):
        self.new_game(source="class Player { boolean mustOrder() { return false; } }")
        self.serve("--auto")
        self.wait_until(lambda: self.status()["turn"] == 100)
        self.assertEqual([self.status()["turn"] for _ in range(5)], [100] * 5)

    def test_a_failing_turn_is_shown_to_the_host_alone_and_keeps_the_orders(self):
        self.new_game(["ann"], 'class World { int n; go() handles MAIN { assert n > 0, "hush-hush"; } }')
        self.serve("--auto")
        self.post("ann", "# nothing")
        self.assertTrue(self.status()["stalled"])
        self.assertIn("hush-hush", self.read("log"))
        self.assertEqual(self.get("ann", "/api/orders").json()["text"], "# nothing")

    def test_fifty_players_lose_no_acknowledged_order_while_turns_run(self):
        self.new_game([f"p{number}" for number in range(50)])
        self.serve("--auto")

        def play(player):
            acknowledged = {}
            for count in range(3):
                answer = self.post(player, f"say {player} {count}").json()
                acknowledged[answer["turn"]] = f"{player} {count}"
            return acknowledged

        with ThreadPoolExecutor(len(self.tokens)) as pool:
            results = {player: pool.submit(play, player) for player in self.tokens}
            # The host runs turns too; one that meets the server's own is refused.
            while not all(result.done() for result in results.values()):
                subprocess.run([program_path("pbml"), "run", "game"], cwd=self.folder, capture_output=True, check=False)
        self.server.kill()
        self.server.wait()
        self.pbml("run", "game")
        self.serve()
        self.assertGreater(self.status()["turn"], 1)
        for player, result in results.items():
            for turn, words in result.result().items():
                messages = self.get(player, f"/api/report?turn={turn}").json()["messages"]
                self.assertEqual([message["text"] for message in messages], [words])


class ModuleTest(ServerTest):
    def test_a_missing_module_is_named_and_other_commands_work(self):
        self.new_game()
        (self.folder / "bin").mkdir()
        copy = shutil.copy(program_path("pbml"), self.folder / "bin")
        subprocess.run([copy, "run", "game"], cwd=self.folder, capture_output=True, check=True)
        refused = subprocess.run([copy, "serve", "game", "--port", "0"], cwd=self.folder, capture_output=True,
                                 text=True, timeout=60, check=False)
        self.assertEqual(refused.returncode, 2)
        self.assertIn("lib/pbml/web.so: it is missing", refused.stderr)
