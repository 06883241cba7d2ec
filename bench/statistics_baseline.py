"""The jobs of `statistics_speed.py` as one would write them in Python. Prints JSON.

Each job imports only what it needs, since imports are part of its time.
"""

import json
import math
import sys
from collections.abc import Callable
from typing import Any

import numpy


def auroc(path: str) -> float:
    from sklearn.metrics import roc_auc_score

    labels, scores = numpy.loadtxt(path, delimiter=",", skiprows=1, unpack=True)
    return float(roc_auc_score(labels, scores))


def bootstrap(path: str) -> dict[str, float]:
    clusters, xs = numpy.loadtxt(path, delimiter=",", skiprows=1, unpack=True)
    _, index = numpy.unique(clusters, return_inverse=True)
    sums, sizes = numpy.bincount(index, weights=xs), numpy.bincount(index)
    drawn = numpy.random.default_rng(0).integers(len(sums), size=(10_000, len(sums)))
    means = sums[drawn].sum(axis=1) / sizes[drawn].sum(axis=1)
    low, high = numpy.quantile(means, [0.025, 0.975])
    return {"low": low, "high": high}


def ttest(path: str) -> dict[str, float]:
    from scipy.stats import ttest_ind

    treated, scores = numpy.loadtxt(path, delimiter=",", skiprows=1, unpack=True)
    test = ttest_ind(scores[treated == 1], scores[treated == 0], equal_var=False)
    low, high = test.confidence_interval()
    return {"t": test.statistic, "df": test.df, "p": test.pvalue, "low": low, "high": high}


def ols(path: str) -> dict[str, Any]:
    from statsmodels.regression.linear_model import OLS

    ys, a, b = numpy.loadtxt(path, delimiter=",", skiprows=1, unpack=True)
    fit = OLS(ys, numpy.column_stack([numpy.ones(len(ys)), a, b])).fit()
    low, high = fit.conf_int().T
    lists = {"coef": fit.params, "se": fit.bse, "p": fit.pvalues, "low": low, "high": high}
    return {field: values.tolist() for field, values in lists.items()} | {"r2": fit.rsquared}


def placements(positive: numpy.ndarray, scores: numpy.ndarray) -> tuple[numpy.ndarray, numpy.ndarray]:
    """The share of the other class that each positive beats, and that beats each negative. A tie counts half."""
    _, rank = numpy.unique(scores, return_inverse=True)
    ranks = rank[positive], rank[~positive]
    ups, downs = (numpy.bincount(some, minlength=rank.max() + 1) for some in ranks)
    beaten = (downs.cumsum() - downs / 2) / downs.sum()
    beating = 1 - (ups.cumsum() - ups / 2) / ups.sum()
    return beaten[ranks[0]], beating[ranks[1]]


def delong(path: str) -> dict[str, float]:
    from statistics import NormalDist

    labels, *models = numpy.loadtxt(path, delimiter=",", skiprows=1, unpack=True)
    first, second = (placements(labels == 1, scores) for scores in models)
    differences = [a - b for a, b in zip(first, second, strict=True)]
    estimate = differences[0].mean()
    se = math.sqrt(sum(some.var(ddof=1) / len(some) for some in differences))
    reach = NormalDist().inv_cdf(0.975) * se
    p = math.erfc(abs(estimate) / se / math.sqrt(2))
    return {"estimate": estimate, "se": se, "low": estimate - reach, "high": estimate + reach, "p": p}


JOBS: dict[str, Callable[[str], Any]] = {job.__name__: job for job in (auroc, bootstrap, ttest, ols, delong)}

if __name__ == "__main__":
    name, path = sys.argv[1:]
    print(json.dumps(JOBS[name](path)))
