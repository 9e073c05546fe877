"""When to reorder and how much, under Poisson demand: a simulation as a noisy objective.

The (s, S) policy orders up to S whenever the stock has fallen to s or below."""

import cladist as cd

DEMAND = cd.stats.poisson(6)  # units a day
ORDER = 30.0  # the cost of placing one
HOLDING, BACKLOG = 1.0, 9.0  # a day, for each unit in stock and each that a customer waits for
DAYS = 200


def daily_cost(reorder, gap, rng):
    level = reorder + gap
    stock, cost = reorder, 0.0
    for _ in range(DAYS):
        if stock <= reorder:
            stock, cost = level, cost + ORDER
        stock -= DEMAND.rvs(random_state=rng)
        cost += HOLDING * stock if stock > 0 else -BACKLOG * stock
    return cost / DAYS


if __name__ == "__main__":
    space = {"reorder": cd.Int(-10, 30), "gap": cd.Int(1, 60)}
    result = cd.minimize(daily_cost, space, population=64, max_generations=60, seed=1)
    s, gap = result.x["reorder"], result.x["gap"]
    print(f"at {s} or below, order up to {s + gap}: {result.fun:.3f} ± {result.stderr:.3f} a day")
