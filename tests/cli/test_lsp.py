"""pbmlc lsp, spoken to as an editor would."""

import os
import re
import shutil

from harness.lsp_client import LspClient, LspError, edit, position
from support import EXAMPLES, ROOT, ProgramTest, program_path

PHASES = "MAIN\nFIGHT.hit\nFIGHT.damage\n"
ARMED = """\
enum Zone { Hand, Grave }
event Alarm(int level);
behavior Armed {
  /// How hard it hits.
  int damage();
}
class Ship { Ship[] escorts; }
"""
SHIP = """\
class Ship implements Armed {
  /// What is left of it.
  int hull = 10;
  string name;
  int damage() { return 2; }
  hit() handles FIGHT.hit {
    for (enemy in all(Armed)) dec hull by enemy.damage();
    Game::skipPhase("FIGHT");
  }
  initial state Calm {
    rest(int hours) {
      var ship = new Ship { hull: hours };
      //HERE
    }
  }
}
"""
CAPABILITIES = {"textDocument": {"hover": {"contentFormat": ["markdown"]}, "rename": {"prepareSupport": True},
                                 "documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}


def place_of(text, offset):
    before = text[:offset].split("\n")
    return position(len(before) - 1, len(before[-1].encode("utf-16-le")) // 2)


def apply_edits(text, edits):
    def offset(place):
        lines = text.split("\n")
        start = sum(len(line) + 1 for line in lines[:place["line"]])
        return start + len(lines[place["line"]].encode("utf-16-le")[:2 * place["character"]].decode("utf-16-le"))

    for change in sorted(edits, key=lambda change: -offset(change["range"]["start"])):
        text = text[:offset(change["range"]["start"])] + change["newText"] + text[offset(change["range"]["end"]):]
    return text


class ServerTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.client = LspClient(program_path("pbmlc"))
        self.addCleanup(self.client.close)
        self.phases = self.write("my wörld/0.phases", PHASES).as_uri()
        self.armed = self.write("my wörld/armed.pbml", ARMED).as_uri()
        self.ship = self.write("my wörld/fleet/ship.pbml", SHIP).as_uri()


class OpenWorldTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.client.start(CAPABILITIES)
        self.text = SHIP
        self.client.open(self.ship, SHIP)

    def type(self, text):
        self.text = text
        return [found for found in self.client.change(self.ship, {"text": text}) if found["severity"] == 1]

    def ask(self, method, at=None, **more):
        """`at` is a piece of the text, with `|` for the cursor."""
        if at:
            more["position"] = place_of(self.text, self.text.index(at.replace("|", "")) + at.index("|"))
        return self.client.request(f"textDocument/{method}", {"textDocument": {"uri": self.ship}, **more})

    def errors(self, uri):
        self.ask("documentSymbol")
        return [found["code"] for found in self.client.diagnostics.get(uri, []) if found["severity"] == 1]


class DiagnosticsTest(OpenWorldTest):
    def test_counts_columns_in_utf16(self):
        [error] = self.type(SHIP.replace("//HERE", 'print("😀é" + nmae);'))
        self.assertEqual(error["range"], {"start": position(12, 20), "end": position(12, 24)})
        self.client.change(self.ship, edit(12, 21, 23, ""), edit(12, 21, 21, "am"))
        self.assertEqual(self.errors(self.ship), [])

    def test_reaches_other_files_and_clears_them(self):
        self.client.open(self.armed, ARMED + "int size(Ship ship) { return ship.hull; }")
        self.type(SHIP.replace("hull", "armour"))
        self.assertEqual(self.errors(self.armed), ["unknown-name"])
        self.type(SHIP)
        self.assertEqual(self.errors(self.armed), [])

    def test_follows_the_unsaved_phases_file(self):
        self.assertEqual([found["code"] for found in self.client.open(self.phases, "FIGHT\nFIGHT\n")],
                         ["bad-phases-file"])
        self.assertEqual(self.errors(self.ship), ["unknown-phase"])
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": self.phases}})
        self.assertEqual(self.errors(self.ship) + self.errors(self.phases), [])

    def test_sees_files_renamed_and_deleted(self):
        world = self.folder / "my wörld"
        (world / "armed.pbml").rename(world / "armed.txt")
        self.assertIn("unknown-name", [error["code"] for error in self.type(SHIP)])
        (world / "armed.txt").rename(world / "weapons.pbml")
        self.client.notify("workspace/didChangeWatchedFiles", {"changes": []})
        self.assertEqual(self.errors(self.ship), [])
        shutil.rmtree(world)
        self.assertIn("bad-phases-file", [error["code"] for error in self.type(SHIP)])
        self.assertIn("int hull", self.ask("hover", "dec hu|ll")["contents"]["value"])

    def test_checks_a_document_that_is_no_file(self):
        found = self.client.open("untitled:Untitled-1", "class A { a() handles MAIN { print(x); } }")
        self.assertEqual([error["code"] for error in found], ["bad-phases-file", "unknown-name"])

    def test_quick_fixes(self):
        for wrong, right in [("hull = hull + 4;", "inc hull by 4;"), ("hull -= 1;", "dec hull by 1;"),
                             ("hull = 3;", "set hull to 3;"), ("print(hul);", "print(hull);"),
                             ("print(1)", "print(1);")]:
            [error] = self.type(SHIP.replace("//HERE", wrong))
            actions = self.ask("codeAction", range=error["range"], context={"diagnostics": [error]})
            [action] = [action for action in actions if action["diagnostics"] == [error]]
            self.assertEqual(apply_edits(self.text, action["edit"]["changes"][self.ship]),
                             SHIP.replace("//HERE", right))


class CompletionTest(OpenWorldTest):
    def labels(self, typed, instead_of="//HERE"):
        marked = SHIP.replace(instead_of, typed)
        self.type(marked.replace("|", ""))
        return [item["label"] for item in self.ask("completion", position=place_of(marked, marked.index("|")))["items"]]

    def test_members_in_any_unfinished_statement(self):
        for typed in ["ship.|", "ship.hu|", "self.|", "print(ship.|", "print(ship.|)", "print(ship.|);", "inc ship.|",
                      "if (1 < all(Ship)[0].|", "if (ship.|) {}", "set ship.| to 1;", "remove escorts.first().|",
                      'print("{ship.|}")', "var all = [s.| for s in escorts]", "new Ship { hull: ship.|",
                      "for (s in escorts) dec s.|", "ship.|\n      print(1);", "ship.|\n      hours = 1;",
                      "var n = ship.| // which?", "switch (ship.|"]:
            with self.subTest(typed):
                found = self.labels(typed)
                self.assertLessEqual({"hull", "damage", "escorts", "owner", "enclosing"}, set(found))
                self.assertNotIn("print", found)

    def test_the_library(self):
        self.assertIn("startsWith", self.labels("name.|"))
        self.assertIn("sorted", self.labels("escorts.|"))
        self.assertIn("floorMod", self.labels("var n = Math::|"))
        self.assertEqual(self.labels("Zone::|"), ["Grave", "Hand"])

    def test_names_in_scope_come_nearest_first(self):
        found = self.labels("var n = h|\n      var later = 1;")
        order = [found.index(name) for name in ["ship", "hull", "rest", "Math", "while"]]
        self.assertEqual(order, sorted(order))
        self.assertFalse({"enemy", "later"} & set(found))

    def test_steps(self):
        self.assertEqual(self.labels("a() handles |", "string name;"),
                         ["MAIN", "FIGHT", "FIGHT.hit", "FIGHT.damage", "priority"])
        self.assertEqual(self.labels("a() handles FIGHT.| {}", "string name;"), ["hit", "damage"])

    def test_after_keywords(self):
        self.assertEqual(self.labels("vote |"), ["again", "follow", "done"])
        self.assertEqual(self.labels("goto |"), ["Calm"])
        self.assertEqual(self.labels("emit A|"), ["Alarm"])
        self.assertEqual(self.labels("new Ship { hull: 1, | };"),
                         ["Calm", "escorts", "hull", "name", "owner", "parent"])

    def test_nothing_in_text(self):
        for typed in ['print("ship.|");', "// ship.|", "var n = 1|"]:
            self.assertEqual(self.labels(typed), [])


class NavigationTest(OpenWorldTest):
    def places(self, locations):
        return [(place["uri"], place["range"]["start"]["line"]) for place in locations]

    def renamed(self, at, name):
        changes = self.ask("rename", at, newName=name)["changes"]
        return [apply_edits(text, changes.get(uri, []))
                for uri, text in [(self.phases, PHASES), (self.armed, ARMED), (self.ship, self.text)]]

    def test_hover(self):
        hover = self.ask("hover", "dec |hull")["contents"]["value"]
        for part in ["```pbml\nint hull\n```", "What is left of it.", "`inc hull by …;`"]:
            self.assertIn(part, hover)
        self.assertIn("How hard it hits.", self.ask("hover", "int da|mage")["contents"]["value"])
        self.assertIn("Game::skipPhase(string", self.ask("hover", "skip|Phase")["contents"]["value"])
        self.assertIsNone(self.ask("hover", "ret|urn"))

    def test_definition(self):
        self.assertEqual(self.places(self.ask("definition", "enemy.d|amage")), [(self.armed, 4)])
        self.assertEqual(self.places(self.ask("definition", "new S|hip")), [(self.armed, 6), (self.ship, 0)])
        self.assertEqual(self.places(self.ask("definition", "FIGHT.h|it")), [(self.phases, 1)])
        self.assertEqual(self.ask("definition", "a|ll("), [])

    def test_references(self):
        for declarations, lines in [(True, [2, 6, 11]), (False, [6, 11])]:
            found = self.ask("references", "int hull|", context={"includeDeclaration": declarations})
            self.assertEqual(self.places(found), [(self.ship, line) for line in lines])
        self.assertEqual(len(self.ask("documentHighlight", "int hull|")), 3)

    def test_rename_changes_every_use(self):
        self.type(SHIP.replace("//HERE", 'print("{ship.hull} hull"); goto Calm; emit Alarm(hull) range Ship;'))
        for at, old in [("int da|mage", r"damage(?=\()"), ("int h|ull", r'hull(?!")'), ("new |Ship", "Ship"),
                        ("C|alm", "Calm"), ("h|ours", "hours"), ("Al|arm", "Alarm"), ("FI|GHT.hit", "FIGHT"),
                        ("FIGHT.hi|t", r"(?<=\.)hit")]:
            with self.subTest(at):
                self.assertEqual(self.renamed(at, "né"),
                                 [re.sub(old, "né", text) for text in [PHASES, ARMED, self.text]])
        self.assertEqual(self.ask("prepareRename", "FIGHT.hi|t"), {"start": position(5, 22), "end": position(5, 25)})

    def test_rename_reaches_guards_domains_questions_keys_and_options(self):
        self.assertEqual(self.type(SHIP + """
            option int LIMIT from 1 to 9 = 3;
            class Ship {
              stat map<int, int> boost;
              public when (hull > 1) remembered int crew;
              effect boost[slot] += slot layer LIMIT for (slot in [crew]) when (slot < LIMIT);
              on Alarm(int n) when (n > crew) instead { ask owner to shed(LIMIT); }
              command shed(int most, int[] parts in 0..crew count most) when (crew > 0, "{crew}") handles question {}
            }
            upgrade "more" { for (each in all(Ship)) inc each.crew by each.boost[LIMIT]; }"""), [])
        for at, old in [("int L|IMIT", "LIMIT"), ("int c|rew", "crew"), ("to s|hed", "shed"), ("count m|ost", "most"),
                        ("+= s|lot", "slot"), ("effect b|oost", "boost")]:
            with self.subTest(at):
                self.assertEqual(self.renamed(at, "né"), [PHASES, ARMED, self.text.replace(old, "né")])

    def test_rename_refuses_what_would_do_harm(self):
        self.type(SHIP.replace("//HERE", "print(hull);"))
        for at, name, why in [("int h|ull", "class", "reserved"), ("int h|ull", "a b", "not a name"),
                              ("int h|ull", "name", "would cause an error"), ("h|ours", "hull", "would hide"),
                              ("pr|int", "say", "PbML's own")]:
            with self.assertRaisesRegex(LspError, why):
                self.renamed(at, name)
        self.type(SHIP.replace("//HERE", "print(hull +);"))
        with self.assertRaisesRegex(LspError, "syntax errors first"):
            self.renamed("int h|ull", "armour")

    def test_outline(self):
        [ship] = self.ask("documentSymbol")
        self.assertEqual([item["name"] for item in ship["children"]], ["hull", "name", "damage", "hit", "Calm"])
        self.assertEqual(ship["children"][3]["detail"], "handles FIGHT.hit")

    def test_formatting(self):
        self.type(SHIP.replace("  int", "int"))
        self.assertEqual(apply_edits(self.text, self.ask("formatting", options={})), SHIP)
        self.type("class  A {")
        self.assertEqual(self.ask("formatting", options={}), [])


class ProtocolTest(ServerTest):
    def assert_fails(self, code, method, params=None):
        with self.assertRaises(LspError) as raised:
            self.client.request(method, params)
        self.assertEqual(raised.exception.code, code)

    def test_life_cycle(self):
        self.assert_fails(-32002, "shutdown")
        self.assertIs(self.client.start()["capabilities"]["renameProvider"], True)
        self.assert_fails(-32600, "initialize", {})
        self.assertIsNone(self.client.request("shutdown"))
        self.assert_fails(-32600, "textDocument/hover", {})
        self.client.notify("exit")
        self.assertEqual(self.client.process.wait(), 0)

    def test_exit_without_shutdown(self):
        self.client.notify("exit")
        self.assertEqual(self.client.process.wait(), 1)

    def test_a_plain_client_gets_a_flat_outline(self):
        self.client.start()
        symbols = self.client.request("textDocument/documentSymbol", {"textDocument": {"uri": self.armed}})
        self.assertIn(("damage", "Armed"), [(item["name"], item["containerName"]) for item in symbols])

    def test_asks_to_be_told_of_changed_files(self):
        self.client.start({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}})
        self.assertEqual(self.client.receive()["method"], "client/registerCapability")

    def test_survives_malformed_messages(self):
        self.client.start()
        deep = b"[" * 100_000 + b"]" * 100_000
        for body, code in [(b"{", -32700), (b"\xff", -32700), (b"[]", -32600), (b'{"id": 1.5}', -32600),
                           (b'{"id": %s, "method": "x"}' % deep, -32600),
                           (b'{"id": "a", "method": "textDocument/hover", "params": %s}' % deep, -32602)]:
            self.client.send_body(body)
            self.assertEqual(self.client.receive()["error"]["code"], code)
        for header in [b"Content-Length: -1", b"Content-Length: 99999999999999", b"nonsense"]:
            self.client.send_bytes(header + b"\r\n\r\nand more")
            self.assertEqual(self.client.receive()["error"]["code"], -32700)
        for method in ["textDocument/didOpen", "textDocument/didChange", "$/unknown"]:
            self.client.notify(method, {"textDocument": {"uri": self.ship}})
        self.assert_fails(-32601, "no/such")
        self.assert_fails(-32602, "textDocument/hover", {"textDocument": {"uri": self.ship}})
        far = {"textDocument": {"uri": self.ship}, "position": position(10**12, -1)}
        self.assertIsNone(self.client.request("textDocument/hover", far))


class HalfWrittenTest(ServerTest):
    def type_out(self, file, stride):
        """Each request raises if it is answered with an error, and `change` if checking gives no diagnostics."""
        uri, text = file.as_uri(), file.read_text(encoding="utf-8")
        self.client.open(uri, "")
        for length in range(0, len(text), stride):
            self.client.change(uri, {"text": text[:length]})
            params = {"textDocument": {"uri": uri}, "position": place_of(text, length)}
            self.assertIn("items", self.client.request("textDocument/completion", params))
            for method in ["hover", "definition", "documentSymbol", "formatting"]:
                self.client.request(f"textDocument/{method}", params)
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": uri}})

    def test_every_prefix_of_every_construct(self):
        self.client.start(CAPABILITIES)
        self.type_out(self.write("all/all.pbml", (ROOT / "tests/unit/syntax/sample.pbml").read_bytes()), 1)

    def test_prefixes_of_the_examples(self):
        """Some eight of each file; with PBML_EVERY_PREFIX=1, all of them."""
        self.client.start(CAPABILITIES)
        files = sorted(EXAMPLES.rglob("*.pbml"))
        self.assertTrue(files)
        for file in files:
            self.type_out(file, 1 if os.environ.get("PBML_EVERY_PREFIX") else file.stat().st_size // 8 + 1)
