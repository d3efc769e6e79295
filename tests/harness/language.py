"""The tests in tests/language, and the check that they trigger every diagnostic."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from .expectations import read_expectations
from .programs import ROOT, Failure
from .suite import Suite, display_name
from .world import PHASES_FILE, verify_world

LANGUAGE_TESTS = ROOT / "tests" / "language"


def find_tests(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        if path.suffix == ".pbml":
            yield path
    elif path.suffix == ".world" or (path / PHASES_FILE).exists():
        yield path
    else:
        for child in sorted(path.iterdir()):
            yield from find_tests(child)


def files_of(test: Path) -> dict[str, bytes]:
    if test.is_dir():
        return {path.relative_to(test).as_posix(): path.read_bytes() for path in test.rglob("*") if path.is_file()}
    return {test.name: test.read_bytes()}


def run_test(test: Path, modes: Sequence[str]) -> None:
    files = files_of(test)
    expected = read_expectations(files)
    if expected.is_empty():
        raise Failure("this test expects nothing")
    if not test.is_dir():
        files[PHASES_FILE] = "".join(step + "\n" for step in expected.phases or ["MAIN"]).encode()
    verify_world(files, expected, modes)


def language_suite(paths: Sequence[Path], modes: Sequence[str]) -> Suite:
    return {display_name(test): partial(run_test, test, modes)
            for path in paths or [LANGUAGE_TESTS] for test in find_tests(path)}


def declared_codes() -> list[str]:
    table = (ROOT / "core" / "diagnostics" / "codes.def").read_text(encoding="utf-8")
    return re.findall(r'^PBML_DIAGNOSTIC\(\s*\w+,\s*"([a-z-]+)"', table, re.MULTILINE)


def codes_suite() -> Suite:
    marked = {mark.code for test in find_tests(LANGUAGE_TESTS) for mark in read_expectations(files_of(test)).marks}

    def require_test(code: str) -> None:
        if code not in marked:
            raise Failure("no language test triggers this diagnostic")

    return {code: partial(require_test, code) for code in declared_codes()}
