"""Everyday work for `maturin build --pgo` to watch, so that the compiler learns which code is run most.

What is not run here is compiled for size and not for speed. Usage: training.py PROGRAM
"""

import json
import random
import sys
import tempfile
from pathlib import Path

import corpus
import statistics_speed

ENTRIES = 600
ROWS = 30_000
OF_ROWS = [
    "mean(r.score for r in m) - median([r.score for r in m]) + stdev([r.score for r in m])",
    "count(r.score > 0.5 and r.label == 1 or r.score * 2 < -1 for r in m)",
    "[mean(r.score for r in g.items) for g in group(m, [r.site for r in m])]",
    "spearman([r.score for r in m], [r.label for r in m])",
    "mannwhitney([r.score for r in m if r.site == 's1'], [r.score for r in m if r.site == 's2']).p",
    "permutation([r.score for r in m][:500]).p",
]


def build(work: Path, program: str) -> None:
    corpus.write_project(work / "large", program, ENTRIES, ENTRIES // 10, 3 * ENTRIES)
    corpus.run(work, program, "init", "example", "--example")
    for project in [work / "large", work / "example"]:
        for command in ["build", "build", "audit --json", "build --proof --out proved", "verify proved", "inspect ."]:
            corpus.run(project, program, *command.split())


def evaluate(work: Path, program: str) -> None:
    rng = random.Random(0)
    for job in statistics_speed.JOBS:
        (work / "m.csv").write_text("".join(job.table(rng, min(job.rows // 10, ROWS))))
        corpus.run(work, program, "eval", job.expression, "m=m.csv")
    rows = [{"site": f"s{n % 5}", "label": rng.randrange(2), "score": rng.gauss(0, 1)} for n in range(ROWS)]
    files = {
        "m.json": json.dumps(rows, indent=1),
        "m.jsonl": "".join(json.dumps(row) + "\n" for row in rows),
        "m.csv": '"site","label","score"\n' + "".join('"{site}",{label},{score}\n'.format(**row) for row in rows),
        "m.yaml": "".join("- site: {site}\n  label: {label}\n  score: {score}\n".format(**row) for row in rows[:999]),
    }
    for name, text in files.items():
        (work / name).write_text(text)
        corpus.run(work, program, "eval", f"[{', '.join(OF_ROWS)}]", f"m={name}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        build(Path(scratch), sys.argv[1])
        evaluate(Path(scratch), sys.argv[1])
