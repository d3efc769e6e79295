"""Checks and runs a world, and compares the outcome with its expectations."""

import difflib
import json
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from .expectations import Diagnostic, Expectations
from .programs import Failure, Result, call, write_files

WORLD = "world"
PHASES_FILE = "0.phases"
#: The ways to run a world, which must all give the same bytes.
MODES = {
    "plain": ["--jobs", "1", "--no-native"],
    "native": ["--jobs", "1", "--native", "all"],
    "native-loops": ["--jobs", "1", "--native", "loops"],
    "unoptimized": ["--jobs", "1", "--no-optimize", "--native", "all"],
    "two-threads": ["--jobs", "2", "--chunk-size", "1"],
    "eight-threads": ["--jobs", "8", "--chunk-size", "1", "--native", "all"],
}
REPORTED = re.compile(r"^(?P<file>.*?)(?::(?P<line>\d+):\d+)?: (?P<severity>error|warning)\[(?P<code>[a-z-]+)\]: "
                      r"(?P<text>.*(?:\n(?!\S.*: (?:error|warning)\[).*)*)", re.MULTILINE)
#: How long a run took is the one thing that may differ between two of them.
DURATION = re.compile(r"\b\d+(?:\.\d+)? ?(?:ms|s)\b")


@contextmanager
def temporary_world(files: Mapping[str, str | bytes]) -> Iterator[Path]:
    """Yields a folder that holds the files in its sub-folder `WORLD`."""
    with tempfile.TemporaryDirectory(prefix="pbml-test-") as folder:
        (Path(folder) / WORLD).mkdir()
        write_files(Path(folder) / WORLD, files)
        yield Path(folder)


def phases_handled_in(source: str) -> str:
    """A phases file with the steps that `source` handles, each phase's together."""
    code = re.sub(r"//.*", "", source)
    steps = dict.fromkeys(re.findall(r"\bhandles\s+(?!question\b)(\w+(?:\.\w+)?)", code))
    marker = " priority" if "priority" in steps else ""
    steps.pop("priority", None)
    phases = [step.partition(".")[0] for step in steps]
    ordered = sorted(steps, key=lambda step: (phases.index(step.partition(".")[0]), "." in step))
    return "\n".join(ordered or ["MAIN"]) + marker + "\n"


def compile_diagnostics(folder: Path) -> tuple[Result, list[Diagnostic]]:
    result = call("pbmlc", "check", WORLD, "--format", "json", cwd=folder)
    try:
        found = [Diagnostic(row["severity"], row["code"], row["file"].removeprefix(WORLD + "/"), row["line"],
                            f"{row['message']} {row['fix'] or ''}") for row in json.loads(result.stdout)]
    except ValueError as error:
        raise result.failure(f"exit status {result.status}, and no JSON") from error
    return result.require_status(int(any(row.kind == "error" for row in found))), found


def runtime_diagnostics(result: Result) -> list[Diagnostic]:
    return [Diagnostic("runtime " + row["severity"], row["code"], row["file"].removeprefix(WORLD + "/"),
                       int(row["line"] or 0), row["text"]) for row in REPORTED.finditer(result.stderr)]


def compare_diagnostics(result: Result, marks: Sequence[Diagnostic], found: Sequence[Diagnostic]) -> None:
    """Each mark stands for exactly one diagnostic, so that a fault reported twice fails."""
    unmatched = list(found)
    faults = []
    for mark in sorted(marks, key=lambda mark: (mark.file is None, not mark.text)):
        if match := next((row for row in unmatched if mark.accepts(row)), None):
            unmatched.remove(match)
        else:
            faults.append(f"missing {mark}")
    faults += [f"unexpected {row}" for row in unmatched]
    if faults:
        raise result.failure("\n".join(faults))


def compare_fragments(result: Result, expected: Expectations, stream: str, text: str) -> None:
    for verb in ("has", "lacks"):
        for fragment in expected.fragments.get(f"{stream} {verb}", []):
            if (fragment in text) != (verb == "has"):
                raise result.failure(f"`{stream} {verb}: {fragment}` does not hold\n{result.stdout[:2000]}".rstrip())


def compare_text(result: Result, subject: str, wanted: str, found: str) -> None:
    if wanted != found:
        lines = difflib.unified_diff(wanted.split("\n"), found.split("\n"), "expected", "found", lineterm="")
        raise result.failure(f"{subject} differs\n" + "\n".join(list(lines)[:60]))


def check_world(folder: Path, expected: Expectations) -> list[Diagnostic]:
    """Returns all that `pbmlc check` reported."""
    result, found = compile_diagnostics(folder)
    marks = expected.marks_of("error", "warning")
    marked = {mark.code for mark in marks}
    compare_diagnostics(result, marks,
                        [row for row in found if row.kind == "error" or expected.no_warnings or row.code in marked])
    return found


def run_world(folder: Path, expected: Expectations, modes: Sequence[str], compile_codes: set[str]) -> None:
    write_files(folder / "orders", expected.orders)
    arguments = ["run", WORLD, *expected.args, *(["--orders", "orders"] if expected.orders else [])]
    first = call("pbml", *arguments, *MODES[modes[0]], cwd=folder)

    reported = [row for row in runtime_diagnostics(first) if row.code not in compile_codes]
    if first.status != 3:
        # An error inside an order only refuses that order; `stderr has` tests those.
        reported = [row for row in reported if row.kind != "runtime error"]
    compare_diagnostics(first, expected.marks_of("runtime error", "runtime warning"), reported)
    first.require_status(expected.status or (3 if expected.marks_of("runtime error") else 0))
    if expected.output or "stdout has" not in expected.fragments:
        compare_text(first, "the output", "".join(line + "\n" for line in expected.output), first.stdout)
    compare_fragments(first, expected, "stdout", first.stdout)
    compare_fragments(first, expected, "stderr", first.stderr)

    for mode in modes[1:]:
        other = call("pbml", *arguments, *MODES[mode], cwd=folder).require_status(first.status)
        compare_text(other, "the output", first.stdout, other.stdout)
        compare_text(other, "standard error", DURATION.sub("", first.stderr), DURATION.sub("", other.stderr))


def verify_world(files: Mapping[str, str | bytes], expected: Expectations, modes: Sequence[str]) -> None:
    with temporary_world(files) as folder:
        found = check_world(folder, expected)
        if expected.marks_of("error"):
            if expected.output or expected.marks_of("runtime error", "runtime warning"):
                raise Failure("a world with compile errors never runs, so it can expect nothing of a run")
            if expected.fragments:
                result = call("pbmlc", "check", WORLD, cwd=folder).require_status(1)
                compare_fragments(result, expected, "stdout", result.stdout)
                compare_fragments(result, expected, "stderr", result.stderr)
            return
        run_world(folder, expected, modes, {row.code for row in found})
        if expected.has_test_blocks:
            result = call("pbml", "test", WORLD, cwd=folder).require_status(expected.test_status)
            compare_fragments(result, expected, "test", result.stdout + result.stderr)
