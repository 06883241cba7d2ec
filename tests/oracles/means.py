#!/usr/bin/env python3
"""Writes means.tsv: calls of `ttest`, `tost`, `anova` and `ols`, with the fields that SciPy and statsmodels give.

Also writes tails.tsv: two degrees of freedom, an F, and its tail by mpmath, which reaches beyond the range of doubles.
"""

import json
import random
import warnings
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeAlias

import mpmath
import numpy
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats import weightstats

rng = random.Random(15)
Sample: TypeAlias = list[float] | numpy.ndarray
Fields = dict[str, Any]
Case = tuple[str, Fields]
SIDES = ["two-sided", "two-sided", "greater", "less"]
LEVELS = [0.95, 0.95, 0.9, 0.99, 0.5, 0.2, 0.9999]


def sample(size: int, mean: float = 0.3) -> list[float]:
    """Few digits make ties, and 17 make numbers as long as a program writes them."""
    digits, spread = rng.choice([0, 0, 1, 1, 2, 3, 17] if size < 9 else [0, 1, 2]), rng.choice([0.7, 1, 3])
    while len(set(xs := [round(rng.gauss(mean, spread), digits) for _ in range(size)])) < min(size, 2):
        pass
    return xs


def some_size() -> int:
    return rng.choice([2, 2, 3, 3, 4, 5, 8, 13, 30])


def ttest(
    xs: Sample,
    ys: Sample | None = None,
    mu: float = 0,
    paired: bool = False,
    equal_var: bool = False,
    alternative: str = "two-sided",
    level: float = 0.95,
) -> Fields:
    xs = numpy.asarray(xs)
    if ys is None or paired:
        xs = xs if ys is None else xs - ys
        test = unshifted = stats.ttest_1samp(xs, mu, alternative=alternative)
        estimate, spread, n = xs.mean(), xs.std(ddof=1), len(xs)
    else:
        test, unshifted = (
            stats.ttest_ind(xs - shift, ys, equal_var=equal_var, alternative=alternative) for shift in (mu, 0)
        )
        estimate, n = xs.mean() - numpy.mean(ys), len(xs) + len(ys)
        spread = numpy.sqrt((xs.var() * len(xs) + numpy.var(ys) * len(ys)) / (n - 2))
    low, high = unshifted.confidence_interval(level)
    fields = {"estimate": estimate, "t": test.statistic, "df": test.df, "p": test.pvalue, "low": low, "high": high}
    return fields | {"d": (estimate - mu) / spread, "n": n}


def tost(
    xs: Sample, ys: Sample | None = None, *, bounds: list[float], paired: bool = False, level: float = 0.9
) -> Fields:
    if ys is None or paired:
        p, *tests = weightstats.DescrStatsW(xs if ys is None else numpy.subtract(xs, ys)).ttost_mean(*bounds)
    else:
        p, *tests = weightstats.ttost_ind(xs, ys, *bounds, usevar="unequal")
    t = tests[0][0] if tests[0][0] <= -tests[1][0] + 1e-12 else tests[1][0]
    return ttest(xs, ys, paired=paired, level=level) | {"t": t, "p": p}


def anova(groups: list[Sample]) -> Fields:
    test, rows = stats.f_oneway(*groups), numpy.concatenate(groups)
    eta2 = sum(len(group) * (numpy.mean(group) - rows.mean()) ** 2 for group in groups) / (rows.var() * len(rows))
    df = [len(groups) - 1, len(rows) - len(groups)]
    return {"f": test.statistic, "df": df, "p": test.pvalue, "eta2": eta2, "n": len(rows)}


def ols(ys: Sample, predictors: list[Sample], clusters: Sample | None = None, level: float = 0.95) -> Fields:
    model = OLS(numpy.asarray(ys), numpy.column_stack([numpy.ones(len(ys)), *predictors]))
    errors = {} if clusters is None else {"cov_type": "cluster", "cov_kwds": {"groups": numpy.asarray(clusters)}}
    fit = model.fit(use_t=True, **errors)
    low, high = fit.conf_int(1 - level).T
    df = fit.df_resid if clusters is None else fit.df_resid_inference
    fields = {"coef": fit.params, "se": fit.bse, "t": fit.tvalues, "p": fit.pvalues, "low": low, "high": high}
    return fields | {"r2": fit.rsquared, "df": df, "n": len(ys)}


def case(function: Callable[..., Fields], *arguments: object, **options: object) -> Case:
    spelled = [*map(repr, arguments), *(f"{name}={value!r}" for name, value in options.items())]
    return f"{function.__name__}({', '.join(spelled)})".replace(", ", ","), function(*arguments, **options)


def design() -> tuple[list[float], list[float] | None, bool]:
    """One sample, two, or pairs whose difference varies."""
    xs, kind = sample(some_size()), rng.choice(["one", "two", "two", "paired"])
    if kind != "paired":
        return xs, sample(some_size(), 0) if kind == "two" else None, False
    ys = sample(len(xs), 0)
    return (xs, ys, True) if numpy.ptp(numpy.subtract(xs, ys)) > 0.01 else design()


def t_tests() -> Iterator[Case]:
    for _ in range(240):
        xs, ys, paired = design()
        options = {"equal_var": rng.random() < 0.4, "alternative": rng.choice(SIDES), "level": rng.choice(LEVELS)}
        yield case(ttest, xs, ys, rng.choice([0, 0, 0.25, -2]), paired, **options)
    for size in [1, 2, 5]:
        yield case(ttest, [1.5] * size, sample(4), equal_var=size == 1)
    for _ in range(120):
        xs, ys, paired = design()
        bounds = [-rng.choice([0.2, 1, 4]), rng.choice([0.1, 1, 5])]
        yield case(tost, xs, ys, bounds=bounds, paired=paired, level=rng.choice(LEVELS))


def anovas() -> Iterator[Case]:
    for _ in range(120):
        sizes = [some_size(), *rng.choices([1, 2, 3, 5, 12], k=rng.randint(1, 5))]
        yield case(anova, [sample(size, rng.choice([0, 0, 2])) for size in sizes])


def regressions() -> Iterator[Case]:
    for _ in range(200):
        terms = rng.randint(2, 5)
        rows = terms + rng.choice([1, 2, 4, 10, 20])
        ys, *predictors = (sample(rows) for _ in range(terms))
        clusters = rng.choice([None, [0, 1, *rng.choices(range(rng.randint(3, rows)), k=rows - 2)]])
        # Where a fit is degenerate, doubles give noise.
        if numpy.linalg.cond(numpy.column_stack([numpy.ones(rows), ys, *predictors])) < 1000:
            call, fields = case(ols, ys, predictors, clusters=clusters, level=rng.choice(LEVELS))
            if all(fields["se"] > 0.01):
                yield call, fields


def tiny_p_values() -> Iterator[Case]:
    for size in [2, 3, 5, 10, 20, 40]:
        xs = sample(size)
        far = float(f"{stats.t.isf(1e-100, size - 1) * stats.sem(xs):.3g}")
        yield case(ttest, xs, mu=far)
        yield case(tost, xs, bounds=[-far, 2 * far])
    for gap in [50, 70, 90, 120, 200]:
        yield case(ttest, sample(30, gap * 2), sample(30))
        yield case(anova, [sample(15, gap * at) for at in range(4)])
        xs = sample(60)
        yield case(ols, [round(gap * x + rng.gauss(0, 1), 2) for x in xs], [xs])


def million_rows() -> Iterator[Case]:
    """The Rust test makes the same four lists."""
    row = numpy.arange(1_000_000)
    x, y, z = ((row * row * factor + row) % 1_000_003 / 1000 for factor in (7, 7919, 104_729))
    g = row % 1009
    yield "ttest(x, y)", ttest(x, y)
    yield "ttest(x, mu=494)", ttest(x, mu=494)
    yield "tost(x, y, bounds=[-9, 9], paired=True)", tost(x, y, bounds=[-9, 9], paired=True)
    yield "anova([x, y, g])", anova([x, y, g])
    yield "ols(y, [x, z])", ols(y, [x, z])
    yield "ols(y, [x], clusters=g)", ols(y, [x], clusters=g)


def f_tail(above: float, below: float, f: str) -> mpmath.mpf:
    """The integral of the density of ln(above F / below), from the statistic away from the mode."""
    a, b = mpmath.mpf(below) / 2, mpmath.mpf(above) / 2
    start, direction = mpmath.log(mpmath.mpf(f) * b / a), 1 if mpmath.mpf(f) >= 1 else -1

    def log_density(u: mpmath.mpf) -> mpmath.mpf:
        return b * u - (a + b) * mpmath.log1p(mpmath.exp(u))

    first, steps = log_density(start), [0, *(mpmath.mpf(8) ** power for power in range(-6, 4))]
    area = mpmath.quad(lambda step: mpmath.exp(log_density(start + direction * step) - first), steps)
    tail = area * mpmath.exp(first) / mpmath.beta(a, b)
    return tail if direction > 0 else 1 - tail


def tails() -> Iterator[tuple[float, float, str]]:
    for below in [1, 1.5, 2, 7, 29.25, 31, 1000, 10**6, 3 * 10**7]:
        far = ["1e200", "1e700"] if below <= 2 else ["1e30"] if below < 100 else ["4000"]
        yield from ((1, below, f) for f in ["1e-12", "0.3", "0.999", "1.001", "3.84", "30", "455", *far])
        yield from ((above, below, f) for above in [2, 9] for f in ["0.2", "1", "60"])
    yield from ((500_000, 500_000, f) for f in ["0.995", "1", "1.0001", "1.01", "1.062"])
    yield from ((10**6, below, f) for below in [1, 10] for f in ["0.5", "2", "1e20"])


def heading(*libraries: str) -> str:
    return "# Written by means.py with " + ", ".join(f"{name} {version(name)}" for name in libraries)


# SciPy warns of lists that do not vary, which some cases have on purpose.
warnings.simplefilter("ignore", RuntimeWarning)
with Path(__file__).with_name("means.tsv").open("w") as out:
    print(heading("numpy", "scipy", "statsmodels"), file=out)
    for cases in [t_tests, anovas, regressions, tiny_p_values, million_rows]:
        for call, fields in cases():
            plain = {name: numpy.asarray(value).tolist() for name, value in fields.items()}
            print(call, json.dumps(plain, separators=(",", ":")), sep="\t", file=out)

mpmath.mp.dps = 35
with Path(__file__).with_name("tails.tsv").open("w") as out:
    print(heading("mpmath"), file=out)
    for point in tails():
        print(*point, mpmath.nstr(f_tail(*point), 25), sep="\t", file=out)
