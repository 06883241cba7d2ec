"""The jobs of `statistics_speed.py` as one would write them in Python. Prints JSON."""

import json
import sys

import numpy


def auroc(path: str) -> float:
    from sklearn.metrics import roc_auc_score

    labels, scores = numpy.loadtxt(path, delimiter=",", skiprows=1, unpack=True)
    return float(roc_auc_score(labels, scores))


def bootstrap(path: str) -> list[float]:
    clusters, xs = numpy.loadtxt(path, delimiter=",", skiprows=1, unpack=True)
    _, index = numpy.unique(clusters, return_inverse=True)
    sums, sizes = numpy.bincount(index, weights=xs), numpy.bincount(index)
    drawn = numpy.random.default_rng(0).integers(len(sums), size=(10_000, len(sums)))
    means = sums[drawn].sum(axis=1) / sizes[drawn].sum(axis=1)
    return [float(end) for end in numpy.quantile(means, [0.025, 0.975])]


if __name__ == "__main__":
    job, path = sys.argv[1:]
    print(json.dumps(auroc(path) if job == "auroc" else bootstrap(path)))
