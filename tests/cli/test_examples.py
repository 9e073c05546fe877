import itertools
import re
import subprocess

import pytest
from command import BUILD


def run_example(name):
    return subprocess.check_output([BUILD / "examples" / name], text=True, timeout=300)


def test_pressure_vessel_comes_near_the_known_optimum():
    cost = float(re.match(r"cost (\S+) \(feasible\)", run_example("pressure_vessel"))[1])
    assert 6059.714 <= cost < 1.001 * 6059.714


def test_job_order_finds_what_enumeration_finds():
    hours = 7, 3, 9, 4, 6, 2, 8, 5, 4
    due = 12, 9, 30, 10, 25, 6, 22, 35, 15
    weight = 2, 5, 1, 3, 4, 1, 6, 2, 3

    def cost(order):
        ends = itertools.accumulate(hours[job] for job in order)
        return sum(weight[j] * max(end - due[j], 0) for j, end in zip(order, ends, strict=True))

    printed, *order = map(int, re.findall(r"\d+", run_example("job_order")))
    assert printed == cost(order) == min(map(cost, itertools.permutations(range(9))))


def test_job_shop_ends_as_soon_as_any_schedule():
    jobs = [
        [(0, 5), (1, 8), (2, 3), (3, 6)],
        [(1, 4), (0, 7), (3, 5), (2, 4)],
        [(2, 9), (3, 3), (0, 4), (1, 6)],
        [(0, 3), (2, 6), (1, 5), (3, 8)],
        [(3, 7), (1, 2), (2, 8), (0, 5)],
        [(1, 6), (3, 4), (0, 8), (2, 2)],
    ]
    printed, *order = map(int, re.findall(r"\d+", run_example("job_shop")))
    job_free, machine_free = [0] * 6, [0] * 4
    for job in order:
        machine, hours = jobs[job].pop(0)
        job_free[job] = machine_free[machine] = max(job_free[job], machine_free[machine]) + hours
    assert not any(jobs)
    # The test of job_shop.py proves that no schedule of these jobs is shorter.
    assert printed == max(job_free) == 35


def test_maintenance_keeps_the_greatest_reserve():
    capacity = 220, 180, 150, 130, 110, 90, 60, 40
    outage = 2, 2, 1, 2, 1, 1, 2, 1
    crew = 9, 8, 6, 5, 6, 4, 3, 4
    demand = 690, 590, 480, 450, 540, 660

    output = run_example("maintenance")
    assert "(feasible)" in output
    printed, *start = map(int, re.findall(r"\d+", output))
    reserve, busy = [sum(capacity) - peak for peak in demand], [0] * 6
    for first, megawatts, intervals, fitters in zip(start, capacity, outage, crew, strict=True):
        for interval in range(first, first + intervals):
            reserve[interval] -= megawatts
            busy[interval] += fitters
    assert max(busy) <= 17
    # The test of maintenance.py enumerates the plans of this station.
    assert printed == min(reserve) == 140


def test_eigen_map_goes_both_ways_in_both_orders():
    if not (BUILD / "examples/eigen_map").exists():
        pytest.skip("CMake found no C++ compiler, or no Eigen")
    rolled = "3 1 2\n6 4 5\n"
    assert run_example("eigen_map") == f"row-major\n{rolled}column-major\n{rolled}"
