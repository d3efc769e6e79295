"""The script that runs adjudicator test cases through the Diplomacy example."""

import subprocess

from support import EXAMPLES, ProgramTest, program_path

CASES = """
CASE supported attack
PRESTATE
  Turkey: A con
  Turkey: F bla
  Russia: A bul
ORDERS
  Turkey: A con-bul
  Turkey: F bla supports A con-bul
POSTSTATE
  Turkey: A bul
  Turkey: F bla
POSTSTATE_DISLODGED
  Russia: A bul
END
CASE wrong on purpose
PRESTATE
  Italy: A rom
ORDERS
  Italy: A rom-nap
POSTSTATE_SAME
END
"""


class DatcTest(ProgramTest):
    def datc(self, text):
        command = [EXAMPLES / "diplomacy/datc/run", self.write("cases.txt", text), "--pbml", program_path("pbml")]
        return subprocess.run(command, capture_output=True, text=True)

    def test_counts_and_explains_failures(self):
        run = self.datc(CASES)
        self.assertEqual(run.returncode, 1)
        self.assertEqual(run.stdout.splitlines(), [
            "FAIL wrong on purpose: missing ['Italy A rom'], unexpected ['Italy A nap']",
            "1 passed, 1 failed",
        ])

    def test_names_a_line_it_cannot_read(self):
        run = self.datc("CASE 1\nPRESTATE\n  Narnia\n")
        self.assertEqual(run.returncode, 2)
        self.assertIn("cases.txt:3: expected a power", run.stderr)
