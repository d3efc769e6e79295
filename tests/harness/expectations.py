"""Reads what a test expects from its comments."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field

from .programs import Failure

MARK_KINDS = r"(?:runtime )?(?:error|warning)"
MARK = re.compile(rf"//\s(?P<kind>{MARK_KINDS})(?: at (?:(?P<file>\S+):)?(?P<line>\d+)| (?P<anywhere>anywhere))?: "
                  rf"(?P<code>[a-z-]+)(?:: (?P<text>.*?))?\s*(?=// {MARK_KINDS}\b|// expect:|$)")
MARK_START = re.compile(rf"(?<!/)// {MARK_KINDS}(?: at \S+| anywhere)?:")
DIRECTIVE = re.compile(r"(?<!/)// (?:(?P<key>expect|phases|args|status|test status|test has"
                       r"|std(?:out|err) (?:has|lacks)|orders (?P<turn>\d+) (?P<player>[^:]+))"
                       r": ?(?P<value>.*)|no warnings\s*$)")
TEST_BLOCK = re.compile(r'^\s*test\s+"', re.MULTILINE)


@dataclass(frozen=True)
class Diagnostic:
    """One that was reported, or one that is expected: then `text` is part of the message, and no file is anywhere."""

    kind: str
    code: str
    file: str | None
    line: int
    text: str

    def accepts(self, found: "Diagnostic") -> bool:
        in_place = self.file is None or (self.file, self.line) == (found.file, found.line)
        return (self.kind, self.code) == (found.kind, found.code) and in_place and self.text in found.text

    def __str__(self) -> str:
        place = "anywhere" if self.file is None else f"{self.file}:{self.line}"
        return f"{place}: {self.kind}[{self.code}] {self.text}".rstrip()


@dataclass
class Expectations:
    marks: list[Diagnostic] = field(default_factory=list)
    output: list[str] = field(default_factory=list)
    #: By directive, such as "stdout has".
    fragments: dict[str, list[str]] = field(default_factory=dict)
    phases: list[str] = field(default_factory=list)
    args: list[str] = field(default_factory=list)
    #: The text of each orders file, by its path in the orders folder.
    orders: dict[str, str] = field(default_factory=dict)
    status: int | None = None
    test_status: int = 0
    no_warnings: bool = False
    has_test_blocks: bool = False

    def marks_of(self, *kinds: str) -> list[Diagnostic]:
        return [mark for mark in self.marks if mark.kind in kinds]

    def is_empty(self) -> bool:
        return self.status is None and not any(
            (self.marks, self.output, self.fragments, self.no_warnings, self.has_test_blocks))


def read_expectations(files: Mapping[str, str | bytes]) -> Expectations:
    expected = Expectations()
    for name, content in sorted(files.items()):
        if not name.lower().endswith((".pbml", ".phases")):
            continue
        text = content if isinstance(content, str) else content.decode(errors="replace")
        expected.has_test_blocks |= bool(TEST_BLOCK.search(text))
        for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
            directive = DIRECTIVE.search(line)
            if directive:
                add_directive(expected, directive)
            expected.marks += read_marks(line[:directive.start()] if directive else line, name, number)
    return expected


def read_marks(line: str, file: str, number: int) -> list[Diagnostic]:
    marks = [Diagnostic(mark["kind"], mark["code"], None if mark["anywhere"] else mark["file"] or file,
                        int(mark["line"] or number), mark["text"] or "") for mark in MARK.finditer(line)]
    if len(marks) < len(MARK_START.findall(line)):
        raise Failure(f"{file}:{number}: write a diagnostic as `// error: NAME` or `// error: NAME: TEXT`")
    return marks


def add_directive(expected: Expectations, directive: re.Match[str]) -> None:
    key, value = directive["key"], directive["value"]
    if key is None:
        expected.no_warnings = True
    elif key == "expect":
        expected.output.append(value)
    elif key == "phases":
        expected.phases += [step.strip() for step in value.split(",")]
    elif key == "args":
        expected.args += shlex.split(value)
    elif key == "status":
        expected.status = int(value)
    elif key == "test status":
        expected.test_status = int(value)
    elif directive["turn"]:
        path = f"{directive['turn']}/{directive['player']}.txt"
        expected.orders[path] = expected.orders.get(path, "") + value + "\n"
    else:
        expected.fragments.setdefault(key, []).append(value)
