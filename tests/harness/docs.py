"""The PbML examples in the Markdown pages."""

import re
import shlex
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from .expectations import read_expectations
from .programs import ROOT, Failure, call
from .suite import Suite, display_name
from .world import (PHASES_FILE, WORLD, check_world, compare_text, compile_diagnostics, phases_handled_in,
                    temporary_world)

BLOCK = re.compile(r"^ *(?P<fence>```+)(?P<language>\w*) *(?P<words>.*)\n(?P<text>(?:.*\n)*?) *(?P=fence) *$"
                   r"|^ *<!-- pbml:(?P<unseen>(?s:.*?))-->", re.MULTILINE)
#: What is put round each kind of block. It adds no line before it, so that line numbers stay those of the page.
WRAPPERS = {
    "": "{}",
    "continued": "{}",
    "faulty": "{}",
    "members": "class DocExample {{ {} }}",
    "statements": "class World {{ enter {{ {} }} }}",
}


@dataclass
class Example:
    line: int
    kind: str
    #: The block, after as many empty lines as come before it on its page.
    text: str
    #: Earlier blocks and unseen declarations.
    context: dict[str, str]
    phases: str | None
    #: The arguments and output of each run.
    runs: list[tuple[list[str], str]] = field(default_factory=list)

    def sources(self, kind: str) -> dict[str, str]:
        return {**self.context, f"block{self.line:05}.pbml": WRAPPERS.get(kind, "{}").format(self.text)}

    def files(self, kind: str) -> dict[str, str]:
        sources = self.sources(kind)
        stated = "".join(step + "\n" for step in read_expectations(sources).phases)
        return {**sources, PHASES_FILE: self.phases or stated or phases_handled_in("\n".join(sources.values()))}


def read_examples(page: str) -> Iterator[Example]:
    last: Example | None = None
    unseen: dict[str, str] = {}
    phases: str | None = None
    for block in BLOCK.finditer(page):
        line = page.count("\n", 0, block.start()) + 1
        text = textwrap.dedent(block["text"] or "")
        if block["unseen"]:
            unseen[f"block{line:05}.pbml"] = block["unseen"]
        elif block["language"] == "csv" and block["words"]:
            unseen[block["words"]] = text
        elif block["language"] == "phases":
            phases = text
        elif block["language"] == "output" and last:
            last.runs.append((shlex.split(block["words"]), text))
        elif block["language"] == "pbml":
            kind = block["words"].strip()
            if kind in ("continued", "faulty") and last:
                unseen, phases = last.sources(last.kind) | unseen, phases or last.phases
            example = Example(line, kind, "\n" * line + text, unseen, phases)
            last = last if kind == "faulty" else example
            unseen, phases = {}, None
            yield example


def verify_fragment(example: Example) -> None:
    attempts = []
    for kind in ("", "members", "statements"):
        with temporary_world(example.files(kind)) as folder:
            faults = [row for row in compile_diagnostics(folder)[1] if row.code == "syntax"]
        if not faults:
            return
        attempts.append(f"as {kind or 'declarations'}: {faults[0]}")
    raise Failure("\n".join(attempts))


def verify_example(example: Example) -> None:
    if example.kind == "fragment":
        verify_fragment(example)
        return
    if example.kind not in WRAPPERS:
        raise Failure(f"`pbml {example.kind}` is no kind of block; see tests/README.md")
    files = example.files(example.kind)
    with temporary_world(files) as folder:
        expected = read_expectations(files)
        check_world(folder, expected)
        if expected.has_test_blocks and example.kind != "faulty":
            call("pbml", "test", WORLD, cwd=folder).require_status(0)
        for arguments, output in example.runs:
            result = call("pbml", "run", WORLD, *arguments, cwd=folder).require_status(0)
            compare_text(result, "the output", output, result.stdout)


def docs_suite(pages: Sequence[Path]) -> Suite:
    pages = pages or [*ROOT.glob("README.md"), ROOT / "tests" / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    return {f"{display_name(page)}:{example.line}": partial(verify_example, example)
            for page in pages for example in read_examples(page.read_text(encoding="utf-8"))}
