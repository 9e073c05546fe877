"""The problems on which Cladist races its peers to a target."""

from dataclasses import replace

from common import combinatorial, reals
from common.problems import Problem

# A small and a large one of each family, with the share above the optimum that is good enough.
INSTANCES = {
    "nug12": 0,
    "nug30": 0,
    "knapPI_1_100_1000_1": 0,
    "knapPI_3_1000_1000_1": 0,
    "ft10": 0.01,
}


def suite(for_pygmo: bool) -> list[Problem]:
    classics = reals.classics(shift_bounds=for_pygmo)
    if for_pygmo:
        return [classics["rastrigin"], classics["rosenbrock"]]
    instances = [
        replace(each, target=each.target * (1 + each.sign * INSTANCES[each.name]))
        for each in combinatorial.instances()
        if each.name in INSTANCES
    ]
    return [*classics.values(), *reals.fits(), *instances, *combinatorial.tours("berlin52")]
