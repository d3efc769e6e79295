"""The plugin in editors/nvim and the language server, in a real Neovim."""

import json
import os
import subprocess

from support import ROOT, ProgramTest, program_path

SHIP = """\
class Ship {
/// What is left of it.
int hull;
a() handles MAIN { print("😀{self}"); hull = hull + 4; }
}
"""
MENDED = """\
class Ship {
  /// What is left of it.
  int armour;
  a() handles MAIN {
    print("😀{self}");
    inc armour by 4;
  }
}"""


class NeovimTest(ProgramTest):
    def test_a_session(self):
        self.write("0.phases", "MAIN\n")
        self.write("ship.pbml", SHIP)
        folders = {f"XDG_{kind}_HOME": str(self.folder / ".home") for kind in ["CACHE", "CONFIG", "DATA", "STATE"]}
        done = subprocess.run(
            ["nvim", "--headless", "--clean", "-n", "--cmd", "let &runtimepath .= ',' . $PLUGIN",
             "--cmd", "let g:pbml_compiler = $PBMLC", "ship.pbml", "-c", "lua dofile(vim.env.SCRIPT)"],
            env={**os.environ, **folders, "PLUGIN": str(ROOT / "editors/nvim"), "PBMLC": str(program_path("pbmlc")),
                 "SCRIPT": str(ROOT / "tests/cli/neovim_session.lua")},
            cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=300, check=True)
        seen = json.loads(done.stdout)
        self.assertIsNone(seen.get("failure"))
        self.assertEqual(seen["filetype"], "pbml")
        self.assertEqual(seen["colours"], ["pbmlDeclaration", "pbmlDoc", "pbmlType", "pbmlDeclaration", "pbmlString",
                                           "pbmlConstant"])
        self.assertEqual(seen["error"], ["direct-assignment", 3, SHIP.split("\n")[3].encode().index(b"hull")])
        self.assertIn("What is left of it.", seen["hover"])
        self.assertEqual(seen["text"], MENDED)
        self.assertIn("armour", seen["members"])
