"""What both programs have in common: help, exit statuses, manual pages and shell completion."""

import re
import subprocess

from support import ProgramTest, program_path


class ProgramsTest(ProgramTest):
    def programs(self):
        return {"pbml": self.pbml, "pbmlc": self.pbmlc}.items()

    def complete(self, *words):
        script = self.pbmlc("--completion", "bash").stdout
        script += 'COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _pbmlc; echo "${COMPREPLY[*]}"'
        return subprocess.check_output(["bash", "-c", script, "bash", "pbmlc", *words], text=True).split()

    def test_version(self):
        for name, program in self.programs():
            self.assertRegex(program("--version").stdout, rf"^{name} \d+\.\d+\.\d+\n$")

    def test_bad_usage_is_status_2_on_standard_error(self):
        for name, program in self.programs():
            for arguments in ([], ["nonsense"], ["--completion", "csh"]):
                result = program(*arguments, status=2)
                self.assertIn(f"{name}: error: ", result.stderr)
                self.assertEqual(result.stdout, "")

    def test_every_command_has_help_and_a_place_in_the_manual_page(self):
        for name, program in self.programs():
            commands = re.findall(r"^  ([a-z]+)  ", program("--help").stdout, re.MULTILINE)
            self.assertTrue(commands)
            page = program("--man-page").stdout
            for command in commands:
                self.assertIn(f"Usage: {name} {command}", program(command, "--help").stdout)
                self.assertIn(f".SS \\&{name} {command}", page)

    def test_lost_output_is_an_error(self):
        with open("/dev/full", "wb") as full:
            done = subprocess.run([program_path("pbmlc"), "--version"], stdout=full, stderr=subprocess.PIPE, text=True)
        self.assertEqual(done.returncode, 2)
        self.assertEqual(done.stderr, "pbmlc: error: cannot write standard output: No space left on device\n")

    def test_bash_completes_commands_options_and_choices(self):
        self.assertEqual(self.complete("exp"), ["explain"])
        self.assertEqual(self.complete("check", "--den"), ["--deny-warnings"])
        self.assertEqual(self.complete("check", "--format", ""), ["text", "json"])
        self.assertEqual(self.complete("check", ""), [])

    def test_zsh_completes_commands_and_choices(self):
        script = self.pbmlc("--completion", "zsh").stdout
        stubs = '_describe() { print -rl -- "${(P@)2}" }; _arguments() { print -rl -- "$@" }; words=("$@"); CURRENT=$#'

        def offered(*words):
            return subprocess.check_output(["zsh", "-fc", f"{stubs}\n{script}", "zsh", "pbmlc", *words], text=True)

        self.assertIn("\nexplain:", offered(""))
        self.assertRegex(offered("check", ""), r"--format=\[.*:\(text json\)")

    def test_explain_lists_finds_and_suggests(self):
        self.assertRegex(self.pbmlc("explain").stdout, r"\ndouble-spend +warning +A command")
        self.assertIn("inc num by 4", self.pbmlc("explain", "error[direct-assignment]:").stdout)
        self.assertIn("did you mean `overflow`?", self.pbmlc("explain", "overflwo", status=2).stderr)
