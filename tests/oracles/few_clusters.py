#!/usr/bin/env python3
"""Prints how often a 95% percentile bootstrap rejects a true null, by number of clusters. Needs NumPy and SciPy."""

import numpy as np
from numpy.typing import NDArray
from scipy import stats

TRIALS = 20_000
RESAMPLES = 2_000
BATCH = 1_000


def bootstrap_rejections(samples: NDArray[np.float64], generator: np.random.Generator) -> int:
    """Each row of `samples` holds one trial's cluster means. The trials of a batch share their draws."""
    clusters = samples.shape[1]
    weights = generator.multinomial(clusters, np.full(clusters, 1 / clusters), size=RESAMPLES) / clusters
    low, high = np.quantile(samples @ weights.T, [0.025, 0.975], axis=1)
    return int(np.sum((low > 0) | (high < 0)))


def main() -> None:
    generator = np.random.default_rng(1)
    print("| clusters | bootstrap, normal | bootstrap, skewed | `ttest`, normal | `ttest`, skewed |")
    print("|---|---|---|---|---|")
    for clusters in (5, 10, 15, 20, 30, 50):
        shape = (TRIALS, clusters)
        populations = [generator.normal(size=shape), generator.exponential(size=shape) - 1]
        counts = [
            sum(bootstrap_rejections(batch, generator) for batch in np.split(samples, TRIALS // BATCH))
            for samples in populations
        ]
        counts += [int(np.sum(stats.ttest_1samp(samples, 0, axis=1).pvalue < 0.05)) for samples in populations]
        print(f"| {clusters} | " + " | ".join(f"{count / TRIALS:.1%}" for count in counts) + " |")


if __name__ == "__main__":
    main()
