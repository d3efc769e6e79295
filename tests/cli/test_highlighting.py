"""The editors' lists of words against the grammar's."""

import re

from support import ROOT, ProgramTest


class HighlightingTest(ProgramTest):
    def test_each_editor_knows_every_word_of_the_grammar(self):
        words = set(re.findall(r"^\w+ : '([a-z]+)';", (ROOT / "grammar/PbmlLexer.g4").read_text(), re.MULTILINE))
        self.assertIn("behavior", words)
        for path in ["editors/vscode/syntaxes/pbml.tmLanguage.json", "editors/nvim/syntax/pbml.vim"]:
            known = re.findall(r"[a-z]+", re.sub(r"\\+[a-z]", " ", (ROOT / path).read_text()))
            self.assertEqual(words - set(known), set(), path)
