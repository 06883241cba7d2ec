#!/usr/bin/env python3
"""Runs the examples of the README and the how-to pages, and checks the links and flags of the whole manual.

Usage: manual.py [PAGE]...   ENCYCLO names the program. ENCYCLO_UPDATE_SNAPSHOTS=1 rewrites shown output that is stale.

The pages that are run are the README and those that docs/README.md lists above its heading "Reference". Each starts
in an empty folder, and its `sh` blocks run in order. A `text` block is what the last line of the `sh` block before it
prints: hashes and dates may differ, and a line that holds only "…" stands for any lines. Comments, which readers do
not see, say the rest:

    <!-- test: skip -->          The next block is not run or compared. Its flags are still checked against --help.
    <!-- test: status N -->      The last line of the next block ends with this status.
    <!-- test: file PATH -->     The next block is saved as this file.
    <!-- test: append PATH -->   The next block is added to the end of this file.
    <!-- test: run COMMANDS -->  Does what the page leaves to the reader. It may span lines.
    <!-- test: after PAGE -->    Runs another page first, and goes on in the folder where that one ends.
    <!-- test: needs PROGRAM --> Without this program, the rest of the page is not run.
"""

import difflib
import functools
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

ROOT = Path(__file__).resolve().parent.parent
ENCYCLO = os.path.abspath(os.environ["ENCYCLO"])
UPDATE = os.environ.get("ENCYCLO_UPDATE_SNAPSHOTS") == "1"
FENCE = r"^(?P<ticks>`{3,})(?P<language>\w*)\n(?P<body>.*?)^(?P=ticks)$"
COMMENT = r"^<!-- test: (?P<verb>\w+)\s*(?P<argument>.*?)\s*-->$"
PIECE = re.compile(f"{FENCE}|{COMMENT}", re.MULTILINE | re.DOTALL)
VARYING = re.compile(r"(?<![\w.])(?:[0-9a-f]{64}|[0-9a-f]{40}|[0-9a-f]{7,12}|\d{4}-\d\d-\d\d)\b")
NEEDS_NETWORK = re.compile(r"://|\b(?:curl|pip|pipx|uv|cargo)\b|encyclo timestamp(?!.*--request)")
LAST_LINE = "-- the last line --"


class Fault(Exception):
    """A page that does not do what it says."""


@dataclass
class Piece:
    """A code block with the comment that marks it, or a comment that acts alone and has no language."""

    line: int
    verb: str
    argument: str
    language: str | None = None
    body: str = ""
    span: tuple[int, int] = (0, 0)


def read(page: Path) -> str:
    return page.read_text(encoding="utf-8")


def pieces(page: Path) -> Iterator[Piece]:
    text = read(page)
    verb = argument = ""
    for match in PIECE.finditer(text):
        line = text.count("\n", 0, match.start()) + 1
        if match["ticks"]:
            yield Piece(line, verb, argument, match["language"], match["body"], match.span("body"))
            verb = argument = ""
        elif match["verb"] in ("skip", "status", "file", "append"):
            verb, argument = match["verb"], match["argument"]
        else:
            yield Piece(line, match["verb"], match["argument"])


def shows(shown: str, printed: str) -> bool:
    lines = VARYING.sub("#", shown).splitlines()
    pattern = "".join(r"(?:.*\n)*" if line.strip() == "…" else re.escape(line) + "\n" for line in lines)
    return re.fullmatch(pattern, VARYING.sub("#", printed)) is not None


def as_in_a_terminal(printed: str) -> str:
    """Into a pipe, `gate` writes each disclosure to both of its streams. A terminal gets it once."""
    lines = printed.splitlines(keepends=True)
    return "".join(line for at, line in enumerate(lines) if not (line.startswith("disclosure[") and line in lines[:at]))


class Reader:
    """Follows pages in a scratch folder, as a user with no settings but a name."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.folder = home / "work"
        self.folder.mkdir()
        (home / "bin").mkdir()
        (home / "bin/encyclo").symlink_to(ENCYCLO)
        (home / ".gitconfig").write_text(
            "[user]\nname = Researcher\nemail = researcher@example.org\n[init]\ndefaultBranch = main\n"
        )
        self.environment = {
            "PATH": f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(home),
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_ALLOW_PROTOCOL": "file",
            "DVC_NO_ANALYTICS": "1",
            "DVC_SITE_CACHE_DIR": str(home / "dvc"),
        }

    def run(self, script: str, status: int = 0) -> str:
        """Runs a script where the last one ended, and returns what its last line printed."""
        if found := NEEDS_NETWORK.search(script):
            raise Fault(f"`{found[0]}` may use the network: mark the block with <!-- test: skip -->")
        lines = script.replace("\\\n", " ").splitlines()
        # The end of a here-document is no command.
        lines.insert(len(lines) - (lines[-1] != "END"), f"echo '{LAST_LINE}'")
        command = ["bash", "-e", "-o", "pipefail", "-c", "\n".join(["trap 'pwd >~/folder' EXIT", *lines])]
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=600,
        )
        _, reached, printed = done.stdout.partition(LAST_LINE + "\n")
        if not reached or done.returncode != status:
            raise Fault(f"ended with status {done.returncode}, and should reach its end with {status}:\n{done.stdout}")
        self.folder = Path(read(self.home / "folder").rstrip("\n"))
        return as_in_a_terminal(printed).replace(str(self.home / "work"), "~")

    def save(self, piece: Piece) -> None:
        path = self.folder / piece.argument
        path.parent.mkdir(parents=True, exist_ok=True)
        before = read(path) + "\n" if piece.verb == "append" else ""
        path.write_text(before + piece.body, encoding="utf-8")

    def follow(self, page: Path) -> None:
        printed = ""
        stale: list[tuple[Piece, str]] = []
        for piece in pieces(page):
            try:
                if piece.verb == "skip":
                    continue
                if piece.verb == "needs":
                    if not shutil.which(piece.argument):
                        print(f"{page.name}: not run past line {piece.line}, for lack of {piece.argument}")
                        break
                elif piece.verb == "after":
                    self.follow(page.parent / piece.argument)
                elif piece.verb == "run":
                    self.run(piece.argument)
                elif piece.verb in ("file", "append"):
                    self.save(piece)
                elif piece.language is None:
                    raise Fault(f"`{piece.verb}` is no instruction of this test")
                elif piece.language == "sh":
                    printed = self.run(piece.body, int(piece.argument or 0))
                elif piece.language == "text" and not shows(piece.body, printed):
                    if not UPDATE:
                        changes = difflib.ndiff(piece.body.splitlines(), printed.splitlines())
                        raise Fault("shows (-) what is not printed (+):\n" + "\n".join(changes))
                    stale.append((piece, printed))
            except Fault as fault:
                raise Fault(f"{page.name}:{piece.line}: {fault}") from None
        for piece, printed in reversed(stale):
            text = read(page)
            page.write_text(text[: piece.span[0]] + printed + text[piece.span[1] :], encoding="utf-8")


def example_faults(page: Path) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as home:
        try:
            Reader(Path(home).resolve()).follow(page)
        except Fault as fault:
            yield str(fault)


@functools.cache
def flags_of(command: str) -> set[str] | None:
    """The flags in a command's help, or None if there is no such command."""
    done = subprocess.run([ENCYCLO, *command.split(), "--help"], capture_output=True, encoding="utf-8")
    return set(re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", done.stdout)) if done.returncode == 0 else None


def flag_faults(page: Path) -> Iterator[str]:
    for piece in pieces(page):
        if piece.language != "sh":
            continue
        for call in re.findall(r"(?:^|&& |\| )encyclo (.*)", piece.body.replace("\\\n", " "), re.MULTILINE):
            words = shlex.split(call, comments=True)
            words = words[: next((at for at, word in enumerate(words) if word in ("&&", "||", "|", ">")), None)]
            while words[0] in ("-C", "--root"):
                words = words[2:]
            known = flags_of("" if words[0].startswith("-") else words[0])
            if known is None:
                yield f"{page.name}:{piece.line}: encyclo has no command `{words[0]}`"
                continue
            for flag in (word.split("=")[0] for word in words if re.match(r"--?[A-Za-z]", word)):
                if flag not in known:
                    yield f"{page.name}:{piece.line}: `encyclo {words[0]}` has no flag `{flag}`"


def prose(page: Path) -> str:
    return PIECE.sub("", read(page))


def anchors(page: Path) -> set[str]:
    """The anchors that a forge gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def relative_links(text: str) -> list[str]:
    without_code = re.sub(r"(`+).+?\1", "", text)
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", without_code) if ":" not in link]


def link_faults(page: Path) -> Iterator[str]:
    for link in relative_links(prose(page)):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"the link to {link} leads nowhere"


def linked_pages(text: str) -> set[Path]:
    return {(ROOT / "docs" / link.partition("#")[0]).resolve() for link in relative_links(text)}


def main() -> int:
    contents = ROOT / "docs/README.md"
    listed = linked_pages(prose(contents)) | {contents, ROOT / "README.md"}
    runnable = linked_pages(prose(contents).partition("\n## Reference\n")[0]) | {ROOT / "README.md"}
    # Installing needs the network and a compiler. The step `install` of .ci/run tries it.
    runnable.discard(ROOT / "docs/install.md")
    pages = [Path(name).resolve() for name in sys.argv[1:]] or [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    failed = False
    for page in pages:
        faults = [*link_faults(page), *flag_faults(page), *(example_faults(page) if page in runnable else [])]
        if page not in listed:
            faults.append("docs/README.md does not list this page")
        print(f"{'FAILED' if faults else 'ok':6} {page.relative_to(ROOT)}", *faults, sep="\n  ", flush=True)
        failed |= bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
