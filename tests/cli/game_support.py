"""What the tests of stored games share."""

import json
import sqlite3
from contextlib import closing
from typing import Any

from support import ProgramTest, Result

FLEET = """
class Player {
  int gold = 10;
  enter { new Ship { name: "Ship of {name}", owner: self }; }
  preview command spend(int amount) handles MAIN {
    require pending(gold) >= amount, "not enough gold";
    dec gold by amount;
  }
  command earn(int amount) handles MAIN { inc gold by amount; }
}
class Ship {
  public string name;
  int hull = 10, luck;
  roll() handles MAIN { set luck to Random::between(1, 1000000000); }
}
"""

DUEL = """
class World { string[] log; }
class Player { command say(string word) handles priority { add word to world.log; } }
"""


class GameTest(ProgramTest):
    """The game is in the folder g, and its world in w."""

    def new_game(self, source: str = FLEET, phases: str = "MAIN\n") -> None:
        self.world("w", source, phases)
        result = self.pbml("new", "g", "--world", "w", "--player", "alice", "--player", "bob")
        self.tokens = dict(line.split() for line in result.stdout.splitlines())

    def submit(self, player: str, orders: str, *arguments: str, status: int = 0) -> Result:
        return self.pbml("submit", "g", "--player", player, *arguments, stdin=orders, status=status)

    def dump(self, *arguments: str) -> Any:
        return json.loads(self.pbml("dump", "g", *arguments).stdout)

    def attribute(self, object_id: int, name: str) -> Any:
        return next(found for found in self.dump()["objects"] if found["id"] == object_id)["attributes"][name]

    def status(self) -> Any:
        return json.loads(self.pbml("status", "g", "--format", "json").stdout)

    def inbox(self) -> list[str]:
        return sorted(path.name for path in (self.folder / "g/orders").iterdir())

    def database_bytes(self) -> bytes:
        return (self.folder / "g/game.db").read_bytes()

    def sql(self, statement: str) -> None:
        with closing(sqlite3.connect(self.folder / "g/game.db")) as database, database:
            database.execute(statement)
