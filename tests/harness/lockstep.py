"""Plays many generated programs in one process each batch, which is several times as quick as `generated`."""

import json
from functools import partial

from generator.program import HUMAN, generate

from .programs import call, write_files
from .suite import Suite
from .world import compare_text, temporary_world

BATCH = 25
WAYS = ("native", "forked before each run", "native, and saved before each run")


def check_seeds(seeds: range) -> None:
    with temporary_world({}) as folder:
        games = []
        for seed in seeds:
            program = generate(seed)
            write_files(folder / str(seed), program.files)
            options = {name: str(value) for name, value in program.options.items()}
            games.append({"world": str(seed), "human": HUMAN, "strategies": program.strategies,
                          "orders": program.orders, "options": options})
        result = call("../tests/lockstep", cwd=folder, stdin="\n".join(map(json.dumps, games)))
    answers = result.stdout.splitlines()
    if result.status != 0 or len(answers) != len(seeds):
        raise result.failure(f"exit status {result.status} after {len(answers)} of the seeds")
    for seed, accounts in zip(seeds, map(json.loads, answers)):
        for way, account in zip(WAYS, accounts[1:]):
            compare_text(result, f"seed {seed}, {way}", accounts[0], account)


def lockstep_suite(first_seed: int, count: int) -> Suite:
    seeds = range(first_seed, first_seed + count)
    batches = [seeds[start:start + BATCH] for start in range(0, count, BATCH)]
    return {f"seeds {batch[0]} to {batch[-1]}": partial(check_seeds, batch) for batch in batches}
