"""Assignments, knapsacks, job shops and tours. The peers order things by random keys."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import cladist as cd
from common.problems import Box, Problem, cube, data_folder, optima
from common.timing import Function


def assignment_in_loops(place: Any, flow: Any, distance: Any) -> Any:
    total = 0
    for i in range(len(place)):
        for j in range(len(place)):
            total += flow[i, j] * distance[place[i], place[j]]
    return total


def assignment_in_numpy(place: Any, flow: Any, distance: Any) -> Any:
    return np.sum(flow * distance[np.ix_(place, place)])


def knapsack_in_loops(taken: Any, profits: Any, weights: Any, capacity: int) -> Any:
    profit = weight = 0
    for i in range(len(taken)):
        if taken[i]:
            profit += profits[i]
            weight += weights[i]
    cd.require(weight <= capacity)
    return profit


def knapsack_in_numpy(taken: Any, profits: Any, weights: Any, capacity: int) -> Any:
    cd.require(taken @ weights <= capacity)
    return taken @ profits


def makespan(order: Any, jobs: list[list[tuple[int, int]]]) -> int:
    steps_done = [0] * len(jobs)
    job_free = [0] * len(jobs)
    machine_free = [0] * len(jobs[0])
    for job in order:
        machine, hours = jobs[job][steps_done[job]]
        end = max(job_free[job], machine_free[machine]) + hours
        job_free[job] = machine_free[machine] = end
        steps_done[job] += 1
    return max(job_free)


def assignments(ops: Any, keys: Any, flow: Any, distance: Any) -> Any:
    place = ops.argsort(keys, stable=True)
    return (flow * distance[place[:, :, None], place[:, None, :]]).sum((1, 2))


def knapsacks(ops: Any, x: Any, profits: Any, weights: Any, capacity: Any) -> Any:
    """An overfull knapsack costs its excess weight, and so more than any other."""
    taken = x > 0.5
    excess = (taken * weights).sum(1) - capacity
    return ops.where(excess > 0, excess, -(taken * profits).sum(1))


def makespans(ops: Any, keys: Any, machine: Any, hours: Any, job_ids: Any, machine_ids: Any) -> Any:
    jobs, machines = machine.shape
    job = ops.argsort(keys, stable=True) // machines
    in_job = job[:, :, None] == job_ids
    step = (in_job.cumsum(1) * in_job).sum(2) - 1
    on_machine = machine[job, step][:, :, None] == machine_ids
    # A step holds its job and its machine, each of which has a column of `free`.
    holds, lasts = ops.concatenate([in_job, on_machine], 2), hours[job, step]
    free = holds[:, 0] * lasts[:, :1]
    for turn in range(1, jobs * machines):
        end = ops.amax(holds[:, turn] * free, 1) + lasts[:, turn]
        free = ops.where(holds[:, turn], end[:, None], free)
    return ops.amax(free, 1)


def lengths(ops: Any, keys: Any, distance: Any) -> Any:
    tour = ops.argsort(keys, stable=True)
    return distance[tour, ops.roll(tour, 1, 1)].sum(1)


def keyed(size: int, cost: Function, arrays: dict[str, Any], variable: str | None = None) -> Box:
    def encode(x: Any) -> Any:
        return np.argsort(x[variable] if variable else x, stable=True) / size

    return Box(*cube(size, 0, 1), cost, arrays, encode)


def numbers(file: Path) -> Any:
    lines = [line for line in file.read_text().splitlines() if not line.startswith("#")]
    return np.array(" ".join(lines).split(), int)


def instances(in_numpy: bool = False) -> Iterator[Problem]:
    """Each one's target is its optimum."""
    if not (root := data_folder()):
        return
    data: dict[str, Any]
    space: dict[str, Any]
    objective: Function
    for row in optima(root / "qaplib"):
        n = int(row["size"])
        flow, distance = numbers(root / "qaplib" / f"{row['name']}.dat")[1:].reshape(2, n, n)
        space, data = {"place": cd.Permutation(n)}, {"flow": flow, "distance": distance}
        objective = assignment_in_numpy if in_numpy else assignment_in_loops
        box = keyed(n, assignments, data, "place")
        yield Problem(row["name"], "qap", objective, space, data, int(row["best_known"]), box)
    for row in optima(root / "knapsack"):
        n = int(row["items"])
        items = numbers(root / "knapsack" / row["name"])[2 : 2 + 2 * n].reshape(n, 2)
        space = {"taken": cd.Bool(size=n)}
        data = {"profits": items[:, 0], "weights": items[:, 1], "capacity": int(row["capacity"])}
        objective = knapsack_in_numpy if in_numpy else knapsack_in_loops
        box = Box(*cube(n, 0, 1), knapsacks, data, lambda x: x["taken"])
        yield Problem(row["name"], "knapsack", objective, space, data, int(row["optimum"]), box, -1)
    for row in optima(root / "jobshop"):
        count, machines = int(row["jobs"]), int(row["machines"])
        jobs = numbers(root / "jobshop" / row["name"])[2:].reshape(count, machines, 2)
        space = {"order": cd.Permutation([job for job in range(count) for _ in range(machines)])}
        data = {"jobs": [[tuple(step) for step in job] for job in jobs.tolist()]}
        arrays = {"machine": jobs[..., 0], "hours": jobs[..., 1]}
        arrays |= {"job_ids": np.arange(count), "machine_ids": np.arange(machines)}
        box = keyed(count * machines, makespans, arrays, "order")
        yield Problem(row["name"], "jobshop", makespan, space, data, int(row["optimum"]), box)


class Tour(Problem):
    """Its space is a TSPLIB file, and its objective is the call that solves such files."""

    def solve(self, **options: Any) -> cd.Result:
        result: cd.Result = self.objective(
            self.space, target=self.target, progress=False, **options
        )
        return result


def plane_distances(file: Path) -> Any:
    """Return the matrix of a plain EUC_2D file, else None."""
    header, _, section = file.read_text().partition("NODE_COORD_SECTION")
    if "EUC_2D" not in header or "FIXED_EDGES" in header:
        return None
    points = np.loadtxt(section.splitlines(), comments="EOF")[:, 1:]
    return (np.linalg.norm(points[:, None] - points, axis=2) + 0.5).astype(int)


def tours(*names: str) -> Iterator[Problem]:
    if not (root := data_folder()):
        return
    for row in optima(root / "tsplib"):
        if row["name"] in names:
            file = root / "tsplib" / f"{row['name']}.tsp"
            box = keyed(int(row["cities"]), lengths, {"distance": plane_distances(file)})
            yield Tour(row["name"], "tour", cd.tsp, file, {}, int(row["optimum"]), box)
