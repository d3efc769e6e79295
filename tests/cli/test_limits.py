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
