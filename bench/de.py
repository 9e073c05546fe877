"""Time a generation of DE beside EvoX's, compiled and replayed as a CUDA graph."""

from common.generation import Goal, main

GOALS = [Goal(15.0, 1), Goal(33.8, 1), Goal(101, 1), Goal(429, 1)]

if __name__ == "__main__":
    main("de", "A generation of differential evolution", ["evox", "torch"], GOALS)
