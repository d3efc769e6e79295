"""Deadlines, pauses and the host's other controls, under a running server."""

import time

from serving import ServerTest


class ClockTest(ServerTest):
    def test_fixed_times_and_extensions(self):
        self.new_game()
        self.serve("--at", "Mon,thursday 18:00")
        deadline = self.status()["deadline"]
        local = time.localtime(deadline)
        self.assertIn((local.tm_wday, local.tm_hour, local.tm_min), [(0, 18, 0), (3, 18, 0)])
        self.pbml("extend", "game", "1h30m")
        self.post("ann", "say hi")
        self.post("bob", "say ho")
        self.assertEqual((self.status()["turn"], self.status()["deadline"]), (0, deadline + 5400))
        self.pbml("serve", "game", "--at", "25:00", status=2)

    def test_a_deadline_that_passed_with_no_server_gets_a_grace_period(self):
        self.new_game()
        self.serve("--deadline", "2s")
        deadline = self.status()["deadline"]
        self.server.kill()
        self.wait_until(lambda: time.time() > deadline)
        self.serve("--deadline", "2s")
        status = self.status()
        self.assertEqual((status["turn"], status["deadline"] > deadline), (0, True))
        self.wait_until(lambda: self.status()["turn"] > 0)

    def test_waits_have_their_own_deadline(self):
        self.new_game(source="class Player { command act() handles priority { } }", phases="MAIN priority\n")
        self.serve("--deadline", "7d", "--wait-deadline", "1h")
        self.wait_until(lambda: self.status()["waitingStep"] and self.status()["deadline"])
        self.assertLess(self.status()["deadline"], time.time() + 3700)

    def test_neither_a_pause_nor_an_undo_is_overrun(self):
        self.new_game()
        self.serve("--auto")
        self.pbml("pause", "game")
        self.post("ann", "say hi")
        self.post("bob", "say ho")
        self.assertEqual((self.status()["turn"], self.status()["paused"]), (0, True))
        self.pbml("resume", "game")
        self.wait_until(lambda: self.status()["turn"] == 1)
        self.pbml("undo", "game")
        self.post("ann", "sya what")
        self.assertEqual(self.status()["turn"], 0)
        self.post("ann", "say better")
        self.wait_until(lambda: self.status()["turn"] == 1)

    def test_follows_a_new_token_and_a_backup_that_is_copied_in(self):
        self.new_game()
        backup = (self.folder / "game/game.db").read_bytes()
        self.serve()
        self.pbml("run", "game")
        self.pbml("seat", "game", "bob", "--new-token")
        self.assertEqual((self.status()["turn"], self.get("bob", "/api/report").status), (1, 401))
        self.write("game/game.db", backup)
        self.assertEqual(self.status()["turn"], 0)

    def test_status_names_no_unseen_player(self):
        self.new_game(("ann", "lurker"), "class Player { boolean visibleTo(Player p) { return false; } }")
        self.serve()
        self.assertNotIn("lurker", self.get("ann", "/api/status").text)

    def test_a_long_check_holds_up_nobody_else(self):
        self.new_game(source="class Player { preview command spin() handles MAIN { while (true) { } } }")
        self.serve("--max-steps", "1000000000000")
        check = self.connect(f"POST /api/check HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {self.tokens['ann']}\r\n"
                             "Content-Length: 4\r\n\r\nspin")
        self.assertEqual([self.post("bob", "no orders").status, self.get("ann", "/api/report").status], [200, 200])
        check.setblocking(False)
        self.assertRaises(BlockingIOError, check.recv, 1)
