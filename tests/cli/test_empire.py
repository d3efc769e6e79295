"""examples/empire as a stored game."""

import json
import re
import shutil

from support import EXAMPLES, ProgramTest


class EmpireTest(ProgramTest):
    def new_game(self):
        self.pbml("new", "g", "--world", EXAMPLES / "empire", "--player", "ann", "--bot", "ben", "--seed", "1")
        self.report = self.pbml("report", "g", "ann").stdout
        self.founder = re.search(r"^unit (\d+)", self.report, re.MULTILINE)[1]

    def test_the_report_sent_straight_back_is_no_missed_turn(self):
        self.new_game()
        self.pbml("submit", "g", stdin=self.report)
        self.pbml("run", "g")
        status = json.loads(self.pbml("status", "g", "--format", "json").stdout)
        self.assertEqual(status["players"][0]["missedTurns"], 0)

    def test_submit_warns_only_of_what_will_not_work(self):
        self.new_game()
        orders = (f"unit {self.founder}\nclaim 800\ngive new 1 all silver\nform 1\nbuy 10 men\nstud comb\n"
                  "buy 20 leaders\nend\ntax\n")
        answers = self.pbml("submit", "g", "--player", "ann", stdin=orders).stdout.splitlines()
        self.assertEqual([line.split(":")[0] for line in answers if not line.endswith("ok")], ["line 7", "line 9"])
        self.assertIn("cannot afford 20 leaders", "".join(answers))

    def test_bots_play_on_across_the_renaming_of_an_item(self):
        world = shutil.copytree(EXAMPLES / "empire", self.folder / "w")
        self.pbml("new", "g", "--world", "w", "--seed", "1", "--option", "WIDTH=10", "--option", "HEIGHT=8",
                  *(f"--bot=f{number}" for number in range(4)))
        for turn in range(6):
            if turn == 3:
                rows = (world / "items.csv").read_text().splitlines()
                rows = [row.replace("Grain", "Corn") + (",Grain" if row.startswith("Grain") else ",") for row in rows]
                (world / "items.csv").write_text("\n".join([rows[0] + "Was", *rows[1:]]))
                for path in [world / "terrain.csv", world / "tests.pbml"]:
                    path.write_text(path.read_text().replace("Grain", "Corn"))
                self.pbml("upgrade", "g", "--world", "w")
            self.pbml("run", "g")
        state = self.pbml("dump", "g").stdout
        self.assertEqual(('"Corn"' in state, '"Grain"' in state), (True, False))
        self.pbml("replay", "g")
