"""The IR of each program in tests/ir, with and without the optional passes, is the listing beside it."""

import os

from support import ROOT, ProgramTest


class GoldenIrTest(ProgramTest):
    def test_each_listing_is_current(self):
        sources = sorted((ROOT / "tests/ir").glob("*.pbml"))
        self.assertTrue(sources)
        for source in sources:
            self.world(source.stem, source.read_bytes())
            for suffix, options in {".ir": [], ".plain.ir": ["--no-optimize"]}.items():
                with self.subTest(source.stem + suffix):
                    listing = self.pbmlc("disasm", "--ir", *options, source.stem).stdout
                    golden = source.with_suffix(suffix)
                    if os.environ.get("PBML_REWRITE_GOLDEN"):
                        golden.write_text(listing, encoding="utf-8")
                    self.assertEqual(listing, golden.read_text(encoding="utf-8"),
                                     "if the change is meant, run this test with PBML_REWRITE_GOLDEN=1")
