"""Measures the peak memory of `eval`, `record` and `gate` on JSON files of 250 MiB, beside Python's `json.load`.

Needs Linux and git, and 4 GiB of memory for Python. The status is 1 if encyclo takes over four times a file's size.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import corpus

SIZE = 250 << 20
TARGET = 4
BASELINE = "import json, sys; json.load(open(sys.argv[1]))"


@dataclass
class Shape:
    """A list, or an object, of items that are made from their numbers."""

    item: Callable[[random.Random, int], str]
    separator: str
    test: str
    brackets: str = "[]"

    def write(self, path: Path) -> None:
        rng, count = random.Random(0), 0
        with path.open("w") as out:
            out.write(self.brackets[0] + self.item(rng, 0))
            while out.tell() < SIZE:
                out.write("".join(self.separator + self.item(rng, count + step) for step in range(1, 10_001)))
                count += 10_000
            out.write(self.brackets[1] + "\n")


def row(rng: random.Random, number: int, indent: int | None = None) -> str:
    return json.dumps({"id": f"doc-{number}", "label": rng.randrange(2), "score": rng.random()}, indent=indent)


SHAPES = {
    "rows": Shape(row, ", ", "mean(r.score for r in m) > 0.4"),
    "indented": Shape(lambda rng, number: row(rng, number, 2), ",\n", "mean(r.score for r in m) > 0.4"),
    "short-rows": Shape(lambda rng, _: f'{{"y":{rng.getrandbits(1)},"p":{rng.random():.2f}}}', ",", "m[-1].p <= 1"),
    "decimals": Shape(lambda rng, _: f"{rng.random():.3f}", ", ", "m[-1] <= 1"),
    "digits": Shape(lambda rng, _: "01"[rng.getrandbits(1)], ",", "m[-1] <= 1"),
    "by-id": Shape(lambda rng, number: f'"doc-{number}": {rng.random()}', ", ", 'm["doc-7"] <= 1', "{}"),
}


def peak(folder: Path, *command: str) -> int:
    """Runs a command that must succeed, and gives its peak resident size in bytes."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, env=corpus.ENVIRONMENT, stdout=quiet, stderr=quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return usage.ru_maxrss * 1024


def commit(folder: Path) -> None:
    peak(folder, "git", "add", "--all")
    peak(folder, "git", "-c", "user.name=Benchmark", "-c", "user.email=bench@example.org", "commit", "-m", "Next")


def measure(program: str, folder: Path, shape: Shape) -> dict[str, float]:
    """Each command's peak, over the size of the file."""
    peak(folder, "git", "init")
    peak(folder, program, "init")
    (folder / "ledger").mkdir(exist_ok=True)
    plan = f"title = 'Large'\n[inputs]\nm = 'm.json'\n[[criterion]]\nid = 'c'\ntest = '{shape.test}'\n"
    (folder / "ledger/large.toml").write_text(plan)
    commit(folder)
    peak(folder, program, "seal", "large")
    commit(folder)
    shape.write(folder / "m.json")
    commit(folder)
    peaks = {"eval": peak(folder, program, "eval", shape.test, "m=m.json")}
    peaks["record"] = peak(folder, program, "record", "large")
    commit(folder)
    peaks["gate"] = peak(folder, program, "gate", "large")
    peaks["json.load"] = peak(folder, sys.executable, "-c", BASELINE, "m.json")
    return {name: size / (folder / "m.json").stat().st_size for name, size in peaks.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", default="target/release/encyclo")
    parser.add_argument("--shape", action="append", choices=SHAPES, help="only this one; may be repeated")
    arguments = parser.parse_args()
    most = 0.0
    for name in arguments.shape or SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            ratios = measure(str(Path(arguments.program).resolve()), Path(folder), SHAPES[name])
        print(f"{name:12}", *(f"{command} {ratio:.1f}  " for command, ratio in ratios.items()), flush=True)
        most = max(most, ratios["eval"], ratios["record"], ratios["gate"])
    return 0 if most <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
