"""Simulated annealing's settings."""

from dataclasses import dataclass
from typing import ClassVar

from cladist._algorithms.base import Algorithm, Operator


@dataclass(frozen=True, kw_only=True, repr=False)
class Anneal(Algorithm):
    """Simulated annealing in many chains, which copy better ones between generations.

    It sets its own temperatures, its mix of moves and the weight of constraints. The search's
    `population` is the number of chains, and each move counts as an evaluation.

    Parameters
    ----------
    islands : int, default 1
        Independent sets of chains, each of the search's `population`.
    moves : {"auto", "swap", "inversion", "insertion", "change"}
        Keeps permutations to one kind of move or, with "change", integers, booleans and choices
        to changes of one gene.
    delta : callable or str, optional
        The objective's value after such a move minus its value before, which spares scoring most
        moves. Its first two parameters take the move: two places `i` and `j` of the permutation,
        or a gene's index and its new value. The others are named after variables and data, as
        they are before the move. A swap exchanges the items at `i` and `j`; an inversion reverses
        those from one to the other, both included; an insertion takes the item at `i` out and
        puts it back so that it is at `j`. Either place may be the lower. A string is C source.

    Examples
    --------
    >>> def cost(order, price):
    ...     return sum(price[place][item] for place, item in enumerate(order))
    >>> def delta(i, j, order, price):
    ...     a, b = order[i], order[j]
    ...     return price[i][b] + price[j][a] - price[i][a] - price[j][b]
    >>> anneal = cd.Anneal(moves="swap", delta=delta)
    >>> data = {"price": [[4, 1, 3], [2, 0, 5], [3, 2, 2]]}
    >>> cd.minimize(cost, {"order": cd.Permutation(3)}, data, algorithm=anneal).x["order"]
    array([1, 0, 2])
    """

    name: ClassVar[str] = "anneal"

    islands: int | None = None
    moves: str | None = None
    delta: Operator | None = None
