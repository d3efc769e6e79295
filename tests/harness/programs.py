"""Finds and calls the built programs."""

import os
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TIMEOUT_SECONDS = 120


class Failure(Exception):
    """A test does not hold."""


@dataclass(frozen=True)
class Result:
    command: str
    status: int
    stdout: str
    stderr: str

    def failure(self, reason: str) -> Failure:
        return Failure(f"{reason}\n$ {self.command}\n{self.stderr[:4000]}")

    def require_status(self, status: int) -> "Result":
        if self.status != status:
            raise self.failure(f"exit status {self.status}, expected {status}\n{self.stdout[-1000:]}".rstrip())
        return self


def program_path(name: str) -> Path:
    if folder := os.environ.get("PBML_BIN"):
        return Path(folder).resolve() / name
    built = [path for build in ("build", "build-dev") if (path := ROOT / build / "bin" / name).exists()]
    if not built:
        raise Failure(f"{name} is not built; run ./dev build")
    return max(built, key=lambda path: path.stat().st_mtime)


def call(program: str, *arguments: str | Path, cwd: Path = ROOT, stdin: str | bytes = b"",
         env: Mapping[str, str] | None = None, launcher: Sequence[str] = ()) -> Result:
    words = [str(argument) for argument in arguments]
    command = shlex.join([program, *words])
    try:
        done = subprocess.run([*launcher, program_path(program), *words], cwd=cwd, capture_output=True,
                              timeout=TIMEOUT_SECONDS, input=stdin.encode() if isinstance(stdin, str) else stdin,
                              env={**os.environ, **(env or {})}, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(f"$ {command}\n{error}") from error
    return Result(command, done.returncode, done.stdout.decode(errors="backslashreplace"),
                  done.stderr.decode(errors="backslashreplace"))


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> None:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
