"""`pbmlc build` and `pbmlc disasm`."""

from support import ProgramTest

SOURCE = """\
struct Spot { int x = -1; }
class World {
  Spot spot;
  go() handles MAIN { inc spot.x by 2; print("{pending(spot)} {2.5}"); }
}
"""


class BytecodeTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.world("w", SOURCE)
        self.pbmlc("build", "w", "-o", "w.pbc")
        self.built = (self.folder / "w.pbc").read_bytes()

    def test_runs_like_its_source(self):
        self.assertEqual(self.pbml("run", "w.pbc").stdout, "Spot { x: 1 } 2.5\n")

    def test_lists_like_its_source(self):
        listing = self.pbmlc("disasm", "w.pbc").stdout
        self.assertEqual(listing, self.pbmlc("disasm", "w").stdout)
        self.assertRegex(listing, r"Write +World\.spot\.x, inc by\n")

    def test_does_not_depend_on_the_folder(self):
        self.world("elsewhere", SOURCE)
        self.pbmlc("build", "elsewhere", "-o", "again.pbc")
        self.assertEqual((self.folder / "again.pbc").read_bytes(), self.built)

    def test_damage_is_refused(self):
        middle = len(self.built) // 2
        flipped = self.built[:middle] + bytes([self.built[middle] ^ 1]) + self.built[middle + 1:]
        for damaged in (b"", self.built[:20], self.built[:-1], self.built + b"\0", flipped, SOURCE.encode(),
                        self.built.replace(b"\n", b"\r\n")):
            self.write("w.pbc", damaged)
            self.assertIn("w.pbc is damaged", self.pbmlc("disasm", "w.pbc", status=1).stderr)

    def test_another_release_is_refused(self):
        self.write("w.pbc", b"PbML bytecode 99.0.0" + self.built[self.built.index(b"\n"):])
        self.assertIn("built by release 99.0.0", self.pbmlc("disasm", "w.pbc", status=1).stderr)

    def test_a_failed_build_loses_nothing(self):
        self.pbmlc("build", "w", "-o", "w/main.pbml", status=2)
        self.assertEqual(self.read("w/main.pbml"), SOURCE)
        self.world("w", "class A { Missing m; }")
        self.pbmlc("build", "w", "-o", "w.pbc", status=1)
        self.assertEqual((self.folder / "w.pbc").read_bytes(), self.built)
