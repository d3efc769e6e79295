"""The examples that `pbmlc explain` shows: the wrong one gives that diagnostic alone, and the right one gives none."""

import re
import textwrap
from functools import partial

from .language import declared_codes
from .programs import Failure, call
from .suite import Suite
from .world import PHASES_FILE, WORLD, compile_diagnostics, phases_handled_in, runtime_diagnostics, temporary_world

#: Starts a file of an example; text before the first is main.pbml.
FILE_HEADING = re.compile(r"^-- (\S+)(?:, saved as (\S+))? --\n", re.MULTILINE)


def example_files(explanation: str, title: str) -> dict[str, bytes]:
    section = re.search(rf"^{title}:\n((?:\n|    .*\n)+)", explanation, re.MULTILINE)
    if not section:
        raise Failure(f"the explanation has no example under `{title}:`")
    text = textwrap.dedent(section[1])
    main, *rest = FILE_HEADING.split(text)
    files = {"main.pbml": main.encode(), PHASES_FILE: phases_handled_in(text).encode()}
    for name, encoding, content in zip(rest[0::3], rest[1::3], rest[2::3]):
        files[name] = (content.rstrip() + "\n").encode(encoding or "utf-8")
    return files


def codes_given_by(files: dict[str, bytes]) -> set[str]:
    with temporary_world(files) as folder:
        checked, found = compile_diagnostics(folder)
        if checked.status == 0:
            result = call("pbml", "run", WORLD, cwd=folder)
            found += runtime_diagnostics(result)
            result.require_status(3 if any(row.kind == "runtime error" for row in found) else 0)
    codes = {row.code for row in found}
    # This warning foretells a run-time error, which then comes too.
    return {"failing-constant"} if "failing-constant" in codes else codes


def verify_explanation(code: str) -> None:
    explanation = call("pbmlc", "explain", code).require_status(0).stdout
    for title, wanted in {"Wrong": [code], "Right": []}.items():
        given = sorted(codes_given_by(example_files(explanation, title)))
        if given != wanted:
            raise Failure(f"the example under `{title}:` gives {given}, expected {wanted}")


def explain_suite() -> Suite:
    return {code: partial(verify_explanation, code) for code in declared_codes()}
