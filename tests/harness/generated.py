"""Plays generated programs in every way that must not change the result."""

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
#: A trial stops here, while a stored game would go on with the next turn's orders.
STOPPED = re.compile(r"^The (turn waits|game is over)", re.MULTILINE)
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


def trial(folder: Path, mode: str) -> Result:
    return pbml(folder, "run", WORLD, *SEATS, "--turns", str(TURNS), "--orders", "orders", "--dump", *MODES[mode])


def stored_game(program: Program, folder: Path) -> Result:
    """Runs each turn in a process of its own, and gives what a trial would have."""
    last = pbml(folder, "new", GAME, "--world", WORLD, *SEATS, "--jobs", "1")
    output = TOKEN_LINE.sub("", last.stdout)
    for orders in program.orders:
        if last.status != 0 or STOPPED.search(last.stderr):
            break
        write_files(folder / GAME / "orders", {f"{HUMAN}.txt": orders})
        last = pbml(folder, "run", GAME, "--jobs", "1")
        output += last.stdout
    if last.status == 0:
        last = pbml(folder, "dump", GAME)
        output += last.stdout
    return replace(last, stdout=output)


def check_seed(seed: int) -> None:
    program = generate(seed)
    with temporary_world({}) as folder:
        write_program(program, folder)
        first = trial(folder, "plain")
        if first.status != RUN_TIME_ERROR:
            first.require_status(0)

        def compare(way: str, other: Result) -> None:
            compare_text(other.require_status(first.status), f"{way}, the output", first.stdout, other.stdout)

        compare("unoptimised", trial(folder, "unoptimized"))
        compare("compiled", trial(folder, "native"))
        compare("compiled from its loops", trial(folder, "native-loops"))
        compare("on eight threads", trial(folder, "eight-threads"))
        saved = stored_game(program, folder)
        if IN_REPORT.search(saved.stderr):
            compare_text(saved, "saved between turns, the output", first.stdout[:len(saved.stdout)], saved.stdout)
        else:
            compare("saved between turns", saved)
        call("pbmlc", "fmt", WORLD, cwd=folder).require_status(0)
        compare("formatted", trial(folder, "plain"))


def generated_suite(first_seed: int, count: int) -> Suite:
    return {f"seed {seed}": partial(check_seed, seed) for seed in range(first_seed, first_seed + count)}
