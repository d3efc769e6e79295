"""Runs named checks in parallel and reports them."""

import os
import textwrap
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .programs import ROOT, Failure

Suite = Mapping[str, Callable[[], None]]


def display_name(path: Path) -> str:
    return os.path.relpath(path, ROOT)


def fault_of(check: Callable[[], None]) -> str | None:
    try:
        check()
    except Failure as failure:
        return str(failure).rstrip()
    return None


def run_suite(suite: Suite, jobs: int) -> bool:
    """An empty suite fails, since it most likely means a mistyped path."""
    failed = 0
    with ThreadPoolExecutor(jobs) as pool:
        for name, fault in zip(suite, pool.map(fault_of, suite.values())):
            if fault is not None:
                failed += 1
                print(f"FAIL {name}\n{textwrap.indent(fault, '    ')}", flush=True)
    print(f"{len(suite) - failed} passed, {failed} failed")
    return failed == 0 and len(suite) > 0
