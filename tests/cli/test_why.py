"""pbml why."""

from game_support import GameTest

BATTLE = """class World { enter { new Ship { name: "Argo", owner: Game::players()[0] }; new Ship { name: "Vega" }; } }
class Gun { int ammo = 6; fire() handles FIGHT { dec ammo by 1; } }
class Ship {
  public string name; int hull = 10; stat speed = 2; device Gun gun; int[] log;
  hit() handles FIGHT { for (ship in all(Ship)) dec ship.hull by 3; }
  floor() handles FIGHT { inc hull to 0; add hull to log; }
  command patch(int n) handles REPAIR { inc hull by n; require n < 5, "too much"; }
  effect speed += 3;
  effect speed += 50 percent when (hull > 8);
  state Wrecked when (hull == 0) { sink() handles REPAIR { destroy self; } }
}
"""


class WhyTest(GameTest):
    def setUp(self):
        super().setUp()
        self.new_game(BATTLE, phases="FIGHT\nREPAIR\n")
        self.submit("alice", "Argo: patch 9\nArgo: patch 1")
        self.pbml("run", "g")

    def why(self, *arguments, status=0):
        return self.pbml("why", "g", *arguments, status=status)

    def test_tells_each_write_and_the_merge(self):
        before = self.database_bytes()
        self.assertEqual(self.why("argo.hull").stdout, """\
Turn 1: `hull` of Ship#3 "Argo"
  was 10
  FIGHT, round 1:
    Ship#3 "Argo" in Ship.hit: dec hull by 3  [main.pbml:5:49]
    Ship#5 "Vega" in Ship.hit: dec hull by 3  [main.pbml:5:49]
    Ship#3 "Argo" in Ship.floor: inc hull to 0  [main.pbml:6:27]
    merge: 10 - 3 - 3, at least 0, gives 4
  REPAIR, round 1:
    Ship#3 "Argo" in Ship.patch (order 1 of Player#1 "alice"): inc hull by 9  [main.pbml:7:41]\
  (undone: the order was rejected)
    Ship#3 "Argo" in Ship.patch (order 2 of Player#1 "alice"): inc hull by 1  [main.pbml:7:41]
    merge: 4 + 1 gives 5
  is 5
""")
        self.assertEqual(self.database_bytes(), before)

    def test_lists_the_effects_on_a_stat_and_the_condition_that_failed(self):
        story = self.why("Argo.speed").stdout
        self.assertRegex(story, r"nothing wrote to it\n  is 2 as stored\n  effects:\n    \+3 from Ship#3.*main.pbml:8:")
        self.assertRegex(story, r"inactive from Ship#3.*`hull > 8` is false.*main.pbml:9:.*\n  reads as 5\n")

    def test_finds_objects_by_id_and_through_devices(self):
        self.assertIn("merge: 6 - 1 gives 5", self.why("Argo.gun.ammo").stdout)
        self.assertEqual(self.why("Ship#3.log").stdout, self.why("3.log").stdout)
        self.assertRegex(self.why("3.log[0]").stdout, r"(?s)`log\[0\]` of Ship#3.*was not there.*is 10\n")
        self.assertIn("created with 10", self.why("3.hull", "--turn", "0").stdout)

    def test_explains_a_state_and_an_object_that_is_gone(self):
        self.pbml("run", "g")
        story = self.why("Vega.Wrecked").stdout
        self.assertIn("becomes true, following its condition", story)
        self.assertIn("the object is destroyed", story)
        self.assertIn("is 4", self.why("Vega.hull", "--turn", "1").stdout)

    def test_puts_a_correction_down_to_the_host(self):
        self.pbml("load", "g", "-", stdin=self.pbml("dump", "g").stdout.replace('"hull": 4', '"hull": 7'))
        self.assertIn("`pbml load` made it 7\n  is 7", self.why("Vega.hull").stdout)

    def test_says_what_it_cannot_find(self):
        self.assertIn("did you mean `hull`?", self.why("Argo.hul", status=2).stderr)
        self.assertIn("no object `Arg`", self.why("Arg.hull", status=2).stderr)
        self.assertIn("Argo.hull", self.why("Argo", status=2).stderr)
