"""Times `encyclo eval` against Python's libraries, as whole processes that read the same CSV files.

Needs Linux, SciPy, statsmodels and scikit-learn.
The status is 1 if encyclo misses a job's ratio of times, takes more than 1 GiB, or gives another answer.
"""

import argparse
import json
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

RUNS = 7
MOST_MIB = 1024


def scores(rng: random.Random, rows: int) -> Iterator[str]:
    yield "label,score\n"
    for _ in range(rows):
        label = rng.randrange(2)
        yield f"{label},{rng.gauss(label, 1)}\n"


def clustered(rng: random.Random, rows: int) -> Iterator[str]:
    yield "doc,x\n"
    for doc in range(rows // 20):
        mean = rng.gauss(70, 5)
        yield from (f"{doc},{rng.gauss(mean, 5)}\n" for _ in range(20))


# The effects below are small, so that a million rows leave a p-value above zero to compare.
def two_groups(rng: random.Random, rows: int) -> Iterator[str]:
    yield "treated,score\n"
    for _ in range(rows):
        treated = rng.randrange(2)
        yield f"{treated},{rng.gauss(50 + 0.1 * treated, 10 + treated)}\n"


def two_predictors(rng: random.Random, rows: int) -> Iterator[str]:
    yield "y,a,b\n"
    for _ in range(rows):
        a = rng.gauss(0, 1)
        b = rng.gauss(a / 2, 1)
        yield f"{rng.gauss(0.003 + 0.01 * a - 0.005 * b, 1)},{a},{b}\n"


def two_models(rng: random.Random, rows: int) -> Iterator[str]:
    yield "label,score,other\n"
    for _ in range(rows):
        label = rng.randrange(2)
        shared = rng.gauss(label, 1)
        yield f"{label},{rng.gauss(shared + 0.01 * label, 1)},{rng.gauss(shared, 1)}\n"


@dataclass
class Job:
    name: str
    table: Callable[[random.Random, int], Iterator[str]]
    expression: str
    rows: int = 1_000_000
    most_ratio: float = 0.5
    relative_tolerance: float = 1e-8


JOBS = [
    Job("auroc", scores, "auroc([r.label for r in m], [r.score for r in m])", most_ratio=1, relative_tolerance=1e-12),
    # The two draw different resamples, so the ends, near 70, agree only to a small part of the interval's width of 0.6.
    Job(
        "bootstrap",
        clustered,
        "bootstrap([r.x for r in m], clusters=[r.doc for r in m], resamples=10000)",
        rows=20_000,
        most_ratio=1,
        relative_tolerance=4e-4,
    ),
    Job("ttest", two_groups, "ttest([r.score for r in m if r.treated == 1], [r.score for r in m if r.treated == 0])"),
    Job("ols", two_predictors, "ols([r.y for r in m], [[r.a for r in m], [r.b for r in m]])"),
    Job("delong", two_models, "delong([r.label for r in m], [r.score for r in m], other=[r.other for r in m])"),
]


@dataclass
class Run:
    seconds: float
    cpu: float
    mib: float
    answer: Any


def run(command: list[str]) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"failed: {command}")
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, json.loads(printed))


def agrees(ours: object, theirs: object, tolerance: float) -> bool:
    """Whether every number in Python's answer is also in encyclo's, which may have more fields."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return all(agrees(ours.get(field), value, tolerance) for field, value in theirs.items())
    if isinstance(ours, list) and isinstance(theirs, list):
        return all(agrees(a, b, tolerance) for a, b in zip(ours, theirs, strict=True))
    if isinstance(ours, int | float) and isinstance(theirs, int | float):
        return math.isclose(ours, theirs, rel_tol=tolerance)
    return False


def compare(job: Job, program: str, path: Path, rows: int | None) -> bool:
    with path.open("w") as out:
        out.writelines(job.table(random.Random(0), min(job.rows, rows or job.rows)))
    commands = [
        [program, "eval", job.expression, f"m={path}"],
        [sys.executable, str(Path(__file__).with_name("statistics_baseline.py")), job.name, str(path)],
    ]
    # The programs take turns, and the first round only warms the caches.
    ours, theirs = zip(*[[run(command) for command in commands] for _ in range(RUNS + 1)][1:], strict=True)
    seconds = [statistics.median(one.seconds for one in runs) for runs in (ours, theirs)]
    mib = [max(one.mib for one in runs) for runs in (ours, theirs)]
    ratio = seconds[0] / seconds[1]
    agree = agrees(ours[0].answer, theirs[0].answer, job.relative_tolerance)
    answers = "the answers agree" if agree else f"the answers differ: {ours[0].answer} and {theirs[0].answer}"
    print(
        f"{job.name}: encyclo {seconds[0]:.3f} s, {mib[0]:.0f} MiB; Python {seconds[1]:.3f} s, {mib[1]:.0f} MiB; "
        f"ratio {ratio:.2f}, target {job.most_ratio}; {answers}",
        flush=True,
    )
    return agree and ratio <= job.most_ratio and mib[0] <= MOST_MIB


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    program = os.environ.get("ENCYCLO", "target/release/encyclo")
    parser.add_argument("program", nargs="?", default=program, help="default: $ENCYCLO, or target/release/encyclo")
    parser.add_argument("--only", nargs="+", choices=[job.name for job in JOBS], help="the jobs to run; default: all")
    parser.add_argument("--rows", type=int, help="at most this many rows, to try the script quickly")
    args = parser.parse_args()
    jobs = [job for job in JOBS if not args.only or job.name in args.only]
    with tempfile.TemporaryDirectory() as folder:
        met = [compare(job, args.program, Path(folder, f"{job.name}.csv"), args.rows) for job in jobs]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
