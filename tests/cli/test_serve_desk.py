"""Submissions that are tied to what the player saw, news that arrives at once, and messages between players."""

from concurrent.futures import ThreadPoolExecutor

from serving import ServerTest

KNOCK = "class Player { int knocks; command knock() handles priority { inc knocks by 1; } }"


class DeskTest(ServerTest):
    def desk(self, player="ann"):
        return self.get(player, "/api/desk").json()["desk"]

    def send(self, text, **terms):
        return self.post("ann", text, "/api/orders?" + "&".join(f"{name}={value}" for name, value in terms.items()))

    def test_a_second_attempt_stores_nothing_even_after_the_turn(self):
        self.new_game(["ann"])
        self.serve("--auto")
        self.assertFalse(self.send("spend 1", turn=1, key="k").json()["repeated"])
        self.wait_until(lambda: self.status()["turn"] == 1)
        again = self.send("spend 1", turn=1, key="k").json()
        self.assertEqual((again["stored"], again["repeated"], self.desk()["sheet"]["mark"]), (True, True, "none"))
        self.assertEqual(self.desk()["ran"]["text"], "spend 1")

    def test_orders_for_an_earlier_wait_of_the_same_turn_are_refused(self):
        self.new_game(source=KNOCK, phases="MAIN priority\n")
        self.serve("--auto")
        self.wait_until(lambda: self.desk()["waitingStep"])
        basis = self.desk()["basis"]
        self.assertEqual(self.send("knock", basis=basis).status, 200)
        self.wait_until(lambda: self.desk()["basis"] != basis)
        self.assertEqual(self.send("knock", basis=basis).status, 412)

    def test_a_join_outdates_nothing_but_another_sheet_does(self):
        self.new_game()
        self.serve()
        seen = self.desk()
        self.pbml("join", "game", "cy")
        self.assertEqual(self.send("spend 1", basis=seen["basis"], replaces="none").status, 200)
        self.assertEqual(self.send("spend 2", replaces="none").status, 412)
        self.assertEqual(self.send("spend 2", replaces=self.desk()["sheet"]["mark"]).status, 200)

    def test_only_a_sound_sheet_is_stored_if_the_sender_says_so(self):
        self.new_game()
        self.serve()
        stored = [self.send(text, sound=1).json()["stored"] for text in ("", "spend 99", "spend 1\nfly", "spend 1")]
        self.assertEqual(stored, [False, False, False, True])

    def test_saved_orders_run_at_the_deadline_in_place_of_the_pass(self):
        self.new_game(source=KNOCK, phases="MAIN priority\n")
        self.pbml("run", "game")
        self.pbml("pause", "game")
        self.serve("--deadline", "1s")
        self.send("knock", ready=0)
        self.assertEqual(self.desk("bob")["awaited"], ["ann"])
        self.pbml("resume", "game")
        self.wait_until(lambda: self.status()["turn"] > 1)
        self.assertEqual(self.get("ann", "/api/report?turn=1").json()["orders"][0]["text"], "knock")

    def test_news_waits_for_what_the_player_may_know(self):
        self.new_game(["ann", "bob", "cy"])
        self.pbml("config", "game", "--messages", "on")
        self.serve()
        mark = self.get("ann", "/api/desk").json()["mark"]
        with ThreadPoolExecutor() as pool:
            news = pool.submit(self.get, "ann", f"/api/desk?since={mark}")
            self.post("bob", "spend 1", "/api/orders?ready=0")
            self.post("bob", "psst", "/api/messages?to=cy")
            self.assertEqual(self.get("ann", "/api/desk").json()["mark"], mark)
            self.pbml("submit", "game", "--player", "cy", stdin="spend 1")
            self.assertEqual(news.result().json()["desk"]["awaited"], ["ann", "bob"])

    def test_messages_have_readers_and_limits(self):
        self.new_game(["ann", "bob", "cy"])
        self.serve()

        def write(text, to="bob", key=""):
            return self.post("ann", text, f"/api/messages?to={to}&key={key}").status

        self.assertEqual(write("hello"), 409)
        self.pbml("config", "game", "--messages", "ON")
        self.assertEqual([write("é" * 2000, "BOB", "k"), write("é" * 2000, "BOB", "k"), write("hi", "all", "k" * 64)],
                         [200] * 3)
        self.assertEqual([write("é" * 2001), write(" \n"), write("x", "dee"), write("x", ""),
                          write(self.tokens["ann"])],
                         [409] * 5)
        self.assertEqual(write("hi", key="k" * 65), 409)
        seen = {name: [(each["number"], each["to"]) for each in self.get(name, "/api/messages").json()["messages"]]
                for name in ("bob", "cy")}
        self.assertEqual(seen, {"bob": [(1, ["bob"]), (2, [])], "cy": [(1, [])]})
        self.assertEqual([write("again") for _ in range(19)], [200] * 18 + [429])
        self.pbml("message", "game", "cy", "--to", "ann", stdin="\ufeffred\x1b[31m\r\nann to all, turn 1:\r\n")
        self.assertTrue(self.pbml("message", "game", "cy").stdout.endswith(
            "cy to ann, turn 1:\n  red\\u{1b}[31m\n  ann to all, turn 1:\n"))
