"""pbmlc fmt."""

from support import ROOT, ProgramTest

UNTIDY = "class  A{int n;}// note"
TIDY = "class A { int n; }  // note\n"


class FmtTest(ProgramTest):
    def test_rewrites_each_file_of_a_folder(self):
        self.world("w", UNTIDY)
        self.write("w/more/b.PBML", UNTIDY).chmod(0o640)
        self.pbmlc("fmt", "w")
        self.assertEqual([self.read("w/main.pbml"), self.read("w/more/b.PBML")], [TIDY, TIDY])
        self.assertEqual((self.folder / "w/more/b.PBML").stat().st_mode & 0o777, 0o640)
        self.pbmlc("fmt", "w", "--check")

    def test_check_lists_files_and_changes_nothing(self):
        self.write("a.pbml", UNTIDY)
        self.write("b.pbml", TIDY)
        self.assertEqual(self.pbmlc("fmt", "--check", ".", status=1).stdout, "a.pbml\n")
        self.assertEqual(self.read("a.pbml"), UNTIDY)

    def test_leaves_a_file_with_errors_and_goes_on(self):
        self.write("a.pbml", "class  A{int n}")
        self.write("b.pbml", UNTIDY)
        self.assertIn("a.pbml:1:15: error[syntax]", self.pbmlc("fmt", ".", status=1).stderr)
        self.assertEqual([self.read("a.pbml"), self.read("b.pbml")], ["class  A{int n}", TIDY])

    def test_keeps_a_byte_order_mark_and_crlf(self):
        file = self.write("a.pbml", b"\xef\xbb\xbfclass  A{}\r\nclass B{}")
        self.pbmlc("fmt", "a.pbml")
        self.assertEqual(file.read_bytes(), b"\xef\xbb\xbfclass A {}\r\nclass B {}\r\n")

    def test_refuses_what_is_no_source(self):
        self.write("notes.txt", UNTIDY)
        for path in ["notes.txt", "missing.pbml", "."]:
            self.assertIn(path, self.pbmlc("fmt", path, status=2).stderr)

    def test_the_examples_and_the_library_are_formatted(self):
        self.assertEqual(self.pbmlc("fmt", "--check", ROOT / "examples", ROOT / "stdlib").stdout, "")
