"""Times encyclo beside Hugo and git on generated projects, and prints each ratio with its target.

Needs Linux, git, GNU time and Hugo. The status is 1 if a target is missed.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from dataclasses import dataclass
from pathlib import Path

import corpus

Ratio = tuple[str, float, float]


@dataclass
class Cost:
    seconds: float
    mib: float


@dataclass
class Job:
    folder: Path
    command: list[str]
    leftovers: tuple[str, ...] = ()

    def once(self) -> Cost:
        for name in self.leftovers:
            shutil.rmtree(self.folder / name, ignore_errors=True)
        # A child's own peak starts from its parent's, so a small program has to be the parent.
        with tempfile.NamedTemporaryFile("r") as peak:
            started = time.perf_counter()
            command = ["time", "--format=%M", f"--output={peak.name}", *self.command]
            quiet = subprocess.DEVNULL
            subprocess.run(command, cwd=self.folder, env=corpus.ENVIRONMENT, stdout=quiet, stderr=quiet, check=True)
            return Cost(time.perf_counter() - started, int(peak.read()) / 1024)


def in_turn(jobs: dict[str, Job], runs: int) -> list[Cost]:
    """The median time and the highest peak of each job."""
    rounds = [[job.once() for job in jobs.values()] for _ in range(runs)]
    costs = []
    for name, each in zip(jobs, zip(*rounds, strict=True), strict=True):
        costs.append(Cost(statistics.median(cost.seconds for cost in each), max(cost.mib for cost in each)))
        print(f"{name:48}{costs[-1].seconds:8.3f} s{costs[-1].mib:7.0f} MiB", flush=True)
    return costs


def edit_to_page(program: str, project: Path, runs: int) -> float:
    """Seconds from saving one entry until `serve` answers with its new page."""
    entries = project / "entries.toml"
    original, waits = entries.read_text(), []
    command = [program, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=project, text=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        address, opener = server.stdout.readline().strip(), urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            for edit in range(runs):
                # The front page comes only when the whole site is written, and the server is idle again.
                opener.open(address).read()
                entries.write_text(original.replace("The trial reached", f"Edit {edit} reached", 1))
                started = time.perf_counter()
                while f"Edit {edit} reached".encode() not in opener.open(f"{address}entry/a0.html").read():
                    time.sleep(0.003)
                waits.append(time.perf_counter() - started)
        finally:
            server.terminate()
            entries.write_text(original)
    return statistics.median(waits)


def check_whole(project: Path, program: str, entries: int, studies: int) -> None:
    report = json.loads(subprocess.run([program, "audit", "--json"], cwd=project, capture_output=True).stdout)
    timings = [study["timing"] for study in report["studies"]]
    if len(report["entries"]) != entries or timings != ["prospective"] * studies:
        sys.exit(f"the audit of {project} is not whole")


def against_hugo(work: Path, entries: int, options: argparse.Namespace) -> tuple[Cost, list[Ratio]]:
    project, plain, maths = (work / f"{name}-{entries}" for name in ["project", "plain", "maths"])
    if not project.exists():
        corpus.write_project(project, options.program, entries, entries // 10, entries)
        corpus.write_hugo(plain, entries, maths=False)
        corpus.write_hugo(maths, entries, maths=True)
    check_whole(project, options.program, entries, entries // 10)
    hugo = ([options.hugo, "--cacheDir", str(work / "cache")], ("public", "resources", "../cache"))
    jobs = {
        f"encyclo build, {entries} entries": Job(project, [options.program, "build"], ("site",)),
        "  Hugo without maths": Job(plain, *hugo),
        "  cp -r of encyclo's site": Job(project, ["cp", "-r", "site", "../copy"], ("../copy",)),
    }
    build, bare, _ = in_turn(jobs, options.runs)
    (typeset,) = in_turn({"  Hugo with maths (one run)": Job(maths, *hugo)}, 1)
    edit = edit_to_page(options.program, project, options.runs)
    print(f"{'  encyclo serve, from an edit to its page':48}{edit:8.3f} s")
    return build, [
        (f"build / Hugo without maths, {entries}", build.seconds / bare.seconds, 0.3),
        (f"build / Hugo with maths, {entries}", build.seconds / typeset.seconds, 0.04),
        (f"memory / Hugo without maths, {entries}", build.mib / bare.mib, 0.35),
        (f"edit in serve / build, {entries}", edit / build.seconds, 0.25),
    ]


def against_git(work: Path, options: argparse.Namespace) -> Ratio:
    project = work / f"history-{options.commits}"
    studies = options.commits // 100
    if not project.exists():
        corpus.write_project(project, options.program, studies, studies, options.commits)
    check_whole(project, options.program, studies, studies)
    jobs = {
        f"encyclo audit, {options.commits} commits, {studies} studies": Job(project, [options.program, "audit"]),
        "  git log --raw": Job(project, ["git", "log", "--raw"]),
        "  encyclo gate": Job(project, ["sh", "-c", '"$0" gate t0; [ $? != 1 ]', options.program]),
    }
    audit, log, _ = in_turn(jobs, options.runs)
    return "audit / git log --raw", audit.seconds / log.seconds, 1.5


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="target/release/encyclo", type=lambda path: str(Path(path).resolve()))
    parser.add_argument("--hugo", default="hugo")
    parser.add_argument("--entries", default=[2_000, 20_000], type=int, nargs="*")
    parser.add_argument("--commits", default=100_000, type=int, help="0 leaves the long history out")
    parser.add_argument("--runs", default=5, type=int)
    parser.add_argument("--keep", type=Path, help="a folder in which the generated projects stay for the next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.keep or Path(scratch)).resolve()
        sizes = [against_hugo(work, entries, options) for entries in options.entries]
        ratios = [ratio for _, each in sizes for ratio in each]
        if len(sizes) > 1:
            small, large, most = sizes[0][0], sizes[-1][0], 1.2 * options.entries[-1] / options.entries[0]
            ratios.append(("time, largest / smallest", large.seconds / small.seconds, most))
            ratios.append(("memory, largest / smallest", large.mib / small.mib, most))
        if options.commits:
            ratios.append(against_git(work, options))
    print()
    for name, ratio, target in ratios:
        print(f"{name:48}{ratio:8.3f}   {'within' if ratio <= target else 'MISSES'} {target:g}")
    return int(any(ratio > target for _, ratio, target in ratios))


if __name__ == "__main__":
    sys.exit(main())
