"""`why` without a stored game, and keeping a trace to what is of interest."""

from support import ProgramTest

FLEET = """
behavior Armed { stat guns = 1; }
class Ship implements Armed {
  public string name;
  int hull = 5;
  Ship foe;
  fire() handles FIGHT { if (foe != null) dec foe.hull by 2; }
  mend() handles REST { inc hull by 1; if (Game::turn() == 3) print(1 / (hull - hull)); }
}
class Player { int gold; earn() handles REST { inc gold by 1; } }
class World { enter { var argo = new Ship { name: "Argo" }; new Ship { name: "Vega", foe: argo }; } }
test "the ship holds" { Test::turn(); Test::turn(); assert all(Ship)[0].hull == 5; }
test "the ship sails" {}
"""


class TrialWhyTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.world("world", FLEET, "FIGHT\nREST\n")

    def test_a_trial_tells_what_a_stored_game_does(self):
        self.pbml("new", "game", "--world", "world", "--player", "ann")
        self.pbml("run", "game", "--turns", "2")
        for turn in "012":
            trial = self.pbml("why", "world", "Argo.hull", "--player", "ann", "--turn", turn).stdout
            self.assertEqual(trial.replace("world/", ""), self.pbml("why", "game", "Argo.hull", "--turn", turn).stdout)

    def test_a_failed_test(self):
        result = self.pbml("why", "world", "argo.hull", "--test", "HOLDS")
        self.assertRegex(result.stdout, r"(?s)turn 1, FIGHT.*5 - 2 gives 3.*turn 2, REST.*is 3\n$")
        self.assertIn("error[assertion]", result.stderr)

    def test_a_turn_that_fails(self):
        result = self.pbml("why", "world", "Argo.hull", "--turn", "3")
        self.assertRegex(result.stdout, r"inc hull by 1 .*never committed")
        self.assertIn("division-by-zero", result.stderr)

    def test_slips(self):
        for arguments, cause in [(["Argo.hull", "--test", "ship"], "2 tests"), (["Hope.hull"], "no object"),
                                 (["Argo.hul"], "did you mean"), (["Argo.hull", "--test", "x"], "no test"),
                                 (["Argo.hull", "--test", "holds", "--bot", "b"], "its own players")]:
            self.assertIn(cause, self.pbml("why", "world", *arguments, status=2).stderr)

    def test_a_trace_keeps_to_an_object_a_class_or_a_step(self):
        def deeds(*flags):
            lines = self.pbml("run", "world", "--player", "ann", *flags).stderr.splitlines()
            return [line.split(" in ")[1].split(":")[0] for line in lines if " in " in line and "#" in line]

        self.assertEqual(deeds("--trace-object", "ARGO"), ["Ship.fire", "Ship.mend"])
        self.assertEqual(deeds("--trace-object", "Player#1"), ["Player.earn"])
        self.assertEqual(deeds("--trace-class", "armed", "--trace-step", "REST"), ["Ship.mend", "Ship.mend"])
        self.assertEqual(deeds("--trace=votes", "--trace-step", "FIGHT"), [])
        for flag in ["--trace-class=Shp", "--trace-step=RESt2"]:
            self.assertIn("did you mean", self.pbml("run", "world", flag, status=2).stderr)
