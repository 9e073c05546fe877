"""When to service each unit of a power station, so that the least net reserve is greatest:
integers with bounds of their own, under constraints."""

import numpy as np

import cladist as cd

CAPACITY = np.array([220, 180, 150, 130, 110, 90, 60, 40])  # MW, of each unit
OUTAGE = np.array([2, 2, 1, 2, 1, 1, 2, 1])  # intervals that its service takes
CREW = np.array([9, 8, 6, 5, 6, 4, 3, 4])  # fitters that it needs
DEMAND = np.array([690, 590, 480, 450, 540, 660])  # MW, at the peak of each interval
FITTERS = 17


def least_reserve(start):
    reserve = CAPACITY.sum() - DEMAND
    busy = np.zeros(len(DEMAND))
    for unit, first in enumerate(start):
        end = first + OUTAGE[unit]
        reserve[first:end] -= CAPACITY[unit]
        busy[first:end] += CREW[unit]
    cd.require(busy <= FITTERS, name="fitters")
    return reserve.min()


if __name__ == "__main__":
    space = {"start": cd.Int(0, len(DEMAND) - OUTAGE)}
    result = cd.maximize(least_reserve, space, seed=1)
    feasible = "feasible" if result.feasible else "infeasible"
    print(f"least reserve {result.fun:.0f} MW ({feasible}): outages start in", *result.x["start"])
