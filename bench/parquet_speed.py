"""Times an AUROC over a million Parquet rows in `encyclo eval`, and in pandas with scikit-learn, as whole processes.

Usage: python3 bench/parquet_speed.py [PROGRAM]   (default: target/release/encyclo)
Needs Linux, pandas, pyarrow and scikit-learn. The status is 1 if the target is missed or the answers differ.
"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from statistics_speed import RUNS, Run, run

TARGET = 0.25
EXPRESSION = "auroc([r.label for r in m], [r.score for r in m])"

# A child's peak memory starts from its parent's, so this script itself imports nothing large.
WRITE = """
import sys, numpy, pandas
rng = numpy.random.default_rng(0)
labels = rng.integers(2, size=1_000_000)
pandas.DataFrame({"label": labels, "score": rng.normal(labels, 1)}).to_parquet(sys.argv[1])
"""

BASELINE = """
import sys, pandas
from sklearn.metrics import roc_auc_score
table = pandas.read_parquet(sys.argv[1])
print(roc_auc_score(table.label, table.score))
"""


def report(name: str, runs: tuple[Run, ...]) -> tuple[float, float]:
    """Prints and gives the median seconds on the clock and of the processor."""
    clock, processor = statistics.median(one.seconds for one in runs), statistics.median(one.cpu for one in runs)
    mib = max(one.mib for one in runs)
    print(f"{name}: {clock:.3f} s, {processor:.3f} s of processor time, {mib:.0f} MiB; answer {runs[0].answer}")
    return clock, processor


def main() -> int:
    program = sys.argv[1] if len(sys.argv) > 1 else "target/release/encyclo"
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "scores.parquet"))
        subprocess.run([sys.executable, "-c", WRITE, path], check=True)
        commands = [[program, "eval", EXPRESSION, f"m={path}"], [sys.executable, "-c", BASELINE, path]]
        # The programs take turns, and the first round only warms the caches.
        ours, theirs = zip(*[[run(command) for command in commands] for _ in range(RUNS + 1)][1:], strict=True)
    clock, processor = (a / b for a, b in zip(report("encyclo", ours), report("Python", theirs), strict=True))
    print(f"ratio {clock:.2f}, and {processor:.2f} in processor time; target {TARGET}")
    return 0 if clock <= TARGET and abs(ours[0].answer - theirs[0].answer) <= 1e-12 else 1


if __name__ == "__main__":
    sys.exit(main())
