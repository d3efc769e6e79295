"""What `pbml serve` refuses."""

import select
from concurrent.futures import ThreadPoolExecutor

from serving import ServerTest

ROUTES = [("GET", "/api/status"), ("GET", "/api/report"), ("GET", "/api/report?format=html"), ("GET", "/api/rules"),
          ("GET", "/api/report?format=text"), ("GET", "/api/commands"), ("GET", "/api/orders"),
          ("POST", "/api/check"), ("POST", "/api/orders")]
MIB = 1 << 20


class SafetyTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.new_game()
        self.serve()
        self.post_head = f"POST /api/orders HTTP/1.1\r\nAuthorization: Bearer {self.tokens['ann']}\r\n"

    def assert_answer(self, client, status):
        with client.makefile("rb") as response:
            self.assertEqual(int(response.readline().split()[1]), status)

    def assert_nothing_stored(self):
        self.assertEqual(self.status()["awaited"], ["ann", "bob"])

    def test_every_route_refuses_a_missing_or_wrong_token(self):
        token = self.tokens["ann"]
        wrong = ["Bearer", "Bearer ann", f"Bearer {token[:-1]}", f"Bearer {token}0", f"Bearer {'0' * len(token)}",
                 f"Basic {token}", token]
        for method, path in ROUTES:
            for headers in [{}, {"Cookie": f"token={token}"}, *({"Authorization": text} for text in wrong)]:
                reply = self.request(method, path, headers, b"say hi" if method == "POST" else None)
                self.assertEqual(reply.status, 401, (path, headers))
                self.assertEqual(list(reply.json()), ["error"])
        self.assertEqual(self.request("GET", f"/api/report?token={token}", {}).status, 401)
        self.assert_nothing_stored()

    def test_a_token_opens_one_view_and_stays_out_of_the_log(self):
        self.post("bob", "say bobs-whisper")
        self.pbml("run", "game")
        self.post("bob", "say bobs-plan")
        seen = "".join(self.get("ann", path + ("&" if "?" in path else "?") + "player=bob").text
                       for method, path in ROUTES if method == "GET")
        self.assertIn("cargo of ann", seen)
        for secret in ("cargo of bob", "bobs-whisper", "bobs-plan", "unspoken-plot", self.tokens["bob"]):
            self.assertNotIn(secret, seen)
        for token in self.tokens.values():
            self.assertNotIn(token, self.read("log"))

    def test_no_file_of_the_game_is_served(self):
        for path in ("/game.db", "/../game.db", "/%2e%2e/game/game.db", "/reports/0/bob.txt", "/" + "a" * 8000):
            self.assertEqual(self.get("ann", path).status, 404, path)
        self.assertEqual(self.request("DELETE", "/api/orders", self.credentials("ann")).status, 405)

    def test_every_response_has_the_strict_headers(self):
        for reply in (self.request("GET", "/", {}), self.request("GET", "/api/status", {}),
                      self.get("ann", "/api/report?format=html")):
            self.assertIn("default-src 'none'", reply.headers["Content-Security-Policy"])
            self.assertNotIn("unsafe", reply.headers["Content-Security-Policy"])
            self.assertEqual(reply.headers["Referrer-Policy"], "no-referrer")
            self.assertEqual(reply.headers["Cache-Control"], "no-store")

    def test_an_oversized_body_is_refused_before_it_comes(self):
        for length in (MIB + 1, 10**30):
            self.assert_answer(self.connect(f"{self.post_head}Content-Length: {length}\r\n\r\n"), 413)
        self.assertEqual(self.post("ann", "#" * (2 * MIB)).status, 413)
        chunks = (b"#" * 4096 for _ in range(300))
        self.assertEqual(self.request("POST", "/api/orders", self.credentials("ann"), chunks).status, 413)
        self.assert_nothing_stored()
        self.assertEqual(self.post("ann", "#" * MIB).status, 200)

    def test_a_body_is_text_whatever_its_type(self):
        for kind in ("application/x-www-form-urlencoded", "multipart/form-data; boundary=x"):
            reply = self.request("POST", "/api/check", {**self.credentials("ann"), "Content-Type": kind},
                                 b"say a&b=c\n" * 1000)
            self.assertEqual(len(reply.json()["lines"]), 1000)

    def test_malformed_requests_are_refused(self):
        for request, status in [("nonsense\r\n\r\n", 400),
                                (f"{self.post_head}\r\n", 411),
                                (f"{self.post_head}Content-Length: -1\r\n\r\n", 411),
                                (f"{self.post_head}Content-Encoding: gzip\r\nContent-Length: 1\r\n\r\nx", 415),
                                (f"{self.post_head}Transfer-Encoding: chunked\r\n\r\nzz\r\n", 400),
                                ("GET / HTTP/1.1\r\n" + "A: b\r\n" * 10_000, 400),
                                ("GET / HTTP/1.1\r\nRange: bytes=" + "0-," * 2_700 + "0-\r\n\r\n", 200),
                                ("GET /" + "a" * 10_000 + " HTTP/1.1\r\n\r\n", 414)]:
            with self.subTest(request[-40:]):
                self.assert_answer(self.connect(request), status)
        self.assert_nothing_stored()

    def test_a_body_that_is_cut_short_is_not_stored(self):
        client = self.connect(f"{self.post_head}Content-Length: 100\r\n\r\nspend 1")
        client.shutdown(1)
        self.assert_answer(client, 400)
        self.assert_nothing_stored()

    def test_slow_clients_are_refused(self):
        stalled = self.connect(f"{self.post_head}Content-Length: 100\r\n\r\nspend 1")
        dripping = self.connect("GET / HTTP/1.1\r\nA: ")
        for _ in range(300):
            if select.select([dripping], [], [], 0.2)[0]:
                break
            dripping.sendall(b"a")
        else:
            self.fail("the server still listens")
        self.assert_answer(dripping, 408)
        self.assert_answer(stalled, 408)
        self.assert_nothing_stored()

    def test_more_idle_clients_than_places_keep_no_player_out(self):
        for _ in range(600):
            self.connect("GET / HT")
        self.assertEqual(self.post("ann", "spend 1").status, 200)

    def test_a_flood_of_wrong_tokens_keeps_no_player_out(self):
        def guess(number):
            return self.request("GET", "/api/report", {"Authorization": f"Bearer {number:032x}"}).status

        with ThreadPoolExecutor(16) as pool:
            refusals = pool.map(guess, range(500))
            self.assertEqual([self.post("ann", "spend 1").status for _ in range(5)], [200] * 5)
            self.assertEqual(set(refusals), {401})
