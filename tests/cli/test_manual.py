"""The manual keeps up with the programs."""

import os
import re
import subprocess

from harness.language import declared_codes
from support import ROOT, ProgramTest, program_path

DOCS = ROOT / "docs"
#: A fenced block, and the file that the sentence before it names.
BLOCK = re.compile(r"(?:`(?P<file>\S+)`:\n\n)?^```(?P<language>\w+).*\n(?P<text>(?:.*\n)*?)```$", re.MULTILINE)


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


class ManualTest(ProgramTest):
    def test_library_reference_is_current(self):
        written = subprocess.check_output([ROOT / "core" / "library" / "write_reference"], encoding="utf-8")
        self.assertEqual(page("library/README.md"), written,
                         "run: core/library/write_reference > docs/library/README.md")

    def test_every_diagnostic_is_listed(self):
        listed = page("language/diagnostics.md")
        self.assertEqual([code for code in declared_codes() if f"`{code}`" not in listed], [])

    def test_every_command_is_listed(self):
        listed = page("commands.md")
        commands = re.findall(r"^  ([a-z]+)  ", self.pbml("--help").stdout + self.pbmlc("--help").stdout, re.MULTILINE)
        self.assertIn("run", commands)
        self.assertEqual([name for name in commands if not re.search(rf"`{name}[ `]", listed)], [])

    def test_tutorial_can_be_followed_word_for_word(self):
        for block in BLOCK.finditer(page("tutorial.md")):
            if block["language"] in ("sh", "json"):
                continue
            if block["language"] != "console":
                self.write(block["file"], block["text"])
                continue
            for step in re.split(r"^\$ ", block["text"], flags=re.MULTILINE)[1:]:
                self.follow(*step.split("\n", 1))
        self.assertTrue((self.folder / "game" / "reports" / "1").is_dir())

    def follow(self, command, shown):
        """Runs a command as a reader would. A line `...` in what is shown stands for any lines."""
        path = f"{program_path('pbml').parent}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(command, shell=True, cwd=self.folder, env={**os.environ, "PATH": path}, encoding="utf-8",
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        pattern = r"(?:.*\n)*".join(re.escape(part) for part in shown.split("...\n"))
        self.assertRegex(done.stdout, rf"\A{pattern}\Z", command)
        self.assertEqual(done.returncode, int("error[" in shown or "FAIL" in shown), command)
