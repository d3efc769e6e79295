"""`pbmlc check`: its options, and worlds that are odd, huge or deep."""

import json

from support import ProgramTest

MISSPELT = "class Ship {\n  int hull;\n  go() handles MAIN { print(\"é\" + \"{hul}\"); }\n}\n"
TABLE = 'struct Row { string name; float size; }\nconst Row[] ROWS = table("t.csv");\n'


class CheckTest(ProgramTest):
    def codes(self, source, status=1, phases="MAIN\n"):
        self.world("w", source, phases)
        result = self.pbmlc("check", "w", "--format", "json", status=status)
        return [found["code"] for found in json.loads(result.stdout)]

    def test_a_clean_world_is_silent(self):
        self.world("w", "class Ship { }")
        result = self.pbmlc("check", "w", "--deny-warnings")
        self.assertEqual((result.stdout, result.stderr), ("", ""))
        self.assertEqual(self.codes("class Ship { }", status=0), [])

    def test_text_goes_to_standard_error(self):
        self.world("w", MISSPELT)
        result = self.pbmlc("check", "w", status=1)
        self.assertEqual(result.stdout, "")
        self.assertTrue(result.stderr.startswith("w/main.pbml:3:37: error[unknown-name]: "), result.stderr)
        self.assertTrue(result.stderr.endswith("1 error\n"))

    def test_json_has_the_place_and_the_fix(self):
        self.world("w", MISSPELT)
        self.assertEqual(json.loads(self.pbmlc("check", "w", "--format", "json", status=1).stdout), [{
            "file": "w/main.pbml", "line": 3, "column": 37, "endLine": 3, "endColumn": 40, "severity": "error",
            "code": "unknown-name", "message": "`hul` is not declared", "fix": "did you mean `hull`?"}])

    def test_warnings_fail_only_when_denied(self):
        self.world("w", "const int SPARE = 1;")
        self.assertIn("warning[unused]", self.pbmlc("check", "w").stderr)
        self.pbmlc("check", "w", "--deny-warnings", status=1)

    def test_a_file_stands_for_its_world(self):
        self.world("w", MISSPELT)
        self.write("w/more/fine.pbml", "class Fort { Ship guard; }")
        self.assertIn("main.pbml:3", self.pbmlc("check", "w/more/fine.pbml", status=1).stderr)

    def test_standard_input_replaces_or_adds_a_file(self):
        self.world("w", MISSPELT)
        self.pbmlc("check", "w/main.pbml", "--stdin", stdin="class Ship { }")
        self.pbmlc("check", "w/new.pbml", "--stdin", stdin="class Ship { int hul; }")
        self.assertEqual(self.read("w/main.pbml"), MISSPELT)
        self.pbmlc("check", "w", "--stdin", status=2)

    def test_another_phases_file(self):
        self.world("w", "class Ship { go() handles SAIL { } }")
        self.write("other.phases", "SAIL\n")
        self.assertIn("unknown-phase", self.pbmlc("check", "w", status=1).stderr)
        self.pbmlc("check", "w", "--phases-file", "other.phases")

    def test_long_chains_of_declarations_need_no_stack(self):
        count = 5000
        calls = "".join(f"int f{n}() {{ return f{n + 1}(); }}\n" for n in range(count))
        calls += f"int f{count}() {{ print(1); return 1; }} const int A = f0();"
        self.assertEqual(self.codes(calls), ["not-pure"])
        constants = "".join(f"const int C{n} = C{(n + 1) % count};\n" for n in range(count))
        self.assertEqual(self.codes(constants), ["cycle"])

    def test_deep_nesting_of_declarations_is_one_error(self):
        chains = {
            "behaviors": "behavior B0 { }" + "".join(f"behavior B{n + 1} implements B{n} {{ }}" for n in range(1000)),
            "structs": "struct S0 { }" + "".join(f"struct S{n + 1} {{ S{n} s; }}" for n in range(1000)),
            "types": "f(int v0) {" + "".join(f"var v{n + 1} = [v{n}];" for n in range(1000)) + "}",
        }
        for name, source in chains.items():
            with self.subTest(name):
                self.assertEqual(self.codes(source), ["limit"])

    def test_too_much_inheritance_is_one_error(self):
        members = "behavior B { int " + ", ".join(f"a{n}" for n in range(2000)) + "; }"
        classes = "".join(f"class C{n} implements B {{ }}" for n in range(2000))
        self.assertEqual(self.codes(members + classes), ["limit"])

    def test_a_table_reads_alike_however_it_was_saved(self):
        self.world("w", TABLE)
        text = "name,size\nKöln,1.5\n"
        listings = set()
        for saved in (text.encode(), text.encode("utf-8-sig"), text.encode("utf-16"), text.encode("cp1252"),
                      text.replace("\n", "\r\n").encode(), text.replace("\n", "\r").encode(), text.strip().encode(),
                      text.replace(",", ";").replace(".", ",").encode(), text.replace(",", "\t").encode("utf-16")):
            self.write("w/t.csv", saved)
            listings.add(self.pbmlc("disasm", "w").stdout)
        self.assertEqual(len(listings), 1)
        self.assertIn('"Köln"', listings.pop())

    def test_a_table_fault_shows_its_cell(self):
        self.world("w", TABLE)
        self.write("w/t.csv", "name,size\r\n\r\nRome,big\r\n")
        message = self.pbmlc("check", "w", status=1).stderr
        self.assertIn("row 3, column 2", message)
        self.assertIn("t.csv:3:6", message)

    def test_a_workbook_or_a_huge_table_is_refused(self):
        for content, code in ((b"PK\3\4\0\0", "bad-table"), ("name\n" + "a\n" * 500_001, "limit")):
            self.write("w/t.csv", content)
            self.assertEqual(self.codes(TABLE), [code])
