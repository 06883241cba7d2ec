"""Synthetic encyclopedias for `build_speed.py`: as a project with a history, and as finished pages for Hugo."""

import itertools
import json
import os
import random
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

ENVIRONMENT = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
PLAN = """title = "Trial {n}"
[inputs]
m = "runs/{folder}/trial-{n}.json"
[[criterion]]
id = "lead"
test = "m.score - max(m.nulls) >= 0.1"
[[criterion]]
id = "folds"
test = "count(fold.score > 0.5 for fold in m.folds) >= 15"
"""


@dataclass
class Article:
    name: str
    title: str
    paragraphs: list[str]
    formula: str
    neighbours: list[str]


def articles(count: int) -> Iterator[Article]:
    """About 140 words each, drawn by Zipf's law, with three formulas and five links."""
    rng = random.Random(count)
    syllables = [onset + vowel for onset in "bdfgklmnprstvz" for vowel in "aeiou"]
    vocabulary = ["".join(rng.sample(syllables, rng.randint(2, 4))) for _ in range(10_000)]
    ranks = list(itertools.accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))

    def words(length: int) -> str:
        return " ".join(rng.choices(vocabulary, cum_weights=ranks, k=length))

    for n in range(count):
        paragraphs = [f"{words(42)}, where $p_{{{n}}} < 1$.", f"{words(34)}.", f"**{words(2)}** {words(32)}."]
        paragraphs.append(f"{words(28)}, if $\\sigma^2 \\le {n}$.")
        formula = f"\\hat\\theta_{{{n}}} = \\frac{{1}}{{{n + 1}}} \\sum_{{i=0}}^{{m}} \\log(1 + x_i)"
        yield Article(f"a{n}", f"{words(2)} {n}", paragraphs, formula, [f"a{rng.randrange(count)}" for _ in range(5)])


def run(folder: Path, *command: str, feed: str | None = None) -> None:
    subprocess.run(command, cwd=folder, env=ENVIRONMENT, input=feed, text=True, capture_output=True, check=True)


def commit_one_by_one(folder: Path, files: Iterable[tuple[str, str]]) -> None:
    blocks = ["reset refs/heads/main\nfrom refs/heads/main^0\n"]
    for path, text in files:
        blocks.append("commit refs/heads/main\ncommitter Bench <bench@example.org> 1767225600 +0000\ndata 5\nWork\n")
        blocks.append(f"M 644 inline {path}\ndata {len(text.encode())}\n{text}\n")
    run(folder, "git", "fast-import", "--quiet", feed="".join(blocks))
    run(folder, "git", "reset", "--quiet", "--hard")


def write_project(folder: Path, program: str, entries: int, studies: int, commits: int) -> None:
    """Each study has a commit for its seal, its evidence and its result. The other commits edit notes."""
    rng = random.Random(commits)
    (folder / "ledger").mkdir(parents=True)
    tables = ['[site]\ntitle = "Benchmark"\n']
    for n, article in enumerate(articles(entries)):
        study = n % studies
        keys = {
            "id": article.name,
            "title": article.title,
            "definition": f"{article.paragraphs[0]} Compare [[{article.neighbours[0]}]].",
            "example": "The trial reached `= m.score :.3f`.",
            "equation": article.formula,
            "conditions": article.paragraphs[1:],
            "related": article.neighbours[1:],
            "studies": [f"t{study}"],
            "evidence": [f"notes/{study % 40}/{study}.md:3-5"],
        }
        lines = "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
        tables.append(f'[[entry]]\n{lines}data.m = "runs/{study % 40}/trial-{study}.json"\n')
    (folder / "entries.toml").write_text("\n".join(tables))
    (folder / ".gitignore").write_text("/site\n")
    for n in range(studies):
        (folder / f"ledger/t{n}.toml").write_text(PLAN.format(n=n, folder=n % 40))
    run(folder, "git", "init", "--initial-branch=main")
    run(folder, "git", "add", ".")
    run(folder, "git", "-c", "user.name=Bench", "-c", "user.email=bench@example.org", "commit", "-m", "Start")

    def notes(count: int) -> Iterator[tuple[str, str]]:
        for n in range(count):
            note = n if n < studies else rng.randrange(studies)
            yield f"notes/{note % 40}/{note}.md", "".join(f"Remark {rng.random()}\n" for _ in range(12))

    def evidence(n: int) -> tuple[str, str]:
        folds = [{"fold": fold, "score": rng.random()} for fold in range(40)]
        scores = {"score": rng.uniform(0.55, 0.8), "nulls": [0.5, 0.52], "folds": folds}
        return f"runs/{n % 40}/trial-{n}.json", json.dumps(scores, indent=2)

    def rows() -> list[tuple[str, str]]:
        return [(f"ledger/t{n}.jsonl", (folder / f"ledger/t{n}.jsonl").read_text()) for n in range(studies)]

    spare = commits - 1 - 3 * studies
    commit_one_by_one(folder, notes(spare // 2))
    run(folder, program, "seal", "--all")
    commit_one_by_one(folder, [*rows(), *notes(spare - spare // 2), *map(evidence, range(studies))])
    run(folder, program, "record", "--all")
    commit_one_by_one(folder, rows())
    run(folder, "git", "repack", "-adf")


def write_hugo(folder: Path, entries: int, maths: bool) -> None:
    """The same articles with their values and verdicts filled in, under the plainest of layouts."""
    files = {
        "hugo.toml": "disableKinds = ['rss', 'taxonomy', 'term']\n",
        "layouts/single.html": "<title>{{ .Title }}</title>{{ .Content }}{{ with .Prev }}{{ .RelPermalink }}{{ end }}",
        "layouts/list.html": '{{ range .Pages }}<a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}',
    }
    if maths:
        files["hugo.toml"] += (
            "markup.goldmark.extensions.passthrough = "
            "{ enable = true, delimiters = { block = [['$$', '$$']], inline = [['$', '$']] } }\n"
        )
        files["layouts/_markup/render-passthrough.html"] = (
            '{{ $options := dict "displayMode" (ne .Type "inline") }}{{ transform.ToMath .Inner $options }}'
        )
    for article in articles(entries):
        first, *conditions = article.paragraphs
        body = [first, "The trial reached 0.700.", f"$${article.formula}$$", *(f"* {text}" for text in conditions)]
        body.append("claim | verdict\n--|--\nlead | pass\nfolds | fail")
        body.append(" ".join(f"[{name}](/entry/{name}/)" for name in article.neighbours))
        files[f"content/entry/{article.name}.md"] = f"---\ntitle: {article.title}\n---\n" + "\n\n".join(body)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
