"""The board games in examples/, as a player meets them."""

from support import EXAMPLES, ProgramTest


class FirstOrderTest(ProgramTest):
    def test_a_good_first_order_is_taken_without_a_warning(self):
        for world, order in {"chess": "Nf3", "connect-four": "drop 4", "diplomacy": "F tri - alb"}.items():
            with self.subTest(world):
                self.pbml("new", world, "--world", EXAMPLES / world, "--player", "ann", "--bot", "bob")
                answer = self.pbml("submit", world, "--player", "ann", stdin=order)
                self.assertIn(f"{order}  -- ok", answer.stdout)
