"""`pbmlc graph` and `pbmlc doc`."""

import re

from support import ProgramTest

PHASES = "UPKEEP priority\nMOVE\nCOMBAT.hit\nCOMBAT.damage\n"
SOURCE = r"""
/// Guards <script>watch</script> a fort; `a < b`.
class World { public int year; int plot; }
event Alarm();
const int REACH = 3;
enum Gait { Walk, Run }
behavior Patrol {
  initial state OnDuty {
    initial state Out { turn() handles MOVE { goto Back; } }
    state Back { }
    on Alarm() { goto Chasing; }
  }
  state Chasing { }
}
class Guard implements Patrol {
  /// Falls at 0 | or less.
  public string name;
  hidden int luck;
  state Odd when (name == "a\"" && luck > 0) { }
  /// Marches.
  command march(int steps from 1 to REACH, Gait gait = Gait::Run) handles MOVE { set OnDuty to false; }
  command salute() handles priority { }
  /// Guards strike.
  strike() handles COMBAT.hit { vote again; }
}
class Other { state Unrelated { } }
"""


class ViewsTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.world("fort", SOURCE, PHASES)

    def edges(self, dot):
        return set(re.findall(r'"([^"]+)" -> "([^"]+)"', dot))

    def test_states_and_transitions_alone(self):
        dot = self.pbmlc("graph", "fort", "--states", "Guard").stdout
        self.assertEqual(self.edges(dot), {("start OnDuty", "OnDuty"), ("start Out", "Out"), ("Out", "Back"),
                                           ("OnDuty", "Chasing"), ("OnDuty", "end OnDuty")})
        self.assertIn(r'when (name == \"a\\\"\" &amp;&amp; luck > 0)', dot)
        self.assertNotIn("Unrelated", dot)
        self.assertNotIn("strike", dot)

    def test_phases_with_their_handlers(self):
        dot = self.pbmlc("graph", "fort", "--phases").stdout
        self.assertEqual(self.edges(dot), {("UPKEEP", "MOVE"), ("MOVE", "COMBAT.hit"), ("COMBAT.hit", "COMBAT.damage"),
                                           ("COMBAT.damage", "COMBAT.hit")})
        self.assertIn(r"command Guard.march\l    Guard.turn (while Out)", dot)

    def test_graph_needs_one_known_subject(self):
        self.pbmlc("graph", "fort", status=2)
        self.pbmlc("graph", "fort", "--phases", "--states", "Guard", status=2)
        self.assertIn("did you mean `Guard`?", self.pbmlc("graph", "fort", "--states", "Gaurd", status=2).stderr)

    def test_the_rule_book(self):
        book = self.pbmlc("doc", "fort").stdout
        for line in ("# fort", "Guards &lt;script>watch&lt;/script> a fort; `a < b`.",
                     "| `COMBAT.hit` | | Guards strike. |",
                     "### `Guard: march steps [gait]`", "Marches.", "| `steps` | a whole number from `1` to `3` | |",
                     "| `gait` | one of `Walk`, `Run` | `Run` |", "Runs when you hold priority, for your Guard.",
                     r"| `name` | text | everyone | Falls at 0 \| or less. |"):
            self.assertIn(line, book.splitlines())

    def test_the_rule_book_keeps_secrets(self):
        book = self.pbmlc("doc", "fort").stdout
        self.assertNotIn("luck", book)
        self.assertNotIn("plot", book)

    def test_a_world_with_errors_gives_nothing(self):
        self.world("fort", "class Guard { Missing m; }")
        self.assertEqual(self.pbmlc("doc", "fort", status=1).stdout, "")
