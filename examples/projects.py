"""Which projects to fund, for the least cost and the greatest gain: two goals and a constraint."""

import numpy as np

import cladist as cd

COST = np.array([12, 35, 20, 48, 9, 27, 41, 16, 55, 30, 23, 38, 14, 44, 19, 33])
GAIN = np.array([19, 61, 27, 90, 10, 52, 58, 33, 97, 41, 45, 50, 17, 83, 24, 64])
STAFF = np.array([2, 5, 1, 8, 1, 6, 3, 4, 9, 2, 5, 3, 1, 7, 2, 6])  # engineers that each needs
ENGINEERS = 20


def outcome(funded):
    cd.require(STAFF[funded].sum() <= ENGINEERS, name="engineers")
    return COST[funded].sum(), GAIN[funded].sum()


if __name__ == "__main__":
    space = {"funded": cd.Bool(len(COST))}
    result = cd.Search(outcome, space, directions=("min", "max"), seed=1).run()
    print("cost  gain  projects")
    for (cost, gain), funded in zip(result.fun, result.x["funded"], strict=True):
        print(f"{cost:4.0f}  {gain:4.0f} ", *np.flatnonzero(funded))
