"""The worlds in examples/."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from .programs import ROOT, call
from .suite import Suite, display_name
from .world import PHASES_FILE


def verify_example_world(world: Path) -> None:
    call("pbmlc", "check", "--deny-warnings", world.resolve()).require_status(0)
    call("pbml", "test", world.resolve()).require_status(0)


def examples_suite(worlds: Sequence[Path]) -> Suite:
    worlds = worlds or sorted(path.parent for path in ROOT.glob(f"examples/*/{PHASES_FILE}"))
    return {display_name(world): partial(verify_example_world, world) for world in worlds}
