"""Plays generated programs in every way that must not change the result."""

import json
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from generator.program import BOTS, HUMAN, TURNS, Program, generate

from .programs import Result, call, write_files
from .suite import Suite
from .world import MODES, WORLD, compare_text, temporary_world

GAME = "game"
SEATS = ["--player", HUMAN, *(word for bot in BOTS for word in ("--bot", bot)), "--seed", "7"]
RUN_TIME_ERROR = 3
TOKEN_LINE = re.compile(rf"^(?:{'|'.join([HUMAN, *BOTS])})\s+\S+\n", re.MULTILINE)
#: A trial stops here, while a stored game goes on with the next orders.
WAITS = re.compile(r"^Turn \d+ waits", re.MULTILINE)
#: Only a stored game makes reports, which compute stats, so it can meet an error that a trial meets later or never.
IN_REPORT = re.compile(r"note: while making \w+'s report")
#: Generated code earns many, which would bury the message that matters.
WARNING = re.compile(r"^\S+: (warning\[|note: ).*\n(?: (?! note: ).*\n)*", re.MULTILINE)


def write_program(program: Program, folder: Path) -> None:
    write_files(folder / WORLD, program.files)
    write_files(folder / "orders", {f"{turn}/{HUMAN}.txt": text for turn, text in enumerate(program.orders, 1)})


def pbml(folder: Path, *arguments: str) -> Result:
    result = call("pbml", *arguments, cwd=folder)
    return replace(result, stderr=WARNING.sub("", result.stderr))


def setting_of(program: Program) -> list[str]:
    return [*SEATS, *(f"--strategy={bot}={how}" for bot, how in program.strategies.items()),
            *(f"--option={name}={value}" for name, value in program.options.items())]


def trial(program: Program, folder: Path, mode: str) -> Result:
    return pbml(folder, "run", WORLD, *setting_of(program), "--turns", str(TURNS), "--orders", "orders", "--dump",
                *MODES[mode])


def stored_game(program: Program, folder: Path) -> Result:
    """Runs each turn, or each part of one that waits, in a process of its own. The output is all that they print."""
    last = pbml(folder, "new", GAME, "--world", WORLD, *setting_of(program), "--jobs", "1")
    output = TOKEN_LINE.sub("", last.stdout)
    for orders in program.orders:
        if last.status != 0 or "The game is over" in last.stderr:
            break
        write_files(folder / GAME / "orders", {f"{HUMAN}.txt": orders})
        last = pbml(folder, "run", GAME, "--jobs", "1")
        output += last.stdout
    return replace(last, stdout=output)


def game_in_memory(program: Program, folder: Path, copying: bool) -> Result:
    """Gives the same orders through `pbml engine`. The output is what that prints, and then the last report."""
    game = 1
    requests: list[dict[str, object]] = [{"op": "start", "players": [HUMAN, *BOTS], "bots": program.strategies,
                                          "options": program.options, "seed": 7}]
    for orders in program.orders:
        if copying:
            requests += [{"op": "copy", "game": game}, {"op": "drop", "game": game}]
            game += 1
        requests += [{"op": "submit", "game": game, "player": HUMAN, "orders": orders}, {"op": "advance", "game": game}]
    requests.append({"op": "report", "game": game, "player": HUMAN})
    result = call("pbml", "engine", WORLD, "--jobs", "1", cwd=folder, stdin="\n".join(map(json.dumps, requests)))
    output = ""
    for answer in map(json.loads, result.require_status(0).stdout.splitlines()):
        output += answer.get("printed", "")
        if answer.get("kind") == "rules":
            return replace(result, status=RUN_TIME_ERROR, stdout=output)
    return replace(result, stdout=output + json.dumps(answer["report"], indent=1))


def compare(way: str, first: Result, other: Result) -> None:
    compare_text(other.require_status(first.status), f"{way}, the output", first.stdout, other.stdout)


def check_saving(program: Program, folder: Path, first: Result) -> None:
    in_memory = game_in_memory(program, folder, copying=False)
    compare("copied before each run", in_memory, game_in_memory(program, folder, copying=True))
    saved = stored_game(program, folder)
    if IN_REPORT.search(saved.stderr):
        compare_text(saved, "saved after each run, the output", in_memory.stdout[:len(saved.stdout)], saved.stdout)
        return
    report = dump = ""
    if saved.status == 0:
        report = json.dumps(json.loads(pbml(folder, "report", GAME, HUMAN, "--format", "json").stdout), indent=1)
        dump = pbml(folder, "dump", GAME).stdout
    compare("saved after each run", in_memory, replace(saved, stdout=saved.stdout + report))
    if not WAITS.search(first.stderr):
        compare("saved between turns", first, replace(saved, stdout=saved.stdout + dump))


def check_seed(seed: int) -> None:
    program = generate(seed)
    with temporary_world({}) as folder:
        write_program(program, folder)
        first = trial(program, folder, "plain")
        if first.status != RUN_TIME_ERROR:
            first.require_status(0)
        for mode in ("unoptimized", "native", "native-loops", "eight-threads"):
            compare(mode, first, trial(program, folder, mode))
        check_saving(program, folder, first)
        call("pbmlc", "fmt", WORLD, cwd=folder).require_status(0)
        compare("formatted", first, trial(program, folder, "plain"))


def generated_suite(first_seed: int, count: int) -> Suite:
    return {f"seed {seed}": partial(check_seed, seed) for seed in range(first_seed, first_seed + count)}
