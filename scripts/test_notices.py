import tempfile
import unittest
from pathlib import Path

from notices import Crate, notices_text

APACHE = "Apache License, in full"


class Notices(unittest.TestCase):
    def crate(self, name, terms, files):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, encoding="utf-8")
        return Crate(name, "1.0.0", terms, [], "", folder)

    def test_a_shared_text_stands_once_and_a_fonts_licence_comes_with_the_crates(self):
        first = self.crate("a", "Apache-2.0", {"LICENSE-APACHE": APACHE, "src/license.rs": "fn main"})
        fonts = self.crate("b", "MIT OR Apache-2.0", {"fonts/Sans.txt": "A font's terms"})
        text = notices_text([fonts, first], {})
        self.assertEqual((text.count(APACHE), text.count("A font's terms"), text.count("fn main")), (1, 1, 0))
        self.assertIn("b 1.0.0: MIT OR Apache-2.0\n    Texts: [2] [1]", text)

    def test_a_crate_whose_licence_has_no_text_stops_the_packing(self):
        with self.assertRaisesRegex(SystemExit, "rare has no licence file"):
            notices_text([self.crate("rare", "Zlib", {})], {})
