#!/usr/bin/env python3
"""Writes reference.tsv: calls of each statistic, with what NumPy, SciPy, scikit-learn and statsmodels give.

The bootstrap's lines come from a second implementation, in fractions, of the definition in docs/statistics.md.
"""

import json
import math
import random
from collections.abc import Iterator
from fractions import Fraction
from importlib.metadata import version
from pathlib import Path

import numpy
from scipy import stats
from sklearn.metrics import roc_auc_score
from statsmodels.stats.multitest import multipletests

rng = random.Random(2)
Case = tuple[str, object]


def sample(size: int, digits: int) -> list[float]:
    return [round(rng.gauss(0.3, 1), digits) for _ in range(size)]


def descriptive() -> Iterator[Case]:
    # Few digits make ties; 17 make numbers as long as a program writes them.
    for size, digits in [(4, 2), (7, 0), (12, 1), (13, 17), (40, 1), (25, 17)]:
        xs, ys, labels = sample(size, digits), sample(size, digits), [0, 1] + rng.choices([0, 1], k=size - 2)
        yield f"mean({xs})", numpy.mean(xs)
        yield f"median({xs})", numpy.median(xs)
        yield f"stdev({xs})", numpy.std(xs, ddof=1)
        yield f"[quantile({xs}, q) for q in [0, 0.025, 0.3, 0.75, 1]]", numpy.quantile(xs, [0, 0.025, 0.3, 0.75, 1])
        yield f"pearson({xs}, {ys})", stats.pearsonr(xs, ys).statistic
        yield f"spearman({xs}, {ys})", stats.spearmanr(xs, ys).statistic
        yield f"auroc({labels}, {xs})", roc_auc_score(labels, xs)


def families() -> Iterator[Case]:
    for size, digits in [(1, 3), (2, 2), (5, 2), (9, 1), (12, 17), (30, 3)]:
        ps = [round(rng.random() ** 3, digits) for _ in range(size)]
        yield f"holm({ps})", multipletests(ps, method="holm")[1]
        yield f"bh({ps})", multipletests(ps, method="fdr_bh")[1]


def binomial() -> Iterator[Case]:
    for n in [1, 10, 25, 200, 3000, 20_000, 1_000_000]:
        for p in [0, 0.05, 0.3, 0.5, 1 / 3, 1]:
            near = round(n * p + rng.uniform(-4, 4) * math.sqrt(n * p * (1 - p) + 0.2))
            for k in sorted({min(max(near, 0), n), round(n * p), rng.randint(0, n) if n <= 200 else round(n * p)}):
                sides = ["two-sided", "greater", "less"]
                found = [stats.binomtest(k, n, p, alternative=side).pvalue for side in sides]
                yield f"[binom_test({k}, {n}, {p}, alternative=a) for a in {sides}]", found


def irrational() -> Iterator[Case]:
    for x in [0.001, 0.7, 2, 12.5, 300]:
        calls = f"[sqrt({x}), exp({x}), log({x}), log2({x}), log10({x}), log({x}, 3), {x} ** 1.7]"
        yield calls, [math.sqrt(x), math.exp(x), math.log(x), math.log2(x), math.log10(x), math.log(x, 3), x**1.7]


def split_mix(state: int) -> Iterator[int]:
    while True:
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        yield z ^ z >> 31


def resampled(xs: list[float], labels: list[int], resamples: int, seed: int, level: float) -> list[float]:
    values = [Fraction(str(x)) for x in xs]
    groups = [[x for x, own in zip(values, labels, strict=True) if own == label] for label in set(labels)]
    clusters, draws, means = sorted((sum(group), len(group)) for group in groups), split_mix(seed), []
    for _ in range(resamples):
        drawn = [clusters[next(draws) * len(clusters) >> 64] for _ in clusters]
        means.append(sum(total for total, _ in drawn) / sum(size for _, size in drawn))
    low, high = numpy.quantile([float(mean) for mean in means], [(1 - level) / 2, (1 + level) / 2])
    smaller = min(sum(mean <= 0 for mean in means), sum(mean >= 0 for mean in means))
    return [float(sum(values) / len(values)), low, high, min(1, 2 * (smaller + 1) / (resamples + 1))]


def bootstraps() -> Iterator[Case]:
    settings = [(30, 2, 2000, 0, 0.95), (20, 17, 999, 7, 0.9), (25, 0, 50, 2**64 - 1, 0.5)]
    for size, digits, resamples, seed, level in settings:
        xs, labels = sample(size, digits), rng.choices(range(8), k=size)
        for clusters in [labels, None]:
            call = f"bootstrap({xs}, clusters={clusters}, resamples={resamples}, seed={seed}, level={level})"
            yield f"values({call})", resampled(xs, clusters or list(range(size)), resamples, seed, level)


if __name__ == "__main__":
    made_with = ", ".join(f"{name} {version(name)}" for name in ["numpy", "scipy", "scikit-learn", "statsmodels"])
    with Path(__file__).with_name("reference.tsv").open("w") as out:
        print(f"# Written by reference.py with {made_with}", file=out)
        for cases in [descriptive, families, binomial, irrational, bootstraps]:
            for call, value in cases():
                print(call, json.dumps(numpy.asarray(value, dtype=float).tolist()), sep="\t", file=out)
