"""The runner of the language tests fails the tests that it should."""

from harness.docs import docs_suite
from harness.language import run_test
from harness.programs import Failure
from harness.suite import fault_of
from harness.world import MODES
from support import ProgramTest


class HarnessTest(ProgramTest):
    def run_source(self, body):
        run_test(self.write("case.pbml", f"class World {{ enter {{\n{body}\n}} }}\n"), list(MODES))

    def test_passes_what_holds(self):
        self.run_source("print(1); // expect: 1")
        self.run_source("print(x); // error: unknown-name: x")
        self.run_source("// runtime error at 3: assertion\nassert Game::turn() > 0;")

    def test_fails_what_does_not(self):
        for body, reason in {
            "print(1);": "expects nothing",
            "print(1); // expect: 2": "the output differs",
            "print(1); print(1); // expect: 1": "the output differs",
            "print(x); // expect: 1": "unexpected case.pbml:2: error",
            "print(x);\n// error: unknown-name": "missing case.pbml:3: error",
            "print(x); // error: unknown-name: no such words": "missing case.pbml:2: error",
            "print(x); // error: Unknown name": "write a diagnostic as",
            "assert Game::turn() > 0; // runtime error: overflow": "missing case.pbml:2: runtime error",
            "print(1); // stdout has: 2": "does not hold",
            "var idle = 1; // no warnings": "unexpected case.pbml:2: warning",
        }.items():
            with self.subTest(body), self.assertRaisesRegex(Failure, reason):
                self.run_source(body)

    def test_checks_each_block_of_a_page(self):
        page = self.write("page.md", "<!-- pbml: const int N = 2; -->\n```pbml statements\nprint(N);\n```\n"
                                     "```output\n2\n```\n"
                                     "```pbml statements\nprint(N);\n```\n"
                                     "```pbml fragment\ninc hull by 1;\n```\n"
                                     "```pbml fragment\ninc hull by;\n```\n")
        self.assertEqual([fault_of(check) is None for check in docs_suite([page]).values()], [True, False, True, False])
