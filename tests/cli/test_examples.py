import itertools
import re
import subprocess

from command import BUILD


def run_example(name):
    return subprocess.check_output([BUILD / "examples" / name], text=True, timeout=300)


def test_pressure_vessel_comes_near_the_known_optimum():
    cost = float(re.match(r"cost (\S+) \(feasible\)", run_example("pressure_vessel"))[1])
    assert 6059.714 <= cost < 1.01 * 6059.714


def test_job_order_finds_what_enumeration_finds():
    hours = 7, 3, 9, 4, 6, 2, 8, 5, 4
    due = 12, 9, 30, 10, 25, 6, 22, 35, 15
    weight = 2, 5, 1, 3, 4, 1, 6, 2, 3

    def cost(order):
        ends = itertools.accumulate(hours[job] for job in order)
        return sum(weight[j] * max(end - due[j], 0) for j, end in zip(order, ends, strict=True))

    printed, *order = map(int, re.findall(r"\d+", run_example("job_order")))
    assert printed == cost(order) == min(map(cost, itertools.permutations(range(9))))
