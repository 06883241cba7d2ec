"""Simulates the studies that coverage.md describes, and prints both intervals of each as JSON."""

import json
import random
import sys

TRIALS = 1000
CLUSTERS = 50
ITEMS_IN_A_CLUSTER = 5
RESAMPLES = 500


def interval(units: list[float], rng: random.Random) -> list[float]:
    """The 95% percentile interval for the mean, resampling the units with replacement."""
    means = sorted(sum(rng.choices(units, k=len(units))) / len(units) for _ in range(RESAMPLES))
    tail = RESAMPLES // 40
    return [round(means[tail], 5), round(means[-1 - tail], 5)]


def trial(rng: random.Random) -> dict[str, list[float]]:
    """One study. Its clusters are of one size, so resampling them is resampling their means."""
    shared = [rng.gauss(0, 1) for _ in range(CLUSTERS)]
    clusters = [[effect + rng.gauss(0, 1) for _ in range(ITEMS_IN_A_CLUSTER)] for effect in shared]
    return {
        "clusters": interval([sum(cluster) / len(cluster) for cluster in clusters], rng),
        "items": interval([item for cluster in clusters for item in cluster], rng),
    }


def main(seal: str) -> None:
    rng = random.Random(int(seal, 16))
    trials = ",\n".join(json.dumps(trial(rng)) for _ in range(TRIALS))
    print(f'{{"seal": {json.dumps(seal)}, "trials": [\n{trials}\n]}}')


if __name__ == "__main__":
    main(sys.argv[1])
