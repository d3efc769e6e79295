"""pbml audit."""

import re

from game_support import GameTest

CROWD = "class World { Knight holder; Knight[] queue; enter { for (i in 0..4) new Knight {}; } }\n"


class AuditTest(GameTest):
    def findings(self, source, *arguments):
        """The pairs of lines that it names."""
        self.world("w", CROWD + source)
        lines = re.findall(r"^w/main.pbml:(\d+):", self.pbml("audit", "w", *arguments, status=1).stdout, re.MULTILINE)
        return [sorted(map(int, pair)) for pair in zip(lines[::2], lines[1::2], strict=True)]

    def expect_silence(self, source):
        self.world("w", CROWD + source)
        self.assertEqual(self.pbml("audit", "w", "--turns", "3").stdout, "")

    def test_names_the_assignment_and_the_read(self):
        self.assertEqual(self.findings("""class Knight { int wins; grab() handles MAIN {
            if (world.holder != null) return;
            world.holder = self; inc wins by 1; } }"""), [[3, 4]])

    def test_names_two_assignments(self):
        self.assertEqual(self.findings("""class Knight { f() handles MAIN { if (id == 1) world.holder = self; }
            g() handles MAIN { if (id == 2) world.holder = self; } }"""), [[2, 3]])

    def test_a_list_built_by_assignment_is_a_finding(self):
        source = "class Knight { f() handles MAIN { world.queue = world.queue + [self]; } }"
        self.assertEqual(self.findings(source), [[2, 2]])

    def test_leaves_out_a_meeting_that_does_no_harm(self):
        self.assertEqual(self.findings("""class Knight { int n;
            f() handles MAIN { world.queue = [all(Knight)[0]]; }
            g() handles MAIN { if (world.queue.size() < 5) inc n by 1; }
            h() handles MAIN { world.holder = self; } }"""), [[5, 5]])

    def test_an_error_in_another_order_is_a_finding(self):
        self.assertEqual(self.findings("""class World { f() handles MAIN { holder = all(Knight)[0]; } }
            class Knight { int n; g() handles MAIN { inc n by world.holder.id; } }"""), [[2, 3]])

    def test_looks_at_the_set_up_and_at_later_turns(self):
        crowning = "class Knight { } class World { Player king; } class Player { enter { world.king = self; } }"
        self.assertEqual(self.findings(crowning, "--turns", "0", "--player", "a", "--player", "b"), [[2, 2]])
        late = "class Knight { f() handles MAIN { if (Game::turn() == 4) world.holder = self; } }"
        self.expect_silence(late)
        self.assertEqual(self.findings(late, "--turns", "4"), [[2, 2]])

    def test_is_silent_on_deferred_writes_new_ids_and_output(self):
        self.expect_silence("""class Page { int luck; enter { set luck to Random::between(1, 99); } }
            class Knight { f() handles MAIN {
              add self to world.queue; set world.holder to self; print(new Page { parent: self }); } }""")

    def test_is_silent_on_assignments_that_cannot_matter(self):
        self.expect_silence("""class Knight { Knight friend; f() handles MAIN {
            friend = self; print(friend);
            if (world.holder == null) world.holder = all(Knight)[0];
            new Page { parent: self }; } } class Page { }""")

    def test_tries_the_next_turn_of_a_game_with_its_orders_and_saves_nothing(self):
        self.new_game("""class World { Player king; }
            class Player { command claim() handles MAIN { require world.king == null, "taken";
              world.king = self; } }""")
        self.pbml("audit", "g")
        self.submit("alice", "claim")
        self.write("g/orders/bob.txt", "claim")
        before = self.database_bytes()
        self.assertRegex(self.pbml("audit", "g", status=1).stdout, r"(?s)`World.king`.*main.pbml:3:.*main.pbml:2:")
        self.assertEqual((self.database_bytes(), self.inbox()), (before, ["bob.txt"]))
