#!/usr/bin/env python3
"""Prints projects with a real Chromium, and reads the PDFs back with Poppler. ENCYCLO names the program."""

import html
import os
import re
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

ENCYCLO = os.path.abspath(os.environ["ENCYCLO"])
IDENTITY = {"GIT_AUTHOR_NAME": "Researcher", "GIT_COMMITTER_NAME": "Researcher", "EMAIL": "researcher@example.org"}
# Where the right margin of an A4 sheet starts, in points.
RIGHT_EDGE = 546


class Printing(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.call(ENCYCLO, "init", "project", "--example")

    def call(self, *command: str) -> str:
        done = subprocess.run(command, cwd=self.folder, env=os.environ | IDENTITY, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def add(self, name: str, text: str) -> None:
        path = self.folder / "project" / name
        path.parent.mkdir(exist_ok=True)
        with path.open("a") as file:
            file.write(text)

    def export(self, *options: str) -> list[str]:
        """The text of each page."""
        self.call(ENCYCLO, "-C", "project", "export", "pdf", "--out", "../out.pdf", *options)
        return self.call("pdftotext", "-layout", "out.pdf", "-").split("\f")[:-1]

    def test_the_contents_and_the_pages_have_the_right_numbers(self) -> None:
        pages = self.export()
        self.assertIn(self.call("git", "-C", "project", "rev-parse", "HEAD").strip(), pages[0])
        lines = re.findall(r"^ *(\S.*?) {2,}(\d+)$", pages[1], re.MULTILINE)
        self.assertGreater(len(lines), 10)
        for title, number in lines:
            self.assertIn(title[:20], " ".join(pages[int(number) - 1].split()))
        for number, page in list(enumerate(pages, 1))[1:]:
            self.assertEqual(page.split()[-1], str(number))
            self.assertNotIn("file:", page)

    def test_a_supplement_has_bookmarks_and_the_same_bytes_each_time(self) -> None:
        self.export("--study", "beats-keywords")
        first = (self.folder / "out.pdf").read_bytes()
        self.export("--study", "beats-keywords")
        self.assertTrue(first == (self.folder / "out.pdf").read_bytes())
        self.assertNotIn("Date", self.call("pdfinfo", "out.pdf"))
        outline = self.call("pdftohtml", "-xml", "-stdout", "-i", "out.pdf").partition("<outline>")[2]
        self.assertRegex(outline, r'<outline>\s*<item page="2">Criteria</item>')

    def test_nothing_wide_is_cut_off(self) -> None:
        numbers = [[f"{columns}{n:02}.123456789" for n in range(columns)] for columns in (4, 7, 20)]
        tables = ["\n".join("|".join(row) for row in (["h"] * len(own), ["-"] * len(own), own)) for own in numbers]
        terms = "+".join(f"x_{{{n}}}" for n in range(700, 724))
        formulas = [f"$$\\frac{{{terms}}}{{2}}$$", f"$${terms}+{terms}$$", f"In a line, $\\sqrt{{{terms}}}$."]
        long_word = "0123456789abcdef" * 16
        text = "\n\n".join([*tables, *formulas, f"a|b\n-|-\n{long_word}|end", f"```\n{long_word}\n```", long_word])
        self.add("entries.toml", f"\n[[entry]]\nid = 'wide'\ntitle = 'Wide'\nkind = 'note'\nexample = '''\n{text}'''")
        printed = "".join(self.export())
        for number in sum(numbers, []):
            self.assertIn(number, printed)
        self.assertEqual(len(re.findall(r"(?<![\da-f.])723(?![\da-f])", printed)), 4)
        words = self.call("pdftotext", "-bbox", "out.pdf", "-")
        boxes = re.findall(r'yMin="(\S+)" xMax="(\S+)" yMax="(\S+)">(.*)<', words)
        self.assertEqual([html.unescape(word) for _, right, _, word in boxes if float(right) > RIGHT_EDGE], [])
        # A browser shrinks every page to make room for one thing that is too wide.
        heights = [float(bottom) - float(top) for top, _, bottom, word in boxes if word == "Contents"]
        self.assertGreater(heights[0], 14.9)

    def test_a_template_runs_and_loads_nothing(self) -> None:
        private = self.folder / "private.txt"
        private.write_text("private words")
        server = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        url = f"http://127.0.0.1:{server.getsockname()[1]}/"
        self.add(
            "templates/export.html",
            f"""<meta http-equiv="refresh" content="0; url={private.as_uri()}">
            <link rel="preconnect" href="{url}"><link rel="stylesheet" href="{url}"><img src="{url}">
            <iframe src="{private.as_uri()}"></iframe><object data="{private.as_uri()}"></object>
            <script>document.write("script ran")</script><p>Our own frame</p>""",
        )
        self.assertEqual("".join(self.export()).split(), ["Our", "own", "frame"])
        server.setblocking(False)
        self.assertRaises(BlockingIOError, server.accept)


if __name__ == "__main__":
    unittest.main()
