#!/usr/bin/env python3
"""Plays Connect Four through `pbml engine`: it wins at once if it can, and otherwise drops at random."""

import json
import random
import subprocess
import sys
from pathlib import Path
from typing import Any

pbml = sys.argv[1] if len(sys.argv) > 1 else "pbml"
engine = subprocess.Popen([pbml, "engine", Path(__file__).parent], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True)


def ask(op: str, **members: object) -> Any:
    assert engine.stdin and engine.stdout
    print(json.dumps({"op": op, **members}), file=engine.stdin, flush=True)
    answer = json.loads(engine.stdout.readline())
    if not answer["ok"]:
        sys.exit(answer["error"])
    return answer


def wins_at_once(game: int, order: str) -> bool:
    copy = ask("copy", game=game)["game"]
    ask("submit", game=copy, player="me", orders=[order])
    winners = ask("advance", game=copy)["winners"]
    ask("drop", game=copy)
    return "me" in winners


status = ask("start", players=["me", "rival"], bots={"rival": "random"}, seed=1)
game = status["game"]
dice = random.Random(1)
while not status["over"]:
    if "me" in status["awaited"]:
        drops = [order for order in ask("legal", game=game, player="me")["orders"] if order != "resign"]
        winning = [order for order in drops if wins_at_once(game, order)]
        ask("submit", game=game, player="me", orders=[dice.choice(winning or drops)])
    status = ask("advance", game=game)
print(ask("report", game=game, player="me", format="text")["report"])
engine.communicate()
