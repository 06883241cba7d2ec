#!/usr/bin/env python3
"""Writes counts.tsv: calls of the tests of ranks, signs and counts, with what SciPy, statsmodels and scikit-learn give.

None of them has DeLong's test or our stream of sign flips, so those are second implementations of docs/inference.md.
"""

import json
import math
import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeAlias

import numpy
from reference import split_mix
from scipy import stats
from sklearn.metrics import cohen_kappa_score, f1_score, roc_auc_score
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint

rng = random.Random(15)
Case = tuple[str, list[Any]]
Column: TypeAlias = list[Any] | numpy.ndarray
SIDES = ["two-sided", "greater", "less"]
LEVELS = [0.95, 0.95, 0.9, 0.99, 0.6, 0.999999]


def call(function: str, *arguments: object, **named: object) -> str:
    spelled = [str(argument) for argument in arguments] + [f"{name}={value!r}" for name, value in named.items()]
    return f"{function}({', '.join(spelled)})".replace(", ", ",")


def sample(size: int, digits: int, shift: float = 0.3) -> list[float]:
    return [round(rng.gauss(shift, 1), digits) for _ in range(size)]


def signed_ranks(xs: Column, side: str) -> list[float]:
    found, nonzero = stats.wilcoxon(xs, alternative=side), numpy.array(xs)[numpy.nonzero(xs)]
    ranks = stats.rankdata(abs(nonzero))
    return [found.statistic, found.pvalue, ranks @ numpy.sign(nonzero) / ranks.sum(), len(xs)]


def wilcoxon() -> Iterator[Case]:
    # The method changes after 13 and after 50 items. Few digits make ties and zeros.
    for size in [1, 2, 3, 4, 5, 6, 8, 10, 12, 13, 14, 20, 49, 50, 51, 70]:
        for digits, zeros in [(0, 0), (1, 0), (1, 0), (5, 0), (5, 0), (5, 1), (2, 0)]:
            xs, side = sample(size - zeros, digits) + [0] * zeros, rng.choice(SIDES)
            if any(xs):
                yield call("wilcoxon", xs, alternative=side), signed_ranks(xs, side)
    xs = sample(620, 1, 3)
    yield call("wilcoxon", xs), signed_ranks(xs, "two-sided")


def rank_sums(xs: Column, ys: Column, side: str) -> list[float]:
    found = stats.mannwhitneyu(xs, ys, alternative=side)
    return [found.statistic, found.pvalue, 2 * found.statistic / (len(xs) * len(ys)) - 1, len(xs) + len(ys)]


def mannwhitney() -> Iterator[Case]:
    for m in [1, 2, 3, 5, 8, 9, 20]:
        for n in [1, 2, 4, 8, 9, 30]:
            for digits in [0, 2, 5]:
                xs, ys, side = sample(m, digits, 0.8), sample(n, digits), rng.choice(SIDES)
                yield call("mannwhitney", xs, ys, alternative=side), rank_sums(xs, ys, side)
    for side in SIDES:
        yield call("mannwhitney", [1, 1], [1, 1, 1], alternative=side), rank_sums([1, 1], [1, 1, 1], side)
    for size in [1, 2, 3, 5, 7, 8]:
        xs, side = [rng.randrange(5000) + 0.5 for _ in range(size)], rng.choice(SIDES)
        yield call("mannwhitney", xs, "row[:5000]", alternative=side), rank_sums(xs, numpy.arange(5000), side)
    xs, ys = sample(320, 1, 4), sample(320, 1)
    yield call("mannwhitney", xs, ys), rank_sums(xs, ys, "two-sided")


def drawn_flips(sums: list[Fraction], resamples: int, seed: int, side: str) -> float:
    sizes, draws, extreme = sorted(abs(total) for total in sums), split_mix(seed), 0
    observed = sum(sums, Fraction(0))
    for _ in range(resamples):
        bits = sum(next(draws) << start for start in range(0, len(sizes), 64))
        total = Fraction(sum(-size if bits >> at & 1 else size for at, size in enumerate(sizes)))
        extreme += {"two-sided": abs(total) >= abs(observed), "greater": total >= observed}.get(side, total <= observed)
    return (extreme + 1) / (resamples + 1)


def permutation() -> Iterator[Case]:
    for count in [2, 3, 4, 5, 6, 8, 10, 11, 13, 14, 30, 64, 65, 130]:
        for digits, extra in [(0, 0), (1, 0), (4, 0), (1, 5), (3, 12)]:
            xs, clusters = sample(count + extra, digits, 0.2), [*range(count), *rng.choices(range(count), k=extra)]
            sums, side = [Fraction(0)] * count, rng.choice(SIDES)
            for x, cluster in zip(xs, clusters, strict=True):
                sums[cluster] += Fraction(str(x))
            options: dict[str, Any] = {"alternative": side} | ({"clusters": clusters} if extra else {})
            if count <= 13:
                whole = [float(total * 10**digits) for total in sums]
                p = stats.permutation_test([whole], numpy.sum, permutation_type="samples", alternative=side).pvalue
            else:
                options |= {"resamples": rng.choice([99, 500]), "seed": rng.randrange(2**64)}
                p = drawn_flips(sums, options["resamples"], options["seed"], side)
            yield call("permutation", xs, **options), [numpy.mean(xs), p, len(xs)]


def table(rows: int, columns: int, size: int) -> list[list[int]]:
    reach = 3 * math.isqrt(size)
    return [[max(0, size + rng.randint(-reach, reach)) for _ in range(columns)] for _ in range(rows)]


def chisq() -> Iterator[Case]:
    shapes = [(2, 2)] * 6 + [(2, 3), (3, 2), (3, 3), (4, 2), (4, 4), (5, 6), (12, 13)]
    tables = [table(*shape, size) for shape in shapes for size in [2, 6, 20, 300, 10**4, 10**7]]
    tables += [[[250, 5], [5, 250]], [[90, 2, 1], [3, 90, 2], [1, 1, 90]], [[5, 5], [5, 5]], [[5, 5], [5, 6]]]
    tables += [[[2 + 12 * (row == column) for column in range(size)] for row in range(size)] for size in [12, 15]]
    for counts in tables:
        if all(map(any, [*counts, *zip(*counts, strict=True)])):
            found, v = stats.chi2_contingency(counts), stats.contingency.association(counts)
            yield call("chisq", counts), [found.statistic, found.dof, found.pvalue, v, numpy.sum(counts)]


def fisher() -> Iterator[Case]:
    tables = [table(2, 2, size) for size in [1, 2, 4, 10, 40, 500, 6000, 250_000] for _ in range(10)]
    chosen = [[[170, 1], [2, 180]], [[6000, 4500], [4500, 6000]], [[3, 10**6], [14, 10**6]], [[0, 5], [0, 7]]]
    chosen += [[[a, b], [b, a]] for a, b in [(3, 1), (2, 9), (5100, 5000)]]
    for counts in tables + chosen:
        for side in SIDES if counts in chosen else [rng.choice(SIDES)] if numpy.any(counts) else []:
            found = stats.fisher_exact(counts, alternative=side)
            yield call("fisher", counts, alternative=side), [found.statistic, found.pvalue, numpy.sum(counts)]


def discordant(a: Column, b: Column, side: str) -> list[float]:
    only_a, only_b = int(numpy.greater(a, b).sum()), int(numpy.less(a, b).sum())
    p = mcnemar([[0, only_a], [only_b, 0]], exact=True).pvalue
    if side != "two-sided" and only_a + only_b:
        p = stats.binomtest(only_a, only_a + only_b, alternative=side).pvalue
    return [p, only_a, only_b, len(a)]


def paired_booleans() -> Iterator[Case]:
    for size in [1, 2, 3, 5, 10, 30, 80]:
        for _ in range(8):
            a, b, side = rng.choices([0, 1, 1], k=size), rng.choices([0, 1], k=size), rng.choice(SIDES)
            yield call("mcnemar", a, b, alternative=side), discordant(a, b, side)
    a, b = [1] * 345 + [0] * 2, [0] * 345 + [1] * 2
    yield call("mcnemar", a, b), discordant(a, b, "two-sided")


def proportion() -> Iterator[Case]:
    for n in [1, 2, 5, 10, 37, 200, 5000, 10**6, 10**9]:
        for k in [0, 1, n - 1, n, *(rng.randint(0, n) for _ in range(4))]:
            side, level = rng.choice(SIDES), rng.choice(LEVELS)
            outside = float(1 - Fraction(str(level))) * (1 if side == "two-sided" else 2)
            low, high = proportion_confint(k, n, outside, method="wilson")
            ends = [0 if side == "less" else low, 1 if side == "greater" else high]
            yield call("proportion", k, n, alternative=side, level=level), [k / n, *ends, n]


def auroc_test(labels: Column, columns: Sequence[Column], side: str, level: float) -> list[float]:
    positive, shares = numpy.equal(labels, 1), numpy.zeros(len(labels))
    for sign, scores in zip([1, -1], map(numpy.array, columns), strict=False):
        for own in [positive, ~positive]:
            shares[own] += sign * (stats.rankdata(scores)[own] - stats.rankdata(scores[own])) / (~own).sum()
    se = math.sqrt(sum(shares[own].var(ddof=1) / own.sum() for own in [positive, ~positive]))
    areas = [roc_auc_score(labels, scores) for scores in columns]
    estimate, null = (areas[0], 0.5) if len(areas) == 1 else (areas[0] - areas[1], 0)
    if se < 1e-12:
        return [estimate, 0, math.nan, math.nan, math.nan, len(labels)]
    z, reach = (estimate - null) / se, se * stats.norm.isf((1 - level) / (2 if side == "two-sided" else 1))
    p = {"greater": stats.norm.sf(z), "less": stats.norm.cdf(z)}.get(side, 2 * stats.norm.sf(abs(z)))
    ends = [-math.inf if side == "less" else estimate - reach, math.inf if side == "greater" else estimate + reach]
    return [estimate, se, *ends, p, len(labels)]


def delong() -> Iterator[Case]:
    for size in [4, 5, 7, 10, 16, 30, 60]:
        for digits, count in [(0, 1), (1, 1), (4, 1), (0, 2), (1, 2), (4, 2)] * 2:
            labels, side, level = [0, 1, 1, 0, *rng.choices([0, 1], k=size - 4)], rng.choice(SIDES), rng.choice(LEVELS)
            columns = [[round(rng.gauss(label, 1), digits) for label in labels] for _ in range(count)]
            source = call("delong", labels, *columns, alternative=side, level=level)
            yield source, auroc_test(labels, columns, side, level)


def agreement() -> Iterator[Case]:
    kinds: list[list[Any]] = [[0, 1], [0, 1], [False, True], [1, 2, 5], list("abcde")]
    for size in [2, 3, 6, 15, 40]:
        for names in kinds * 2:
            a = [*names[:2], *rng.choices(names, k=size - 2)]
            b = [label if rng.random() < 0.4 else rng.choice(names) for label in a]
            yield call("kappa", a, b), [cohen_kappa_score(a, b)]
            average = rng.choice(["binary", "binary", "macro"]) if len(names) == 2 else "macro"
            yield call("f1", a, b, average=average), [f1_score(a, b, average=average)]


def million_rows() -> Iterator[Case]:
    """The Rust test makes the same columns."""
    row = numpy.arange(1_000_000)
    u, v = (row * row + 7919 * row) % 999_983, (3 * row * row + 104_729 * row) % 1_000_003
    label, guess = (u % 100 < 40).astype(int), (v % 1000 < 385).astype(int)
    x, y = (u - 502_500 + 25_000 * label) // 10, v - 507_000
    yield "wilcoxon(x)", signed_ranks(x, "two-sided")
    yield "mannwhitney(x,y)", rank_sums(x, y, "two-sided")
    yield "mcnemar(label,guess)", discordant(label, guess, "two-sided")
    yield "delong(label,x,y)", auroc_test(label, [x, y], "two-sided", 0.95)
    yield "kappa(label,guess)", [cohen_kappa_score(label, guess)]
    yield "f1(label,guess)", [f1_score(label, guess)]
    yield "len(unique(x))", [len(numpy.unique(x))]
    yield "len(group(y,x)[0].items)", [(x == x[0]).sum()]


if __name__ == "__main__":
    made_with = ", ".join(f"{name} {version(name)}" for name in ["scipy", "scikit-learn", "statsmodels"])
    small = [wilcoxon, mannwhitney, permutation, chisq, fisher, paired_booleans, proportion, delong, agreement]
    with Path(__file__).with_name("counts.tsv").open("w") as out:
        print(f"# Written by counts.py with {made_with}", file=out)
        for cases in [*small, million_rows]:
            for source, fields in cases():
                print(source, json.dumps([float(field) for field in fields]), sep="\t", file=out)
