"""The cheapest cylindrical pressure vessel: two integer and two real variables under three
constraints. The optimum costs 6059.714."""

from math import pi

import cladist as cd

PLATE = 0.0625  # inches; walls come in multiples of it
VOLUME = 1_296_000  # cubic inches

SPACE = {
    "shell": cd.Int(1, 99),
    "head": cd.Int(1, 99),
    "radius": cd.Real(10, 200),
    "length": cd.Real(10, 200),
}


def cost(shell, head, radius, length):
    shell, head = PLATE * shell, PLATE * head
    cd.require(shell >= 0.0193 * radius)
    cd.require(head >= 0.00954 * radius)
    cd.require(pi * radius**2 * (length + 4 * radius / 3) >= VOLUME)
    return (
        0.6224 * shell * radius * length
        + 1.7781 * head * radius**2
        + 3.1661 * shell**2 * length
        + 19.84 * shell**2 * radius
    )


if __name__ == "__main__":
    result = cd.minimize(cost, SPACE, seed=1)
    print(f"cost {result.fun:.3f} ({'feasible' if result.feasible else 'infeasible'})")
    for name, value in result.x.items():
        print(f"{name} {value:.8g}")
