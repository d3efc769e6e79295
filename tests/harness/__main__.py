"""The command line of tests/run."""

import argparse
import os
import sys
import unittest
from collections.abc import Callable, Sequence
from pathlib import Path

from generator.program import generate

from .docs import docs_suite
from .examples import examples_suite
from .explain import explain_suite
from .generated import generated_suite, write_program
from .language import codes_suite, language_suite
from .lockstep import lockstep_suite
from .programs import ROOT
from .suite import Suite, run_suite
from .world import MODES


def run_cli_tests(names: Sequence[str]) -> bool:
    folder = str(ROOT / "tests" / "cli")
    sys.path.insert(0, folder)
    loader = unittest.TestLoader()
    result = unittest.TextTestRunner().run(loader.loadTestsFromNames(names) if names else loader.discover(folder))
    return result.wasSuccessful() and result.testsRun > 0


def main() -> bool:
    parser = argparse.ArgumentParser(prog="tests/run", description="Runs the tests that drive the built programs.")
    parser.add_argument("suite", choices=["language", "codes", "docs", "examples", "explain", "generated", "lockstep",
                                          "cli"])
    parser.add_argument("only", nargs="*", help="files or folders; for cli, modules, classes or tests")
    parser.add_argument("--bin", metavar="DIR", help="the folder that holds pbml and pbmlc")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1, metavar="N", help="tests to run at once")
    parser.add_argument("--mode", action="append", choices=list(MODES), help="run language tests only in this way")
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="the first generated program")
    parser.add_argument("--count", type=int, default=200, metavar="N", help="how many programs to generate")
    parser.add_argument("--write", type=Path, metavar="DIR", help="only write out the program of that seed")
    options = parser.parse_intermixed_args()
    if options.bin:
        os.environ["PBML_BIN"] = options.bin
    if options.suite == "cli":
        return run_cli_tests(options.only)
    if options.write:
        write_program(generate(options.seed), options.write)
        return True

    paths = [Path(name) for name in options.only]
    for path in paths:
        if not path.exists():
            parser.error(f"{path} does not exist")
    suites: dict[str, Callable[[], Suite]] = {
        "language": lambda: language_suite(paths, options.mode or list(MODES)),
        "codes": codes_suite,
        "docs": lambda: docs_suite(paths),
        "examples": lambda: examples_suite(paths),
        "explain": explain_suite,
        "generated": lambda: generated_suite(options.seed, options.count),
        "lockstep": lambda: lockstep_suite(options.seed, options.count),
    }
    return run_suite(suites[options.suite](), options.jobs)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
