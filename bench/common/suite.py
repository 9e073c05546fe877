"""The problems on which Cladist races its peers to a target."""

from common import reals
from common.problems import Problem


def suite(for_pygmo: bool) -> list[Problem]:
    classics = reals.classics(shift_bounds=for_pygmo)
    if for_pygmo:
        return [classics["rastrigin"], classics["rosenbrock"]]
    return [*classics.values(), *reals.fits()]
