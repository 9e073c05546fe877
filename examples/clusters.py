"""Grouping points into tight clusters: an array of choices, scored with NumPy."""

import numpy as np

import cladist as cd

CLUSTERS = 3
POINTS = np.column_stack(
    [
        [1.0, 6.1, 3.9, 2.2, 8.3, 4.8, 0.7, 7.0, 3.1, 5.6, 2.9, 8.8, 4.4, 6.5],
        [2.1, 1.4, 7.7, 0.9, 3.0, 5.2, 3.8, 4.1, 4.6, 8.4, 2.7, 1.2, 3.3, 6.6],
    ]
)


def scatter(labels, points):
    """The sum of squared distances from each point to the centre of its cluster."""
    total = 0.0
    for cluster in range(CLUSTERS):
        members = points[labels == cluster]
        if len(members) > 0:
            total += np.sum((members - members.mean(axis=0)) ** 2)
    return total


if __name__ == "__main__":
    space = {"labels": cd.Choice(range(CLUSTERS), size=len(POINTS))}
    result = cd.minimize(scatter, space, data={"points": POINTS}, seed=1)
    print(f"scatter {result.fun:.4f}")
    for cluster in range(CLUSTERS):
        print("points", *np.flatnonzero(result.x["labels"] == cluster))
