"""Each stated limit holds what it promises and refuses one more, in a process whose memory is capped."""

import json

from harness.programs import call
from support import ProgramTest

MIB = 1 << 20
CAPPED = ["prlimit", f"--as={3072 * MIB}"]


def in_set_up(statements):
    return f"class World {{ enter {{ {statements} }} }}\n"


class LimitTest(ProgramTest):
    def capped(self, program, *arguments):
        return call(program, *arguments, cwd=self.folder, launcher=CAPPED)

    def check_edge(self, limit, attempt, status, message):
        attempt(limit).require_status(0)
        self.assertIn(message, attempt(limit + 1).require_status(status).stderr)


class CompilerLimitTest(LimitTest):
    def check(self, source):
        return self.capped("pbmlc", "check", self.world("w", source))

    def check_source_edge(self, limit, source):
        self.check_edge(limit, lambda size: self.check(source(size)), 1, "error[limit]")

    def test_bytes_of_a_file(self):
        self.check_source_edge(16 * MIB, lambda size: (("//" + "x" * 61 + "\n") * (size // 64)).ljust(size))

    def test_nested_brackets(self):
        self.check_source_edge(256, lambda depth: f"const int N = {'(' * depth}1{')' * depth};")

    def test_nested_blocks(self):
        self.check_source_edge(256, lambda depth: f"f() {'{' * depth}{'}' * depth}")

    def test_nested_types(self):
        self.check_source_edge(256, lambda depth: f"class A {{ public int{'[]' * depth} deep; }}")

    def test_nested_structs(self):
        self.check_source_edge(256, lambda depth: "struct S1 { int n; }\n" + "".join(
            f"struct S{level + 1} {{ S{level} inner; }}\n" for level in range(1, depth)))

    def test_chained_operations(self):
        source = in_set_up("var n = 1; print(n TERMS);")
        fits = self.capped("pbml", "run", self.world("w", source.replace("TERMS", " + n" * 1000)))
        self.assertEqual(fits.require_status(0).stdout, "1001\n")
        self.assertIn("error[limit]", self.check(source.replace("TERMS", " + n" * 100_000)).require_status(1).stderr)

    def test_behaviors_of_a_class(self):
        def source(count):
            names = [f"B{number}" for number in range(count)]
            return "".join(f"behavior {name} {{}}\n" for name in names) + f"class A implements {', '.join(names)} {{}}"

        self.check_source_edge(256, source)

    def test_clauses_of_a_comprehension(self):
        self.check_source_edge(8, lambda count: in_set_up(
            f"print([1 {' '.join(f'for _n{n} in 0..1' for n in range(count))}]);"))
        self.check_source_edge(8, lambda count: in_set_up(
            f"print([n for n in 0..2 order by {', '.join('n' * count)}]);"))

    def test_bytes_of_a_picture(self):
        def attempt(size):
            self.write("w/0.map.svg", '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"/>'.ljust(size))
            return self.check("")

        self.check_edge(MIB, attempt, 1, "limit of 1 MiB")

    def test_inherited_members(self):
        def source(members):
            many = f"behavior Many {{ public int {', '.join(f'a{number}' for number in range(1000))}; }}\n"
            heirs = "".join(f"class C{number} implements Many {{}}\n" for number in range(members // 1000))
            return many + heirs + "behavior One { public int a; } class D implements One {}" * (members % 1000)

        self.check_source_edge(1_000_000, source)

    def test_cells_of_a_table(self):
        def attempt(cells):
            self.write("w/rows.csv", "n\n" + "7\n" * (cells - 1))
            return self.check('struct Row { int n; } const Row[] ROWS = table("rows.csv");')

        self.check_edge(1_000_000, attempt, 1, "1000000 cells")


class RunningLimitTest(LimitTest):
    def run_world(self, source, *arguments, phases="MAIN\n"):
        return self.capped("pbml", "run", self.world("w", source, phases), "--jobs", "1", *arguments)

    def check_run_edge(self, limit, code, source, *arguments, phases="MAIN\n"):
        self.check_edge(limit, lambda n: self.run_world(f"const int N = {n};\n{source}", *arguments, phases=phases), 3,
                        f"error[{code}]")

    def test_depth_of_calls(self):
        source = "int down(int n) { return n == 1 ? 1 : 1 + down(n - 1); }" + in_set_up("print(down(N));")
        self.check_run_edge(10_000, "limit", source)
        self.check_run_edge(100_000, "limit", source, "--max-depth", "100000")
        self.run_world(source, "--max-depth", "100001").require_status(2)

    def test_steps_of_an_actor(self):
        # A step is counted when a loop goes back, which it does not for its first pass.
        self.check_run_edge(1_000_000_000, "limit", in_set_up("for (i in 0..N + 1) {}"))

    def test_memory(self):
        source = in_set_up("print(List::filled(ITEMS, 1).size());")
        for megabytes, status in (63, 0), (65, 3):
            items = str(megabytes * MIB // 8)
            self.run_world(source.replace("ITEMS", items), "--max-memory", "64M").require_status(status)
        self.assertIn("4096 MiB", self.run_world(source.replace("ITEMS", str(512 * MIB))).require_status(3).stderr)

    def test_rounds(self):
        self.check_run_edge(10_000, "endless-phase",
                            "class World { go() handles MAIN { if (Game::round() < N) vote again; } }")

    def test_waves(self):
        self.check_run_edge(10_000, "endless-settling", """
            event Echo(int n);
            class World { go() handles MAIN { emit Echo(1); } on Echo(int n) { if (n < N) emit Echo(n + 1); } }""")

    def test_orders_of_a_priority_step(self):
        self.check_run_edge(10_000, "endless-phase", """
            class Player {
              int taps;
              command tap() handles priority { inc taps by 1; }
              string[] botOrders() { return taps < N ? ["tap"] : []; }
            }""", "--bot", "ann", phases="MAIN priority\n")

    def test_depth_of_a_value(self):
        self.check_run_edge(128, "limit", "struct Node { Node[] below; }" + in_set_up(
            "var node = Node {}; for (i in 1..N) node = Node { below: [node] }; print(node);"))


class OrderLimitTest(LimitTest):
    WORLD = """class Player {
      public int count;
      command tap(int n from -2000000000 to 2000000000 = 0) handles MAIN { inc count by 1; }
      command say(string words) handles MAIN { inc count by 1; }
      int[] few = [0];
      command poke(int at) handles MAIN { inc count by 1; inc few[at] by 1; }
    }"""

    def orders_run(self, *sheets):
        """How many orders have run when each turn has had one of the sheets."""
        for turn, sheet in enumerate(sheets, 1):
            self.write(f"orders/{turn}/ann.txt", sheet)
        result = self.capped("pbml", "run", self.world("w", self.WORLD), "--player", "ann", "--orders", "orders",
                             "--turns", str(len(sheets)), "--dump").require_status(0)
        self.messages = result.stderr
        return json.loads(result.stdout)["objects"][1]["attributes"]["count"]

    def test_bytes(self):
        self.assertEqual(self.orders_run("tap\n".ljust(MIB, "\n")), 1)
        self.assertEqual(self.orders_run("tap\n".ljust(MIB + 1, "\n")), 0)
        self.assertIn("1 MiB", self.messages)

    def test_orders(self):
        self.assertEqual(self.orders_run("tap\n" * 10_001), 10_000)
        self.assertIn("10001", self.messages)

    def test_standing_orders(self):
        self.assertEqual(self.orders_run("repeat tap\n" * 10_000, "repeat tap 1\n"), 20_000)
        self.assertIn("standing orders", self.messages)

    def test_orders_that_fail_at_the_commit(self):
        self.assertEqual(self.orders_run("poke 0\ntap\n" + "poke 1\n" * 100), 2)
        self.assertEqual(self.orders_run("poke 0\ntap\n" + "poke 1\n" * 101), 1)

    def test_numbers(self):
        self.assertEqual(self.orders_run("tap 2000000000\ntap -2000000000\n"), 2)
        self.assertEqual(self.orders_run("tap 2000000001\ntap -2000000001\n"), 0)

    def test_characters_of_a_string(self):
        self.assertEqual(self.orders_run(f"say {'é' * 1000}\n"), 1)
        self.assertEqual(self.orders_run(f"say {'é' * 1001}\n"), 0)
        self.assertIn("longer than the limit", self.messages)


class PlayLimitTest(LimitTest):
    def report(self, source, *arguments):
        return self.capped("pbml", "run", self.world("w", source), "--player", "ann", "--report", "ann", *arguments)

    def check_report_edge(self, limit, source, message):
        """A view that fails costs only its report, so the status stays 0."""
        self.assertNotIn(message, self.report(source(limit)).require_status(0).stderr)
        self.assertIn(message, self.report(source(limit + 1)).require_status(0).stderr)

    def test_players_of_a_test(self):
        self.check_edge(1000, lambda count: self.capped(
            "pbml", "test", self.world("w", f'test "crowd" (players: {count}) {{ }}')), 1, "0 to 1000 players")

    def test_replacements_in_a_chain(self):
        self.check_edge(999, lambda count: self.report(f"""
            event Knock();
            class Door {{ on Knock() instead {{ emit Knock(); }} }}
            class World {{ enter {{ for (_n in 0..{count}) new Door {{}}; }} knock() handles MAIN {{ emit Knock(); }} }}
            """, "--max-waves", "5000"), 3, "chain of 1000")

    def test_depth_of_sections(self):
        self.check_report_edge(20, lambda depth: f"""class Player {{ view Section[] report() {{
            Section[] inner;
            for (_n in 0..{depth}) inner = [Section {{ heading: "more", lines: ["text"], sections: inner }}];
            return inner;
        }} }}""", "nest more than 20 deep")

    def test_bytes_of_sections(self):
        self.check_report_edge(63, lambda count: f"""class Player {{ view Section[] report() {{
            var line = "x";
            for (_n in 0..20) line = line + line;
            return [Section {{ lines: List::filled({count}, line) }}];
        }} }}""", "limit of 64 MiB")

    def test_bytes_of_rewritten_orders(self):
        self.write("orders/1/ann.txt", "go")

        def attempt(count):
            return self.report(f"""class Player {{ OrderLine[] rewriteOrders(string[] _lines) {{
                var reason = "x";
                for (_n in 0..20) reason = reason + reason;
                return List::filled({count}, OrderLine {{ refusal: reason }});
            }} }}""", "--orders", "orders").require_status(0).stderr

        self.assertNotIn("16 MiB", attempt(15))
        self.assertIn("16 MiB", attempt(16))

    def test_playouts(self):
        world = self.world("w", "class Player {}")
        self.check_edge(10_000_000, lambda count: self.capped(
            "pbml", "run", world, "--bot", "ann", "--strategy", f"search:{count}"), 2, "1 to 10000000")


class EngineLimitTest(LimitTest):
    START = json.dumps({"op": "start", "players": ["ann"]})

    def answers(self, lines, source="class Player {}"):
        result = call("pbml", "engine", self.world("w", source), cwd=self.folder, launcher=CAPPED,
                      stdin="\n".join(lines))
        return [json.loads(line) for line in result.require_status(0).stdout.splitlines()]

    def test_bytes_of_a_request(self):
        answers = self.answers([self.START.ljust(4 * MIB), self.START.ljust(4 * MIB + 1), self.START])
        self.assertEqual([answer["ok"] for answer in answers], [True, False, True])

    def test_players(self):
        answers = self.answers(json.dumps({"op": "start", "players": [f"p{number}" for number in range(count)]})
                               for count in (10_000, 10_001))
        self.assertEqual([answer["ok"] for answer in answers], [True, False])

    def test_games(self):
        answers = self.answers([self.START] * 100_001)
        self.assertEqual(answers[-2]["game"], 100_000)
        self.assertIn("drop some", answers[-1]["error"])

    def test_legal_orders(self):
        for count, is_complete in [(100_000, True), (100_001, False)]:
            legal = self.answers([self.START, json.dumps({"op": "legal", "game": 1, "player": "ann"})],
                                 f"class Player {{ command pick(int _n in 0..{count}) handles MAIN {{ }} }}")[1]
            self.assertEqual((len(legal["orders"]), legal["complete"]), (100_000, is_complete))
