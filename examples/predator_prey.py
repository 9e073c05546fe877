"""Prey and predators on a periodic grid, as a chemical Langevin equation: plain array code.

The model is Rosenzweig and MacArthur's, and counts the animals in each cell. It starts at its
unstable equilibrium, and noise alone grows into spiral waves.
"""

import argparse

import matplotlib.pyplot as plt
import numpy as np

import cladist.array as xp

GRID = (200, 300)
DT = 0.1
HOP = 0.1  # the chance that an animal crosses a given edge in a step
CAPACITY = 10_000  # of a cell, in prey
HALF_FED = 3000  # the prey at which predators eat at half their greatest rate
OFFSPRING = 2  # predators born for each prey eaten
MORTALITY = 0.6
EQUILIBRIUM = (1285.7, 3734.7)


def present(count):
    """Noise can take a count a little below 0. Rates ignore that, since clipping adds animals."""
    return xp.maximum(count, 0)


def wander(x, rng):
    """The net flow over an edge is drawn once, so what one cell loses its neighbour gains."""
    here = HOP * present(x)
    for axis in 0, 1:
        there = xp.roll(here, -1, axis=axis)
        flow = here - there + xp.sqrt(here + there) * rng.standard_normal(GRID)
        x = x + (xp.roll(flow, 1, axis=axis) - flow)
    return x


def react(prey, predators, dt, rng):
    def events(expected):
        return expected + xp.sqrt(expected) * rng.standard_normal(GRID)

    u, v = present(prey), present(predators)
    born = events(dt * u)
    starved = events(dt * u * u / CAPACITY)
    eaten = events(dt * u * v / (u + HALF_FED))
    died = events(dt * MORTALITY * v)
    return prey + born - starved - eaten, predators + OFFSPRING * eaten - died


def simulate(steps, pace=1.0, seed=1):
    rng = xp.random.default_rng(seed)

    @xp.jit
    def step(prey, predators, pace):
        return react(wander(prey, rng), wander(predators, rng), DT * pace, rng)

    prey, predators = (xp.full(GRID, count) for count in EQUILIBRIUM)
    for _ in range(steps):
        prey, predators = step(prey, predators, pace)
    return np.asarray(prey, float), np.asarray(predators, float)


def draw(prey, predators, path):
    figure, axes = plt.subplots(1, 2, figsize=(9, 2.8), layout="constrained")
    panels = ("Prey", prey, "viridis"), ("Predators", predators, "magma")
    for ax, (title, counts, colours) in zip(axes, panels, strict=True):
        figure.colorbar(ax.imshow(counts, cmap=colours, vmin=0), shrink=0.9)
        ax.set(title=f"{title} in a cell", xticks=[], yticks=[])
    figure.savefig(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", nargs="?", default="predator_prey.png")
    parser.add_argument("steps", nargs="?", type=int, default=3000)
    parser.add_argument("pace", nargs="?", type=float, default=1.0, help="0 stops the reactions")
    options = parser.parse_args()
    prey, predators = simulate(options.steps, options.pace)
    print(f"{prey.sum():.6f} prey, {predators.sum():.6f} predators")
    draw(prey, predators, options.picture)
