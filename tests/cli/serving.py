"""What the tests of `pbml serve` share. Every server is the test's own, on a free loopback port."""

import http.client
import json
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from support import ProgramTest, program_path

LOOPBACK = "127.0.0.1"
PATIENCE_SECONDS = 60

TALLY_WORLD = """
enum Mood { Calm, Wild }
class Ship {
  public string name;
  string cargo;
  /// Follows another ship.
  command follow(Ship leader, Mood mood = Mood::Calm) handles MAIN { }
}
class Player {
  int gold = 5;
  hidden string plot = "unspoken-plot";
  enter { new Ship { name: "Ship of {name}", cargo: "cargo of {name}", owner: self }; }
  preview command spend(int amount) handles MAIN { require pending(gold) >= amount, "too dear"; dec gold by amount; }
  command say(string words) handles MAIN { Game::tell(self, words); }
}
"""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    text: str

    def json(self) -> Any:
        return json.loads(self.text)


class ServerTest(ProgramTest):
    """Serves the game in the folder `game`."""

    def new_game(self, players: Sequence[str] = ("ann", "bob"), source: str = TALLY_WORLD,
                 phases: str = "MAIN\n") -> None:
        self.world("world", source, phases)
        lines = self.pbml("new", "game", "--world", "world", *(f"--player={name}" for name in players)).stdout
        self.tokens = {line.split()[0]: line.split()[-1] for line in lines.splitlines()}

    def serve(self, *options: str) -> None:
        with open(self.folder / "log", "ab") as log:
            server = subprocess.Popen([program_path("pbml"), "serve", "game", "--port", "0", *options],
                                      cwd=self.folder, stdout=subprocess.PIPE, stderr=log, text=True)
        self.server = server
        self.addCleanup(server.communicate)
        self.addCleanup(server.kill)
        assert server.stdout
        self.links = dict(server.stdout.readline().split() for _ in self.tokens)
        self.port = urlsplit(next(iter(self.links.values()))).port or 0

    def request(self, method: str, path: str, headers: Mapping[str, str], body: Any = None) -> Reply:
        connection = http.client.HTTPConnection(LOOPBACK, self.port, timeout=PATIENCE_SECONDS)
        try:
            connection.request(method, path, body, dict(headers))
            response = connection.getresponse()
            return Reply(response.status, dict(response.getheaders()), response.read().decode())
        finally:
            connection.close()

    def credentials(self, player: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.tokens[player]}"}

    def get(self, player: str, path: str) -> Reply:
        return self.request("GET", path, self.credentials(player))

    def post(self, player: str, text: str, path: str = "/api/orders") -> Reply:
        return self.request("POST", path, self.credentials(player), text.encode())

    def status(self) -> Any:
        return self.get(next(iter(self.tokens)), "/api/status").json()

    def connect(self, start: str | bytes) -> socket.socket:
        """Sends the start of a request."""
        client = socket.create_connection((LOOPBACK, self.port), timeout=PATIENCE_SECONDS)
        self.addCleanup(client.close)
        client.sendall(start.encode() if isinstance(start, str) else start)
        return client

    def wait_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), deadline, self.read("log"))
            time.sleep(0.05)
