"""Time a generation of the GA beside evosax's SimpleGA, under jit and scan."""

from common.generation import Goal, main

GOALS = [Goal(12, 40), Goal(25, 40), Goal(70, 14), Goal(280, times_limit=1.6)]

if __name__ == "__main__":
    main("ga", "A generation of the GA", ["evosax", "jax"], GOALS)
