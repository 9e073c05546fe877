"""Runs each Python example, and checks its answer by another method on the example's data."""

import functools
import math
import re
import runpy
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from command import BUILD, ROOT, edges, haversine
from precision import margin
from scipy import stats

import cladist.array as xp

EXAMPLES = ROOT / "examples"


def run_example(name, *arguments):
    """Return what it prints, and its globals."""
    path = EXAMPLES / f"{name}.py"
    command = [sys.executable, "-W", "error", path, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout, SimpleNamespace(**runpy.run_path(str(path)))


def numbers(text):
    return [float(number) for number in re.findall(r"-?\d[\d.]*(?:e[-+]\d+)?", text)]


def integers(text):
    return [int(number) for number in numbers(text)]


def test_every_example_has_a_test():
    for path in EXAMPLES.glob("*.py"):
        assert any(name.startswith(f"test_{path.stem}_") for name in globals()), path.name


def held_karp(distance):
    n = len(distance)
    # The shortest path from city 0 through a set of cities, by its last city.
    shortest = np.full((2**n, n), np.inf)
    shortest[1, 0] = 0
    for visited in range(3, 2**n, 2):
        last = np.flatnonzero(visited >> np.arange(n) & 1)[1:]
        shortest[visited, last] = (shortest[visited ^ 1 << last] + distance[last]).min(axis=1)
    return (shortest[-1] + distance[0]).min()


def test_tour_is_as_short_as_held_karp_finds():
    output, example = run_example("tour")
    printed, route = output.strip().split(" km: ")
    route, cities = route.split(", "), example.CITIES
    assert sorted(route) == sorted(cities)

    def distance(a, b):
        return haversine(cities[a], cities[b], radius=6371)

    optimum = held_karp(np.array([[distance(a, b) for b in cities] for a in cities]))
    assert sum(distance(a, b) for a, b in edges(route)) == pytest.approx(optimum)
    assert float(printed) == pytest.approx(optimum, abs=0.05)


def test_likelihood_fit_agrees_with_scipy():
    output, example = run_example("likelihood_fit")
    flows = example.measure()
    fits = [
        (stats.genextreme, stats.genextreme.fit(flows, -0.2, loc=900, scale=250), 3),
        (stats.genextreme, (0, *stats.gumbel_r.fit(flows)), 2),
        (stats.gamma, stats.gamma.fit(flows, floc=0), 2),
    ]
    rows = [
        (*found, 2 * free + 2 * dist.nnlf(found, flows), dist.isf(0.01, *found))
        for dist, found, free in fits
    ]
    expected = np.ravel(sorted(rows, key=lambda row: row[-2]))
    assert numbers(output) == pytest.approx(expected, rel=1e-3)


def test_projects_lists_every_plan_that_no_other_beats():
    output, example = run_example("projects")
    plans = np.arange(2 ** len(example.COST))[:, None] >> np.arange(len(example.COST)) & 1
    plans = plans[plans @ example.STAFF <= example.ENGINEERS]
    costs, gains = plans @ example.COST, plans @ example.GAIN
    front = []
    for cost in np.unique(costs):
        gain = gains[costs == cost].max()
        if not front or gain > front[-1][1]:
            front.append([cost, gain])

    lines = [integers(line) for line in output.splitlines()[1:]]
    assert [line[:2] for line in lines] == front
    for cost, gain, *funded in lines:
        assert (example.COST[funded].sum(), example.GAIN[funded].sum()) == (cost, gain)
        assert example.STAFF[funded].sum() <= example.ENGINEERS


def test_clusters_are_the_tightest_of_all_partitions():
    output, example = run_example("clusters")
    heading, *lines = output.splitlines()
    clusters, points = [integers(line) for line in lines], example.POINTS
    assert len(clusters) == 3
    assert sorted(point for cluster in clusters for point in cluster) == list(range(len(points)))

    # The scatter of every subset, as its squared gaps over its size.
    sets = np.arange(2 ** len(points))
    member = sets[:, None] >> np.arange(len(points)) & 1
    gaps = ((points[:, None] - points) ** 2).sum(axis=2)
    scatter = (member @ gaps * member).sum(axis=1) / (2 * member.sum(axis=1).clip(1))

    def least_with(first):
        second = sets[sets & first == 0]
        return (scatter[first] + scatter[second] + scatter[sets[-1] - first - second]).min()

    optimum = min(map(least_with, sets[1::2]))
    found = sum(scatter[sum(1 << point for point in cluster)] for cluster in clusters)
    assert found == pytest.approx(optimum)
    assert numbers(heading) == pytest.approx([optimum], abs=5e-5)


def test_maintenance_finds_what_enumeration_finds():
    output, example = run_example("maintenance")
    printed, *start = integers(output)
    assert "(feasible)" in output

    # Each unit adds an axis, over its starts, before the axis of intervals.
    intervals = np.arange(len(example.DEMAND))
    reserve, busy = -example.DEMAND, 0 * intervals
    for capacity, outage, crew in zip(example.CAPACITY, example.OUTAGE, example.CREW, strict=True):
        first = np.arange(len(intervals) - outage + 1)[:, None]
        out = (first <= intervals) & (intervals < first + outage)
        reserve, busy = reserve[..., None, :] + capacity * ~out, busy[..., None, :] + crew * out
    least = np.where(busy.max(axis=-1) <= example.FITTERS, reserve.min(axis=-1), -np.inf)
    assert printed == least[tuple(start)] == least.max() == 140


def test_binomial_recovers_every_coefficient():
    output, _ = run_example("binomial")
    assert integers(output.partition(":")[2]) == [math.comb(10, k) for k in range(11)]


def replaced(values, index, value):
    return (*values[:index], value, *values[index + 1 :])


def can_finish_by(deadline, jobs, machines):
    """Try all active schedules, as Giffler and Thompson list them."""

    @functools.cache
    def can_finish(left, job_free, machine_free):
        waiting = [(job, *steps[0]) for job, steps in enumerate(left) if steps]
        if not waiting:
            return True
        start = {job: max(job_free[job], machine_free[machine]) for job, machine, _ in waiting}
        if any(start[job] + sum(hours for _, hours in left[job]) > deadline for job in start):
            return False
        soonest, contested = min((start[job] + hours, machine) for job, machine, hours in waiting)
        return any(
            can_finish(
                replaced(left, job, left[job][1:]),
                replaced(job_free, job, start[job] + hours),
                replaced(machine_free, machine, start[job] + hours),
            )
            for job, machine, hours in waiting
            if machine == contested and start[job] < soonest
        )

    return can_finish(tuple(map(tuple, jobs)), (0,) * len(jobs), (0,) * machines)


def test_job_shop_ends_as_soon_as_any_schedule():
    output, example = run_example("job_shop")
    printed, *order = integers(output)
    assert sorted(order) == sorted(list(range(len(example.JOBS))) * example.MACHINES)
    assert printed == example.makespan(order) == 35
    assert can_finish_by(printed, example.JOBS, example.MACHINES)
    assert not can_finish_by(printed - 1, example.JOBS, example.MACHINES)


def vessel_cost(shell, head, r, length):
    walls = 0.6224 * shell * r * length + 1.7781 * head * r**2
    return walls + shell**2 * (3.1661 * length + 19.84 * r)


def test_pressure_vessel_comes_near_the_optimum_of_a_scan():
    # The radius settles the rest: the thinnest walls and the least length that are allowed.
    r = np.linspace(10, 200, 2_000_000)
    length = np.maximum(1_296_000 / (np.pi * r**2) - 4 * r / 3, 10)
    costs = vessel_cost(np.ceil(16 * 0.0193 * r) / 16, np.ceil(16 * 0.00954 * r) / 16, r, length)
    optimum = costs[length <= 200].min()
    assert optimum == pytest.approx(6059.714, abs=0.01)

    output, _ = run_example("pressure_vessel")
    printed, shell, head, r, length = numbers(output)
    assert "(feasible)" in output
    rounding = 1 + 1e-7
    assert 0.0193 * r <= rounding * shell / 16
    assert 0.00954 * r <= rounding * head / 16
    assert rounding * np.pi * r**2 * (length + 4 * r / 3) >= 1_296_000
    assert printed == pytest.approx(vessel_cost(shell / 16, head / 16, r, length))
    assert printed == pytest.approx(optimum, rel=1e-3)


def test_curve_fit_agrees_with_gauss_newton():
    output, example = run_example("curve_fit")
    printed, *fitted = numbers(output)
    t, readings = example.measure().values()

    x = np.array([2.5, 0.4, 7.0, 0.8])
    for _ in range(20):
        amplitude, decay, frequency, phase = x
        wave = amplitude * np.exp(-decay * t + 1j * (frequency * t + phase))
        jacobian = np.column_stack([wave / amplitude, -t * wave, 1j * t * wave, 1j * wave]).real
        residuals = readings - wave.real
        x += np.linalg.lstsq(jacobian, residuals, rcond=None)[0]
    assert fitted == pytest.approx(x, abs=1e-3)
    assert printed == pytest.approx(np.sqrt(np.mean(residuals**2)), abs=1e-6)


def predator_prey_in_c(folder, steps, pace):
    """Return the totals that it prints, and its picture."""
    command = [BUILD / "examples/predator_prey", folder / "c.ppm", str(steps), str(pace)]
    output = subprocess.check_output(command, text=True, timeout=300)
    heading, pixels = (folder / "c.ppm").read_bytes().split(b"\n", 1)
    assert heading == b"P6 300 200 255"
    return numbers(output), np.frombuffer(pixels, np.uint8).reshape(200, 300, 3)


def test_predator_prey_is_the_same_in_c_and_python(tmp_path):
    output, example = run_example("predator_prey", tmp_path / "python.png", "20")
    assert (tmp_path / "python.png").read_bytes().startswith(b"\x89PNG")
    prey, predators = example.simulate(20)
    totals, picture = predator_prey_in_c(tmp_path, 20, 1)
    assert totals == pytest.approx(numbers(output), rel=1e-12)
    assert totals == pytest.approx([prey.sum(), predators.sum()], rel=1e-12)
    assert np.array_equal(picture[..., 0], np.floor(255 * predators / 15000))
    assert np.array_equal(picture[..., 1], np.floor(255 * prey / 9000))


def test_predator_prey_draws_once_for_each_reaction():
    react = runpy.run_path(str(EXAMPLES / "predator_prey.py"))["react"]
    u, v, dt = 4000.0, 2000.0, 0.1
    start = [xp.full((200, 300), count) for count in (u, v)]
    cells = np.reshape(react(*start, dt, xp.random.default_rng(1)), (2, -1)).astype(float)

    # Births, starvation, predation and deaths: their rates, and what each does to the two counts.
    rates = dt * np.array([u, u * u / 10000, u * v / (u + 3000), 0.6 * v])
    changes = np.array([[1, -1, -1, 0], [0, 0, 2, -1]])
    # Both tolerances are five standard errors.
    assert cells.mean(axis=1) == pytest.approx([u, v] + changes @ rates, abs=0.55)
    assert np.cov(cells) == pytest.approx(changes * rates @ changes.T, abs=20)


def test_predator_prey_conserves_mass_without_reactions(tmp_path):
    fields = runpy.run_path(str(EXAMPLES / "predator_prey.py"))["simulate"](50, pace=0.0)
    totals, _ = predator_prey_in_c(tmp_path, 50, 0)
    for field, total, start in zip(fields, totals, (1285.7, 3734.7), strict=True):
        assert math.fsum(field.flat) == pytest.approx(
            start * field.size, rel=margin(1e-15, 1e-7), abs=0
        )
        assert total == pytest.approx(start * field.size, rel=margin(1e-12, 1e-7))
        # Independent walkers give Poisson counts. Euler's step adds about a third to the variance.
        assert 1 < field.var() / start < 1.5


def policy_cost(example, reorder, level):
    """The exact expectation, from the Markov chain of the stock after each morning's order."""
    stocks, sold = np.arange(level, reorder, -1), np.arange(100)
    chance = stats.poisson.pmf(sold, example.DEMAND.parameters["mu"])
    evening = stocks[:, None] - sold
    shelf = np.maximum(example.HOLDING * evening, -example.BACKLOG * evening) @ chance
    moves = (evening[..., None] == stocks).transpose(0, 2, 1) @ chance
    reorders = (evening <= reorder) @ chance
    moves[:, 0] += reorders

    state, total, ordered = 1.0 * (stocks == level), 0.0, 1.0
    for _ in range(example.DAYS):
        total += example.ORDER * ordered + state @ shelf
        state, ordered = state @ moves, state @ reorders
    return total / example.DAYS


def test_inventory_comes_near_the_best_policy_of_the_markov_chain():
    output, example = run_example("inventory")
    reorder, level, printed, error = numbers(output)
    cost = policy_cost(example, int(reorder), int(level))
    assert printed == pytest.approx(cost, abs=4 * error)
    least = min(policy_cost(example, s, s + gap) for s in range(-2, 11) for gap in range(8, 31))
    assert least <= cost <= least + 3 * error < 1.005 * least
