"""Times `encyclo eval` against scikit-learn and NumPy, as whole processes that read the same CSV files.

Usage: python3 bench/statistics_speed.py [PROGRAM]   (default: target/release/encyclo; needs scikit-learn; Linux)
The status is 1 if encyclo is slower, takes more than 1 GiB, or gives another answer.
"""

import json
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

RUNS = 7
MOST_MIB = 1024


def scores(rng: random.Random) -> Iterator[str]:
    yield "label,score\n"
    for _ in range(1_000_000):
        label = rng.randrange(2)
        yield f"{label},{rng.gauss(label, 1)}\n"


def clustered(rng: random.Random) -> Iterator[str]:
    yield "doc,x\n"
    for doc in range(1000):
        mean = rng.gauss(70, 5)
        yield from (f"{doc},{rng.gauss(mean, 5)}\n" for _ in range(20))


@dataclass
class Job:
    name: str
    rows: Callable[[random.Random], Iterator[str]]
    expression: str
    tolerance: float


JOBS = [
    Job("auroc", scores, "auroc([r.label for r in m], [r.score for r in m])", 1e-12),
    # The two draw different resamples, so the ends agree only to a small part of the interval's width of 0.6.
    Job(
        "bootstrap",
        clustered,
        "values(bootstrap([r.x for r in m], clusters=[r.doc for r in m], resamples=10000))[1:3]",
        0.03,
    ),
]


@dataclass
class Run:
    seconds: float
    cpu: float
    mib: float
    answer: list[float]


def run(command: list[str]) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"failed: {command}")
    answer = json.loads(printed)
    cpu = usage.ru_utime + usage.ru_stime
    return Run(seconds, cpu, usage.ru_maxrss / 1024, answer if isinstance(answer, list) else [answer])


def compare(job: Job, program: str, path: Path) -> bool:
    with path.open("w") as out:
        out.writelines(job.rows(random.Random(0)))
    commands = [
        [program, "eval", job.expression, f"m={path}"],
        [sys.executable, str(Path(__file__).with_name("statistics_baseline.py")), job.name, str(path)],
    ]
    # The programs take turns, and the first round only warms the caches.
    ours, theirs = zip(*[[run(command) for command in commands] for _ in range(RUNS + 1)][1:], strict=True)
    seconds = [statistics.median(one.seconds for one in runs) for runs in (ours, theirs)]
    mib = [max(one.mib for one in runs) for runs in (ours, theirs)]
    agree = all(abs(a - b) <= job.tolerance for a, b in zip(ours[0].answer, theirs[0].answer, strict=True))
    print(
        f"{job.name}: encyclo {seconds[0]:.3f} s, {mib[0]:.0f} MiB; Python {seconds[1]:.3f} s, {mib[1]:.0f} MiB; "
        f"ratio {seconds[0] / seconds[1]:.2f}; answers {ours[0].answer} and {theirs[0].answer}"
    )
    return agree and seconds[0] <= seconds[1] and mib[0] <= MOST_MIB


def main() -> int:
    program = sys.argv[1] if len(sys.argv) > 1 else "target/release/encyclo"
    with tempfile.TemporaryDirectory() as folder:
        met = [compare(job, program, Path(folder, f"{job.name}.csv")) for job in JOBS]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
