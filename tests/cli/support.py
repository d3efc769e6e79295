"""What the end-to-end tests share."""

import tempfile
import unittest
from collections.abc import Mapping
from pathlib import Path

from harness.programs import ROOT, Result, call, program_path, write_files

__all__ = ["EXAMPLES", "ROOT", "ProgramTest", "Result", "program_path"]

EXAMPLES = ROOT / "examples"


class ProgramTest(unittest.TestCase):
    """Runs the programs in `self.folder`, which is empty at the start of each test, and checks their exit status."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="pbml-test-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, content: str | bytes) -> Path:
        write_files(self.folder, {name: content})
        return self.folder / name

    def read(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8")

    def world(self, name: str, source: str | bytes, phases: str = "MAIN\n") -> Path:
        """Writes a world whose one source file is main.pbml."""
        write_files(self.folder / name, {"main.pbml": source, "0.phases": phases})
        return self.folder / name

    def pbml(self, *arguments: str | Path, status: int = 0, stdin: str | bytes = b"",
             env: Mapping[str, str] | None = None) -> Result:
        return call("pbml", *arguments, cwd=self.folder, stdin=stdin, env=env).require_status(status)

    def pbmlc(self, *arguments: str | Path, status: int = 0, stdin: str | bytes = b"",
              env: Mapping[str, str] | None = None) -> Result:
        return call("pbmlc", *arguments, cwd=self.folder, stdin=stdin, env=env).require_status(status)
